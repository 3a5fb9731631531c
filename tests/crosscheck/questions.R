# rg-summary's tests on seeded random problems, against car and anova: Rscript questions.R [PROBLEMS] [SEED]

chance <- function(p) runif(1) < p
pick <- function(choices) choices[[sample(length(choices), 1)]]

# Our spelling of some predictors, and R's. Each may be added to x1.
additions <- list(
  c("g", "g"), c("x2,x3,x2*x3", "x2*x3"), c("g*x1", "g*x1"), c("g*h", "g*h"), c("g*h*x1", "g*h*x1"),
  c("spline(x2,3),h", "splines::ns(x2,3)+h"), c("h*spline(x2,3)", "h*splines::ns(x2,3)"),
  c("lump(r,25),x2", "lumped+x2"), c("impute(m)", "filled+gap"), c("x2,twin,g", "x2+g")
)

make_data <- function(n, family) {
  common <- rnorm(n)
  d <- data.frame(x1 = rnorm(n) + common, x2 = rnorm(n) + common, x3 = rnorm(n), m = rnorm(n))
  d$g <- sample(letters[1:3], n, TRUE)
  d$h <- ifelse(common + 2 * rnorm(n) > 0, "u", "v")
  d$r <- sample(letters[1:8], n, TRUE, c(9, 9, 9, 9, rep(4000 / n / 9, 4)))
  d$m[runif(n) < 0.2] <- NA
  d$twin <- 3 * d$x2
  d$well <- sample(40, n, TRUE)
  d$n <- sample(5, n, TRUE)
  eta <- (d$x1 * (1 + (d$g == "b")) - d$x2) / 4
  d$y <- switch(family,
    linear = eta + rnorm(n) * (1 + abs(d$x1)),
    logistic = rbinom(n, 1, plogis(eta)),
    trials = rbinom(n, d$n, plogis(eta)),
    poisson = rpois(n, exp(eta)),
    classes = findInterval(eta + rlogis(n), c(-0.7, 0.7))
  )
  d
}

make_problem <- function() {
  family <- pick(c("linear", "linear", "logistic", "poisson", "trials", "classes"))
  d <- make_data(pick(c(600, 1500)), family)
  p <- list(family = family, terms = pick(additions), one_hot = chance(0.15))
  has_choice <- family %in% c("linear", "logistic", "poisson")
  p$errors <- if (has_choice) pick(c("", "", "hc1", "hc3", "cluster")) else ""
  d$w <- if (has_choice && chance(0.3)) exp(rnorm(nrow(d)) / 2) else 1
  d$k <- if (chance(0.3)) sample(3, nrow(d), TRUE) else 1
  if (family != "linear" && p$errors == "" && any(d$w != 1)) p$errors <- "hc1"
  c(p, list(data = d))
}

fit_ours <- function(p, terms, model) {
  roles <- c("--weight w", "--count k", "--trials n", "--one-hot")
  roles <- roles[c(any(p$data$w != 1), any(p$data$k != 1), p$family == "trials", p$one_hot)]
  system(paste(
    "rg-design -q -y y --group well -x", shQuote(terms), paste(roles, collapse = " "), "table |",
    switch(p$family, linear = "rg-linfit", poisson = "rg-poisfit", "rg-logfit"), "-q -o", model,
    "--errors", if (p$errors == "") "classical" else p$errors
  ))
}

ask <- function(...) read.csv(text = system(paste("rg-summary -q", ...), intern = TRUE))

# Terms learn from the rows with their counts and trials.
expanded <- function(p) {
  d <- p$data[rep(seq_len(nrow(p$data)), p$data$k), ]
  seen <- if (p$family == "trials") d[rep(seq_len(nrow(d)), d$n), ] else d
  d$lumped <- ifelse(table(seen$r)[d$r] < 25, "(other)", d$r)
  d$gap <- as.numeric(is.na(d$m))
  d$filled <- ifelse(is.na(d$m), median(seen$m, na.rm = TRUE), d$m)
  d$curve <- predict(splines::ns(seen$x2, 3), d$x2)
  d
}

fit_r <- function(p, d, terms) {
  terms <- gsub("splines::ns(x2,3)", "curve", terms, fixed = TRUE)
  formula <- reformulate(terms, if (p$family == "trials") "cbind(y, n - y)" else "y")
  family <- if (p$family == "poisson") poisson else binomial
  switch(p$family,
    linear = lm(formula, d, weights = d$w),
    classes = nnet::multinom(formula, d, maxit = 5000, reltol = 1e-16, Hess = TRUE, trace = FALSE, model = TRUE),
    glm(formula, family, d, weights = d$w, start = coef(glm(formula, family, d, weights = d$w)), epsilon = 1e-14)
  )
}

# Beside a category, clustered variances have the factor (n - 1) / (n - k) in every family.
covariance <- function(p, fit, d) {
  has_category <- length(fit$xlevels) > 0 && !p$one_hot
  switch(p$errors,
    hc1 = sandwich::vcovHC(fit, "HC1"),
    hc3 = sandwich::vcovHC(fit, "HC3"),
    cluster = sandwich::vcovCL(fit, d$well, type = if (p$family == "linear" || has_category) "HC1" else "HC0"),
    vcov(fit)
  )
}

degrees <- function(p, fit) if (p$errors == "cluster") 39 else if (p$family == "linear") fit$df.residual else Inf

# R orders its terms otherwise, so each side is sorted.
differ <- function(ours, theirs, tolerance = 1e-6) {
  length(ours) != length(theirs) || !isTRUE(all(abs(sort(ours, na.last = TRUE) / sort(theirs) - 1) < tolerance))
}

wald <- function(fit, v, chosen) {
  b <- c(t(coef(fit)))[chosen]
  if (length(b)) drop(b %*% solve(v[chosen, chosen], b)) else 0
}

