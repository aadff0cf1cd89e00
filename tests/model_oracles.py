"""Slow and literal versions of the searches in co2cast.models, and data to try them on."""

import itertools

import numpy as np
from hypothesis import strategies as st
from scipy import special


def simulate(rows, columns, seed=0, signal=3, noise=1.0):
    """Return correlated columns of very different scales, and a response to the first few."""
    rng = np.random.default_rng(seed)
    x = rng.standard_normal((rows, columns)) + rng.standard_normal((rows, 1))
    y = 10 + x[:, :signal].sum(axis=1) * 0.5 + noise * rng.standard_normal(rows)
    return (x + 5) * 10 ** rng.uniform(-3, 6, columns), y


@st.composite
def problems(draw, most_terms=6):
    """Terms of one to three shuffled columns, some forced, and perhaps one that adds nothing."""
    widths = draw(st.lists(st.integers(1, 3), min_size=2, max_size=most_terms))
    seed = draw(st.integers(0, 10**6))
    x, y = simulate(draw(st.integers(9, 40)), sum(widths), seed)
    shuffled = np.random.default_rng(seed).permutation(sum(widths))
    terms = [part.tolist() for part in np.split(shuffled, np.cumsum(widths)[:-1])]
    flaw = draw(st.sampled_from([None, None, "copy", "zero"]))
    if flaw:
        x[:, terms[-1][0]] = 3 * x[:, terms[0][0]] + 1 if flaw == "copy" else 0
    return x, y, terms, draw(st.sampled_from([(), (0,)]))


def textbook(real_data, name, response):
    table = np.genfromtxt(real_data / "textbook" / name, delimiter=",", names=True)
    names = [column for column in table.dtype.names if column not in (response, "Quarter")]
    return np.column_stack([table[column] for column in names]), table[response], names


def every_fit(x, y, terms=None, forced=()):
    """Yield (terms, columns, slopes, residuals, hat values) of each model that can be fitted."""
    terms = [[j] for j in range(x.shape[1])] if terms is None else terms
    scale = np.where(x.std(axis=0) > 0, x.std(axis=0), 1)
    standard = (x - x.mean(axis=0)) / scale
    for holds in itertools.product([False, True], repeat=len(terms)):
        held = tuple(np.flatnonzero(holds).tolist())
        columns = sorted(j for term in held for j in terms[term])
        design = np.column_stack([np.ones(len(y)), standard[:, columns]])
        full_rank = np.linalg.matrix_rank(design, tol=1e-9) == design.shape[1]
        if set(forced) <= set(held) and full_rank and design.shape[1] < len(y):
            inverse = np.linalg.pinv(design)
            slopes = (inverse @ y)[1:] / scale[columns]
            yield held, columns, slopes, y - design @ inverse @ y, np.diag(design @ inverse)


def loss(criterion, y, columns, residuals, hat):
    """Return a criterion as Hyndman and Athanasopoulos write it, signed so that lower is better."""
    n, k, rss = len(y), len(columns), residuals @ residuals
    r2 = 1 - rss / np.sum((y - y.mean()) ** 2)
    aic = n * np.log(rss / n) + 2 * (k + 2)
    return {
        "r2": -r2,
        "adj_r2": (1 - r2) * (n - 1) / (n - k - 1) - 1,
        "sigma": np.sqrt(rss / (n - k - 1)),
        "aic": aic,
        "aicc": aic + 2 * (k + 2) * (k + 3) / (n - k - 3) if n > k + 3 else np.inf,
        "bic": n * np.log(rss / n) + (k + 2) * np.log(n),
        "cv": np.mean((residuals / (1 - hat)) ** 2) if hat.max() < 1 - 1e-9 else np.inf,
    }[criterion]


def log_bayes_factor(rows, size, unexplained, g):
    return (rows - 1 - size) / 2 * np.log1p(g) - (rows - 1) / 2 * np.log1p(g * unexplained)


LOG_G = np.linspace(-40, 90, 40_001)
SHRINKAGE = special.expit(LOG_G)


def hyper_g(rows, size, unexplained):
    """Return the log Bayes factor and the posterior probabilities on the grid LOG_G."""
    g = np.exp(LOG_G)
    log_density = log_bayes_factor(rows, size, unexplained, g) + LOG_G - 1.5 * np.log1p(g)
    step = LOG_G[1] - LOG_G[0]
    return special.logsumexp(log_density, b=step / 2), special.softmax(log_density)


def literal_average(x, y, terms=None, forced=(), g=None, log_prior=lambda held: 0.0):
    """Return each model's probability by its terms, and the posterior mean slopes."""
    log_weights, means = {}, []
    for held, columns, slopes, residuals, _ in every_fit(x, y, terms, forced):
        unexplained = residuals @ residuals / np.sum((y - y.mean()) ** 2)
        if g == "hyper":
            evidence, grid = hyper_g(len(y), len(columns), unexplained)
            shrinkage = grid @ SHRINKAGE
        else:
            value = g or len(y)
            evidence = log_bayes_factor(len(y), len(columns), unexplained, value)
            shrinkage = value / (1 + value)
        log_weights[held] = evidence + log_prior(len(held) - len(forced))
        means.append(np.zeros(x.shape[1]))
        means[-1][columns] = shrinkage * slopes
    probabilities = special.softmax(list(log_weights.values()))
    return dict(zip(log_weights, probabilities, strict=True)), probabilities @ np.array(means)
