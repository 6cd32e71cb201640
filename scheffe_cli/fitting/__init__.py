"""The one fitter: bins, likelihood, optimiser, outliers and intervals."""
