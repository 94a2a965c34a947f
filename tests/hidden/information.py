"""Checks for entropy, information gain and the Gini index."""

import numpy as np

from mlkata.authoring import as_integer, as_list, as_number, expect, expect_close, invariant, pin, problems, public
from reference import information as exact
from tests.hidden.strategies import clear_winner, odd_names, whole
from tests.hidden.tree_problems import AT_THE_MEAN, CLOSE_RATIOS, JUST_BELOW_THE_MEAN, USELESS_COLUMN, table

# Loan applications from Li Hang, Statistical Learning Methods, Table 5.1: age, job, house and credit.
LOANS = np.array([[int(digit) for digit in column] for column in
                  ("000001111122222", "001100010000110", "000100011111000", "011000112221120")]).T  # fmt: skip
APPROVED = np.array([0, 0, 1, 1, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 0])
AGE, JOB, HOUSE, CREDIT = LOANS.T
# Zhou Zhihua, Machine Learning, Table 4.1: colour, root, sound, texture, navel and touch.
MELONS = table("01102011102202120", "00000111122011100", "01010000122001001",
               "00000010102211021", "00000111122200121", "00000110010100100")  # fmt: skip
RIPE = np.repeat([1, 0], [8, 9])
# His Table 4.3 adds two measurements, and Table 4.4 has gaps in the colour.
DENSITY = np.array([697, 774, 634, 608, 556, 403, 481, 437, 666, 243, 245, 343, 639, 657, 360, 593, 719]) / 1000
SUGAR = np.array([460, 376, 264, 318, 215, 237, 149, 211, 91, 267, 57, 99, 161, 198, 370, 42, 103]) / 1000
GAPPY_COLOUR = np.array([np.nan if digit == "?" else int(digit) for digit in "?110?0111022?2120"])
# (feature, labels) whose pairs collide if they are packed into one number or string.
COLLIDING = np.array([0, 1, 0, 1, 11, 1]), np.array([11, -1, 10, 0, 1, 11])
# (feature, labels) in which values merge or vanish if their signs are dropped, or if 0 is taken for "none".
SIGNED = np.array([1, 0, 0, -1, -1, -2]), np.array([-1, -2, 1, -1, 0, -2])
# One class has one row in a hundred.
RARE_CLASS = (np.repeat([1, 0], [1, 99]),)
# Guards such as log(p + 1e-7), and rounding to five digits, move an entropy by less than this.
SLACK = 1e-4


def codes(dice, n, k):
    """n codes in which each of 0..k-1 occurs, in uneven numbers."""
    skew = dice.integers(0, k - 1, (2, n - k)).min(axis=0) if not dice.tiny else dice.integers(0, k - 1, n - k)
    return np.concatenate([np.arange(k), skew])[dice.permutation(n)]


def following(dice, feature, k):
    """Codes that depend on the feature in about half of the rows."""
    free = codes(dice, len(feature), k)
    return free if dice.tiny else np.where(dice.rng.random(len(free)) < 0.5, feature % k, free)


@problems
def samples(dice, binary=False):
    """(labels,). If `binary` they are 0 and 1; otherwise there may be one class or many, with any names."""
    k = 2 if binary else dice.size(1, 5)
    labels = codes(dice, dice.size(k, 24), k)
    return (labels if binary else odd_names(dice, labels),)


@problems
def splits(dice, binary=False):
    """(feature, labels), both of which vary."""
    values, k = (2, 2) if binary else (dice.size(2, 5), dice.size(2, 4))
    feature = codes(dice, dice.size(max(values, k, 3), 24), values)
    labels = following(dice, feature, k)
    dice.require(np.ptp(labels) > 0)
    return (feature, labels) if binary else (odd_names(dice, feature), odd_names(dice, labels))


@problems
def useless_splits(dice, constant=False):
    """(feature, labels) in which every value of the feature has the same mix of labels."""
    (mix,) = samples()(dice)
    repeats = [1] if constant else dice.integers(1, 2, dice.size(2, 3))
    feature = np.repeat(np.arange(len(repeats)), np.multiply(repeats, len(mix[:6])))
    order = dice.permutation(len(feature))
    return odd_names(dice, feature)[order], np.resize(mix[:6], len(feature))[order]


# entropy and gini


@public("entropy", samples(), examples=[(APPROVED,)])
def entropy_examples(student, reference, labels):
    """The entropy is -Σ p log₂ p."""
    # The first example is Li Hang's loan table.
    expect_close(student.entropy(labels), reference.entropy(labels))


