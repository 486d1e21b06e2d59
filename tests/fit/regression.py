"""Logistic regression, in the two forms that the judge needs."""

import numpy as np


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def fit_ridge(x, truth, importance, shrinkage):
    """Many weights and last a bias, by Newton's method on standardised columns."""
    centre, spread = x.mean(axis=0), x.std(axis=0)
    x = np.c_[(x - centre) / spread, np.ones(len(x), x.dtype)]
    penalty = np.r_[np.full(len(centre), shrinkage), 0]
    importance = importance / importance.sum()
    weights = np.zeros(x.shape[1], x.dtype)
    for _ in range(8):
        p = sigmoid(x @ weights)
        scaled = x * np.sqrt(importance * p * (1 - p)).astype(x.dtype)[:, None]
        slope = x.T @ (importance * (p - truth)).astype(x.dtype) + penalty * weights
        weights -= np.linalg.solve(scaled.T @ scaled + np.diag(penalty), slope)
    return np.r_[weights[:-1] / spread, weights[-1] - (weights[:-1] / spread) @ centre]


def matrix(pairs, names):
    return np.array([[pair["features"][name] for name in names] for pair in pairs])


def predict_product(pairs, model):
    """`model` is a list of {feature: weight}, whose probabilities are multiplied."""
    return np.prod([sigmoid(matrix(pairs, part) @ list(part.values())) for part in model], axis=0)


def fit_product(pairs, truth, importance, parts, shrinkage, prior=None):
    """Such a model, by projected Adam. Each part is {feature: its sign, or 0 for either}."""
    xs = [matrix(pairs, part) for part in parts]
    cuts = np.cumsum([len(part) for part in parts])[:-1]
    signs = np.array([sign for part in parts for sign in part.values()])
    centre = np.array([w for part in prior for w in part.values()]) if prior else 0.0 * signs
    spread = np.concatenate([np.maximum(x.std(axis=0), 0.3) for x in xs])
    pull = shrinkage * np.array([name != "bias" for part in parts for name in part]) * spread**2
    importance = importance / importance.sum()
    weights, momentum, energy, steps = centre + 0.1 * signs, 0, 0, 1500
    for step in range(steps):
        ps = [sigmoid(x @ w) for x, w in zip(xs, np.split(weights, cuts), strict=True)]
        p = np.prod(ps, axis=0)
        error = importance * (p - truth) / (1 - p + 1e-9)
        slope = np.concatenate([x.T @ (error * (1 - q)) for x, q in zip(xs, ps, strict=True)])
        slope += pull * (weights - centre)
        momentum, energy = 0.9 * momentum + 0.1 * slope, 0.99 * energy + 0.01 * slope**2
        weights -= 0.03 * (1 - step / steps) / spread * momentum / (np.sqrt(energy) + 1e-9)
        weights[weights * signs < 0] = 0
    fitted = zip(parts, np.split(weights.round(3), cuts), strict=True)
    return [dict(zip(part, w, strict=True)) for part, w in fitted]
