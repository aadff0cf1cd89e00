# The outlook at full size: every country, every origin, and all of the standard methods.
# AutoARIMA is most of the work, so each model's 50 origins are shared among 10 jobs.
#
#     co2cast run --configfile examples/cluster.yaml --profile slurm
seed: 4444
studies:
  every-origin:
    data:
      files: [data/bundled/emissions.csv]
    response: co2
    outlook:
      horizon: 10
      origins: all
      models: [pooled, naive, drift, auto_theta, auto_ets, auto_arima]
      shards: 10
      groups:
        G7: [CAN, FRA, DEU, ITA, JPN, GBR, USA]