@pin("entropy", samples(binary=True), examples=[RARE_CLASS], cases=12)
def entropy_of_two_classes(student, reference, labels):
    """For labels 0 and 1 the entropy is -p log₂ p - (1 - p) log₂ (1 - p)."""
    expect_close(student.entropy(labels), reference.entropy(labels))


@pin("entropy", samples(), examples=[(np.array([0, 0]),), (np.array([0, 2, 2]),), (np.array([-1, 1]),), SIGNED[1:]])
def entropy_of_any_classes(student, reference, labels):
    """Any number of classes works, whatever they are called."""
    expect_close(student.entropy(labels), reference.entropy(labels))


@invariant("entropy", samples(), cases=12)
def entropy_is_bounded(student, reference, labels):
    """With K classes, 0 ≤ H ≤ log₂ K."""
    most = np.log2(len(set(labels.tolist())))
    expect(-SLACK <= as_number(student.entropy(labels)) <= most + SLACK, f"expected between 0 and {most:.4g}")


@public("gini", samples(), examples=[(APPROVED,)])
def gini_examples(student, reference, labels):
    """Gini is 1 - Σ p²."""
    # The first example is Li Hang's loan table.
    expect_close(student.gini(labels), reference.gini(labels))


@pin("gini", samples(binary=True), examples=[RARE_CLASS], cases=12)
def gini_of_two_classes(student, reference, labels):
    """For labels 0 and 1, Gini is 2p(1 - p)."""
    expect_close(student.gini(labels), reference.gini(labels))


@pin("gini", samples(), examples=[(np.array([0, 1, 2]),), (np.array([5, 5]),), (np.array([-1, 1]),), SIGNED[1:]])
def gini_is_chance_of_disagreement(student, reference, labels):
    """Gini is the chance that two rows, drawn with replacement, have different labels."""
    expect_close(student.gini(labels), reference.gini(labels))


# conditional_entropy and information_gain


@public("conditional_entropy", splits(), examples=[(HOUSE, APPROVED)])
def conditional_examples(student, reference, feature, labels):
    """H(D | A) weights each part's entropy by its size."""
    # The first example is Li Hang's loan table.
    expect_close(student.conditional_entropy(feature, labels), reference.conditional_entropy(feature, labels))


@pin("conditional_entropy", splits(binary=True), cases=12)
def conditional_on_two_values(student, reference, feature, labels):
    """For a 0/1 feature, the two parts' entropies are weighted by their sizes."""
    expect_close(student.conditional_entropy(feature, labels), reference.conditional_entropy(feature, labels))


@pin("conditional_entropy", splits(), examples=[(np.array([4, 4]), np.array([0, 1])), COLLIDING, SIGNED])
def chain_rule(student, reference, feature, labels):
    """H(D | A) = H(D, A) - H(A), for any number of values with any names."""
    expect_close(student.conditional_entropy(feature, labels), reference.conditional_entropy(feature, labels))


@public("information_gain", splits(), examples=[(column, APPROVED) for column in LOANS.T], cases=3)
def gain_examples(student, reference, feature, labels):
    """The gain is H(D) - H(D | A)."""
    # The first four examples are Li Hang's loan table.
    expect_close(student.information_gain(feature, labels), reference.information_gain(feature, labels))


# The gain is 0.0006, which is small but not 0.
TINY_GAIN = np.repeat([0, 1], [5, 7]), np.array([0, 0, 1, 1, 1, 0, 0, 0, 1, 1, 1, 1])


@pin("information_gain", splits(), examples=[COLLIDING, SIGNED, TINY_GAIN])
def gain_is_mutual_information(student, reference, feature, labels):
    """The gain equals H(D) + H(A) - H(D, A)."""
    expect_close(student.information_gain(feature, labels), reference.information_gain(feature, labels))


@invariant("information_gain", splits(), cases=12)
def gain_is_non_negative(student, reference, feature, labels):
    """The gain is never negative, and never more than H(D)."""
    gain, most = as_number(student.information_gain(feature, labels)), reference.entropy(labels)
    expect(-SLACK <= gain <= most + SLACK, f"expected between 0 and H(D) = {most:.4g}")


@invariant("information_gain", useless_splits(), cases=8)
def independent_feature_gains_nothing(student, reference, feature, labels):
    """The gain is 0 when every value of the feature has the same mix of labels."""
    expect_close(student.information_gain(feature, labels), 0.0)


