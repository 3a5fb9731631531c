# Seeded random problems, fitted by rg-tools and by R: Rscript crosscheck.R [PROBLEMS] [SEED]

chance <- function(p) runif(1) < p
pick <- function(choices) choices[[sample(length(choices), 1)]]

make_problem <- function() {
  n <- pick(c(40, 90, 300, 1200))
  family <- pick(c("linear", "linear", "logistic", "logistic", "poisson", "poisson", "classes"))
  common <- c("plain", "plain", "hc1", "hc3", "cluster", "two-way", "hac", "penalty")
  methods <- list(
    linear = common, logistic = c(common, "firth", "balanced"), poisson = c(common, "firth", "classical"),
    classes = c("plain", "penalty")
  )
  p <- list(family = family, method = pick(methods[[family]]), bias = chance(0.85))
  z <- matrix(rnorm(n * pick(1:4)), n) + rnorm(n) * runif(1)
  shift <- function(v) 10^runif(1, -6, 6) * (v + if (p$bias) pick(c(0, 3, 300)) else 0)
  d <- data.frame(x = apply(cbind(z, 0), 2, shift)[, seq_len(ncol(z)), drop = FALSE])
  p$terms <- names(d) <- paste0("x", seq_len(ncol(z)))
  eta <- drop(z %*% rnorm(ncol(z))) / 2
  if (p$method != "penalty" && chance(0.2)) {
    d$twin <- 3 * d$x1
    p$terms <- c(p$terms, "twin")
  }
  if (chance(0.6)) {
    d$g <- sample(letters[1:5], n, TRUE, c(8, 5, 5, 3, if (chance(0.4)) 0.3 else 3))
    eta <- eta + rnorm(5)[match(d$g, letters)] / 2
    p$terms <- c(p$terms, if (p$method != "penalty" && chance(0.3)) "g*x1" else "g")
  }
  d$w <- if (chance(0.3) && p$method != "classical") exp(rnorm(n) / 2) else 1
  d$k <- if (p$method != "hac" && chance(0.3)) sample(0:3, n, TRUE) else 1
  d$o <- if (family != "classes" && chance(0.25)) rnorm(n) / 2 else 0
  d$well <- sort(sample(12, n, TRUE))
  d$year <- sample(9, n, TRUE)
  d$y <- switch(family,
    linear = (eta + d$o + rnorm(n) * (1 + abs(z[, 1]))),
    logistic = as.integer(eta + d$o + rlogis(n) > 0),
    poisson = rnbinom(n, size = 3, mu = exp(eta + d$o + pick(c(-1.5, 0, 4)))) * pick(c(1, 1, 0.37)),
    classes = findInterval(eta + rlogis(n), c(-0.7, 0.7))
  )
  d$x1[runif(n) < pick(c(0, 0.05))] <- NA
  c(p, list(data = d, l1 = pick(c(0, 0.003, 0.05)), l2 = pick(c(0.001, 0.1)), lags = pick(1:6)))
}

fit_ours <- function(p, file) {
  write.csv(format(p$data, digits = 17), file, row.names = FALSE, quote = FALSE)
  roles <- c("--weight w", "--count k", "--offset o")[c(any(p$data$w != 1), any(p$data$k != 1), any(p$data$o != 0))]
  options <- switch(p$method,
    plain = "",
    penalty = paste("--l1", p$l1, "--l2", p$l2),
    firth = "--firth",
    balanced = "--balanced",
    hac = paste0("--errors hac:", p$lags),
    "two-way" = "",
    paste("--errors", p$method)
  )
  roles <- c(roles, switch(p$method, hac = , cluster = "--group well", "two-way" = "--cluster well,year"))
  fitter <- switch(p$family, linear = "rg-linfit", poisson = "rg-poisfit", "rg-logfit")
  command <- paste(
    "rg-design -q -y y -x", shQuote(paste(p$terms, collapse = ",")), paste(roles, collapse = " "), file,
    "|", fitter, "-q", options, if (!p$bias) "--no-bias", "2>&1"
  )
  lines <- suppressWarnings(system(command, intern = TRUE))
  if (!is.null(attr(lines, "status"))) {
    return(list(refusal = lines[1], command = command))
  }
  key <- function(name) sub(".*: ", "", grep(paste0("^# ", name, ":"), lines, value = TRUE))
  table <- read.csv(text = lines, comment.char = "#")
  table$term <- sub("^bias$", "(Intercept)", sub("^g=", "g", sub("^\\(g=(.)\\)\\*x1", "x1:g\\1", table$term)))
  list(table = table, method = key("method"), intervals = key("intervals"), shrunk = key("shrunk"),
       likelihood = as.numeric(key("log_likelihood")), deviance = as.numeric(key("deviance")), command = command)
}

