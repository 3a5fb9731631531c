# The R scripts that users would write instead: Rscript peers.R JOB FILE [ARGUMENT]...
#
# Each loads only what it needs, and prints its answer and the seconds that it took after that.
suppressMessages(library(data.table))
setDTthreads(0)

predictors <- function(rows) as.matrix(rows[, !"y"])
numbers <- function(rows) grep("^x", names(rows), value = TRUE)

with_fixest <- function(fit) {
  fixest::setFixest_nthreads(data.table::getDTthreads())
  function(rows) {
    categories <- grep("^t", names(rows), value = TRUE)
    formula <- paste("y ~", paste(numbers(rows), collapse = "+"), "|", paste(categories, collapse = "+"))
    coef(fit(as.formula(formula), rows))[[1]]
  }
}

glmnet_families <- c(linear = "gaussian", logistic = "binomial", poisson = "poisson", classes = "multinomial")

# For a penalty: the numbers have unit deviation, and every level has a column.
standardised <- function(rows) {
  x <- as.matrix(rows[, numbers(rows), with = FALSE])
  deviations <- sqrt(colMeans(x^2) - colMeans(x)^2)
  x <- x / rep(deviations, each = nrow(x))
  for (name in grep("^t", names(rows), value = TRUE)) x <- cbind(x, Matrix::t(Matrix::fac2sparse(rows[[name]])))
  list(x = x, deviations = deviations)
}

# The sum of the sizes of the numbers' coefficients. glmnet needs a short path to reach one penalty.
lasso <- function(rows, family, l1) {
  design <- standardised(rows)
  fit <- glmnet::glmnet(
    design$x, rows$y, glmnet_families[[family]], lambda = as.numeric(l1) * 2^(3:0), standardize = FALSE
  )
  slopes <- if (is.list(fit$beta)) fit$beta else list(fit$beta)
  sum(sapply(slopes, function(beta) sum(abs(beta[seq_along(design$deviations), 4] / design$deviations))))
}

# The least held-out loss, on five contiguous folds. A deviance is twice the loss.
lasso_cv <- function(rows, family) {
  fit <- glmnet::cv.glmnet(
    standardised(rows)$x, rows$y, family = glmnet_families[[family]], standardize = FALSE,
    foldid = ceiling(5 * seq_len(nrow(rows)) / nrow(rows))
  )
  min(fit$cvm) / if (family == "linear") 1 else 2
}

# The first slope of the group g0.
by_group <- function(fit) {
  function(rows) {
    rows[, fit(cbind(as.matrix(.SD), 1), y), by = "g", .SDcols = numbers(rows)][g == "g0"]$estimate[1] # nolint
  }
}

with_errors <- function(estimate, qr, variance) {
  list(estimate = estimate, std_error = sqrt(variance * diag(chol2inv(qr[seq_along(estimate), ]))))
}

excluded <- 0

# One column at a time, since all at once would need many gigabytes. The fit's time is left out.
margins <- function(rows) {
  excluded <<- system.time(fit <- glm(y ~ ., binomial(), rows))[["elapsed"]]
  sapply(numbers(rows), function(name) marginaleffects::avg_slopes(fit, variables = name)$estimate)[[1]]
}

with_package <- function(name, work) {
  loadNamespace(name)
  work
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
  fixest_poisson = function() with_fixest(function(...) fixest::fepois(..., vcov = "hetero")),
  glmnet = function() with_package("glmnet", lasso),
  cv_glmnet = function() with_package("glmnet", lasso_cv),
  marginaleffects = function() with_package("marginaleffects", margins),
  by_linear = function() {
    by_group(function(x, y) {
      fit <- .lm.fit(x, y)
      with_errors(fit$coefficients, fit$qr, sum(fit$residuals^2) / (nrow(x) - ncol(x)))
    })
  },
  by_logistic = function() {
    by_group(function(x, y) {
      fit <- glm.fit(x, y, family = binomial())
      with_errors(fit$coefficients, fit$qr$qr, 1)
    })
  },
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
answer <- do.call(work, c(list(fread(arguments[2])), as.list(arguments[-(1:2)])))
seconds <- proc.time()[["elapsed"]] - start
cat(sprintf('{"answer": %.17g, "seconds": %g, "excluded": %g}\n', answer, seconds, excluded))
