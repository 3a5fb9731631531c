# Prints the values that the Bats tests pin, under their names. Run it from the top folder.
# It never runs rg-tools. It needs car, sandwich, fixest, glmnet, logistf, nnet, ROCR, MLmetrics and ModelMetrics.

wells <- read.csv("samples/wells.csv", stringsAsFactors = TRUE)
cores <- read.csv("samples/cores.csv")
logs <- read.csv("samples/logs.csv")
heights <- read.csv("samples/heights.csv")
# Every eighth row, so that no p-value underflows and each small-sample factor shows.
few <- wells[seq(8, nrow(wells), 8), ]
few$n <- seq_len(nrow(few)) %% 4
few$sand <- few$FACIES == "sand"
expanded <- few[rep(seq_len(nrow(few)), few$n), ]
tight <- glm.control(epsilon = 1e-14, maxit = 100)

# Printing

digits <- function(x) if (is.numeric(x)) ifelse(is.na(x), "", sprintf("%.10g", x)) else as.character(x)

show <- function(title, table, keys = NULL) {
  cat("== ", title, "\n", sprintf("# %s: %s\n", names(keys), digits(keys)), sep = "")
  cat(paste(names(table), collapse = ","), do.call(paste, c(lapply(table, digits), sep = ",")), sep = "\n")
}

by_term <- function(...) {
  table <- data.frame(..., row.names = NULL)
  terms <- sub("^(ZONE|FACIES)([a-z]+)", "\\1=\\2", sub("(Intercept)", "bias", names(..1), fixed = TRUE))
  cbind(term = sub("(.*):(.*)", "(\\1)*\\2", terms), table)
}

by_row <- function(rows, ...) data.frame(row = paste0("@", rows), ..., check.names = FALSE)

show_scores <- function(title, scores) show(title, data.frame(metric = names(scores), value = scores))

tests_of <- function(fit, interval) {
  s <- coef(summary(fit))
  by_term(estimate = s[, 1], std_error = s[, 2], statistic = s[, 3], p_value = s[, 4],
          ci_low = interval(fit)[, 1], ci_high = interval(fit)[, 2])
}

likelihoods <- function(fit) c(log_likelihood = logLik(fit), aic = AIC(fit), bic = BIC(fit))

# Models

show_linear <- function(title, fit) {
  s <- summary(fit)
  f <- unname(s$fstatistic)
  r2 <- setNames(s$r.squared, if (attr(terms(fit), "intercept")) "r2" else "r2_uncentred")
  show(title, tests_of(fit, confint), c(
    rows = nobs(fit), df_residual = df.residual(fit), r2, adj_r2 = s$adj.r.squared, sigma = s$sigma,
    f_statistic = f[1], f_p_value = pf(f[1], f[2], f[3], lower.tail = FALSE), likelihoods(fit)
  ))
}

# glm's covariance is that of its last step but one, so it is started again at its answer.
logistic <- function(formula, data, family = binomial) {
  glm(formula, family, data, control = tight, start = coef(glm(formula, family, data, control = tight)))
}

show_logistic <- function(title, fit) {
  show(title, tests_of(fit, confint.default), c(
    rows = nobs(fit), df_residual = df.residual(fit), deviance = deviance(fit), null_deviance = fit$null.deviance,
    likelihoods(fit)
  ))
}

show_robust <- function(title, fit) {
  covariances <- list(
    hc1 = sandwich::vcovHC(fit, "HC1"), hc3 = sandwich::vcovHC(fit, "HC3"),
    "hac:4" = sandwich::NeweyWest(fit, 4, prewhite = FALSE, adjust = FALSE),
    cluster = sandwich::vcovCL(fit, few[names(residuals(fit)), "WELL"])
  )
  for (kind in names(covariances)) show(paste(title, kind), by_term(std_error = sqrt(diag(covariances[[kind]]))))
}

plain <- lm(DTS ~ GR + ZONE * DT, few)
weighted <- lm(DTS ~ GR + DT, few, weights = RT)
show_linear("linear", plain)
show_linear("linear weight", weighted)
show_linear("linear count", lm(DTS ~ GR + DT, expanded))
show_linear("linear offset", lm(DTS - 1.5 * DT ~ GR + RHOB, few))
show_linear("linear origin", lm(DTS ~ 0 + GR + DT, few))
show_robust("linear", lm(DTS ~ GR + ZONE, few))
show_robust("linear weight", weighted)

