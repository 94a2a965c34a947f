"""Known wrong answers for logistic and softmax regression. Each docstring completes "This looks like: ..."."""

import math

import numpy as np

from mlkata.authoring import mistake
from solutions.logistic import logistic_gradient, logistic_loss, softmax, softmax_gradient


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


@mistake("logistic_loss")
def exponential_overflows(Phi, y, theta, lam):
    """overflow at a very negative margin m. `np.logaddexp(0, -m)` gives log(1 + exp(-m)) safely."""
    return np.sum(np.log(1 + np.exp(-y * (Phi @ theta)))) + 0.5 * lam * theta @ theta


@mistake("logistic_loss")
def signs_in_the_bernoulli_formula(Phi, y, theta, lam):
    """putting labels of ±1 into the formula for 0/1 labels, as the notes do. Convert them with (y + 1)/2 first."""
    scores = Phi @ theta
    return np.sum(np.logaddexp(0, scores) - y * scores) + 0.5 * lam * theta @ theta


@mistake("logistic_loss")
def losses_averaged(Phi, y, theta, lam):
    """averaging the rows' losses. This objective sums them."""
    return np.mean(np.logaddexp(0, -y * (Phi @ theta))) + 0.5 * lam * theta @ theta


@mistake("logistic_loss")
def penalty_not_halved(Phi, y, theta, lam):
    """the penalty λ‖θ‖². Here it is ½λ‖θ‖²."""
    return np.sum(np.logaddexp(0, -y * (Phi @ theta))) + lam * theta @ theta


@mistake("logistic_loss")
def first_parameter_not_penalised(Phi, y, theta, lam):
    """leaving θ₀ out of the penalty, as if it were an intercept. Here every parameter is penalised."""
    return np.sum(np.logaddexp(0, -y * (Phi @ theta))) + 0.5 * lam * theta[1:] @ theta[1:]


@mistake("logistic_loss")
def margin_sign_lost(Phi, y, theta, lam):
    """log(1 + exp(m)), which charges most for the rows that are most right. The exponent is -m, with m = yθᵀφ."""
    return np.sum(np.logaddexp(0, y * (Phi @ theta))) + 0.5 * lam * theta @ theta


@mistake("logistic_gradient")
def score_missing_from_numerator(Phi, y, theta, lam):
    """the notes' misprint, with exp(-y) on top. It should be exp(-yθᵀφ), which makes the fraction σ(-yθᵀφ)."""
    pull = np.exp(-y) / (1 + np.exp(-y * (Phi @ theta)))
    return -Phi.T @ (y * pull) + lam * theta


@mistake("logistic_gradient")
def penalty_inside_the_minus(Phi, y, theta, lam):
    """subtracting λθ, which would push the weights outward. It is added, outside the minus sign."""
    return -(Phi.T @ (y * sigmoid(-y * (Phi @ theta))) + lam * theta)


@mistake("logistic_gradient")
def penalty_value_added(Phi, y, theta, lam):
    """adding the penalty's value ½λ‖θ‖² to every entry. Add its gradient, λθ."""
    return -Phi.T @ (y * sigmoid(-y * (Phi @ theta))) + 0.5 * lam * theta @ theta


@mistake("logistic_gradient")
def signs_as_targets(Phi, y, theta, lam):
    """Φᵀ(p - y) with labels of ±1. That form needs 0/1 labels, (y + 1)/2."""
    return Phi.T @ (sigmoid(Phi @ theta) - y) + lam * theta


@mistake("logistic_gradient")
def overflow_on_the_wrong_side(Phi, y, theta, lam):
    """exp(-m) overflowing at a very negative margin m. In NumPy, 1/(1 + exp(m)) is the same fraction and is safe."""
    e = np.exp(-y * (Phi @ theta))
    return -Phi.T @ (y * e / (1 + e)) + lam * theta


