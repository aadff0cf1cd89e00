# Monthly CO2 from US energy use. docs/regression.md explains the formulas.
#
# Save table 11.1 of the EIA's Monthly Energy Review, as CSV, to data/raw/MER_T11_01.csv. Then:
#
#   co2cast run --configfile examples/eia-monthly.yaml
studies:
  eia-monthly:
    data:
      files: [data/raw/MER_T11_01.csv]
      variables: {co2: TETCEUS} # total energy CO2
    regression:
      periods: [1990-01, null]
      models:
        # A trend that bends at the peak, a dummy a month, and the first lockdown set aside.
        dummies: log(co2) ~ trend(knots=[2007-01]) + season() + spike(2020Q2)
        # Three waves in place of eleven dummies.
        waves: log(co2) ~ trend(knots=[2007-01]) + fourier(K=3) + spike(2020Q2)
        # Last month and last year carry forward what a trend misses.
        lags: log(co2) ~ season() + lag(log(co2), [1, 2, 12, 13]) + spike(2020-04)
      # Which terms explain the change from one month to the next?
      select: diff(log(co2)) ~ season() + easter() + lag(diff(log(co2)), 1:3) + trend()
      forced: [season()]
      horizon: 24
      folds: {horizon: 12}
