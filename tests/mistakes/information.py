"""Known wrong answers for the split criteria. Each docstring completes "This looks like: ..."."""

import numpy as np

from mlkata.authoring import mistake
from solutions.information import conditional_entropy, entropy, gain_ratio, gini, gini_index, information_gain


@mistake("entropy")
def natural_logarithm(labels):
    """using the natural logarithm. Entropies here are in bits, so use `np.log2`."""
    p = np.unique(labels, return_counts=True)[1] / len(labels)
    return -np.sum(p * np.log(p))


@mistake("entropy")
def minus_sign_lost(labels):
    """Σ p log₂ p without its minus sign. The logarithm of a share is negative, and entropy is not."""
    p = np.unique(labels, return_counts=True)[1] / len(labels)
    return np.sum(p * np.log2(p))


@mistake("entropy")
def labels_used_as_positions(labels):
    """counting with `np.bincount`, which needs labels from 0 up. Count with `np.unique` instead."""
    counts = np.bincount(labels)
    p = counts[counts > 0] / len(labels)
    return -np.sum(p * np.log2(p))


@mistake("entropy")
def logarithm_of_zero(labels):
    """counting classes that do not occur, which gives 0·log 0 = nan. Keep only the positive counts."""
    p = np.bincount(labels - labels.min()) / len(labels)
    return -np.sum(p * np.log2(p))


@mistake("entropy")
def counts_for_shares(labels):
    """taking logarithms of counts. Divide the counts by the number of rows first."""
    counts = np.unique(labels, return_counts=True)[1]
    return -np.sum(counts * np.log2(counts))


@mistake("gini")
def chance_of_agreement(labels):
    """returning Σ p², the chance that two rows agree. Gini is 1 minus that."""
    p = np.unique(labels, return_counts=True)[1] / len(labels)
    return np.sum(p**2)


@mistake("gini")
def two_class_formula(labels):
    """the formula 2p(1 - p), which holds for two classes only. In general it is 1 - Σ p²."""
    p = np.mean(labels == labels.min())
    return 2 * p * (1 - p)


@mistake("conditional_entropy")
def entropies_averaged_equally(feature, labels):
    """giving every part the same weight. Weight each part's entropy by its share of the rows."""
    return np.mean([entropy(labels[feature == value]) for value in np.unique(feature)])


@mistake("conditional_entropy")
def entropies_added(feature, labels):
    """adding up the parts' entropies unweighted. Weight each by its share of the rows."""
    return sum(entropy(labels[feature == value]) for value in np.unique(feature))


@mistake("conditional_entropy")
def conditioned_the_wrong_way(feature, labels):
    """H(A | D) instead of H(D | A). Split the rows by the feature, and measure the entropy of the labels."""
    return sum(np.mean(labels == label) * entropy(feature[labels == label]) for label in np.unique(labels))


@mistake("conditional_entropy")
def only_values_zero_and_one(feature, labels):
    """making parts for the values 0 and 1 only. Loop over every value that occurs."""
    return sum(np.mean(feature == value) * entropy(labels[feature == value]) for value in (0, 1) if value in feature)


@mistake("conditional_entropy")
def conditional_entropy_in_nats(feature, labels):
    """using the natural logarithm. Entropies here are in bits, so use `np.log2`."""
    total = 0.0
    for value in np.unique(feature):
        counts = np.unique(labels[feature == value], return_counts=True)[1]
        total -= np.sum(counts * np.log(counts / counts.sum()))
    return total / len(labels)


@mistake("information_gain")
def gain_reversed(feature, labels):
    """subtracting in the wrong order. The gain is the entropy before the split less the entropy after it."""
    return conditional_entropy(feature, labels) - entropy(labels)


@mistake("information_gain")
def gain_from_feature_entropy(feature, labels):
    """starting from the entropy of the feature. The gain is H(D) - H(D | A), where D is the labels."""
    return entropy(feature) - conditional_entropy(feature, labels)


@mistake("information_gain")
def gain_with_equal_parts(feature, labels):
    """giving every part the same weight. Weight each part's entropy by its share of the rows."""
    return entropy(labels) - np.mean([entropy(labels[feature == value]) for value in np.unique(feature)])


