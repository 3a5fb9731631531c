# The R scripts that users would write instead: Rscript peers.R JOB FILE
#
# Each loads only what it needs, and prints its answer and the seconds that it took after that.
suppressMessages(library(data.table))
setDTthreads(0)

predictors <- function(rows) as.matrix(rows[, !"y"])
numbers <- function(rows) grep("^x", names(rows), value = TRUE)

with_fixest <- function(fit) {
  fixest::setFixest_nthreads(getDTthreads())
  function(rows) {
    categories <- grep("^t", names(rows), value = TRUE)
    formula <- paste("y ~", paste(numbers(rows), collapse = "+"), "|", paste(categories, collapse = "+"))
    coef(fit(as.formula(formula), rows))[[1]]
  }
}

with_glmnet <- function(family) {
  loadNamespace("glmnet")
  function(rows) {
    fit <- glmnet::cv.glmnet(predictors(rows), rows$y, family = family, nfolds = 5)
    min(fit$cvm) / if (family == "binomial") 2 else 1 # a deviance is twice the log loss
  }
}

jobs <- list(
  linear = function() {
    function(rows) {
      x <- cbind(predictors(rows), 1)
      solve(crossprod(x), crossprod(x, rows$y))[1]
    }
  },
  logistic = function() {
    function(rows) glm.fit(cbind(predictors(rows), 1), rows$y, family = binomial())$coefficients[[1]]
  },
  fixest_linear = function() with_fixest(function(...) fixest::feols(..., vcov = "iid")),
  fixest_logistic = function() with_fixest(function(...) fixest::feglm(..., family = binomial(), vcov = "iid")),
  glmnet_linear = function() with_glmnet("gaussian"),
  glmnet_logistic = function() with_glmnet("binomial"),
  ns = function() {
    loadNamespace("splines")
    function(rows) {
      x <- do.call(cbind, c(lapply(rows[, !"y"], splines::ns, df = 4), 1))
      residuals <- rows$y - x %*% solve(crossprod(x), crossprod(x, rows$y))
      sqrt(sum(residuals^2) / (nrow(x) - ncol(x)))
    }
  },
  bam = function() {
    suppressMessages(library(mgcv))
    function(rows) {
      smooths <- sprintf("s(%s, bs = 'cr', k = 5, fx = TRUE)", numbers(rows))
      deviance(mgcv::bam(reformulate(smooths, "y"), binomial(), rows, discrete = TRUE, nthreads = getDTthreads()))
    }
  }
)

arguments <- commandArgs(trailingOnly = TRUE)
work <- jobs[[arguments[1]]]()
start <- proc.time()[["elapsed"]]
answer <- work(fread(arguments[2]))
seconds <- proc.time()[["elapsed"]] - start
cat(sprintf('{"answer": %.17g, "seconds": %g}\n', answer, seconds))