# A linear program: is there a direction that costs no row anything, and gains some row something?
is_separated <- function(p, x, y) {
  x <- qr.Q(qr(x))
  classes <- sort(unique(y))
  contests <- if (p$family == "poisson") {
    rbind(-x, x[y > 0, , drop = FALSE])
  } else {
    do.call(rbind, lapply(classes, function(rival) {
      sides <- outer(y, classes[-1], "==") - matrix(classes[-1] == rival, length(y), length(classes) - 1, TRUE)
      do.call(cbind, lapply(seq_len(ncol(sides)), function(k) sides[, k] * x))[y != rival, , drop = FALSE]
    }))
  }
  both <- cbind(contests, -contests)
  bounds <- rbind(both, diag(ncol(both)))
  signs <- rep(c(">=", "<="), c(nrow(both), ncol(both)))
  lpSolve::lp("max", colSums(both), bounds, signs, as.numeric(signs == "<="), scale = 0)$objval > 1e-6
}

has_sampling_weights <- function(p) p$family != "linear" && (p$method == "balanced" || any(p$data$w != 1))

# The quasi families take any target, and classical errors are asked for with a dispersion of 1.
fit_glm <- function(p, x, y, w, o) {
  if (p$family == "linear") return(lm(y ~ 0 + x, weights = w, offset = o))
  family <- if (p$family == "poisson") quasipoisson else quasibinomial
  start <- coef(glm(y ~ 0 + x, family, weights = w, offset = o, epsilon = 1e-14, maxit = 100))
  glm(y ~ 0 + x, family, weights = w, offset = o, start = replace(start, is.na(start), 0), epsilon = 1e-14)
}

# Firth's estimates are those of a plain fit in which each row has gained half of its leverage in each outcome.
fit_firth <- function(p, x, d) {
  leverage <- rep(ncol(x) / nrow(x), nrow(x))
  for (round in 1:1000) {
    w <- if (p$family == "poisson") d$w else d$w + leverage
    fit <- fit_glm(p, x, (d$w * d$y + leverage / 2) / w, w, d$o)
    variance <- family(fit)$variance(fitted(fit))
    change <- hat(x * sqrt(d$w * variance), FALSE) - leverage
    leverage <- leverage + change
    if (max(abs(change)) < 1e-12) break
  }
  # With sampling weights, this is a sandwich of the variances that the model expects.
  bread <- solve(crossprod(x * sqrt(d$w * variance)))
  list(b = coef(fit), v = bread %*% crossprod(x * d$w * sqrt(variance)) %*% bread)
}

kind_of_errors <- function(p) {
  if (!p$method %in% c("plain", "balanced")) return(p$method)
  if (has_sampling_weights(p) || p$family == "poisson") "hc1" else "classical"
}

# Each group is a series of its own, so rows of zeros are put between them.
newey_west <- function(fit, groups, lags) {
  scores <- sandwich::estfun(fit)
  apart <- matrix(0, nrow(scores) + lags * max(groups), ncol(scores))
  apart[seq_along(groups) + lags * groups, ] <- scores
  meat <- crossprod(apart)
  for (lag in seq_len(lags)) {
    products <- crossprod(head(apart, -lag), tail(apart, -lag))
    meat <- meat + (1 - lag / (lags + 1)) * (products + t(products))
  }
  sandwich::sandwich(fit, meat. = meat / nrow(scores))
}

# A row that is alone in its level counts for nothing in robust errors.
without_lone_rows <- function(d) if (is.null(d$g)) d else d[ave(d$y, d$g, FUN = length) > 1, ]

covariance <- function(p, fit, d) {
  adjustment <- if (p$family == "linear" || !is.null(d$g)) "HC1" else "HC0"
  clustered <- function(by) sandwich::vcovCL(fit, by, type = adjustment)
  switch(kind_of_errors(p),
    hc1 = sandwich::vcovHC(fit, "HC1"),
    hc3 = sandwich::vcovHC(fit, "HC3"),
    cluster = clustered(d$well),
    "two-way" = clustered(d[c("well", "year")]),
    hac = newey_west(fit, d$well, p$lags),
    if (p$family == "linear") vcov(fit) else summary(fit, dispersion = 1)$cov.unscaled
  )
}