@mistake("gain_ratio")
def divided_by_label_entropy(feature, labels):
    """dividing by the entropy of the labels. The divisor is the entropy of the feature itself."""
    return information_gain(feature, labels) / entropy(labels) if entropy(labels) > 0 else 0.0


@mistake("gain_ratio")
def divided_by_log_of_value_count(feature, labels):
    """dividing by log₂ of the number of values. That is the feature's entropy only if they are equally common."""
    values = len(np.unique(feature))
    return information_gain(feature, labels) / np.log2(values) if values > 1 else 0.0


@mistake("gain_ratio")
def constant_feature_divides_by_zero(feature, labels):
    """dividing by an entropy of 0 when the feature is constant. Return 0 in that case."""
    return information_gain(feature, labels) / entropy(feature)


@mistake("gini_index")
def ginis_added(feature, labels):
    """adding up the parts' Gini values unweighted. Weight each by its share of the rows."""
    return sum(gini(labels[feature == value]) for value in np.unique(feature))


@mistake("gini_index")
def ginis_averaged_equally(feature, labels):
    """giving every part the same weight. Weight each part's Gini by its share of the rows."""
    return np.mean([gini(labels[feature == value]) for value in np.unique(feature)])


@mistake("gini_index")
def drop_in_gini(feature, labels):
    """returning how much the split lowers Gini. The index is what remains after the split."""
    return gini(labels) - sum(np.mean(feature == v) * gini(labels[feature == v]) for v in np.unique(feature))


@mistake("binary_gini_index")
def gini_in_denominator(feature, labels, value):
    """the notes' misprint, with Gini(D₁) in a denominator. It is |D₁|/|D|·Gini(D₁) + |D₂|/|D|·Gini(D₂)."""
    inside, rest = labels[feature == value], labels[feature != value]
    return len(inside) / (len(labels) * gini(inside)) + len(rest) / len(labels) * gini(rest)


@mistake("binary_gini_index")
def one_part_per_value(feature, labels, value):
    """splitting many ways. All the rows without the value form a single part."""
    return sum(np.mean(feature == v) * gini(labels[feature == v]) for v in np.unique(feature))


@mistake("binary_gini_index")
def split_by_order(feature, labels, value):
    """splitting at feature ≤ value. Categories have no order, so test feature == value."""
    left = feature <= value
    return np.mean(left) * gini(labels[left]) + np.mean(~left) * gini(labels[~left])


@mistake("binary_gini_index")
def two_ginis_added(feature, labels, value):
    """adding the two parts' Gini values unweighted. Weight each by its share of the rows."""
    return sum(gini(part) for part in (labels[feature == value], labels[feature != value]) if len(part))


@mistake("best_threshold")
def cut_chosen_by_gini(x, labels):
    """choosing the cut by its Gini index. That is often the cut with the most gain, but not always."""
    best = min(np.unique(x)[:-1], key=lambda t: gini_index(x <= t, labels))
    return best, information_gain(x <= best, labels)


@mistake("best_threshold")
def last_gap_never_tried(x, labels):
    """a loop that ends one candidate early, so the largest value is never split off."""
    values = np.unique(x)
    candidates = values[: max(1, len(values) - 2)]
    gains = [information_gain(x <= t, labels) for t in candidates]
    return candidates[np.argmax(gains)], max(gains)


@mistake("best_threshold")
def cuts_between_equal_values(x, labels):
    """cutting the sorted rows at every position, even between equal values, which no threshold can do."""
    order = np.argsort(x, kind="stable")
    gains = [information_gain(np.arange(len(x)) <= i, labels[order]) for i in range(len(x) - 1)]
    best = np.argmax(gains)
    return (x[order][best] + x[order][best + 1]) / 2, gains[best]


@mistake("best_threshold")
def searched_with_strict_test(x, labels):
    """scoring x < threshold at the data values. The split here is x ≤ threshold; midpoints suit both."""
    candidates = np.unique(x)[1:]
    gains = [information_gain(x < t, labels) for t in candidates]
    return candidates[np.argmax(gains)], max(gains)


@mistake("best_threshold")
def entropy_returned_for_gain(x, labels):
    """returning the entropy that remains after the split. Subtract it from H(D) to get the gain."""
    candidates = np.unique(x)[:-1]
    remaining = [conditional_entropy(x <= t, labels) for t in candidates]
    return candidates[np.argmin(remaining)], min(remaining)