# The reduced major axis is the first principal axis of the standardised columns.
axes <- prcomp(cores[c("VSH", "PHI")], scale. = TRUE)
slope <- (axes$rotation[2, 1] * axes$scale[[2]]) / (axes$rotation[1, 1] * axes$scale[[1]])
line <- c(VSH = slope, bias = mean(cores$PHI) - slope * mean(cores$VSH))
show("rma", by_term(estimate = line), c(
  r2 = MLmetrics::R2_Score(line[2] + slope * cores$VSH, cores$PHI), pearson = cor(cores$VSH, cores$PHI)
))

sand <- logistic(sand ~ NPHI + ZONE, few)
show_logistic("logistic", sand)
show_logistic("logistic count", logistic(sand ~ NPHI + ZONE, expanded))
show_logistic("logistic offset", logistic(sand ~ NPHI + offset(-GR / 50), few))
show_logistic("logistic origin", logistic(sand ~ 0 + NPHI + RHOB, few))
show_robust("logistic", sand)
zones <- fixest::feglm(sand ~ NPHI + ZONE, few, binomial, cluster = ~WELL, glm.tol = 1e-12, start = coef(sand))
show("logistic cluster, beside a category", by_term(std_error = c(fixest::se(zones))))
weights_of <- list(weight = few$RT, balanced = 1 / ave(few$RT, few$sand, FUN = length))
for (kind in names(weights_of)) {
  fit <- glm(sand ~ NPHI, quasibinomial, few, weights = weights_of[[kind]], control = tight)
  show(paste("logistic", kind), by_term(estimate = coef(fit)))
}

firth <- function(formula, data) {
  logistf::logistf(formula, data, control = logistf::logistf.control(5000, lconv = 1e-13, gconv = 1e-11, xconv = 1e-11),
                   plcontrol = logistf::logistpl.control(5000, lconv = 1e-11, xconv = 1e-11))
}
# logistf's own standard errors count the prior as data. These are brglm2's, from the inverse of X'WX.
show_firth <- function(title, fit) {
  x <- model.matrix(fit$formula, fit$model)
  errors <- sqrt(diag(solve(crossprod(x * sqrt(fit$predict * (1 - fit$predict))))))
  likelihood <- sum(dbinom(fit$y, 1, fit$predict, log = TRUE))
  likelihood <- structure(likelihood, df = ncol(x), nobs = nrow(x), class = "logLik")
  show(title, by_term(
    estimate = coef(fit), std_error = errors, statistic = sign(coef(fit)) * qnorm(fit$prob / 2, lower.tail = FALSE),
    p_value = fit$prob, ci_low = fit$ci.lower, ci_high = fit$ci.upper
  ), c(deviance = -2 * c(likelihood), likelihoods(likelihood)))
}
show_firth("firth", firth(sand ~ NPHI + ZONE, few))
show_firth("firth separated", firth(male ~ height, heights))

# A multinomial fit is a Poisson fit with a level for each row, which glm solves to more digits than nnet.
x <- cbind(GR = few$GR, bias = 1)
equations <- kronecker(diag(3)[, -1], x)
row <- factor(rep(seq_len(nrow(few)), 3))
indicators <- model.matrix(~ 0 + FACIES, few)
counts <- logistic(y ~ 0 + equations + row, list(y = c(indicators), equations = equations, row = row), poisson)
classes <- nnet::multinom(FACIES ~ scale(GR), few, reltol = 1e-16, trace = FALSE)
table <- tests_of(counts, confint.default)[1:4, -1]
show("classes", by_row(1:4, term = colnames(x), table, class = rep(levels(few$FACIES)[-1], each = 2)), c(
  rows = nrow(few), df_residual = nrow(few) - classes$edf, deviance = deviance(classes),
  null_deviance = deviance(nnet::multinom(FACIES ~ 1, few, reltol = 1e-16, trace = FALSE)), likelihoods(classes)
))
influence <- rowsum(sandwich::estfun(counts), row) %*% vcov(counts)[, 1:4]
covariances <- list(
  hc1 = sandwich::vcovCL(counts, row, type = "HC0", cadjust = FALSE) * nrow(few) / (nrow(few) - 4),
  "hac:4" = sandwich::lrvar(influence, "Newey-West", prewhite = FALSE, adjust = FALSE, lag = 4) * nrow(few)^2,
  cluster = sandwich::vcovCL(counts, rep(few$WELL, 3))
)
for (kind in names(covariances)) {
  show(paste("classes", kind), by_row(1:4, std_error = sqrt(diag(covariances[[kind]]))[1:4]))
}