@invariant("information_gain", splits(), cases=8)
def gain_is_symmetric(student, reference, feature, labels):
    """Exchanging feature and labels, and renaming the values, leaves the gain as it was."""
    gain, mirrored = student.information_gain(feature, labels), student.information_gain(7 - 2 * labels, feature)
    expect_close(mirrored, as_number(gain), "the second gain")


# gain_ratio


@public("gain_ratio", splits(), examples=[(CREDIT, APPROVED), (np.array([1, 1]), np.array([0, 1]))])
def ratio_examples(student, reference, feature, labels):
    """The gain ratio is the gain over H(A)."""
    # The first example is Li Hang's loan table.
    expect_close(student.gain_ratio(feature, labels), reference.gain_ratio(feature, labels))


# One row in forty differs, so the feature's entropy is small but not 0.
NEARLY_CONSTANT = np.repeat([1, 0], [1, 39]), np.arange(40) % 2
# Every row has a value of its own.
ROW_NUMBERS = np.arange(4), np.array([0, 0, 1, 1])


@pin("gain_ratio", splits(), examples=[COLLIDING, SIGNED, NEARLY_CONSTANT, ROW_NUMBERS])
def ratio_divides_by_feature_entropy(student, reference, feature, labels):
    """The gain is divided by the entropy of the feature, not that of the labels."""
    expect_close(student.gain_ratio(feature, labels), reference.gain_ratio(feature, labels))


@invariant("gain_ratio", useless_splits(constant=True), cases=8)
def constant_feature_has_ratio_zero(student, reference, feature, labels):
    """A constant feature has the ratio 0, not 0/0."""
    expect_close(student.gain_ratio(feature, labels), 0.0)


# gini_index and binary_gini_index


@public("gini_index", splits(), examples=[(JOB, APPROVED)])
def index_examples(student, reference, feature, labels):
    """The Gini index weights each part's Gini by its size."""
    # The first example is Li Hang's loan table.
    expect_close(student.gini_index(feature, labels), reference.gini_index(feature, labels))


@pin("gini_index", splits(binary=True), cases=12)
def index_of_two_parts(student, reference, feature, labels):
    """For a 0/1 feature, the two parts' Gini values are weighted by their sizes."""
    expect_close(student.gini_index(feature, labels), reference.gini_index(feature, labels))


@pin("gini_index", splits(), examples=[(np.array([4, 4]), np.array([0, 1])), COLLIDING, SIGNED])
def index_of_many_parts(student, reference, feature, labels):
    """Every value of the feature gets a part of its own, whatever it is called."""
    expect_close(student.gini_index(feature, labels), reference.gini_index(feature, labels))


@problems
def two_way_splits(dice, of):
    feature, labels = of(dice)
    return feature, labels, int(dice.choice(feature))


@public("binary_gini_index", two_way_splits(splits()), examples=[(AGE, APPROVED, 1), (CREDIT, APPROVED, 2)])
def binary_examples(student, reference, feature, labels, value):
    """One part has the value and the other does not."""
    # The first examples are Li Hang's loan table.
    expect_close(student.binary_gini_index(feature, labels, value), reference.binary_gini_index(feature, labels, value))


@pin("binary_gini_index", two_way_splits(splits()), examples=[(*SIGNED, 0), (*SIGNED, -1)])
def one_value_against_the_rest(student, reference, feature, labels, value):
    """All rows without the value form one part, and the parts are weighted by their sizes."""
    expect_close(student.binary_gini_index(feature, labels, value), reference.binary_gini_index(feature, labels, value))


@invariant("binary_gini_index", two_way_splits(useless_splits(constant=True)), cases=8)
def empty_part_has_no_weight(student, reference, feature, labels, value):
    """When every row has the value, the index is the Gini of all the labels."""
    expect_close(student.binary_gini_index(feature, labels, value), reference.gini(labels))


# best_threshold


@problems
def measurements(dice, shape="spread"):
    """(x, labels). x is "spread" unevenly, "tied" in a few values, or best cut at an "end"."""
    n = dice.size(3, 12)
    x = (
        dice.integers(-1, 2, n)
        if shape == "tied"
        else dice.numbers(n) * (1 if dice.tiny else dice.choice([1, 0.01, 30]))
    )
    dice.require(np.ptp(x) > 0)
    if shape == "end":
        labels = (x == dice.choice([x.max(), x.min()])).astype(int)
    else:
        labels = following(dice, (x > np.median(x)).astype(int), dice.size(2, 3))
    gains = list(exact.threshold_gains(x, labels).values())
    dice.require(max(gains) > 0.01 and clear_winner(gains, 1e-3))
    return (x.astype(float) if dice.chance(0.5) else x), odd_names(dice, labels)


