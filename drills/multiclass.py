"""Pencil-and-paper questions on multiclass reductions."""

from itertools import combinations

import numpy as np

from mlkata.authoring import Calculation, Dice, by_hand


@by_hand("one_vs_one_predict")
def winner_of_the_vote(dice: Dice) -> Calculation:
    classes, decisions = np.sort(dice.permutation(9)[:4]) + 1, dice.integers(-3, 3, 6)
    pairs = list(combinations(classes.tolist(), 2))
    winners = [first if decision > 0 else second for decision, (first, second) in zip(decisions, pairs)]
    votes = {label: winners.count(label) for label in classes.tolist()}
    dice.require(decisions.all() and 3 in votes.values())
    return Calculation(
        question=f"The learners for the pairs {', '.join(map(str, pairs))} give the decisions {decisions.tolist()}. "
        "A positive decision favours the first class of its pair. Which class wins the vote?",
        arguments=(decisions[None], classes),
        pick=lambda predicted: predicted[0],
        steps=[
            f"Only the signs count, and the pairs' winners are {winners}",
            "The votes are " + ", ".join(f"{count} for class {label}" for label, count in votes.items()),
        ],
        result=max(votes, key=votes.__getitem__),
    )


@by_hand("ecoc_distances")
def hamming_with_zeros(dice: Dice) -> Calculation:
    word, outputs = dice.integers(-1, 1, 6), 1 - 2 * dice.integers(0, 1, 6)
    zeros, opposed = int(np.sum(word == 0)), int(np.sum(word == -outputs))
    dice.require(1 <= zeros <= 3)
    return Calculation(
        question=f"A class has the row {word.tolist()} in an output code, and the learners say {outputs.tolist()}. "
        "What is the Hamming distance between them?",
        arguments=(np.array([word, -word]), outputs[None], "hamming"),
        pick=lambda distances: distances[0, 0],
        steps=[f"Opposite signs count 1 each: {opposed}", f"Zeros count ½ each: {zeros}/2", "Add the two"],
        result=opposed + zeros / 2,
    )


@by_hand("correctable_errors")
def safe_flips(dice: Dice) -> Calculation:
    # In each column one of three rows stands against the other two, which is every split there is.
    counts = dice.integers(0, 4, 3)
    dice.require(np.sum(counts > 0) >= 2)
    code = np.repeat(2 * np.eye(3, dtype=int) - 1, counts, axis=1)[:, dice.permutation(counts.sum())]
    code = code * (1 - 2 * dice.integers(0, 1, counts.sum()))
    rows = ["".join("+" if entry > 0 else "-" for entry in row) for row in code]
    distances = [int(first + second) for first, second in combinations(counts, 2)]
    d = min(distances)
    return Calculation(
        question=f"An output code has the rows [{rows[0]}], [{rows[1]}] and [{rows[2]}]. "
        "How many flipped outputs is it sure to correct?",
        arguments=(code,),
        steps=[f"The three pairs of rows differ in {distances} places", f"The least is d = {d}", f"⌊({d} - 1)/2⌋"],
        result=(d - 1) // 2,
    )
