"""Known wrong answers for evaluating models. Each docstring completes "This looks like: ..."."""

import numpy as np

from mlkata.authoring import mistake
from solutions.evaluation import cross_validate, f_beta


@mistake("error_rate")
def accuracy_returned(truth, predicted):
    """the accuracy, which is the share of right predictions. The error rate is the share of wrong ones."""
    return np.mean(truth == predicted)


@mistake("error_rate")
def errors_counted(truth, predicted):
    """the number of errors. Divide it by the number of rows."""
    return np.sum(truth != predicted)


@mistake("error_rate")
def labels_subtracted(truth, predicted):
    """subtracting the labels, which works only for 0 and 1. Compare them with `!=`."""
    return np.mean(np.abs(truth - predicted))


@mistake("mean_squared_error")
def squares_summed(truth, predicted):
    """the sum of the squares, which the notes call their mean. Divide by n; the mean of a finished sum does not."""
    return np.mean(np.sum((truth - predicted) ** 2))


@mistake("mean_squared_error")
def error_halved(truth, predicted):
    """keeping the ½ of a training objective. The mean squared error has none."""
    return 0.5 * np.mean((truth - predicted) ** 2)


@mistake("mean_squared_error")
def root_taken(truth, predicted):
    """the root mean squared error. Leave out the square root."""
    return np.sqrt(np.mean((truth - predicted) ** 2))


@mistake("confusion_matrix")
def rows_are_predictions(truth, predicted, k):
    """putting the predictions in the rows. Here entry [i, j] has the true class i."""
    confusion = np.zeros((k, k), dtype=int)
    for actual, claimed in zip(truth, predicted):
        confusion[claimed, actual] += 1
    return confusion


@mistake("confusion_matrix")
def repeated_cells_counted_once(truth, predicted, k):
    """`confusion[truth, predicted] += 1`, which adds 1 only once to a repeated cell. Use a loop or `np.add.at`."""
    confusion = np.zeros((k, k), dtype=int)
    confusion[truth, predicted] += 1
    return confusion


@mistake("confusion_matrix")
def only_classes_that_occur(truth, predicted, k):
    """making room only for the classes that occur. The matrix is (k, k) whatever the data."""
    classes = np.union1d(truth, predicted)
    return np.array([[np.sum((truth == i) & (predicted == j)) for j in classes] for i in classes])


@mistake("precision_recall")
def rates_swapped(truth, predicted, positive):
    """exchanging the two. Precision divides by the rows predicted positive, and recall by those truly positive."""
    hits = np.sum((truth == positive) & (predicted == positive))
    return hits / max(np.sum(truth == positive), 1), hits / max(np.sum(predicted == positive), 1)


@mistake("precision_recall")
def negatives_are_label_zero(truth, predicted, positive):
    """finding the negatives by testing for the label 0. A negative is any label other than `positive`."""
    tp = np.sum((truth == positive) & (predicted == positive))
    fp = np.sum((truth == 0) & (predicted == positive))
    fn = np.sum((truth == positive) & (predicted == 0))
    return tp / max(tp + fp, 1), tp / max(tp + fn, 1)


@mistake("precision_recall")
def positive_is_always_one(truth, predicted, positive):
    """taking the label 1 to be positive. Use the argument `positive`."""
    hits = np.sum((truth == 1) & (predicted == 1))
    return hits / max(np.sum(predicted == 1), 1), hits / max(np.sum(truth == 1), 1)


@mistake("precision_recall")
def rate_divides_by_zero(truth, predicted, positive):
    """dividing 0 by 0 when no row is positive, or none is predicted so. That rate counts as 0."""
    hits = np.sum((truth == positive) & (predicted == positive))
    return hits / np.sum(predicted == positive), hits / np.sum(truth == positive)


@mistake("precision_recall")
def true_negatives_counted(truth, predicted, positive):
    """counting every right prediction as a true positive. Both the truth and the prediction must be `positive`."""
    hits = np.sum(truth == predicted)
    return hits / max(np.sum(predicted == positive), 1), hits / max(np.sum(truth == positive), 1)


@mistake("f_beta")
def misprinted_denominator(precision, recall, beta):
    """the notes' denominator (1 + β²)P + R, which gives a perfect model 2/3 at β = 1. It is β²P + R."""
    return (1 + beta**2) * precision * recall / ((1 + beta**2) * precision + recall) if precision else 0.0


