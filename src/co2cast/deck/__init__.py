"""The tables of the deck: the 2022 analysis, as published and corrected.

The designs are `basic` (the year and the covariates) and `lagged` (those, and each covariate `lag`
years earlier). Lags stay inside `years`, so the lagged design starts later. The samplers follow
chapter 9 of Hoff, A First Course in Bayesian Statistical Methods.

- Trend on (1, t). Published: prior means (midrange, 0) and variances (0.25, 0.1), nu0 = 1 and s0^2
  = 0.25, predicting t = 56. Corrected: means (mean y, 0) and variances (100 s^2, s^2), with s^2 the
  variance of y, nu0 = 1 and s0^2 = s^2, predicting `forecast_year`.
- g-prior with g = n. Published: no intercept, nu0 = 2 and s0^2 = 1. Corrected: a flat intercept,
  centred predictors and p(sigma^2) proportional to 1 / sigma^2.
- Test. Published: the last `test_years` years, ex post. Corrected: every origin, ex post and ex
  ante, beside baselines.
- Selection by Gibbs. Published: no intercept, nu0 = 1, and s0^2 from the same model with an
  intercept. Corrected: a flat intercept and a uniform prior on models.
- Coefficients. Published: the design times the first n sweeps, cell by cell. Corrected: sigma^2 and
  the slopes are drawn given each sweep's model.

`deck.priors` changes the corrected priors. Unlike the original, random numbers come from NumPy, the
samplers run several chains, and the first two figures are drawn anew, as their source is not in the
authors' file. Our clean table equals theirs, less a last row that trailing commas made.

In the tables, `method` is `published` or `corrected`:

    error_study     design: ols_mse, bayes_mse, diff_mean, diff_sd and bayes_win_share, and the
                    closed forms bayes_mse_limit and diff_expected
    inclusion       design, method, variable: gibbs and exact
    coefficients    design, method, variable: lower, median, upper, mean and excludes_zero.
                    gprior is the same with all predictors and no selection
    trend           design, method, year: mean, sd and quantiles, and the prior
    rolling         design, method, test_years: origins, bayes_wins, RMSEs and the difference in
                    MSE. origins has the MSEs behind those
    scores          design, method, kind, model: rmse, mae, crps, coverage and rmse_one_year
    backtest        every forecast, as baselines has for the standard methods
    masks           the published step on up to 300 stretches of the chain. A column that a mask
                    wipes out, which stops the original code, gets the coefficient 0
    source_change   the step's interval by least squares, and its inclusion probability
    diagnostics     R-hat, effective sample size and, for selection, the distance to enumeration
    draws/          every sampler's draws. In selection_*, bit j of `code` says that predictor j
                    is in
"""