def expect_best_split(student, reference, x, labels):
    threshold, gain = as_list(student.best_threshold(x, labels), 2)
    left = x <= as_number(threshold, "the threshold")
    expect(0 < left.sum() < len(x), "your threshold puts every row on one side")
    gains = reference.threshold_gains(x, labels)
    expect_close(gain, max(gains.values()), "the gain")
    expect_close(gains[x[left].max()], max(gains.values()), "the gain that your threshold really has")


@public(
    "best_threshold",
    measurements(),
    examples=[(np.array([3.0, 1.0, 4.0, 2.0]), np.array([1, 0, 1, 0])), (DENSITY, RIPE), (SUGAR, RIPE)],
)
def threshold_examples(student, reference, x, labels):
    """The threshold with the most gain comes with that gain."""
    # Two examples are Zhou Zhihua's watermelons.
    threshold, gain = as_list(student.best_threshold(x, labels), 2)
    best, best_gain = reference.best_threshold(x, labels)
    expect_close(gain, best_gain, "the gain")
    expect((x <= as_number(threshold, "the threshold")) == (x <= best), f"expected the same split as x ≤ {best:g}")


# The cut with the least Gini index gains less than the best.
GAIN_AGAINST_GINI = [(np.arange(7), np.array(labels)) for labels in ([0, 1, 0, 0, 0, 1, 0], [1, 0, 1, 1, 1, 0, 1])]
# Evenly spaced thresholds miss the first best cut, and a midpoint stored as an integer misses the second.
NARROW_CUTS = [(np.array([1.0, 1.25, 1.5, 5000.0]), np.array([0, 0, 1, 1])), (np.arange(-1, 3), np.array([0, 1, 1, 1]))]
# A search that tries only some of the 23 cuts is likely to miss the best.
MANY_CUTS = np.arange(24), np.repeat([0, 1], [22, 2])
# In sorted order, the two rows beside the best cut have the same label.
MIXED_TIES = np.array([0, 1, 1, 1, 2, 2]), np.array([1, 0, 0, 1, 1, 1])
# So have the first rows of all three values.
MIXED_FIRSTS = MIXED_TIES[0], np.array([1, 1, 0, 0, 1, 1])


@pin("best_threshold", measurements(), examples=[*GAIN_AGAINST_GINI, *NARROW_CUTS, MANY_CUTS], cases=16)
def no_threshold_gains_more(student, reference, x, labels):
    """No other threshold has a larger gain."""
    expect_best_split(student, reference, x, labels)


@pin(
    "best_threshold",
    measurements("tied"),
    examples=[(np.array([1, 1, 2, 2]), np.array([0, 1, 0, 1])), MIXED_TIES, MIXED_FIRSTS],
    cases=12,
)
def equal_values_stay_together(student, reference, x, labels):
    """Rows with the same x always fall on the same side, even when no split gains anything."""
    expect_best_split(student, reference, x, labels)


@pin("best_threshold", measurements("end"), cases=12)
def end_rows_can_be_split_off(student, reference, x, labels):
    """The first and the last gap between values are candidates too."""
    expect_best_split(student, reference, x, labels)


# gain_with_missing