# glmnet scales a linear target to unit deviation, which would move the ridge's share; so it gets one so scaled.
show_penalised <- function(title, x, y, family, l1, l2) {
  spread <- if (family == "gaussian") sqrt(mean((y - mean(y))^2)) else 1
  total <- l1 / spread + l2
  fit <- glmnet::glmnet(as.matrix(x), if (family == "gaussian") y / spread else y, family,
                        alpha = l1 / spread / total, lambda = total, control = list(thresh = 1e-22, maxit = 1e7))
  if (family == "multinomial") {
    b <- as.matrix(do.call(cbind, coef(fit)))
    b <- c(rbind(b[-1, ], b[1, ] - b[1, 1]))
    return(show(title, by_row(seq_along(b), estimate = b), c(deviance = deviance(fit))))
  }
  keys <- if (family == "gaussian") c(r2 = fit$dev.ratio) else c(deviance = deviance(fit))
  show(title, by_term(estimate = spread * coef(fit)[, 1]), keys)
}
penalties <- list(ridge = c(0, 0.1), lasso = c(0.03, 0), net = c(0.03, 0.1))
for (kind in names(penalties)) {
  l <- penalties[[kind]]
  show_penalised(paste("linear", kind), cores[c("PHI", "VSH", "DEPTH")], cores$KDRY, "gaussian", 10 * l[1], l[2])
  show_penalised(paste("logistic", kind), few[c("GR", "NPHI", "DEPTH")], few$sand, "binomial", l[1], l[2])
}
show_penalised("classes net", few[c("GR", "NPHI")], few$FACIES, "multinomial", 0.03, 0.1)

# Predictions

rows <- c(1, 150)
band <- function(target, p) by_row(rows, setNames(data.frame(p), paste0(c("pred(", "low(", "high("), target, ")")))
show("predict linear", band("DTS", predict(plain, few[rows, ], interval = "prediction")))
show("predict weight", band("DTS", predict(weighted, few[rows, ], interval = "prediction", weights = few$RT[rows])))
show("predict unlog", band("DTS", 10^predict(lm(log10(DTS) ~ DT, few), few[rows, ], interval = "prediction")))
link <- predict(logistic(pay ~ GR + RHOB, logs), logs[rows, ], se.fit = TRUE)
half <- qnorm(0.975) * link$se.fit
show("predict logistic", by_row(
  rows, "prob(pay=1)" = plogis(link$fit), "logit(pay=1)" = link$fit, "odds(pay=1)" = exp(link$fit),
  "low(pay)" = plogis(link$fit - half), "high(pay)" = plogis(link$fit + half)
))
probabilities <- matrix(fitted(counts), ncol = 3, dimnames = list(NULL, sprintf("prob(FACIES=%s)", levels(few$FACIES))))
show("predict classes", by_row(rows, probabilities[rows, ]))
show("odds ratios", by_term(ratio = signif(exp(coef(sand)), 4), signif(exp(confint.default(sand)), 4)))

# Scores

measured <- wells[!is.na(wells$DTS), ]
truth <- measured$DTS
guess <- predict(lm(DTS ~ GR + DT, few), measured)
show_scores("scores regression", c(
  n = nrow(measured), n_skipped = nrow(wells) - nrow(measured), mse = MLmetrics::MSE(guess, truth),
  rmse = MLmetrics::RMSE(guess, truth), mae = MLmetrics::MAE(guess, truth), r2 = MLmetrics::R2_Score(guess, truth),
  pearson = cor(guess, truth), mean_error = mean(guess - truth), max_error = max(abs(guess - truth))
))

