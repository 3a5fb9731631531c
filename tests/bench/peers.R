# R's fastest ordinary way to a fit: Rscript peers.R linear|logistic FILE
suppressMessages(library(data.table))
setDTthreads(0)
arguments <- commandArgs(trailingOnly = TRUE)
start <- proc.time()[["elapsed"]]
rows <- fread(arguments[2])
x <- cbind(as.matrix(rows[, !"y"]), 1)
slopes <- if (arguments[1] == "linear") {
  solve(crossprod(x), crossprod(x, rows$y))
} else {
  glm.fit(x, rows$y, family = binomial())$coefficients
}
seconds <- proc.time()[["elapsed"]] - start
cat(sprintf('{"answer": %.17g, "seconds": %g}\n', slopes[1], seconds))