@mistake("f_beta")
def beta_on_recall(precision, recall, beta):
    """the denominator P + β²R, which favours precision as β grows. It is β²P + R."""
    return (1 + beta**2) * precision * recall / (precision + beta**2 * recall) if precision else 0.0


@mistake("f_beta")
def beta_not_squared(precision, recall, beta):
    """using β where the formula has β²."""
    return (1 + beta) * precision * recall / (beta * precision + recall) if precision else 0.0


@mistake("f_beta")
def f_divides_by_zero(precision, recall, beta):
    """dividing 0 by 0 when precision and recall are both 0. F is then 0."""
    return (1 + beta**2) * precision * recall / (beta**2 * precision + recall)


def class_rates(confusion):
    hits = np.diag(confusion)
    return hits / np.maximum(confusion.sum(axis=0), 1), hits / np.maximum(confusion.sum(axis=1), 1)


@mistake("macro_f1")
def f1_of_mean_rates(confusion):
    """the F1 of the mean precision and mean recall, as some books define it. Here it is the mean of the classes' F1."""
    precision, recall = class_rates(confusion)
    return f_beta(precision.mean(), recall.mean(), 1)


@mistake("macro_f1")
def weighted_by_class_size(confusion):
    """weighting each class by its size. In a macro average, all classes count alike."""
    scores = [f_beta(precision, recall, 1) for precision, recall in zip(*class_rates(confusion))]
    return np.average(scores, weights=confusion.sum(axis=1))


@mistake("macro_f1")
def absent_class_skipped(confusion):
    """leaving out a class that never occurs. It scores 0, and the mean is over all k classes."""
    totals = confusion.sum(axis=0) + confusion.sum(axis=1)
    return np.mean(2 * np.diag(confusion)[totals > 0] / totals[totals > 0])


@mistake("macro_f1")
def counts_pooled(confusion):
    """pooling the counts of all classes, which gives micro-F1: the accuracy. Score each class, then average."""
    return np.trace(confusion) / confusion.sum()


@mistake("roc_auc")
def ties_count_nothing(t, scores):
    """counting a tied pair as wrong. It counts ½."""
    return np.mean(scores[t == 1, None] > scores[t == 0])


@mistake("roc_auc")
def tied_ranks_not_averaged(t, scores):
    """ranking with `argsort`, which gives equal scores different ranks. They share the mean of their ranks."""
    ranks = np.argsort(np.argsort(scores)) + 1
    positives, negatives = np.sum(t == 1), np.sum(t == 0)
    return (ranks[t == 1].sum() - positives * (positives + 1) / 2) / (positives * negatives)


@mistake("roc_auc")
def ties_count_fully(t, scores):
    """counting a tied pair as right. It counts ½."""
    return np.mean(scores[t == 1, None] >= scores[t == 0])


@mistake("roc_auc")
def one_step_per_row(t, scores):
    """stepping through tied scores one row at a time, so that their order matters. They make one diagonal step."""
    ranked = t[np.argsort(-scores, kind="stable")]
    return np.sum(np.cumsum(ranked)[ranked == 0]) / (np.sum(t == 1) * np.sum(t == 0))


@mistake("roc_auc")
def curve_misses_origin(t, scores):
    """a curve that starts at the highest score instead of at (0, 0), which loses the first trapezoid."""
    thresholds = np.unique(scores)[::-1]
    tpr = np.array([np.mean(scores[t == 1] >= threshold) for threshold in thresholds])
    fpr = np.array([np.mean(scores[t == 0] >= threshold) for threshold in thresholds])
    return np.sum(np.diff(fpr) * (tpr[1:] + tpr[:-1]) / 2)


@mistake("roc_auc")
def ranking_reversed(t, scores):
    """1 - AUC, from ranking the wrong way round. A pair is right when the positive has the higher score."""
    gaps = scores[t == 0] - scores[t == 1, None]
    return np.mean(gaps > 0) + 0.5 * np.mean(gaps == 0)


@mistake("holdout_split")
def not_stratified(labels, test_fraction, seed):
    """one shuffle of all the rows, which leaves the classes' shares to chance. Split each class on its own."""
    rows = np.random.default_rng(seed).permutation(len(labels))
    cut = round(test_fraction * len(labels))
    return rows[cut:], rows[:cut]


