# Usage: bms.R FILE PREDICTORS SAMPLER RUNS. Answers with each run's inclusion probabilities.
arguments <- commandArgs(trailingOnly = TRUE)
table <- read.csv(arguments[1])[, 1:(as.integer(arguments[2]) + 1)]
runs <- as.integer(arguments[4])
library(BMS)

inclusion <- function() {
  fit <- if (arguments[3] == "enumerate") {
    bms(table, mcmc = "enumerate", g = "UIP", mprior = "uniform", user.int = FALSE)
  } else {
    bms(table, burn = 10000, iter = 100000, mcmc = arguments[3], g = "UIP", mprior = "uniform",
        user.int = FALSE)
  }
  unname(coef(fit, order.by.pip = FALSE)[, "PIP"])
}

time <- system.time(answer <- replicate(runs, inclusion(), simplify = FALSE))
result <- list(seconds = sum(time[1:2]) / runs, answer = answer)
cat("\n", jsonlite::toJSON(result, auto_unbox = TRUE, digits = NA), "\n", sep = "")
