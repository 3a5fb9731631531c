# Holds fits beside several categories, absorbed and not, to lm, glm, sandwich and fixest, on small random problems:
# Rscript absorbed.R [PROBLEMS] [SEED]

pick <- function(choices) choices[[sample(length(choices), 1)]]

# How the rows link the levels of the categories a, b and c.
shapes <- list(
  mixed = function(n) list(sample(25, n, TRUE), sample(8, n, TRUE), sample(5, n, TRUE)),
  thin = function(n) list(sample(n / 3, n, TRUE), sample(6, n, TRUE), sample(4, n, TRUE)),
  unbalanced = function(n) list(sample(40, n, TRUE, 1 / (1:40)^2), sample(9, n, TRUE, 2^-(1:9)), sample(3, n, TRUE)),
  chain = function(n) {
    a <- sample(20, n, TRUE)
    list(a, a + sample(0:1, n, TRUE), a + sample(0:2, n, TRUE))
  },
  islands = function(n) {
    a <- sample(24, n, TRUE)
    list(a, 3 * (a %% 4) + sample(3, n, TRUE), 2 * (a %% 2) + sample(2, n, TRUE))
  },
  nested = function(n) {
    a <- sample(24, n, TRUE)
    b <- sample(12, n, TRUE)
    pick(list(list(a, a %% 5, b), list(a, b, b %% 4)))
  },
  cohorts = function(n) {
    age <- sample(12, n, TRUE)
    period <- sample(6, n, TRUE)
    list(age, period, pick(1:2) * period - age + 12)
  }
)

make_problem <- function() {
  p <- list(family = pick(c("linear", "logistic", "poisson")), shape = pick(names(shapes)))
  p$categories <- letters[seq_len(pick(1:3))]
  p$others <- c("x", "time", sample(c("small", "fixed"), pick(0:2)))
  p$role <- pick(c("", "--weight w", "--count n", "--offset o"))
  p$errors <- pick(c("hc1", "cluster", "cluster", if (p$role != "--weight w" || p$family == "linear") "classical",
                     if (p$role != "--count n") "hac:3", if (length(p$categories) == 1) "hc3"))
  p$cluster <- if (p$errors == "cluster") pick(c("g", "a", "region"))
  n <- 3 * sample(80:160, 1)
  codes <- shapes[[p$shape]](n)
  d <- data.frame(
    a = paste0("a", codes[[1]]), b = paste0("b", codes[[2]]), c = paste0("c", codes[[3]]),
    small = paste0("s", sample(3, n, TRUE)), x = rnorm(n) + sin(codes[[1]]), fixed = sqrt(codes[[1]]),
    time = pick(c(0, 1e6)) + round(rnorm(n), 3), w = 10^runif(n, -1, 1), n = sample(3, n, TRUE), o = rnorm(n) / 3,
    g = sample(15, n, TRUE), region = codes[[1]] %% 7
  )
  eta <- d$x / 2 + cos(codes[[1]]) + sin(codes[[2]]) / 2
  d$y <- switch(p$family,
    linear = eta + rnorm(n),
    logistic = rbinom(n, 1, plogis(eta)),
    poisson = rpois(n, exp(eta - 1))
  )
  c(p, list(data = d))
}

run <- function(...) system2("bash", c("-o", "pipefail", "-c", shQuote(paste(...))), stdout = TRUE, stderr = TRUE)

fit_ours <- function(p, wrapper) {
  terms <- paste(c(sprintf("%s(%s)", wrapper, p$categories), p$others), collapse = ",")
  fitter <- c(linear = "rg-linfit", logistic = "rg-logfit", poisson = "rg-poisfit")[[p$family]]
  lines <- run("rg-design -q -y y -x", shQuote(terms), p$role, if (!is.null(p$cluster)) "--cluster", p$cluster,
               "table |", fitter, "-q --errors", p$errors, "| tee model")
  if (!is.null(attr(lines, "status"))) stop(wrapper, ": ", lines[1])
  key <- function(name) sub(".*: ", "", grep(paste0("^# ", name, ":"), lines, value = TRUE))
  predicted <- read.csv(text = run("rg-predict -q model table"))
  list(table = read.csv(text = lines, comment.char = "#", row.names = 1), is_shrunk = key("method") == "shrunk-levels",
       df_residual = as.numeric(key("df_residual")), predicted = predicted[[grep("^(prob|pred)", names(predicted))[1]]])
}

expanded <- function(p) {
  d <- p$data
  d$row <- seq_len(nrow(d))
  d$time <- d$time - d$time[1]
  if (p$role != "--weight w") d$w <- 1
  if (p$role != "--offset o") d$o <- 0
  if (p$role == "--count n") d[rep(d$row, d$n), ] else d
}

# Levels that are pure, or have one row, are left out until there is none.
telling_rows <- function(p, d) {
  is_mute <- function(y) {
    length(y) == 1 || switch(p$family, linear = FALSE, logistic = var(y) == 0, poisson = all(y == 0))
  }
  categories <- c(p$categories, intersect("small", p$others))
  repeat {
    mute <- Reduce(`|`, lapply(d[categories], function(g) ave(d$y, g, FUN = is_mute)))
    if (!any(mute != 0)) return(d)
    d <- d[mute == 0, ]
  }
}

