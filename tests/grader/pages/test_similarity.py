import random
import re

from mlkata.course.output.report.similarity import passages, similar_pairs
from mlkata.portable.result import Excerpt

SIGNATURE = "def f(x: np.ndarray, y: np.ndarray) -> float:\n"


def statements(seed, count=14):
    """Code that no other seed gives."""
    rng = random.Random(seed)

    def term():
        return f"np.{rng.choice(['sum', 'exp', 'log', 'max', 'min'])}({rng.choice('xy')} {rng.choice('+-*/@')} total)"

    return "".join(
        f"    total = {term()} {rng.choice('+-*/')} {term()} ** {rng.randint(2, 99)}\n" for _ in range(count)
    )


def code_of(bodies):
    return {name: {"f": [Excerpt("cell", 1, SIGNATURE + body)]} for name, body in bodies.items()}


def pairs_in(bodies, starter=""):
    return [pair.students for pair in similar_pairs(code_of(bodies), [SIGNATURE + starter])]


def independent(count):
    return {f"synthetic-{number:04}": statements(number) for number in range(count)}


def test_a_copy_is_found_through_renaming_comments_and_layout():
    original = statements("original")
    copy = re.sub(r"\bx\b", "data", original.replace("total", "acc").replace(" + ", "+").replace("\n", "  # mine\n\n"))
    assert pairs_in(independent(30) | {"a": original, "b": '    """My own work."""\n' + copy}) == [("a", "b")]


def test_only_the_copied_lines_are_marked():
    shared = statements("original")
    code = code_of(independent(10) | {"a": shared, "b": "    print(x, y)\n" * 5 + shared})
    (pair,) = similar_pairs(code, [])
    (passage,) = passages(code["b"]["f"], pair)
    assert passage.shared_lines == set(range(7, 21))


def test_starter_code_counts_for_nothing():
    starter = statements("starter")
    bodies = {"a": starter + statements("a", 3), "b": starter + statements("b", 3)}
    assert pairs_in(bodies) == [("a", "b")]
    assert pairs_in(bodies, starter) == []


def test_an_answer_that_many_give_counts_for_nothing():
    assert len(pairs_in(independent(40) | dict.fromkeys("abcd", statements("textbook")))) == 6
    assert pairs_in(independent(40) | dict.fromkeys("abcdefgh", statements("textbook"))) == []


def test_short_answers_count_for_nothing_however_many_are_equal():
    names = [f"f{number}" for number in range(12)]
    code = {name: [Excerpt("cell", 1, f"def {name}(x, y):\n{statements(name, 1)}")] for name in names}
    assert list(similar_pairs({"a": code, "b": code}, [])) == []


def test_tiny_and_empty_classes_have_no_pairs():
    assert pairs_in({}) == pairs_in({"a": statements(1)}) == pairs_in({"a": "    pass", "b": "    pass"}) == []


def test_in_a_class_of_3000_just_the_copies_are_found_in_any_order():
    bodies = independent(3000) | {"a": statements(7), "b": statements("b", 20), "c": statements("b", 20)}
    assert pairs_in(dict(reversed(bodies.items()))) == [("b", "c"), ("a", "synthetic-0007")]