# Whole gamma-ray units, so that many scores tie.
p <- fitted(logistic(pay ~ floor(GR), logs))
ranked <- ROCR::prediction(p, logs$pay)
measure <- function(name) ROCR::performance(ranked, name)@y.values[[1]]
cutoffs <- unname(ranked@cutoffs[[1]])
at <- max(which(cutoffs >= 0.5))
rates <- sapply(c(accuracy = "acc", precision = "prec", recall = "rec", specificity = "spec", f1 = "f", mcc = "mat"),
                measure)
rates <- cbind(rates, balanced_accuracy = rowMeans(rates[, c("recall", "specificity")]))
show_scores("scores two", c(
  n = nrow(logs), tp = ranked@tp[[1]][at], fp = ranked@fp[[1]][at], fn = ranked@fn[[1]][at], tn = ranked@tn[[1]][at],
  rates[at, ], log_loss = ModelMetrics::logLoss(logs$pay, p), brier = ModelMetrics::brier(logs$pay, p),
  roc_auc = measure("auc"), average_precision = sum(diff(rates[, "recall"]) * rates[-1, "precision"])
))
for (goal in c("f1", "mcc")) {
  best <- which.max(rates[, goal])
  show_scores(paste("pick", goal), c(threshold = cutoffs[best], rates[best, goal]))
}
best <- min(which(rates[, "recall"] >= 0.95))
show_scores("pick recall", c(threshold = cutoffs[best], rates[best, "recall"]))
points <- c(10, 30)
show("roc", by_row(points, threshold = cutoffs[points], fpr = measure("fpr")[points], tpr = measure("tpr")[points]))
show("pr", by_row(points - 1, threshold = cutoffs[points], rates[points, c("recall", "precision")]))
bin <- ave(p, floor(10 * (rank(-p) - 0.5) / length(p)), FUN = min)
show("calibration", by_row(
  1:10,
  bin = sort(unique(bin)), mean_prob = tapply(p, bin, mean), frequency = tapply(logs$pay, bin, mean),
  n = tapply(p, bin, length)
))

actual <- few$FACIES
called <- factor(levels(actual)[max.col(probabilities, "first")], levels(actual))
each <- sapply(levels(actual), function(label) {
  c(precision = MLmetrics::Precision(actual, called, label), recall = MLmetrics::Recall(actual, called, label),
    f1 = MLmetrics::F1_Score(actual, called, label), support = sum(actual == label))
})
# Gorodkin's correlation is that of the centred indicator matrices.
centred <- function(labels) c(scale(model.matrix(~ 0 + labels), scale = FALSE))
show_scores("scores classes", c(
  accuracy = MLmetrics::Accuracy(called, actual), balanced_accuracy = mean(each["recall", ]),
  macro_f1 = mean(each["f1", ]), weighted_f1 = weighted.mean(each["f1", ], each["support", ]),
  mcc = cor(centred(actual), centred(called)), log_loss = MLmetrics::MultiLogLoss(probabilities, indicators),
  setNames(c(each), outer(rownames(each), colnames(each), sprintf, fmt = "%s(%s)"))
))
confusion <- xtabs(~ actual + called)
shares <- list(counts = confusion, rows = proportions(confusion, 1), columns = proportions(confusion, 2))
for (kind in names(shares)) {
  show(paste("confusion", kind), cbind(actual = levels(actual), as.data.frame.matrix(shares[[kind]])))
}

# The tables of tests/panel.bash

table_of <- function(command) read.csv(pipe(paste("bash -c", shQuote(paste(". tests/panel.bash;", command)))))
panel <- table_of("panel")
lone <- table_of("panel; lone_rows")
pure <- table_of("panel; pure_rows")

# glm's covariance is that of its last step but one, so it is started again at its answer.
converged <- function(formula, data, family = poisson, w = rep(1, nrow(data))) {
  data$w <- w
  start <- suppressWarnings(coef(glm(formula, family, data, w, epsilon = 1e-14)))
  suppressWarnings(glm(formula, family, data, w, start = start, epsilon = 1e-14))
}