@mistake("best_threshold")
def midpoints_of_unsorted_values(x, labels):
    """taking the midpoints of neighbouring rows as they come. Sort the distinct values first."""
    candidates = (x[:-1] + x[1:]) / 2
    gains = [information_gain(x <= t, labels) for t in candidates]
    return candidates[np.argmax(gains)], max(gains)


def weighted_entropy(labels, weights):
    p = np.array([weights[labels == label].sum() for label in np.unique(labels)]) / weights.sum()
    return -np.sum(p * np.log2(p))


def entropy_after(feature, labels, weights):
    parts = [feature == value for value in np.unique(feature)]
    return sum(weights[part].sum() * weighted_entropy(labels[part], weights[part]) for part in parts) / weights.sum()


def weighted_gain(feature, labels, weights):
    return weighted_entropy(labels, weights) - entropy_after(feature, labels, weights)


@mistake("gain_with_missing")
def known_share_forgotten(feature, labels, weights):
    """returning the gain on the known rows as it is. Multiply it by ρ, their share of the weight."""
    known = ~np.isnan(feature)
    return weighted_gain(feature[known], labels[known], weights[known])


@mistake("gain_with_missing")
def known_share_by_rows(feature, labels, weights):
    """taking ρ as the share of the rows that are known. It is their share of the weight."""
    known = ~np.isnan(feature)
    return known.mean() * weighted_gain(feature[known], labels[known], weights[known])


@mistake("gain_with_missing")
def entropies_ignore_weights(feature, labels, weights):
    """counting rows inside the entropies. Every share there is a share of weight too."""
    known = ~np.isnan(feature)
    return weights[known].sum() / weights.sum() * information_gain(feature[known], labels[known])


@mistake("gain_with_missing")
def starts_from_all_rows(feature, labels, weights):
    """taking H(D) over all the rows. Both entropies are taken over the known rows only."""
    known = ~np.isnan(feature)
    gain = weighted_entropy(labels, weights) - entropy_after(feature[known], labels[known], weights[known])
    return weights[known].sum() / weights.sum() * gain


@mistake("gain_with_missing")
def weights_divided_by_row_count(feature, labels, weights):
    """dividing a class's weight by the number of rows. Divide it by the total weight of those rows."""

    def impurity(rows):
        p = np.array([weights[rows & (labels == label)].sum() for label in np.unique(labels[rows])]) / rows.sum()
        return -np.sum(p * np.log2(p))

    known = ~np.isnan(feature)
    after = sum(weights[feature == v].sum() * impurity(feature == v) for v in np.unique(feature[known]))
    return (weights[known].sum() * impurity(known) - after) / weights.sum()


def varying_columns(X):
    return [j for j in range(X.shape[1]) if len(np.unique(X[:, j])) > 1]


@mistake("c45_choose")
def largest_gain_chosen(X, labels):
    """choosing by gain, as ID3 does. C4.5 uses the gain only to shortlist, and then chooses by gain ratio."""
    return max(varying_columns(X), key=lambda j: information_gain(X[:, j], labels))


@mistake("c45_choose")
def no_shortlist(X, labels):
    """choosing by gain ratio among all columns. First drop those whose gain is below the mean."""
    return max(varying_columns(X), key=lambda j: gain_ratio(X[:, j], labels))


@mistake("c45_choose")
def constants_in_the_mean(X, labels):
    """letting constant columns pull the mean gain down. Take the mean over the varying columns only."""
    gains = [information_gain(column, labels) for column in X.T]
    candidates = [j for j in varying_columns(X) if gains[j] >= np.mean(gains) - 1e-9]
    return max(candidates, key=lambda j: gain_ratio(X[:, j], labels))


@mistake("c45_choose")
def strictly_above_the_mean(X, labels):
    """demanding a gain above the mean. When all gains are equal, none is; allow the mean less 1e-9."""
    gains = {j: information_gain(X[:, j], labels) for j in varying_columns(X)}
    candidates = [j for j in gains if gains[j] > np.mean(list(gains.values()))]
    return max(candidates, key=lambda j: gain_ratio(X[:, j], labels))
