# Usage: original_deck.R SCRIPT, in a folder that holds us_df.csv.
# Runs the 2022 code, without drawing its plots, and notes its results as it assigns them.
original <- new.env()
answer <- list(basic = list(), lagged = list())

note <- function(name) {
  if (!name %in% c("usco2_pred", "pred_diff", "signif")) return()
  mean_and_sd <- function(values) c(mean(unlist(values)), sd(unlist(values)))
  found <- switch(name,
    usco2_pred = list(trend = mean_and_sd(original$usco2_pred)),
    pred_diff = list(error_difference = mean_and_sd(original$pred_diff)),
    signif = list(
      inclusion = colMeans(original$Z),
      coefficients = colMeans(original$beta),
      coefficient_sd = apply(original$beta, 2, sd)
    )
  )
  design <- if ("gdpg_5" %in% names(original$us_df)) "lagged" else "basic"
  answer[[design]] <<- c(answer[[design]], found)
}

time <- system.time(for (statement in parse(commandArgs(trailingOnly = TRUE)[1])) {
  eval(statement, original)
  if (class(statement) %in% c("<-", "=")) note(deparse(statement[[2]])[1])
})
result <- list(seconds = sum(time[1:2]), answer = answer)
cat("\n", jsonlite::toJSON(result, auto_unbox = TRUE, digits = NA), "\n", sep = "")
