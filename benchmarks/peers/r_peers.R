# The R peers, as a user would run them: Rscript r_peers.R NAME FILE
arguments <- commandArgs(trailingOnly = TRUE)
table <- data.table::fread(arguments[2])

# The ten families, by maximum likelihood; the lowest BIC wins.
ten_families <- function(x) {
  families <- list(
    norm = NULL, lnorm = NULL, gamma = NULL, weibull = NULL, exp = NULL, logis = NULL, unif = NULL,
    student = list(df = 5, loc = median(x), scale = mad(x)),
    laplace = list(loc = median(x), scale = mad(x)),
    pareto = list(shape = 2)
  )
  bic <- sapply(names(families), function(name) {
    held <- if (name == "pareto") list(scale = min(x))
    fit <- try(fitdistrplus::fitdist(x, name, start = families[[name]], fix.arg = held), TRUE)
    if (inherits(fit, "try-error") || !is.finite(fit$bic)) Inf else fit$bic + length(held) * log(length(x))
  })
  names(which.min(bic))
}
dstudent <- function(x, df, loc, scale) dt((x - loc) / scale, df) / scale
pstudent <- function(q, df, loc, scale) pt((q - loc) / scale, df)
dlaplace <- function(x, loc, scale) exp(-abs(x - loc) / scale) / (2 * scale)
plaplace <- function(q, loc, scale) 0.5 + sign(q - loc) * (1 - exp(-abs(q - loc) / scale)) / 2
dpareto <- function(x, shape, scale) ifelse(x < scale, 0, shape / x * (scale / x)^shape)
ppareto <- function(q, shape, scale) ifelse(q < scale, 0, 1 - (scale / q)^shape)

answer <- suppressWarnings(switch(arguments[1],
  fitdistrplus = ten_families(table$x),
  fitdistrplus_by_sample = sapply(split(table$x, table$sample), ten_families),
  fdrtool = length(fdrtool::grenander(ecdf(table$x))$f.knots),
  mclust = {
    suppressMessages(library(mclust))
    Mclust(table$x, G = 3, modelNames = "V", verbose = FALSE)$G
  }
))
cat("answer:", answer, "\n")