@mistake("logistic_gradient")
def overflow_on_the_right_side(Phi, y, theta, lam):
    """exp(m) overflowing at a large margin m. Arrange σ so that it only takes exp of a negative number."""
    pull = np.array([1 / (1 + math.exp(m)) for m in y * (Phi @ theta)])
    return -Phi.T @ (y * pull) + lam * theta


@mistake("logistic_gradient")
def first_parameter_not_shrunk(Phi, y, theta, lam):
    """leaving θ₀ out of the penalty, as if it were an intercept. Add λθ to every entry."""
    gradient = -Phi.T @ (y * sigmoid(-y * (Phi @ theta)))
    gradient[1:] += lam * theta[1:]
    return gradient


@mistake("cross_entropy")
def mean_of_the_sum(Phi, t, theta, lam):
    """summing the rows' losses without dividing by n. The mean of a single total is that total."""
    p = sigmoid(Phi @ theta)
    return np.mean(-t @ np.log(p) - (1 - t) @ np.log(1 - p)) + lam * theta @ theta / (2 * len(t))


@mistake("cross_entropy")
def zero_labels_in_the_margin(Phi, t, theta, lam):
    """putting 0/1 labels into the formula for ±1, so every negative row has the margin 0. Use y = 2t - 1."""
    return logistic_loss(Phi, t, theta, lam) / len(t)


@mistake("cross_entropy")
def penalty_not_divided(Phi, t, theta, lam):
    """the penalty ½λ‖θ‖². With a mean loss it is divided by n too: λ‖θ‖²/(2n)."""
    return logistic_loss(Phi, 2 * t - 1, theta, 0) / len(t) + 0.5 * lam * theta @ theta


@mistake("cross_entropy")
def log_likelihood_returned(Phi, t, theta, lam):
    """the mean log-likelihood, which the notes confuse with the loss. The loss is its negative."""
    p = sigmoid(Phi @ theta)
    return np.mean(t * np.log(p) + (1 - t) * np.log(1 - p)) + lam * theta @ theta / (2 * len(t))


@mistake("cross_entropy")
def penalty_starts_at_one(Phi, t, theta, lam):
    """leaving θ₀ out of the penalty, as the notes' sum does. Here it is λ‖θ‖²/(2n), over every parameter."""
    return (logistic_loss(Phi, 2 * t - 1, theta, 0) + 0.5 * lam * theta[1:] @ theta[1:]) / len(t)


@mistake("sgd_epoch")
def steps_uphill(Phi, t, theta, rate, order):
    """ascent on the loss, as the notes' wording suggests. Subtract the rate times (p - t)φ."""
    for i in order:
        theta = theta + rate * (sigmoid(Phi[i] @ theta) - t[i]) * Phi[i]
    return theta


@mistake("sgd_epoch")
def step_divided_by_rows(Phi, t, theta, rate, order):
    """dividing a single row's gradient by n, as the notes do. That factor belongs to the full-batch mean."""
    for i in order:
        theta = theta - rate * (sigmoid(Phi[i] @ theta) - t[i]) * Phi[i] / len(t)
    return theta


@mistake("sgd_epoch")
def position_as_row_number(Phi, t, theta, rate, order):
    """using a position in `order` as the row number. The row is the entry at that position."""
    for position in range(len(order)):
        i = position % len(t)
        theta = theta - rate * (sigmoid(Phi[i] @ theta) - t[i]) * Phi[i]
    return theta


@mistake("sgd_epoch")
def probabilities_not_refreshed(Phi, t, theta, rate, order):
    """computing every probability at the starting θ, which makes one batch step. Recompute p at each row."""
    errors = sigmoid(Phi @ theta) - t
    for i in order:
        theta = theta - rate * errors[i] * Phi[i]
    return theta


@mistake("sgd_epoch")
def rate_ignored(Phi, t, theta, rate, order):
    """stepping by a fixed 0.01 whatever `rate` is."""
    for i in order:
        theta = theta - 0.01 * (sigmoid(Phi[i] @ theta) - t[i]) * Phi[i]
    return theta


