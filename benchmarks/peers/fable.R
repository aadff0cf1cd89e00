# Usage: fable.R FILE INITIAL HORIZON. Answers with the point forecasts, by origin and horizon.
arguments <- commandArgs(trailingOnly = TRUE)
initial <- as.integer(arguments[2])
horizon <- as.integer(arguments[3])
suppressMessages({library(fable); library(tsibble)})
series <- read.csv(arguments[1]) |> transform(month = yearmonth(month)) |> as_tsibble(index = month)

time <- system.time(
  forecasts <- head(series, -1) |>
    stretch_tsibble(.init = initial) |>
    model(TSLM(co2 ~ trend() + season())) |>
    forecast(h = horizon)
)
answer <- forecasts$.mean[forecasts$month <= max(series$month)]
result <- list(seconds = sum(time[1:2]), answer = answer)
cat("\n", jsonlite::toJSON(result, auto_unbox = TRUE, digits = NA), "\n", sep = "")
