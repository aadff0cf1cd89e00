# Usage: leaps.R FILE PREDICTORS. Answers with the best columns of each size, counted from 0.
arguments <- commandArgs(trailingOnly = TRUE)
table <- read.csv(arguments[1])
x <- as.matrix(table[, 1 + 1:as.integer(arguments[2])])
library(leaps)

time <- system.time(fit <- regsubsets(x, table$y, nvmax = ncol(x), really.big = TRUE))
held <- summary(fit)$which[, colnames(x)]
answer <- lapply(seq_len(nrow(held)), function(size) I(unname(which(held[size, ])) - 1))
result <- list(seconds = sum(time[1:2]), answer = answer)
cat("\n", jsonlite::toJSON(result, auto_unbox = TRUE, digits = NA), "\n", sep = "")