@problems
def gappy_splits(dice, missing=True, weighted=True):
    feature, labels = splits()(dice)
    n = len(labels)
    feature = feature.astype(float)
    if missing:
        feature[dice.permutation(n)[: dice.integer(1, n // 2)]] = np.nan
    weights = whole(dice, dice.integers(1, 4, n) * 1.0) * dice.choice([1, 0.1]) if weighted else np.ones(n)
    dice.require(exact.gain_with_missing(feature, labels, weights) > 0.005)
    return feature, labels, weights


@public(
    "gain_with_missing",
    gappy_splits(),
    examples=[(np.array([0, 1, np.nan, 1]), np.array([0, 1, 0, 1]), np.ones(4)), (GAPPY_COLOUR, RIPE, np.ones(17))],
)
def missing_examples(student, reference, feature, labels, weights):
    """The gain on the known rows is scaled by their share of the weight."""
    # The second example is Zhou Zhihua's.
    expected = reference.gain_with_missing(feature, labels, weights)
    expect_close(student.gain_with_missing(feature, labels, weights), expected)


@pin("gain_with_missing", gappy_splits(weighted=False), cases=12)
def missing_rows_are_left_out(student, reference, feature, labels, weights):
    """With equal weights, it is the ordinary gain on the known rows times their share."""
    expected = reference.gain_with_missing(feature, labels, weights)
    expect_close(student.gain_with_missing(feature, labels, weights), expected)


@pin("gain_with_missing", gappy_splits(missing=False), cases=12)
def weights_count_as_copies(student, reference, feature, labels, weights):
    """With nothing missing, a weight of 2 counts like two copies of the row."""
    expected = reference.gain_with_missing(feature, labels, weights)
    expect_close(student.gain_with_missing(feature, labels, weights), expected)


# The weights sum to less than 1.
LIGHT_ROWS = np.array([0, 1, np.nan]), np.array([0, 1, 1]), np.array([0.1, 0.2, 0.2])


@pin(
    "gain_with_missing",
    gappy_splits(),
    examples=[(np.array([1, np.nan]), np.array([0, 1]), np.ones(2)), LIGHT_ROWS],
    cases=12,
)
def known_share_is_by_weight(student, reference, feature, labels, weights):
    """ρ is the known rows' share of the weight, not of the rows."""
    expected = reference.gain_with_missing(feature, labels, weights)
    expect_close(student.gain_with_missing(feature, labels, weights), expected)


# c45_choose


@problems
def tables(dice, misleading=None):
    """(X, labels) with one clear choice, which differs from that of a `misleading` simpler rule."""
    n = dice.size(5, 12)
    labels = codes(dice, n, 2)
    columns = [following(dice, labels, dice.integer(2, 5)) for _ in range(dice.size(2, 3))]
    if misleading and not dice.tiny:
        # Splitting off a row or two has a high ratio but little gain, and many values have the reverse.
        columns[:2] = np.isin(np.arange(n), np.flatnonzero(labels)[:2]) * 1, codes(dice, n, n - 1)
    columns += [np.full(n, 1)] * (3 if misleading == "constants" else dice.integer(0, 1))
    X = np.column_stack([odd_names(dice, column) for column in columns])[:, dice.permutation(len(columns))]
    dice.require(np.ptp(X, axis=0).any())
    scores = exact.c45_scores(X, labels)
    lead, ratio = np.array(list(scores.values())).T
    dice.require(np.abs(lead).min() > 1e-3 and clear_winner(ratio[lead > 0], 1e-3))
    chosen = np.argmax(np.where(lead > 0, ratio, -1))
    if misleading:
        dice.require(chosen != np.argmax(lead if misleading == "gain" else ratio))
    return X, odd_names(dice, labels)


@problems
def copied_columns(dice):
    """(X, labels) whose first column is constant and whose others are all the same."""
    feature, labels = splits()(dice)
    return np.column_stack([np.zeros_like(feature)] + [feature] * dice.choice([1, 3, 5, 6, 7])), labels


@public("c45_choose", tables(), examples=[(LOANS, APPROVED), (MELONS, RIPE)])
def choice_examples(student, reference, X, labels):
    """C4.5 takes the best ratio among gains of at least the mean."""
    # Two examples are Li Hang's and Zhou Zhihua's.
    expect_close(student.c45_choose(X, labels), reference.c45_choose(X, labels))


@pin("c45_choose", tables("gain"), examples=CLOSE_RATIOS, cases=16)
def ratio_decides(student, reference, X, labels):
    """Among the candidates, the largest gain ratio wins, not the largest gain."""
    expect_close(student.c45_choose(X, labels), reference.c45_choose(X, labels))


@pin("c45_choose", tables("ratio"), examples=[USELESS_COLUMN, AT_THE_MEAN, JUST_BELOW_THE_MEAN], cases=16)
def low_gain_is_no_candidate(student, reference, X, labels):
    """A column whose gain is below the mean cannot win, however high its ratio."""
    expect_close(student.c45_choose(X, labels), reference.c45_choose(X, labels))


@invariant("c45_choose", tables("constants"), cases=8)
def constants_do_not_lower_the_mean(student, reference, X, labels):
    """Constant columns take no part in the mean gain."""
    expect_close(student.c45_choose(X, labels), reference.c45_choose(X, labels))


@invariant("c45_choose", copied_columns(), examples=[(np.array([[0, 0], [0, 1]]), np.array([1, 1]))], cases=16)
def some_column_always_qualifies(student, reference, X, labels):
    """When all the gains are equal, any varying column will do."""
    expect(0 < as_integer(student.c45_choose(X, labels)) < X.shape[1], "expected the number of a varying column")
