from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from mlkata.portable.expect import Mismatch, as_array, as_integers, expect_close
from mlkata.portable.values import as_code, plain
from mlkata.wire import pack, unpack

VECTOR = np.array([1.0, -2.0, 3.0])
MATRIX = np.arange(6.0).reshape(2, 3)


class SeriesLike:
    def __array__(self):
        return VECTOR


@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")
@pytest.mark.parametrize(
    ("make", "expected"),
    [
        (lambda: [1, -2, 3], VECTOR),
        (lambda: (1, -2, 3), VECTOR),
        (lambda: (x for x in VECTOR), VECTOR),
        (lambda: VECTOR[:, None], VECTOR),
        (lambda: np.asmatrix(VECTOR), VECTOR),
        (SeriesLike, VECTOR),
        (lambda: (VECTOR / 7).astype(np.float32), VECTOR / 7),
        (lambda: VECTOR + 1e-7, VECTOR),
        (lambda: VECTOR + 0j, VECTOR),
        (lambda: [np.array([x]) for x in VECTOR], VECTOR),
        (lambda: np.asfortranarray(MATRIX), MATRIX),
        (lambda: [True, False], np.array([1, 0])),
        (lambda: np.array([[0.5]]), 0.5),
        (lambda: np.array(0.5), 0.5),
        (lambda: Fraction(1, 2), 0.5),
        (lambda: 0.5, np.array([0.5])),
        (lambda: np.inf, np.inf),
        (list, np.zeros((0, 3))),
        (lambda: [VECTOR.tolist(), np.float32(2)], (VECTOR, 2.0)),
        (lambda: np.array([1.0, 2.0]), (1.0, 2.0)),
        (lambda: Counter(np.array([7.0, 7.0, -1.0])), {7: 2, -1: 1}),
    ],
)
def test_honest_differences_pass(make, expected):
    expect_close(unpack(pack(plain(make()))), expected)


@pytest.mark.parametrize(
    ("answer", "expected", "message"),
    [
        (1.0, np.ones(3), "shape"),
        (np.ones(3), 1.0, "single number"),
        (np.ones((3, 3)), np.ones(3), "shape"),
        (np.ones(3), np.ones((2, 3)), "shape"),
        (MATRIX.T, MATRIX, "shape"),
        (MATRIX.ravel(), MATRIX, "shape"),
        ([], VECTOR, "shape"),
        ([[1.0], [2.0, 3.0]], VECTOR, "differ in length"),
        (None, VECTOR, "`return` missing"),
        ("1.0", 1.0, "single number"),
        (np.nan, 1.0, "expected 1.0"),
        (1e300, np.inf, "expected inf"),
        (VECTOR * [1, np.nan, 1], VECTOR, "expected"),
        (VECTOR * 1.001, VECTOR, "expected"),
        (np.array([np.inf, 2.0]), np.array([np.inf, 1.0]), "expected"),
        ((VECTOR,), (VECTOR, 2.0), "length 2"),
        ({7: 2, 8: 0}, {7: 2}, "only the keys"),
    ],
)
def test_wrong_answers_fail_and_nothing_broadcasts(answer, expected, message):
    with pytest.raises(Mismatch, match=message), np.errstate(all="ignore"):
        expect_close(answer, expected)


def test_free_length_and_whole_numbers():
    assert as_array([[1], [2]], (None,)).shape == (2,)
    assert as_array([1, 2, 3], (None, 3)).shape == (1, 3)
    assert as_integers([2.0, True], (2,)).tolist() == [2, 1]
    with pytest.raises(Mismatch, match="whole"):
        as_integers([2.5], (1,))


leaves = (
    st.none()
    | st.integers(-(2**63), 2**63 - 1)
    | st.floats()
    | st.text("ab λ")
    | arrays.arrays(st.sampled_from([float, np.int64, bool]), arrays.array_shapes(min_dims=0, min_side=0, max_side=3))
)
values = st.recursive(
    leaves, lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(st.integers(-5, 5), inner)
)


@seed(0)
@settings(max_examples=100, deadline=None, database=None)
@given(values)
def test_values_survive_the_wire_and_the_try_it_line(value):
    np.testing.assert_equal(unpack(pack(plain(value))), value)
    assert as_code(eval(as_code(value))) == as_code(unpack(pack(value)))
