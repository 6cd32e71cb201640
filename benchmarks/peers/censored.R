# The R peers on censored data: Rscript censored.R parameters FILE FAMILY, or families FILE
arguments <- commandArgs(trailingOnly = TRUE)
table <- data.table::fread(arguments[2])
library(survival)

# The shape and the scale, by survreg and then by fitdistcens.
parameters <- function(family) {
  low <- as.numeric(table$low)
  high <- as.numeric(table$high)
  ends <- data.frame(left = ifelse(low > 0, low, NA), right = ifelse(high < Inf, high, NA))
  model <- survreg(Surv(left, right, type = "interval2") ~ 1, ends, dist = family)
  if (family == "weibull") {
    c(1 / model$scale, exp(coef(model)), fitdistrplus::fitdistcens(ends, "weibull")$estimate)
  } else {
    found <- fitdistrplus::fitdistcens(ends, "lnorm")$estimate
    c(model$scale, exp(coef(model)), found[2], exp(found[1]))
  }
}

families <- function() {
  names <- c(
    "gaussian", "logistic", "extreme", "t", "weibull", "exponential", "rayleigh", "lognormal",
    "loglogistic"
  )
  which.min(sapply(names, function(name) AIC(survreg(Surv(x, event) ~ 1, table, dist = name))))
}

cat(if (arguments[1] == "families") families() else parameters(arguments[3]), "\n")