@mistake("sgd_epoch")
def only_mistakes_update(Phi, t, theta, rate, order):
    """stepping only on misclassified rows, like a perceptron. Every row has a gradient, however small."""
    for i in order:
        p = sigmoid(Phi[i] @ theta)
        if (p > 0.5) != t[i]:
            theta = theta - rate * (p - t[i]) * Phi[i]
    return theta


def descend(gradient, theta, curvature):
    """Gradient descent with a safe step, until the gradient is small."""
    for _ in range(1000):
        slope = gradient(theta)
        if np.vdot(slope, slope) < 1e-9:
            break
        theta = theta - slope / curvature
    return theta


@mistake("fit_logistic")
def mean_loss_minimised(Phi, y, lam):
    """minimising the mean loss plus the whole penalty, which is the fit for nλ. The losses are summed."""

    def gradient(theta):
        return logistic_gradient(Phi, y, theta, 0) / len(y) + lam * theta

    return descend(gradient, np.zeros(Phi.shape[1]), np.sum(Phi**2) / (4 * len(y)) + lam)


@mistake("fit_logistic")
def penalty_doubled(Phi, y, lam):
    """the fit for 2λ. The gradient of ½λ‖θ‖² is λθ: the half cancels the 2."""

    def gradient(theta):
        return logistic_gradient(Phi, y, theta, 0) + 2 * lam * theta

    return descend(gradient, np.zeros(Phi.shape[1]), np.sum(Phi**2) / 4 + 2 * lam)


@mistake("fit_logistic")
def fitted_to_signs(Phi, y, lam):
    """descending along Φᵀ(p - y) with labels of ±1. That form needs 0/1 labels, (y + 1)/2."""

    def gradient(theta):
        return Phi.T @ (sigmoid(Phi @ theta) - y) + lam * theta

    return descend(gradient, np.zeros(Phi.shape[1]), np.sum(Phi**2) / 4 + lam)


@mistake("fit_logistic")
def stops_too_soon(Phi, y, lam):
    """a fixed number of small steps, which ends far from the minimum. Go on until the gradient is small."""
    theta = np.zeros(Phi.shape[1])
    for _ in range(100):
        theta = theta - 0.01 * logistic_gradient(Phi, y, theta, lam)
    return theta


@mistake("fit_logistic")
def step_too_long(Phi, y, lam):
    """a fixed step that overshoots when the columns are long. Take the step from a bound on the curvature."""
    return descend(lambda theta: logistic_gradient(Phi, y, theta, lam), np.zeros(Phi.shape[1]), 10)


@mistake("predict_logistic")
def score_against_threshold(Phi, theta, threshold):
    """comparing the score with the threshold. The threshold is a probability, so compare σ(θᵀφ)."""
    return (Phi @ theta > threshold).astype(int)


@mistake("predict_logistic")
def threshold_ignored(Phi, theta, threshold):
    """cutting at a probability of 0.5 whatever the threshold is."""
    return (Phi @ theta > 0).astype(int)


@mistake("predict_logistic")
def equality_counts_as_positive(Phi, theta, threshold):
    """`>=`. A probability that equals the threshold gives 0."""
    return (sigmoid(Phi @ theta) >= threshold).astype(int)


@mistake("predict_logistic")
def large_score_gives_nan(Phi, theta, threshold):
    """exp(z)/(1 + exp(z)), which is nan for a large z and so fails the comparison. Use 1/(1 + exp(-z))."""
    e = np.exp(Phi @ theta)
    return (e / (1 + e) > threshold).astype(int)


@mistake("predict_logistic")
def scalar_exponential_overflows(Phi, theta, threshold):
    """`math.exp` overflowing at an extreme score. Compare the score with the threshold's log-odds instead."""
    return [int(1 / (1 + math.exp(-score)) > threshold) for score in Phi @ theta]


@mistake("softmax")
def scores_not_shifted(scores):
    """exponentiating the raw scores, which overflows near 1000. Subtract each row's maximum first."""
    weights = np.exp(scores)
    return weights / weights.sum(axis=1, keepdims=True)


