"""The deck's limits, which both the config and the library enforce."""

MOST_COVARIATES = 8  # the largest design then has 2^18 models, all of which are enumerated
MOST_REPLICATES = 10_000_000
