"""Many classes from two-class learners: one against the rest, one against one, and output codes.

There are k ≥ 2 classes. A `code` has a row for each class and a column for each two-class learner. An entry is +1 or
-1 for the side that the class takes in that learner's problem, or 0 if it is left out. `classes` is an array of k
distinct integer labels, which may be negative, far apart and in any order.

Vectors are 1-D, and inputs may have an integer or a float dtype; labels are integers. A tie between classes may go to
any of the tied ones. Use NumPy and the standard library only.
"""

# Limits: 4 s of CPU for one call, 120 s for all of an exercise's calls (up to about 150), and 512 MB of memory.

import numpy as np


def one_vs_rest_code(k: int) -> np.ndarray:
    """Return the (k, k) code in which each class has a column with +1 for itself and -1 for all the others.

    The columns may come in any order. There are k of them even when k is 2.
    """
    raise NotImplementedError


def one_vs_one_code(k: int) -> np.ndarray:
    """Return the (k, k(k - 1)/2) code in which each pair of classes has a column: +1 for one, -1 for the other, else 0.

    The columns may come in any order, and either class of a pair may be the positive one.
    """
    raise NotImplementedError


def one_vs_rest_predict(scores: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """Return the label with the highest score in each row of `scores`, with shape (n,).

    `scores` is (n, k), and its column j belongs to `classes[j]`. A row may have several positive scores, or none.
    """
    raise NotImplementedError


def one_vs_one_predict(decisions: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """Return the label with the most votes in each row of `decisions`, with shape (n,).

    `decisions` is (n, k(k - 1)/2), of real numbers. Its columns are the pairs i < j of positions in `classes`, in the
    order (0, 1), (0, 2), ..., (0, k - 1), (1, 2), and so on. A positive decision is one vote for `classes[i]`.
    Any other, 0 included, is one vote for `classes[j]`.
    """
    raise NotImplementedError


def ecoc_distances(code: np.ndarray, outputs: np.ndarray, metric: str) -> np.ndarray:
    """Return the (n, k) distances from each row o of `outputs` to each row c of `code`, to four significant digits.

    `code` is (k, L) and `outputs` is (n, L), and both hold -1, 0 and +1. `metric` is "hamming", for Σⱼ (1 - cⱼoⱼ)/2,
    or "euclidean", for ‖c - o‖. So in the Hamming distance a position counts ½ if either entry is 0, or both are.
    """
    raise NotImplementedError


def correctable_errors(code: np.ndarray) -> int:
    """Return the largest number of flipped outputs that decoding to the nearest row is sure to correct.

    However that many signs of a row are flipped, it must stay strictly nearer to that row than to any other.
    Here `code` holds only -1 and +1, and its rows are distinct.
    """
    raise NotImplementedError


def ecoc_classify(X: np.ndarray, labels: np.ndarray, code: np.ndarray, X_new: np.ndarray) -> np.ndarray:
    """Train a learner for each column of `code`, and return the class, 0 to k - 1, of each row of `X_new`.

    `X` is (n, d), `X_new` is (m, d), and the answer is (m,). `labels` holds n classes from 0 to k - 1; all occur.
    A column's learner is the least-squares fit of wᵀx + b, with no penalty, to each row's target `code[label, column]`.
    It sees only the rows whose target is not 0. Its output on a new row is the sign of its score. Predict the class
    whose row of `code` is nearest to the outputs, by the Hamming distance of `ecoc_distances`.

    Every column has a +1 and a -1, every fit has a unique solution, and no score is 0.
    """
    raise NotImplementedError
