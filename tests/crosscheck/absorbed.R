# Holds fits with absorbed categories to lm and glm, on small random problems:
# Rscript absorbed.R [PROBLEMS] [SEED]
# A problem is padded with pairs of rows, each with levels of its own, until it passes the limit on
# dense coefficients. A pair's rows have the same numbers, so it tells nothing of any slope.
suppressMessages(library(sandwich))
arguments <- commandArgs(TRUE)
trials <- if (length(arguments)) as.integer(arguments[1]) else 200
first_seed <- if (length(arguments) > 1) as.integer(arguments[2]) else 1
pairs <- 5100
table_file <- tempfile()
model_file <- tempfile()

# How the rows link the levels of a and b.
shapes <- list(
    mixed = function(n) list(sample(25, n, TRUE), sample(8, n, TRUE)),
    unbalanced = function(n) list(sample(40, n, TRUE, 1 / (1:40)^2), sample(9, n, TRUE, 2^-(1:9))),
    chain = function(n) {
        a <- sample(30, n, TRUE)
        list(a, a + sample(0:1, n, TRUE))
    },
    islands = function(n) {
        a <- sample(24, n, TRUE)
        list(a, 3 * (a %% 4) + sample(3, n, TRUE))
    },
    nested = function(n) {
        a <- sample(24, n, TRUE)
        list(a, a %% 5)
    }
)

make_table <- function(shape, logistic) {
    n <- if (logistic) 1500 else sample(150:400, 1)
    codes <- shapes[[shape]](n)
    d <- data.frame(a = paste0("a", codes[[1]] + 10), b = paste0("b", codes[[2]] + 10),
                    small = paste0("s", sample(3, n, TRUE)), x = rnorm(n) + codes[[1]] / 10,
                    time = sample(c(0, 1e6), 1) + round(rnorm(n), 3), fixed = sqrt(codes[[1]]),
                    w = 10^runif(n, -1, 1), n = sample(3, n, TRUE), o = rnorm(n) / 3,
                    g = sample(15, n, TRUE))
    eta <- d$x / 2 - codes[[1]] / 20 + sin(codes[[2]]) / 2
    d$y <- if (logistic) rbinom(n, 1, plogis(eta)) else eta + rnorm(n)
    if (!logistic) return(d)
    # Each cell has both classes, so that the likelihood has a maximum.
    firsts <- d[!duplicated(d[c("a", "b")]), ]
    firsts$y <- 1 - firsts$y
    rbind(d, firsts)
}

padded <- function(d, logistic) {
    pair <- rep(seq_len(pairs), each = 2)
    rbind(d, data.frame(a = paste0("pad", pair), b = paste0("pad", pair %% 1100), small = "s1",
                        x = 0, time = d$time[1], fixed = 0, w = 1, n = 1, o = 0, g = d$g[1],
                        y = if (logistic) 0:1 else 0))
}

# Rows that tell nothing: pure levels of a, one of them the reference, and a level of b that is
# pure once those are left out.
pure_rows <- function(d, categories) {
    rows <- d[sample(nrow(d), 40), ]
    level <- rep(1:10, 4)
    rows$a <- paste0("a0", level)
    rows$fixed <- level
    rows$y <- level %% 2
    rows$x <- rows$x - 2 * rows$y
    if (!"b" %in% categories) return(rows)
    rows$b[1] <- "b99"
    rbind(rows, transform(d[1, ], b = "b99", y = 0))
}

run <- function(...) {
    system2("bash", c("-o", "pipefail", "-c", shQuote(paste(...))), stdout = TRUE, stderr = FALSE)
}

fact <- function(lines, key) as.numeric(sub(".*: ", "", grep(paste0("^# ", key, ":"), lines, value = TRUE)))