fit_r <- function(p, d) {
  x <- model.matrix(reformulate(c(p$categories, p$others)), d)
  independent <- qr(x)
  x <- x[, independent$pivot[seq_len(independent$rank)]]
  if (p$family == "linear") return(lm(d$y ~ 0 + x, weights = d$w, offset = d$o))
  family <- if (p$family == "poisson") quasipoisson else quasibinomial
  start <- glm(d$y ~ 0 + x, family, weights = d$w, offset = d$o, epsilon = 1e-14, maxit = 50)$linear.predictors
  glm(d$y ~ 0 + x, family, weights = d$w, offset = d$o, etastart = start, epsilon = 1e-14)
}

# Categories whose levels each lie within one cluster cost no degrees of freedom.
clustered <- function(p, d, fit) {
  nested <- Filter(function(g) all(rowSums(table(d[[g]], d[[p$cluster]]) > 0) == 1), p$categories)
  free <- qr(model.matrix(reformulate(c("1", nested)), d))$rank - 1
  sandwich::vcovCL(fit, d[[p$cluster]], type = "HC0") * (nrow(d) - 1) / (df.residual(fit) + free)
}

covariance <- function(p, d, fit) {
  switch(p$errors,
    classical = if (p$family == "linear") vcov(fit) else summary(fit)$cov.unscaled,
    hc1 = sandwich::vcovHC(fit, "HC1"),
    hc3 = sandwich::vcovHC(fit, "HC3"),
    cluster = clustered(p, d, fit),
    "hac:3" = sandwich::NeweyWest(fit, lag = 3, prewhite = FALSE)
  )
}

# fixest counts the coefficients exactly only where the categories are freely crossed.
error_of_fixest <- function(p, d) {
  if (p$shape != "mixed" || !p$errors %in% c("hc1", "cluster")) return(NULL)
  formula <- as.formula(paste("y ~", paste(p$others, collapse = "+"), "|", paste(p$categories, collapse = "+")))
  family <- switch(p$family, linear = "gaussian", logistic = "binomial", "poisson")
  fit <- suppressMessages(fixest::feglm(formula, d, family,
                                        weights = d$w, offset = d$o, glm.tol = 1e-11, fixef.tol = 1e-10))
  fixest::se(fit, vcov = if (p$errors == "hc1") "hetero" else reformulate(p$cluster))[["x"]]
}

# The names of the checks that fail.
compare <- function(p) {
  write.csv(p$data, "table", row.names = FALSE, quote = FALSE)
  all_rows <- expanded(p)
  d <- telling_rows(p, all_rows)
  fit <- fit_r(p, d)
  # Where levels separate rows only together, glm is still on its way to the limit.
  has_maximum <- p$family == "linear" || max(abs(fit$linear.predictors)) < 15
  terms <- c("x", "time")
  errors <- sqrt(diag(covariance(p, d, fit)))[paste0("x", terms)]
  fits <- list(absorbed = fit_ours(p, "absorb"), dense = fit_ours(p, "cat"))
  agrees <- lapply(fits, function(ours) {
    own <- ours$table[terms, ]
    c(
      estimates = all(abs(own$estimate - coef(fit)[paste0("x", terms)]) < 1e-6 * errors),
      errors = (!has_maximum && p$errors != "classical") || all(abs(own$std_error / errors - 1) < 1e-6),
      fixest = !has_maximum || all(abs(own$std_error[1] / error_of_fixest(p, all_rows) - 1) < 1e-4),
      df = ours$is_shrunk || ours$df_residual == df.residual(fit),
      predictions = ours$is_shrunk || all(abs(ours$predicted[d$row] - fitted(fit)) < 1e-7)
    )
  })
  agrees <- c(
    unlist(agrees),
    aliased = !"fixed" %in% p$others || is.na(fits$absorbed$table["fixed", "estimate"]),
    same_errors = all(abs(fits$absorbed$table[terms, "std_error"] / fits$dense$table[terms, "std_error"] - 1) < 1e-6),
    same_predictions = all(abs(fits$absorbed$predicted - fits$dense$predicted) < 1e-6)
  )
  names(agrees)[is.na(agrees) | !agrees]
}

arguments <- as.integer(commandArgs(trailingOnly = TRUE))
seeds <- seq_len(c(arguments, 200)[1]) + 100000 * c(arguments[-1], 0)[1]
setwd(tempdir())
failed <- 0
for (seed in seeds) {
  set.seed(seed)
  problem <- make_problem()
  faults <- tryCatch(suppressWarnings(compare(problem)), error = conditionMessage)
  if (length(faults)) {
    failed <- failed + 1
    cat(sprintf("problem %d (%s): %s\n", seed, toString(unlist(problem[names(problem) != "data"])), toString(faults)))
  }
}
cat(sprintf("%d passed, %d failed\n", length(seeds) - failed, failed))
quit(status = failed > 0)