# nnet has no scores for sandwich to use.
covariance_of_classes <- function(p, fit, d, x) {
  if (!has_sampling_weights(p)) return(vcov(fit))
  residuals <- d$w * (outer(d$y, 1:2, "==") - fitted(fit)[, -1])
  scores <- cbind(residuals[, 1] * x, residuals[, 2] * x)
  vcov(fit) %*% crossprod(scores) %*% vcov(fit) * nrow(x) / (nrow(x) - ncol(scores))
}

# On orthonormal columns, since R's own routines lose digits to large offsets.
fit_r <- function(p, d, x, firth) {
  decomposed <- qr(x)
  q <- qr.Q(decomposed)
  back <- solve(qr.R(decomposed), tol = 0)
  if (p$family == "classes") {
    fit <- nnet::multinom(d$y ~ 0 + q, weights = d$w, maxit = 5000, reltol = 1e-16, Hess = TRUE, trace = FALSE)
    back <- kronecker(diag(2), back)
    v <- covariance_of_classes(p, fit, d, q)
    return(list(b = drop(back %*% c(t(coef(fit)))), v = back %*% v %*% t(back), slack = 1e4))
  }
  if (firth) {
    fit <- fit_firth(p, q, d)
    return(list(b = drop(back %*% fit$b), v = back %*% fit$v %*% t(back), slack = 1))
  }
  fit <- fit_glm(p, q, d$y, d$w, d$o)
  list(b = drop(back %*% coef(fit)), v = back %*% covariance(p, fit, d) %*% t(back), slack = 1, fit = fit)
}

# Ours must reach an objective no higher than glmnet's, at nearly the same fitted values.
compare_penalised <- function(p, d, ours) {
  x <- as.matrix(d[setdiff(p$terms, "g")])
  scale <- sqrt(diag(cov.wt(x, d$w, method = "ML")$cov))
  if ("g" %in% p$terms) x <- cbind(x, model.matrix(~ 0 + g, d))
  scale <- c(scale, rep(1, ncol(x) - length(scale)))
  x <- cbind(sweep(x, 2, scale, "/"), 0)
  linear <- p$family == "linear"
  spread <- if (!linear) 1 else sqrt(cov.wt(cbind(d$y - d$o), d$w, center = p$bias, method = "ML")$cov[1])
  total <- p$l1 / spread + p$l2
  family <- c(linear = "gaussian", logistic = "binomial", poisson = "poisson", classes = "multinomial")[[p$family]]
  centre <- if (p$bias) colMeans(x) else numeric(ncol(x))
  fit <- glmnet::glmnet(sweep(x, 2, centre), d$y / spread, family, d$w,
                        if (p$family != "classes") d$o / spread, p$l1 / spread / total, lambda = total,
                        standardize = FALSE, intercept = p$bias, control = list(thresh = 1e-18, maxit = 1e7))
  theirs <- spread * as.matrix(if (p$family == "classes") do.call(cbind, coef(fit)) else coef(fit))
  theirs[1, ] <- theirs[1, ] - centre %*% theirs[-1, ]
  estimates <- matrix(ours$table$estimate, ncol = ncol(theirs))
  biases <- if (p$bias) estimates[nrow(estimates), ] else 0
  mine <- rbind(biases, estimates[seq_along(scale), , drop = FALSE] * scale, 0)
  objective <- function(b) {
    eta <- cbind(1, x) %*% b + d$o
    loss <- switch(p$family,
      linear = (d$y - eta)^2 / 2,
      logistic = log1p(exp(eta)) - d$y * eta,
      poisson = exp(eta) - d$y * eta,
      classes = log(rowSums(exp(eta - rowMeans(eta)))) + rowMeans(eta) - eta[cbind(seq_along(d$y), d$y + 1)]
    )
    weighted.mean(loss, d$w) + p$l1 * sum(abs(b[-1, ])) + p$l2 / 2 * sum(b[-1, ]^2)
  }
  if (objective(mine) > objective(theirs) + 1e-11 * max(1, abs(objective(theirs)))) return("our objective is higher")
  if (max(abs(mine[-1, ] - theirs[-1, ])) > 1e-4) return("the coefficients differ")
  if (any(mine[-1, ] != 0 & theirs[-1, ] == 0 & abs(mine[-1, ]) < 1e-9)) "a zero is not exact"
}

