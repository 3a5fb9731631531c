# rg-predict's intervals, effects and influence against R's, on seeded random problems:
# Rscript predictions.R [PROBLEMS] [SEED]

chance <- function(p) runif(1) < p
pick <- function(choices) choices[[sample(length(choices), 1)]]

# Each term as rg-design has it, and as R does.
r_terms <- c(
  a = "a", b = "b", twin = "twin", g = "g", "g*a" = "g * a", "a^2" = "I(a^2)",
  "spline(c,3)" = "curve"
)

make_problem <- function() {
  n <- pick(c(60, 150, 700))
  p <- list(family = pick(c("linear", "linear", "logistic", "trials", "poisson")), bias = chance(0.85))
  p$level <- pick(c(0.5, 0.9, 0.99))
  p$method <- pick(c("plain", "plain", "hc1", "cluster", if (p$family == "logistic") "balanced"))
  optional <- c("twin", pick(c("g", "g*a")), "a^2", "spline(c,3)")
  p$terms <- c("a", "b", optional[runif(4) < c(0.2, 0.6, 0.3, 0.3 * p$bias)])
  d <- data.frame(a = rnorm(n), b = rnorm(n), c = runif(n), g = sample(letters[1:3], n, TRUE))
  d$well <- sample(15, n, TRUE)
  d$w <- if (chance(0.4)) 10^runif(1, -3, 3) * exp(rnorm(n) / 2) else 1
  d$k <- if (chance(0.3)) sample(3, n, TRUE) else 1
  d$o <- if (chance(0.3)) rnorm(n) / 2 else 0
  d$n <- if (p$family == "trials") sample(8, n, TRUE) else 1
  eta <- (d$a - d$b + (d$g == "b")) / 2 + d$o
  d$y <- switch(p$family, linear = eta + rt(n, 3), poisson = rpois(n, exp(eta)), rbinom(n, d$n, plogis(eta)))
  d$b <- 10^runif(1, -5, 5) * (d$b + if (p$bias) pick(c(0, 300)) else 0)
  d$twin <- 3 * d$a
  c(p, list(data = d))
}

predict_ours <- function(p, file) {
  d <- p$data
  write.csv(format(d, digits = 17), file, row.names = FALSE, quote = FALSE)
  used <- c(any(d$w != 1), any(d$k != 1), any(d$o != 0), p$family == "trials")
  roles <- c("--weight w", "--count k", "--offset o", "--trials n")[used]
  options <- switch(p$method, plain = "", balanced = "--balanced", paste("--errors", p$method))
  if (p$family == "poisson" && p$method == "plain" && all(d$w == 1)) options <- "--errors classical"
  command <- paste(
    "rg-design -q --trust -y y --group well -x", shQuote(paste(p$terms, collapse = ",")),
    paste(roles, collapse = " "), file,
    "|", switch(p$family, linear = "rg-linfit", poisson = "rg-poisfit", "rg-logfit"), "-q", options,
    if (!p$bias) "--no-bias",
    "| rg-predict -q --explain --influence --interval=mean --level", p$level, "-", file, "2>&1"
  )
  list(lines = suppressWarnings(system(command, intern = TRUE)), command = command)
}

# Of the expanded table, in which knots count trials too. Sampling weights are given a mean of 1.
fit_r <- function(p, d) {
  response <- if (p$family %in% c("linear", "poisson")) "y" else "cbind(y, n - y)"
  d$curve <- predict(splines::ns(rep(d$c, d$n), 3), d$c)
  formula <- reformulate(c(r_terms[p$terms], "offset(o)"), response, intercept = p$bias)
  if (p$family == "linear") return(lm(formula, d, weights = d$w))
  if (p$method == "balanced") d$w <- d$w / ave(d$w, d$y, FUN = sum)
  d$w <- d$w / weighted.mean(d$w, d$n)
  family <- if (p$family == "poisson") poisson else binomial
  fit <- glm(formula, family, d, weights = d$w)
  # R's leverages are those of the step before its last, so it is restarted from where it ends.
  for (again in 1:2) fit <- glm(formula, family, d, weights = d$w, etastart = fit$linear.predictors)
  fit
}

low_end <- function(p, d, fit, eta) {
  robust <- p$method != "plain" || (p$family != "linear" && any(d$w != 1))
  if (robust && p$family != "linear") return(NULL) # crosscheck.R holds those errors to R's
  covariance <- switch(p$method,
    plain = vcov(fit, complete = FALSE),
    hc1 = sandwich::vcovHC(fit, "HC1"),
    cluster = sandwich::vcovCL(fit, d$well, type = "HC1")
  )
  x <- model.matrix(fit)[, !is.na(coef(fit))]
  degrees <- if (p$method == "cluster") length(unique(d$well)) - 1 else fit$df.residual
  if (p$family != "linear") degrees <- Inf
  family(fit)$linkinv(eta - qt((1 + p$level) / 2, degrees) * sqrt(rowSums(x %*% covariance * x)))
}

compare <- function(p, lines) {
  if (!is.null(attr(lines, "status"))) {
    return(if (!any(grepl("separate", lines))) paste(tail(lines, 2), collapse = " "))
  }
  copies <- rep(seq_len(nrow(p$data)), p$data$k)
  ours <- read.csv(text = lines, check.names = FALSE)[copies, ]
  d <- p$data[copies, ]
  fit <- fit_r(p, d)
  eta <- if (p$family == "linear") fitted(fit) else fit$linear.predictors
  ours$effects <- rowSums(ours[startsWith(names(ours), "effect(")])
  theirs <- list(
    "residual(y)" = residuals(fit, "response"), "leverage(y)" = hatvalues(fit), "studentized(y)" = rstudent(fit),
    "cooks(y)" = influence.measures(fit)$infmat[, "cook.d"], "effect(b)" = coef(fit)[["b"]] * d$b, effects = eta
  )
  theirs$"low(y)" <- low_end(p, d, fit, eta)
  for (name in names(theirs)) {
    gap <- max(abs(ours[[name]] - theirs[[name]])) / max(abs(theirs[[name]]))
    if (is.null(ours[[name]]) || !isTRUE(gap < 1e-6)) return(sprintf("%s is off by %.2g", name, gap))
  }
  NULL
}

arguments <- as.integer(commandArgs(trailingOnly = TRUE))
seeds <- seq_len(c(arguments, 300)[1]) + 100000 * c(arguments[-1], 0)[1]
file <- tempfile(fileext = ".csv")
failed <- 0
for (seed in seeds) {
  set.seed(seed)
  problem <- make_problem()
  ours <- predict_ours(problem, file)
  fault <- tryCatch(suppressWarnings(compare(problem, ours$lines)), error = conditionMessage)
  if (!is.null(fault)) {
    failed <- failed + 1
    cat(sprintf("problem %d (%s): %s\n  %s\n", seed, problem$family, fault, ours$command))
  }
}
cat(sprintf("%d passed, %d failed\n", length(seeds) - failed, failed))
quit(status = failed > 0)