# car has only likelihood ratios for many classes.
type_two_of_classes <- function(fit, v) {
  factors <- attr(terms(fit), "factors") > 0
  owner <- rep(attr(model.matrix(terms(fit), fit$model), "assign"), 2)
  tests <- sapply(seq_len(ncol(factors)), function(term) {
    above <- setdiff(which(colSums(factors[, term] & !factors) == 0), term)
    c(sum(owner == term), wald(fit, v, owner %in% c(above, term)) - wald(fit, v, owner %in% above))
  })
  data.frame(Df = tests[1, ], Chisq = tests[2, ], row.names = colnames(factors))
}

# Neither x2 nor its twin has a test or an inflation, since the other can take its place.
determined <- function(p, terms) !(grepl("twin", p$terms[1]) & terms == "x2")

compare_terms <- function(p, fit, v) {
  ours <- subset(ask("--anova large"), !is.na(statistic))
  theirs <- if (p$family == "classes") {
    type_two_of_classes(fit, v)
  } else if (p$family == "linear") {
    suppressMessages(car::Anova(fit, vcov. = v))
  } else {
    suppressMessages(car::Anova(fit, vcov. = v, test.statistic = "Wald"))
  }
  theirs <- theirs[rownames(theirs) != "Residuals" & determined(p, rownames(theirs)), ]
  statistic <- theirs[[if (p$family == "linear") "F" else "Chisq"]]
  ratio <- if (p$family == "linear") statistic else statistic / theirs$Df
  p_values <- pf(ratio, theirs$Df, degrees(p, fit), lower.tail = FALSE)
  slack <- if (p$family == "classes") 1e3 else 1
  if (differ(ours$df, theirs$Df) || differ(ours$statistic, statistic, 1e-6 * slack)) return("--anova differs")
  if (differ(ours$p_value, p_values, 1e-5 * slack)) "the p-values of --anova differ"
}

compare_nested <- function(p, small, large, v) {
  ours <- ask("--anova small large")[2, ]
  if (p$errors != "") {
    added <- setdiff(names(coef(large)), names(coef(small)))
    test <- car::linearHypothesis(large, diag(ncol(v))[colnames(v) %in% added, ], vcov. = v, test = "Chisq")
    theirs <- c(length(added), test$Chisq[2] / if (p$family == "linear") length(added) else 1)
  } else {
    test <- anova(small, large, test = if (p$family == "linear") "F" else "Chisq")
    theirs <- unlist(test[2, switch(p$family, linear = c(3, 5, 6), classes = 5:7, 3:5)])
  }
  ours <- c(ours$df, ours$statistic, ours$p_value)[seq_along(theirs)]
  if (!isTRUE(all(abs(ours - theirs) < 1e-5 * theirs + 1e-14))) "the test of nested models differs"
}

compare_contrast <- function(p, fit, v) {
  weights <- c("(Intercept)" = 0.5, x1 = -2, x3 = 1, gb = 1, gc = -1)
  spellings <- c("bias/2", "-2*x1", "+x3", "+(g=b)", "-(g=c)")
  # Beside a spline, the bias and a level's own effect depend on the basis.
  present <- names(weights) %in% colnames(v) & (names(weights) == "x1" | !grepl("spline", p$terms[1]))
  row <- setNames(numeric(ncol(v)), colnames(v))
  row[names(weights)[present]] <- weights[present]
  ours <- ask("--test", shQuote(paste0(c(spellings[present], "-1"), collapse = "")), "large")
  theirs <- car::linearHypothesis(fit, row, 1, vcov. = v, test = "Chisq")
  p_value <- pf(theirs$Chisq[2], 1, degrees(p, fit), lower.tail = FALSE)
  if (differ(ours$estimate, c(attr(theirs, "value"))) || differ(ours$statistic^2, theirs$Chisq[2]) ||
        differ(ours$p_value + 1e-300, p_value + 1e-300, 1e-4)) "--test differs"
}

compare_inflation <- function(p, fit) {
  # Beside its products with a spline, a category's factor depends on the basis.
  if (grepl("*spline", p$terms[1], fixed = TRUE)) return(NULL)
  theirs <- as.matrix(suppressMessages(car::vif(fit)))[, 1]
  if (differ(na.omit(ask("--vif large")$vif), theirs[determined(p, names(theirs))])) "--vif differs"
}

compare <- function(p) {
  write.csv(format(p$data, digits = 17), "table", row.names = FALSE, quote = FALSE)
  stopifnot(fit_ours(p, "x1", "small") == 0, fit_ours(p, paste0("x1,", p$terms[1]), "large") == 0)
  d <- expanded(p)
  large <- fit_r(p, d, c("x1", p$terms[2]))
  v <- covariance(p, large, d)
  faults <- c(compare_terms(p, large, v), compare_nested(p, fit_r(p, d, "x1"), large, v))
  if (p$family == "classes") faults else c(faults, compare_contrast(p, large, v), compare_inflation(p, large))
}

arguments <- as.integer(commandArgs(trailingOnly = TRUE))
seeds <- seq_len(c(arguments, 600)[1]) + 100000 * c(arguments[-1], 0)[1]
setwd(tempdir())
failed <- 0
for (seed in seeds) {
  set.seed(seed)
  problem <- make_problem()
  faults <- tryCatch(suppressWarnings(compare(problem)), error = conditionMessage)
  if (length(faults)) {
    failed <- failed + 1
    cat(sprintf("problem %d (%s %s, %s): %s\n", seed, problem$family, problem$errors, problem$terms[1], faults))
  }
}
cat(sprintf("%d passed, %d failed\n", length(seeds) - failed, failed))
quit(status = failed > 0)