show_errors <- function(title, covariance) show(title, by_term(std_error = sqrt(diag(covariance))))

# Counts

rates <- claims ~ x + v + offset(log(span))
fit <- converged(rates, panel)
show("poisson", tests_of(fit, confint.default), c(
  rows = nobs(fit), df_residual = df.residual(fit), deviance = deviance(fit), null_deviance = fit$null.deviance,
  likelihoods(fit)
))
show_errors("poisson hc1", sandwich::vcovHC(fit, "HC1"))
show_errors("poisson hc3", sandwich::vcovHC(fit, "HC3"))
show_errors("poisson hac", sandwich::NeweyWest(fit, 3, prewhite = FALSE))
show_errors("poisson cluster", sandwich::vcovCL(fit, panel$firm))
show_errors("poisson two-way", sandwich::vcovCL(fit, panel[c("firm", "year")]))
weighted <- converged(rates, panel, w = panel$w)
show("poisson weight", by_term(estimate = coef(weighted), std_error = sqrt(diag(sandwich::vcovHC(weighted, "HC1")))))
show("poisson ratios", by_term(ratio = exp(coef(fit)), ci_low = exp(confint.default(fit))[, 1])[-1, ])

rows <- c(1, 50)
link <- predict(fit, panel[rows, ], se.fit = TRUE)
show("poisson predict", by_row(
  rows, "pred(claims)" = exp(link$fit), "low(claims)" = exp(link$fit - qnorm(0.975) * link$se.fit),
  "high(claims)" = exp(link$fit + qnorm(0.975) * link$se.fit)
))
show("poisson influence", by_row(
  rows, "residual(claims)" = residuals(fit, "response")[rows], "leverage(claims)" = hatvalues(fit)[rows],
  "studentized(claims)" = rstudent(fit)[rows], "cooks(claims)" = cooks.distance(fit)[rows]
))
larger <- converged(update(rates, ~ . + kind), panel)
test <- anova(fit, larger, test = "Chisq")[2, ]
show("poisson nested", by_row(2, df = test$Df, statistic = test$Deviance, p_value = test$`Pr(>Chi)`))
test <- car::Anova(larger, vcov. = sandwich::vcovHC(larger, "HC1"), test.statistic = "Wald")
show("poisson terms", by_row(1:3, df = test$Df, statistic = test$Chisq, p_value = test$`Pr(>Chisq)`))

penalties <- list(ridge = c(0, 0.5), lasso = c(0.6, 0), net = c(0.2, 0.5))
for (kind in names(penalties)) {
  l <- penalties[[kind]]
  net <- glmnet::glmnet(as.matrix(panel[c("x", "v", "w")]), panel$claims, "poisson", offset = log(panel$span),
                        alpha = l[1] / sum(l), lambda = sum(l), control = list(thresh = 1e-22))
  show(paste("poisson", kind), by_term(estimate = coef(net)[, 1]))
}
path <- glmnet::cv.glmnet(as.matrix(panel[c("x", "v", "w")]), panel$claims, family = "poisson", lambda = c(0.5, 0.1),
                          foldid = as.integer(factor(panel$year)), control = list(thresh = 1e-22))
show("poisson path", data.frame(penalty = path$lambda, loss = path$cvm / 2))

# A flag that is set only where there is no claim. Firth's penalised deviance is minimised, and profiled, directly.
x <- cbind(bias = 1, x = panel$x, flag = panel$claims == 0 & panel$year == "y6")
penalised_deviance <- function(b) {
  mean <- exp(drop(x %*% b))
  sum(poisson()$dev.resids(panel$claims, mean, 1)) - c(determinant(crossprod(x * sqrt(mean)))$modulus)
}
at_flag <- function(value) {
  control <- list(reltol = 1e-16, ndeps = c(1e-5, 1e-5))
  optim(c(0, 0), function(b) penalised_deviance(c(b, value)), method = "BFGS", control = control)$value
}
best <- optimize(at_flag, c(-8, 0), tol = 1e-9)
limit <- function(end) {
  uniroot(function(b) at_flag(b) - best$objective - qchisq(0.95, 1), c(best$minimum, end), tol = 1e-9)$root
}
show("poisson firth", by_term(
  estimate = c(flag = best$minimum), ci_low = limit(-15), ci_high = limit(2),
  p_value = pchisq(at_flag(0) - best$objective, 1, lower.tail = FALSE)
))