@mistake("holdout_split")
def coin_for_each_row(labels, test_fraction, seed):
    """tossing a coin for each row, so that the sizes vary. Take a fixed number of rows from each class."""
    in_test = np.random.default_rng(seed).random(len(labels)) < test_fraction
    return np.flatnonzero(~in_test), np.flatnonzero(in_test)


def split_classes(labels, test_fraction, shuffle):
    train, test = [], []
    for label in np.unique(labels):
        rows = list(shuffle(np.flatnonzero(labels == label)))
        cut = round(test_fraction * len(rows))
        train, test = train + rows[cut:], test + rows[:cut]
    return train, test


@mistake("holdout_split")
def classes_not_shuffled(labels, test_fraction, seed):
    """taking the same rows of each class whatever the seed. Shuffle them with a generator made from `seed`."""
    return split_classes(labels, test_fraction, shuffle=lambda rows: rows)


@mistake("holdout_split")
def split_ignores_seed(labels, test_fraction, seed):
    """shuffling with a generator that was never given the seed. Use `np.random.default_rng(seed)`."""
    return split_classes(labels, test_fraction, shuffle=np.random.permutation)


@mistake("k_fold")
def remainder_dropped(n, k, seed):
    """giving every fold n // k rows, so that the rest are never tested. The first n % k folds take one more."""
    rows, size = np.random.default_rng(seed).permutation(n), n // k
    return [rows[fold * size : (fold + 1) * size] for fold in range(k)]