@mistake("softmax")
def only_numerator_shifted(scores):
    """subtracting the maximum on top only. The sum must be of the same shifted weights."""
    return np.exp(scores - scores.max(axis=1, keepdims=True)) / np.exp(scores).sum(axis=1, keepdims=True)


@mistake("softmax")
def one_maximum_for_all_rows(scores):
    """subtracting the maximum of the whole array, so a much lower row becomes 0/0. Use each row's own."""
    weights = np.exp(scores - scores.max())
    return weights / weights.sum(axis=1, keepdims=True)


@mistake("softmax")
def columns_normalised(scores):
    """working down the columns. Each row is one distribution, so use `axis=1`."""
    weights = np.exp(scores - scores.max(axis=0))
    return weights / weights.sum(axis=0)


@mistake("softmax")
def keepdims_missing(scores):
    """dividing by the row sums without `keepdims=True`, which spreads them over the columns instead."""
    weights = np.exp(scores - scores.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=1)


@mistake("softmax_gradient")
def gradient_averaged(Phi, labels, Theta, lam):
    """dividing the loss's gradient by n. This objective sums over the rows."""
    one_hot = np.eye(Theta.shape[1])[labels]
    return Phi.T @ (softmax(Phi @ Theta) - one_hot) / len(labels) + lam * Theta


@mistake("softmax_gradient")
def errors_reversed(Phi, labels, Theta, lam):
    """T - P, the gradient of the log-likelihood. The loss is its negative, so the errors are P - T."""
    one_hot = np.eye(Theta.shape[1])[labels]
    return Phi.T @ (one_hot - softmax(Phi @ Theta)) + lam * Theta


@mistake("softmax_gradient")
def sigmoid_for_each_class(Phi, labels, Theta, lam):
    """a sigmoid of each score. The classes share one total, so P is the softmax of each row."""
    P = 1 / (1 + np.exp(-Phi @ Theta))
    return Phi.T @ (P - np.eye(Theta.shape[1])[labels]) + lam * Theta


@mistake("softmax_gradient")
def labels_renumbered(Phi, labels, Theta, lam):
    """numbering only the labels that occur. Column j belongs to the label j, even if a class is absent."""
    _, positions = np.unique(labels, return_inverse=True)
    return Phi.T @ (softmax(Phi @ Theta) - np.eye(Theta.shape[1])[positions]) + lam * Theta


@mistake("softmax_gradient")
def penalty_left_out(Phi, labels, Theta, lam):
    """leaving out the penalty's gradient, λΘ."""
    return Phi.T @ (softmax(Phi @ Theta) - np.eye(Theta.shape[1])[labels])


@mistake("fit_softmax")
def classes_counted_from_labels(Phi, labels, k, lam):
    """counting the distinct labels to get the number of classes. Some may be absent, so use k."""
    one_hot = labels[:, None] == np.arange(len(set(labels)))

    def gradient(Theta):
        return Phi.T @ (softmax(Phi @ Theta) - one_hot) + lam * Theta

    return descend(gradient, np.zeros((Phi.shape[1], one_hot.shape[1])), np.sum(Phi**2) / 2 + lam)


@mistake("fit_softmax")
def mean_softmax_loss_minimised(Phi, labels, k, lam):
    """minimising the mean loss plus the whole penalty, which is the fit for nλ. The losses are summed."""

    def gradient(Theta):
        return softmax_gradient(Phi, labels, Theta, 0) / len(labels) + lam * Theta

    return descend(gradient, np.zeros((Phi.shape[1], k)), np.sum(Phi**2) / (2 * len(labels)) + lam)


@mistake("fit_softmax")
def separate_sigmoids(Phi, labels, k, lam):
    """a separate logistic fit for each class against the rest. In softmax the classes share one denominator."""

    def gradient(Theta):
        return Phi.T @ (sigmoid(Phi @ Theta) - np.eye(k)[labels]) + lam * Theta

    return descend(gradient, np.zeros((Phi.shape[1], k)), np.sum(Phi**2) / 4 + lam)