# Errors beside categories

families <- c(y = "gaussian", hit = "binomial", claims = "poisson")

# A line for each family, with the slope of x and its error.
show_fixest <- function(title, data, categories, vcov) {
  figures <- sapply(names(families), function(target) {
    fit <- fixest::feglm(as.formula(paste(target, "~ x + v |", categories)), data, families[[target]], notes = FALSE,
                         glm.tol = 1e-12, fixef.tol = 1e-11)
    errors <- fixest::se(fit, vcov = vcov, ssc = fixest::ssc(G.df = "conventional"), vcov_fix = FALSE)
    c(coef(fit)[["x"]], errors[["x"]])
  })
  show(title, data.frame(target = names(families), estimate = figures[1, ], std_error = figures[2, ]))
}
show_fixest("hc1", panel, "firm + year", "hetero")
show_fixest("cluster firm", panel, "firm + year", ~firm)
show_fixest("cluster sector", panel, "firm + year", ~sector)
show_fixest("cluster kind", panel, "firm + year", ~kind)
show_fixest("two-way", panel, "firm + kind", ~ firm + year)
show_fixest("lone hc1", lone, "firm + year", "hetero")
show_fixest("lone cluster", lone, "firm + year", ~sector)
show_fixest("pure", pure, "firm", "hetero")

show_sandwich <- function(title, formula, covariance) {
  figures <- sapply(names(families), function(target) {
    fit <- converged(update(formula, paste(target, "~ .")), panel, families[[target]])
    c(coef(fit)[["x"]], sqrt(covariance(fit)["x", "x"]))
  })
  show(title, data.frame(target = names(families), estimate = figures[1, ], std_error = figures[2, ]))
}
show_sandwich("classical", ~ x + v + firm + year, vcov)
show_sandwich("hc3", ~ x + v + firm, function(fit) sandwich::vcovHC(fit, "HC3"))
show_sandwich("hac", ~ x + v + firm + year, function(fit) sandwich::NeweyWest(fit, 2, prewhite = FALSE))
panel$place <- ave(panel$x, panel$firm, FUN = seq_along)
unadjusted <- fixest::ssc(K.adj = FALSE, G.adj = FALSE)
show_fixest("hac by firm", panel, "0", fixest::vcov_NW("firm", "place", 2, ssc = unadjusted))
show_errors("two-way, indefinite", sandwich::vcovCL(lm(DTS ~ GR + RHOB + NPHI + DT, wells), ~ WELL + FACIES))

for (third in c("a - b", "2 * a + b", "int(a / 3) * 10 + int(b / 3)", "(a + b) % 4", "int(b / 2)")) {
  fit <- lm(y ~ factor(a) + factor(b) + factor(c) + x, table_of(paste("grid 12", shQuote(third))))
  show(paste("grid", third), by_term(estimate = coef(fit)["x"], std_error = sqrt(vcov(fit)["x", "x"])),
       c(df_residual = df.residual(fit)))
}

# Shrunk levels, by the paragraph in rg-logfit(1)

slope <- coef(converged(hit ~ x + firm, panel, binomial))[["x"]]
events <- if (mean(pure$hit) < 0.5) pure$hit else 1 - pure$hit
share <- 1 / (1 + pmax(mean(events) * ave(events, pure$firm, FUN = length), ave(events, pure$firm, FUN = sum) - 1))
simpler <- predict(converged(hit ~ x, pure, binomial))
simpler <- fitted(converged(hit ~ offset(simpler), pure, quasibinomial, share))
pure$moved <- (1 - share) * pure$hit + share * simpler
shrunk <- converged(moved ~ firm + offset(slope * x), pure, quasibinomial)
rows <- c(1, nrow(pure) - c(4, 0))
show("shrunk", by_row(rows, "prob(hit=1)" = fitted(shrunk)[rows]))