wanted_errors <- function(fit, errors, rows, df, logistic, d) {
    switch(errors,
        classical = vcov(fit) * if (logistic) 1 else df.residual(fit) / df,
        hc1 = sandwich(fit) * rows / df,
        hc3 = vcovHC(fit, "HC3"),
        cluster = vcovCL(fit, d$g, type = "HC0") * if (logistic) 1 else (rows - 1) / df,
        "hac:3" = NeweyWest(fit, lag = 3, prewhite = FALSE)
    )
}

# Returns what is wrong, if anything is.
check <- function(seed) {
    set.seed(seed)
    logistic <- seed %% 3 == 0
    shape <- sample(names(shapes), 1)
    categories <- sample(list("a", c("a", "b")), 1, prob = 1:2)[[1]]
    role <- sample(c("", "--weight w", "--count n", "--offset o"), 1)
    errors <- sample(c("classical", "hc1", "cluster", if (role != "--count n") "hac:3",
                       if (logistic && length(categories) == 1 && role == "") "hc3"), 1)
    if (logistic && role == "--weight w" && errors == "classical") errors <- "hc1"
    others <- c("x", "time", sample(c("small", "fixed"), sample(0:2, 1)))
    d <- make_table(shape, logistic)
    pure <- if (logistic && seed %% 2 == 0) pure_rows(d, categories)
    write.csv(rbind(padded(d, logistic), pure), table_file, row.names = FALSE, quote = FALSE)
    lines <- run("rg-design -y y -x", paste(c(others, categories), collapse = ","), role,
                 if (errors == "cluster") "--group g", table_file, "|",
                 if (logistic) "rg-logfit" else "rg-linfit",
                 if (errors != "classical") paste("--errors", errors), "| tee", model_file)
    title <- paste(seed, shape, logistic, role, errors, toString(c(others, categories)))
    if (!is.null(attr(lines, "status"))) return(paste(title, "failed"))
    got <- read.csv(text = lines, comment.char = "#", row.names = 1)
    predicted <- read.csv(text = run("rg-predict", model_file, table_file))
    predicted <- predicted[seq_len(nrow(d)), if (logistic) "prob.y." else "pred.y."]

    kept <- if (role == "--count n") rep(seq_len(nrow(d)), d$n) else seq_len(nrow(d))
    d <- d[kept, ]
    d$time <- d$time - d$time[1]
    if (role != "--weight w") d$w <- 1
    if (role != "--offset o") d$o <- 0
    x <- model.matrix(reformulate(c(categories, others)), d)
    independent <- qr(x)
    x <- x[, independent$pivot[seq_len(independent$rank)]]
    fit <- if (logistic) {
        suppressWarnings(glm(d$y ~ 0 + x, binomial, weights = d$w, offset = d$o, epsilon = 1e-14))
    } else {
        lm(d$y ~ 0 + x, weights = d$w, offset = d$o)
    }
    df <- df.residual(fit) + pairs
    wanted <- sqrt(diag(wanted_errors(fit, errors, nrow(d) + 2 * pairs, df, logistic, d)))
    terms <- c("x", "time", if ("small" %in% others) "small=s3")
    own <- paste0("x", sub("=", "", terms))
    agrees <- c(
        df = !is.null(pure) || fact(lines, "df_residual") == df,
        estimates = all(abs(got[terms, "estimate"] - coef(fit)[own]) < 1e-7 * wanted[own]),
        errors = all(abs(got[terms, "std_error"] / wanted[own] - 1) < 1e-6),
        aliased = !"fixed" %in% others || is.na(got["fixed", "estimate"]),
        predictions = !is.null(pure) || all(abs(predicted[kept] - fitted(fit)) < 1e-7)
    )
    wrong <- names(agrees)[is.na(agrees) | !agrees]
    if (length(wrong)) paste(title, "is wrong in", toString(wrong))
}

faults <- unlist(lapply(first_seed + seq_len(trials) - 1, check))
writeLines(c(faults, sprintf("%d passed, %d failed", trials - length(faults), length(faults))))
quit(status = min(length(faults), 1))