# Such a level has no robust error; nor has one with too few rows for its own slope, which leave it no residuals.
has_untested_level <- function(p, d) {
  if (is.null(d$g)) return(FALSE)
  fewest <- function(values) min(tapply(values, d$g, function(v) length(unique(v))))
  clusters <- switch(p$method, cluster = "well", "two-way" = c("well", "year"))
  any(sapply(d[c("x1", clusters)], fewest) == 1) || ("g*x1" %in% p$terms && fewest(d$x1) <= 2)
}

# At each limit, the penalised likelihood maximised over the other coefficients must have fallen by the chi-squared's
# quantile. optim does that here, since logistf has no Poisson family.
compare_profile <- function(p, d, x, estimated) {
  j <- sample(ncol(x), 1)
  others <- qr.Q(qr(x[, -j, drop = FALSE]))[, seq_len(ncol(x) - 1), drop = FALSE]
  own <- drop(x[, j] - others %*% crossprod(others, x[, j]))
  basis <- cbind(others, own / sqrt(sum(own^2)))
  family <- if (p$family == "poisson") poisson() else binomial()
  penalised_deviance <- function(b, value) {
    mean <- family$linkinv(drop(others %*% b) + value * own + d$o)
    sum(family$dev.resids(d$y, mean, 1)) - c(determinant(crossprod(basis * sqrt(family$variance(mean))))$modulus)
  }
  start <- drop(crossprod(others, x %*% estimated$estimate))
  profile <- function(value) {
    optim(start, penalised_deviance, value = value, method = "BFGS", control = list(reltol = 1e-14, maxit = 2000))$value
  }
  rises <- sapply(c(estimated$ci_low[j], estimated$ci_high[j], 0), profile) - profile(estimated$estimate[j])
  wanted <- c(qchisq(0.95, 1), qchisq(0.95, 1), estimated$statistic[j]^2)
  if (any(abs(rises - wanted) > 1e-4 * (1 + wanted))) paste("the profiles differ:", toString(signif(rises - wanted, 3)))
}

compare_estimates <- function(p, d, x, ours, theirs) {
  estimated <- ours$table[!is.na(ours$table$estimate) & ours$table$estimate != 0, ]
  if (!setequal(estimated$term, colnames(x))) return("other columns are aliased")
  classes <- if (p$family == "classes") estimated$class else numeric(nrow(estimated))
  estimated <- estimated[order(classes, match(estimated$term, colnames(x))), ]
  errors <- sqrt(abs(diag(theirs$v)))
  floor <- 1e-7 * sqrt(diag(chol2inv(qr.R(qr(x))))) # where a robust error is 0 but for rounding
  tolerance <- 1e-7 * theirs$slack
  if (max(abs(estimated$estimate - theirs$b) / (errors + 1e6 * floor)) > tolerance) return("the estimates differ")
  known <- !is.na(estimated$std_error)
  if (any(!known & diag(theirs$v) > 0) && !has_untested_level(p, d)) return("an error is empty")
  if (any((abs(estimated$std_error - errors) > tolerance * errors + floor)[known])) return("the errors differ")
  degrees <- if (p$family == "linear") theirs$fit$df.residual else Inf
  if (p$method == "cluster") degrees <- length(unique(d$well)) - 1
  if (p$method == "two-way") degrees <- min(length(unique(d$well)), length(unique(d$year))) - 1
  p_values <- 2 * pt(-abs(estimated$statistic), degrees)
  if (any((abs(estimated$p_value - p_values) > 1e-9 * p_values + 1e-300)[known])) return("the p-values differ")
  if (ours$method == "firth") {
    if ((ours$intervals == "wald") != has_sampling_weights(p)) return(paste("the intervals are", ours$intervals))
    return(if (ours$intervals == "profile") compare_profile(p, d, x, estimated))
  }
  if (p$family == "poisson" && abs(ours$deviance / deviance(theirs$fit) - 1) > 1e-9) return("the deviances differ")
  if (p$family == "linear" && abs(ours$likelihood - logLik(theirs$fit)) > 1e-7) "the likelihoods differ"
}

independent_columns <- function(p, d) {
  x <- model.matrix(reformulate(p$terms, intercept = p$bias), d)
  kept <- qr(x, tol = 1e-10)
  x[, sort(kept$pivot[seq_len(kept$rank)]), drop = FALSE]
}

is_pure <- function(p, d) {
  if (p$family == "poisson") return(ave(d$y, d$g) == 0)
  ave(d$y, d$g, FUN = function(y) length(unique(y))) < length(unique(d$y))
}