@mistake("k_fold")
def remainder_in_last_fold(n, k, seed):
    """putting all the leftover rows in one fold. Give them to different folds, one each."""
    rows = np.random.default_rng(seed).permutation(n)
    return np.split(rows, n // k * np.arange(1, k))


@mistake("k_fold")
def reshuffled_for_each_fold(n, k, seed):
    """shuffling again for each fold, so that the folds overlap. Shuffle once, then cut."""
    rng = np.random.default_rng(seed)
    return [np.array_split(rng.permutation(n), k)[fold] for fold in range(k)]


@mistake("k_fold")
def folds_not_shuffled(n, k, seed):
    """making the same folds whatever the seed. Shuffle the rows with a generator made from `seed`, then cut."""
    return np.array_split(np.arange(n), k)


@mistake("k_fold")
def seed_zero_skipped(n, k, seed):
    """seeding only `if seed`, which is false for 0. Zero is a seed like any other."""
    if seed:
        np.random.seed(seed)
    return np.array_split(np.random.permutation(n), k)


@mistake("k_fold")
def folds_ignore_seed(n, k, seed):
    """shuffling with a generator that was not seeded in this call. Use `np.random.default_rng(seed)`."""
    return np.array_split(np.random.permutation(n), k)


def or_one(spread):
    return np.where(spread > 1e-12, spread, 1)


@mistake("standardize")
def figures_from_new_rows(X_train, X):
    """using the mean and deviation of X itself. Both come from `X_train`, so that all rows get one transformation."""
    return (X - X.mean(axis=0)) / or_one(X.std(axis=0))


@mistake("standardize")
def constant_column_zeroed(X_train, X):
    """setting a constant column to 0. It is only centred, so new rows that differ there keep their difference."""
    varies = np.ptp(X_train, axis=0) > 0
    return np.where(varies, (X - X_train.mean(axis=0)) / or_one(X_train.std(axis=0)), 0)


@mistake("standardize")
def divided_by_variance(X_train, X):
    """dividing by the variance. Divide by its square root, the standard deviation."""
    return (X - X_train.mean(axis=0)) / or_one(X_train.var(axis=0))


@mistake("standardize")
def sample_deviation(X_train, X):
    """the sample deviation, which divides by n - 1. The population one divides by n."""
    return (X - X_train.mean(axis=0)) / or_one(X_train.std(axis=0, ddof=1))


@mistake("standardize")
def written_into_integers(X_train, X):
    """writing the result back into X, which cuts it to whole numbers if X holds integers. Build a new array."""
    X[:] = (X - X_train.mean(axis=0)) / or_one(X_train.std(axis=0))
    return X


@mistake("standardize")
def constant_column_divided(X_train, X):
    """dividing a constant column by its deviation of 0. Such a column is only centred."""
    return (X - X_train.mean(axis=0)) / X_train.std(axis=0)


@mistake("standardize")
def deviation_compared_with_zero(X_train, X):
    """testing for a deviation of exactly 0, which rounding can miss. Test whether a column's values are all equal."""
    deviation = X_train.std(axis=0)
    deviation[deviation == 0] = 1
    return (X - X_train.mean(axis=0)) / deviation


def residuals(x, y, degree, train, test):
    return np.polyval(np.polyfit(x[train], y[train], degree), x[test]) - y[test]


def others(rows, n):
    return np.setdiff1d(np.arange(n), rows)


@mistake("cross_validate")
def fitted_on_all_rows(x, y, degrees, folds):
    """scoring rows that the fit has seen, which gives the training error. Fit without the fold's rows."""
    return np.array([np.mean((np.polyval(np.polyfit(x, y, degree), x) - y) ** 2) for degree in degrees])


@mistake("cross_validate")
def fold_means_averaged(x, y, degrees, folds):
    """averaging each fold's mean error, which gives rows in small folds more say. Add up the errors and divide by n."""
    errors = [[np.mean(residuals(x, y, p, others(test, len(x)), test) ** 2) for test in folds] for p in degrees]
    return np.mean(errors, axis=1)


@mistake("cross_validate")
def errors_not_divided(x, y, degrees, folds):
    """the total of the squared errors. Divide it by n."""
    errors = [[np.sum(residuals(x, y, p, others(test, len(x)), test) ** 2) for test in folds] for p in degrees]
    return np.sum(errors, axis=1)


@mistake("cross_validate")
def other_folds_not_joined(x, y, degrees, folds):
    """indexing with a list of the other folds. Join them into one array first, with `np.concatenate`."""
    totals = np.zeros(len(degrees))
    for i, test in enumerate(folds):
        train = folds[:i] + folds[i + 1 :]
        totals += [np.sum(residuals(x, y, degree, train, test) ** 2) for degree in degrees]
    return totals / len(x)


@mistake("bootstrap_error")
def left_out_rows_pooled(x, y, degree, samples):
    """pooling the left-out rows of all samples. Take each sample's mean error first, then the mean of those."""
    return np.mean(np.concatenate([residuals(x, y, degree, rows, others(rows, len(x))) for rows in samples]) ** 2)


@mistake("bootstrap_error")
def complete_sample_counts_as_zero(x, y, degree, samples):
    """dividing by the number of all samples. One that leaves no row out does not count."""
    usable = [rows for rows in samples if len(others(rows, len(x)))]
    return sum(np.mean(residuals(x, y, degree, rows, others(rows, len(x))) ** 2) for rows in usable) / len(samples)


@mistake("bootstrap_error")
def mean_of_no_rows(x, y, degree, samples):
    """taking the mean of no errors when a sample holds every row. Skip such a sample."""
    return np.mean([np.mean(residuals(x, y, degree, rows, others(rows, len(x))) ** 2) for rows in samples])


@mistake("bootstrap_error")
def repeats_dropped(x, y, degree, samples):
    """fitting to each drawn row once, as a set or a mask does. A row counts as often as it was drawn."""
    usable = [np.unique(rows) for rows in samples if len(others(rows, len(x)))]
    return np.mean([np.mean(residuals(x, y, degree, rows, others(rows, len(x))) ** 2) for rows in usable])


@mistake("tune_and_refit")
def highest_power_first(x, y, degrees, folds):
    """the order of `np.polyfit`, with the highest power first. Reverse it, so that theta[0] is the constant."""
    degree = degrees[np.argmin(cross_validate(x, y, degrees, folds))]
    return degree, np.polyfit(x, y, degree)


@mistake("tune_and_refit")
def position_taken_as_degree(x, y, degrees, folds):
    """taking the position of the least error as the degree. Look it up: `degrees[best]`."""
    degree = np.argmin(cross_validate(x, y, degrees, folds))
    return degree, np.polyfit(x, y, degree)[::-1]


@mistake("tune_and_refit")
def last_fold_model_kept(x, y, degrees, folds):
    """keeping the fit from the last fold. Once the degree is chosen, fit again on all the rows."""
    degree = degrees[np.argmin(cross_validate(x, y, degrees, folds))]
    train = others(folds[-1], len(x))
    return degree, np.polyfit(x[train], y[train], degree)[::-1]


@mistake("tune_and_refit")
def chosen_by_training_error(x, y, degrees, folds):
    """choosing by the training error, so that the highest degree always wins. Choose by `cross_validate`."""
    degree = min(degrees, key=lambda p: np.sum((np.polyval(np.polyfit(x, y, p), x) - y) ** 2))
    return degree, np.polyfit(x, y, degree)[::-1]