# The terms beside the levels are those of the fit to the rows that are left, if that has a maximum.
compare_held <- function(p, d, ours) {
  held <- setdiff(p$terms, c("g", "g*x1", "twin", if ("g*x1" %in% p$terms) "x1"))
  if (!length(held) || length(unique(d$g)) < 2) return(NULL)
  x <- independent_columns(p, d)
  if (p$family != "linear" && is_separated(p, x, d$y)) return(NULL)
  theirs <- fit_r(p, d, x, FALSE)
  variances <- diag(theirs$v)[match(held, colnames(x))]
  own <- ours$table[match(held, ours$table$term), ]
  if (any(abs(own$estimate - theirs$b[match(held, colnames(x))]) > 1e-7 * sqrt(abs(variances)))) {
    return("held estimates differ")
  }
  if (any(abs(own$std_error^2 / variances - 1)[variances > 0] > 2e-7)) "held errors differ"
}

# The levels are held to their promise, that the outcomes add up. tests/pure_levels.bats pins the method itself.
compare_shrunk <- function(p, d, x, ours) {
  if (is.null(d$g)) return("there are no levels to shrink")
  b <- sapply(split(ours$table, if (p$family == "classes") ours$table$class else 1), function(equation) {
    equation$estimate[match(colnames(x), equation$term)]
  })
  odds <- exp(x %*% b + d$o)
  residuals <- switch(p$family,
    poisson = (odds - d$y) / mean(d$y),
    odds / (1 + rowSums(odds)) - outer(d$y, seq_len(ncol(odds)), "==")
  )
  if (!isTRUE(all(abs(colSums(d$w * residuals)) < 1e-7 * sum(d$w)))) return("the outcomes do not add up")
  if (p$family == "classes") return(NULL)
  left <- d[!is_pure(p, d), ]
  compare_held(p, if (kind_of_errors(p) == "classical") left else without_lone_rows(left), ours)
}

# Only Firth's fit is finite here, and it has neither robust errors nor more classes than two.
must_be_refused <- function(p) {
  p$family == "classes" || !p$method %in% c(if (p$family == "poisson") "classical" else "plain", "balanced")
}

# NULL where the two agree.
compare <- function(p, ours) {
  d <- p$data[rep(seq_len(nrow(p$data)), p$data$k), ]
  d <- d[!is.na(d$x1), ]
  if (p$method == "balanced") d$w <- d$w * sum(d$w) / (2 * ave(d$w, d$y, FUN = sum))
  if (has_sampling_weights(p)) d$w <- d$w / mean(d$w)
  if (p$method == "penalty") return(if (is.null(ours$refusal)) compare_penalised(p, d, ours) else ours$refusal)
  x <- independent_columns(p, d)
  separated <- p$family != "linear" && p$method != "firth" && is_separated(p, x, d$y)
  if (separated && identical(ours$method, "shrunk-levels")) return(compare_shrunk(p, d, x, ours))
  if (separated && must_be_refused(p)) {
    return(if (!isTRUE(grepl("separated", ours$refusal))) "separation is not refused")
  }
  firth <- separated || p$method == "firth"
  theirs <- fit_r(p, d, x, firth)
  if (!is.null(ours$refusal)) {
    undefined <- p$method == "hc3" && max(hatvalues(theirs$fit)) > 1 - 1e-8
    return(if (!undefined) ours$refusal)
  }
  if (firth != (ours$method == "firth")) return("the verdicts on separation differ")
  has_lone_rows <- !firth && kind_of_errors(p) != "classical" && nrow(without_lone_rows(d)) < nrow(d)
  if (has_lone_rows) compare_held(p, without_lone_rows(d), ours) else compare_estimates(p, d, x, ours, theirs)
}

arguments <- as.integer(commandArgs(trailingOnly = TRUE))
seeds <- seq_len(c(arguments, 600)[1]) + 100000 * c(arguments[-1], 0)[1]
file <- tempfile(fileext = ".csv")
failed <- 0
for (seed in seeds) {
  set.seed(seed)
  problem <- make_problem()
  ours <- fit_ours(problem, file)
  fault <- tryCatch(suppressWarnings(compare(problem, ours)), error = conditionMessage)
  if (!is.null(fault)) {
    failed <- failed + 1
    cat(sprintf("problem %d (%s): %s\n  %s\n", seed, problem$family, fault, ours$command))
  }
}
cat(sprintf("%d passed, %d failed\n", length(seeds) - failed, failed))
quit(status = failed > 0)
