# The cases of coverage.R. `limits(n)` draws a sample, and returns its robust and posterior limits,
# the usual ones, and perhaps bayesboot's. A slow case has at `most` so many samples.

new_case <- function(name, beside, truth, limits, sizes = c(10, 30, 100, 1000), most = Inf) {
  list(name = name, beside = beside, truth = truth, limits = limits, sizes = sizes, most = most)
}

# `estimate` takes `limits`, and its last row is the one wanted.
both_limits <- function(estimate, ...) {
  last <- function(table) unlist(table[nrow(table), c("conf.low", "conf.high")])
  list(robust = last(estimate("robust")), posterior = last(estimate("posterior")), ...)
}

of_draws <- function(draws, ...) {
  both_limits(function(limits) tidy(draws, limits = limits), ...)
}

around <- function(centre, error, degrees = Inf) {
  centre + c(-1, 1) * qt(0.975, degrees) * error
}

# bayesboot is too slow to call on every sample. Its weights do not depend on the data, so each cell
# asks for them once.
bayesboot_weights <- local({
  kept <- NULL
  function(n) {
    if (!identical(ncol(kept), as.integer(n))) {
      kept <<- as.matrix(bayesboot::bayesboot(seq_len(n), function(x, w) w, use.weights = TRUE))
    }
    kept
  }
})

laws <- list(
  normal = list(draw = rnorm, mean = 0), exponential = list(draw = rexp, mean = 1),
  lognormal = list(draw = rlnorm, mean = exp(0.5)),
  `4% events` = list(draw = function(n) rbinom(n, 1, 0.04), mean = 0.04)
)

mean_case <- function(name, sizes = c(10, 30, 100, 1000)) {
  binary <- name == "4% events"
  beside <- if (binary) "Clopper-Pearson" else "t"
  new_case(paste("mean,", name), beside, laws[[name]]$mean, sizes = sizes, function(n) {
    x <- laws[[name]]$draw(n)
    both_limits(
      function(limits) dp_mean(dp_posterior(x), limits = limits),
      usual = (if (binary) binom.test(sum(x), n) else t.test(x))$conf.int,
      bayesboot = quantile(bayesboot_weights(n) %*% x, c(0.025, 0.975))
    )
  })
}

two_groups <- function(first, second) {
  g <- rep(1:2, c(NROW(first), NROW(second)))
  dp_posterior(y ~ g, list(y = c(first, second), g = g))
}

# The melded limits for a difference of risks, which exclude 0 just when Fisher's test does.
fisher_limits <- function(x, y, n) {
  lower <- function(events) rbeta(4000, events, n - events + 1)
  upper <- function(events) rbeta(4000, events + 1, n - events)
  c(quantile(lower(y) - upper(x), 0.025), quantile(upper(y) - lower(x), 0.975))
}

difference_case <- function(name, sizes = c(10, 30, 100, 1000)) {
  binary <- name == "4% events"
  beside <- if (binary) "Fisher" else "Welch"
  new_case(paste("difference,", name), beside, 0, sizes = sizes, function(n) {
    x <- laws[[name]]$draw(n)
    y <- laws[[name]]$draw(n)
    usual <- if (binary) fisher_limits(sum(x), sum(y), n) else t.test(y, x)$conf.int
    booted <- bayesboot_weights(n) %*% y - rev(bayesboot_weights(n) %*% x)
    of_draws(
      dp_contrast(two_groups(x, y)), usual = usual, bayesboot = quantile(booted, c(0.025, 0.975))
    )
  })
}

# A share `risk` has its event by time 1. A third are censored before then.
trial_arm <- function(n, risk) {
  event <- rexp(n, -log1p(-risk))
  lost <- runif(n, 0, 3)
  survival::Surv(pmin(event, lost), event <= lost)
}

restricted_by_survfit <- function(y) {
  if (min(y[, "time"]) > 1) {
    return(c(1, 0))
  }
  summary(survival::survfit(y ~ 1), rmean = 1)$table[c("rmean", "se(rmean)")]
}

survival_cases <- list(
  new_case("restricted mean, 5% events", "survfit", -0.05 / log(0.95), function(n) {
    y <- trial_arm(n, 0.05)
    usual <- restricted_by_survfit(y)
    of_draws(dp_draws(dp_posterior(y), "rmst", tau = 1), usual = around(usual[1], usual[2]))
  }),
  new_case("their difference", "survfit", 0, function(n) {
    arms <- list(trial_arm(n, 0.05), trial_arm(n, 0.05))
    usual <- sapply(arms, restricted_by_survfit)
    of_draws(
      dp_contrast(two_groups(arms[[1]], arms[[2]]), "rmst", tau = 1),
      usual = around(diff(usual[1, ]), sqrt(sum(usual[2, ]^2)))
    )
  })
)

superiority_case <- new_case("superiority", "Brunner-Munzel", pnorm(0.5 / sqrt(2)), function(n) {
  x <- rnorm(n)
  y <- rnorm(n, 0.5)
  parts <- c(var(ecdf(x)(y)), var(ecdf(y)(x))) / n
  degrees <- max(1, (n - 1) * sum(parts)^2 / sum(parts^2), na.rm = TRUE)
  of_draws(
    dp_contrast(two_groups(x, y), "superiority"),
    usual = around(mean(ecdf(x)(y)), sqrt(sum(parts)), degrees)
  )
})

correlation <- function(x, w) {
  a <- x[, 1] - sum(w * x[, 1])
  b <- x[, 2] - sum(w * x[, 2])
  sum(w * a * b) / sqrt(sum(w * a * a) * sum(w * b * b))
}

correlation_case <- new_case("correlation, an R function", "Fisher's z", 0.5, function(n) {
  x <- rnorm(n)
  y <- x / 2 + rnorm(n, 0, sqrt(0.75))
  of_draws(dp_draws(dp_posterior(cbind(x, y)), correlation, 1000), usual = cor.test(x, y)$conf.int)
})

level_of <- function(rows) function(n) rep(1:0, c(rows, n - rows))
predictors <- list(
  `normal x` = rnorm, `lognormal x` = rlnorm, `unequal variances` = rlnorm,
  `level of 1 row` = level_of(1), `level of 2 rows` = level_of(2), `level of 5 rows` = level_of(5)
)

slope_case <- function(name, linear) {
  new_case(paste(if (linear) "linear," else "logistic,", name), "HC3", 0.5, function(n) {
    x <- predictors[[name]](n)
    y <- if (linear) {
      x / 2 + rnorm(n) * (if (name == "unequal variances") x else 1)
    } else {
      rbinom(n, 1, plogis((x - 1) / 2))
    }
    family <- if (linear) gaussian else binomial
    fit <- suppressWarnings(dp_glm(y ~ x, family, data.frame(x, y), draws = 1000))
    peer <- suppressWarnings(glm(y ~ x, family))
    error <- sqrt(suppressWarnings(sandwich::vcovHC(peer, "HC3"))[2, 2])
    of_draws(fit, usual = around(coef(peer)[2], error, if (linear) n - 2 else Inf))
  })
}

# Clusters of unequal sizes, which differ in the predictor, the intercept and the slope.
cluster_case <- function(clusters) {
  sizes <- Filter(function(n) n >= clusters, c(10, 30, 100, 1000))
  new_case(paste(clusters, "clusters"), "CR2", 0.5, sizes = sizes, function(n) {
    id <- c(seq_len(clusters), sample(clusters, n - clusters, TRUE, seq_len(clusters)))
    x <- rnorm(clusters)[id] + rnorm(n)
    y <- rnorm(clusters)[id] + rnorm(clusters, 0.5, 0.3)[id] * x + rnorm(n)
    peer <- dfadjust::dfadjustSE(lm(y ~ x), factor(id), IK = FALSE)$coefficients["x", ]
    of_draws(
      dp_lm(y ~ x, data.frame(x, y), cluster = id, draws = 1000),
      usual = around(peer[["Estimate"]], peer[["HC2 se"]], peer[["df"]])
    )
  })
}

treated_case <- new_case("1 treated cluster of 10", "t on cluster means", 0, function(n) {
  id <- rep_len(1:10, n)
  y <- rnorm(10)[id] + rnorm(n)
  usual <- confint(lm(tapply(y, id, mean) ~ I(1:10 == 1)))[2, ]
  of_draws(dp_lm(y ~ I(id == 1), cluster = id, draws = 1000), usual = usual)
})

variance_case <- function(name) {
  new_case(paste("variance,", name), "chi-squared", 1, function(n) {
    x <- laws[[name]]$draw(n)
    usual <- (n - 1) * var(x) / qchisq(c(0.975, 0.025), n - 1)
    of_draws(dp_draws(dp_posterior(x), "var"), usual = usual)
  })
}

median_case <- new_case("median survival", "survfit", 1, function(n) {
  y <- trial_arm(n, 0.5)
  usual <- summary(survival::survfit(y ~ 1))$table[c("0.95LCL", "0.95UCL")]
  both_limits(
    function(limits) {
      table <- dp_quantile(dp_posterior(y), 0.5, limits = limits)
      replace(table, is.na(table), Inf)
    },
    usual = replace(usual, is.na(usual), c(-Inf, Inf)[is.na(usual)])
  )
})

cases <- c(
  lapply(names(laws), mean_case), lapply(names(laws), difference_case), survival_cases,
  list(superiority_case, correlation_case), lapply(names(predictors), slope_case, TRUE),
  lapply(names(predictors)[-3], slope_case, FALSE), lapply(c(6, 10, 30), cluster_case),
  list(treated_case, median_case), lapply(c("normal", "exponential"), variance_case),
  list(mean_case("normal", c(2, 3, 5, 7, 8)), difference_case("normal", c(2, 3, 5, 7, 8)))
)

# `n` clusters of unequal sizes, whose members share a tenth of their variance. Heavier rows have
# larger values, so the weights matter.
survey_sample <- function(n, per_stratum) {
  id <- rep(seq_len(n), 1 + rnbinom(n, 2, mu = 9))
  heavy <- rbinom(length(id), 1, 0.25)
  x <- rnorm(n, 0, sqrt(0.5))[id] + rnorm(length(id), 0, sqrt(0.5))
  noise <- rnorm(n, 0, sqrt(0.1))[id] + rnorm(length(id), 0, sqrt(0.9))
  data.frame(
    id, h = (id - 1) %/% per_stratum, w = 1 + 2 * heavy, x, g = runif(length(id)) < 0.3,
    y = heavy - 0.5 + x / 2 + noise, event = noise > qnorm(0.96)
  )
}

# `limits(design)` gives a case's limits.
survey_case <- function(name, truth, limits, stratified = FALSE) {
  name <- paste0("survey ", name, if (stratified) ", 2 clusters a stratum" else ", clusters")
  new_case(name, "survey, t", truth, sizes = c(10, 30, 100), function(n) {
    data <- survey_sample(n, if (stratified) 2 else n)
    limits(survey::svydesign(~id, strata = ~h, weights = ~w, data = data))
  })
}

by_survey <- function(estimate, design) {
  last <- length(coef(estimate))
  around(coef(estimate)[last], survey::SE(estimate)[last], survey::degf(design))
}

survey_mean <- function(formula) {
  function(design) {
    usual <- by_survey(survey::svymean(formula[-3], design), design)
    of_draws(dp_draws(dp_posterior(formula, design), "mean", 1000), usual = usual)
  }
}

survey_slope <- function(design) {
  usual <- by_survey(survey::svyglm(y ~ x, design), design)
  of_draws(dp_lm(y ~ x, design, draws = 1000), usual = usual)
}

survey_cases <- list(
  survey_case("mean", 0, survey_mean(y ~ 1)), survey_case("mean", 0, survey_mean(y ~ 1), TRUE),
  survey_case("4% events", 0.04, survey_mean(event ~ 1)),
  survey_case("difference", 0, function(design) {
    usual <- by_survey(survey::svyglm(y ~ g, design), design)
    of_draws(dp_contrast(dp_posterior(y ~ g, design), draws = 1000), usual = usual)
  }),
  survey_case("median", 0, stratified = TRUE, function(design) {
    usual <- suppressWarnings(confint(survey::svyquantile(~y, design, 0.5)))
    of_draws(dp_draws(dp_posterior(y ~ 1, design), "median", 1000), usual = usual)
  }),
  survey_case("slope", 0.5, survey_slope), survey_case("slope", 0.5, survey_slope, TRUE)
)

weighted_case <- new_case("mean, lognormal weights", "survey, t", 0, function(n) {
  data <- data.frame(y = rnorm(n), w = rlnorm(n))
  design <- survey::svydesign(~1, weights = ~w, data = data)
  of_draws(
    dp_draws(dp_posterior(y ~ 1, data, weights = w), "mean", 1000),
    usual = by_survey(survey::svymean(~y, design), design)
  )
})

by_survfit <- function(fit, column = 1) {
  found <- summary(fit, times = 1, extend = TRUE)
  c(cbind(found$lower)[, column], cbind(found$upper)[, column])
}

# A share `first` is there from time 0. The rest enter up to time 1, if they live so long.
entry_case <- function(name, first) {
  new_case(paste("survival,", name), "survfit", 0.5, function(n) {
    entry <- runif(8 * n) * (runif(8 * n) > first)
    event <- rexp(8 * n, log(2))
    seen <- which(event > entry + 1e-6)[seq_len(n)]
    lost <- entry[seen] + runif(n, 0.01, 3)
    y <- survival::Surv(entry[seen], pmin(event[seen], lost), event[seen] <= lost)
    both_limits(function(limits) {
      table <- dp_survival(dp_posterior(y), 1, draws = 1000, limits = limits)
      replace(table, is.na(table), c(conf.low = 0, conf.high = 1))
    }, usual = by_survfit(survival::survfit(y ~ 1)))
  })
}

incidence_case <- new_case("incidence", "survfit", 0.15, function(n) {
  y <- trial_arm(n, 0.5)
  y <- survival::Surv(y[, 1], factor(y[, 2] * (1 + (runif(n) < 0.3)), 0:2))
  both_limits(
    function(limits) dp_incidence(dp_posterior(y), 1, draws = 1000, limits = limits),
    usual = by_survfit(survival::survfit(y ~ 1), 3)
  )
})

proportion_case <- new_case("category of 10%", "Clopper-Pearson", 0.1, function(n) {
  x <- factor(sample(3, n, TRUE, c(6, 3, 1)), 1:3)
  both_limits(
    function(limits) dp_proportions(dp_posterior(x), limits = limits),
    usual = binom.test(sum(x == 3), n)$conf.int
  )
})

odds_case <- new_case("odds ratio", "Fisher", 3, sizes = c(30, 100, 1000), function(n) {
  x <- rbinom(n, 1, 0.4)
  y <- rbinom(n, 1, 2 / 3)
  usual <- fisher.test(cbind(c(sum(y), sum(x)), n - c(sum(y), sum(x))))$conf.int
  of_draws(dp_contrast(two_groups(x, y), type = "odds_ratio"), usual = usual)
})

roc_case <- new_case("ROC at 0.1", "bootstrap", pnorm(1 + qnorm(0.1)), function(n) {
  x <- rnorm(n)
  y <- rnorm(n, 1)
  # The resampled threshold is an order statistic, so its rank can be drawn directly.
  cuts <- sort(x)[ceiling(n * rbeta(1000, 0.9 * n, 0.1 * n + 1))]
  usual <- quantile(rbinom(1000, n, 1 - ecdf(y)(cuts)) / n, c(0.025, 0.975))
  post <- two_groups(x, y)
  both_limits(function(limits) dp_roc(post, 0.1, draws = 1000, limits = limits), usual = usual)
})

refit_case <- function(clustered) {
  name <- paste0("`dp_bootstrap(lm())`", if (clustered) ", 10 clusters")
  new_case(name, if (clustered) "CR3" else "HC3", 0.5, sizes = 30, most = 500, function(n) {
    id <- if (clustered) rep_len(1:10, n) else seq_len(n)
    x <- rnorm(n)[id] + rnorm(n)
    data <- data.frame(x, y = x / 2 + rnorm(n)[id] + rnorm(n))
    model <- lm(y ~ x, data)
    error <- sqrt(sandwich::vcovCL(model, id, "HC3")[2, 2])
    drawn <- dp_bootstrap(model, draws = 200, cluster = if (clustered) id)
    of_draws(drawn, usual = around(coef(model)[2], error, max(id) - 2 + clustered))
  })
}

cases <- c(
  cases, survey_cases,
  list(weighted_case, entry_case("30% enter at 0", 0.3), entry_case("all enter late", 0)),
  list(incidence_case, proportion_case, odds_case, roc_case, refit_case(FALSE), refit_case(TRUE))
)

# About a third are censored.
censor <- function(times, ...) {
  ends <- rexp(length(times), 0.5)
  data.frame(time = pmin(times, ends), status = times <= ends, ...)
}

cox_limits <- function(data) {
  formula <- survival::Surv(time, status) ~ x
  peer <- suppressWarnings(survival::coxph(formula, data, cluster = data$id))
  of_draws(dp_coxph(formula, data, draws = 400, cluster = data$id), usual = confint(peer))
}

cox_case <- function(name, sizes = c(30, 100)) {
  new_case(paste("Cox,", name), "robust `coxph()`", 0.5, sizes = sizes, function(n) {
    x <- predictors[[name]](n)
    cox_limits(censor(rexp(n, exp(x / 2)), x, id = seq_len(n)))
  })
}

# A normal copula ties a cluster's times together, and leaves each one's hazard as it was.
cox_cluster_case <- function(clusters) {
  new_case(paste("Cox,", clusters, "clusters"), "robust `coxph()`", 0.5, sizes = 100, function(n) {
    id <- c(seq_len(clusters), sample(clusters, n - clusters, TRUE, seq_len(clusters)))
    x <- (rnorm(clusters)[id] + rnorm(n)) / sqrt(2)
    shares <- pnorm((rnorm(clusters)[id] + rnorm(n)) / sqrt(2))
    cox_limits(censor(qexp(shares, exp(x / 2)), x, id))
  })
}

quantile_limits <- function(x, y, prob, id = NULL) {
  table <- tryCatch(
    suppressWarnings(coef(summary(quantreg::rq(y ~ x, prob), se = "nid"))),
    error = function(error) matrix(NA, 2, 2)
  )
  of_draws(
    dp_rq(y ~ x, probs = prob, cluster = id, draws = 400),
    usual = around(table[2, 1], table[2, 2], length(y) - 2)
  )
}

quantile_case <- function(name, prob, sizes = c(30, 100)) {
  unequal <- name == "unequal variances"
  label <- paste0("quantile ", prob, ", ", name)
  new_case(label, "`rq()`, nid", 0.5 + unequal * qnorm(prob), sizes = sizes, function(n) {
    x <- predictors[[name]](n)
    quantile_limits(x, x / 2 + rnorm(n) * (if (unequal) x else 1), prob)
  })
}

quantile_cluster_case <- new_case("quantile 0.5, 10 clusters", "`rq()`, nid", 0.5, function(n) {
  id <- c(1:10, sample(10, n - 10, TRUE, 1:10))
  x <- rnorm(10)[id] + rnorm(n)
  quantile_limits(x, rnorm(10)[id] + x / 2 + rnorm(n), 0.5, id)
}, sizes = 100)

# The mean of `value(a, x)` over a normal confounder, for `a` of 0 and 1.
true_averages <- function(value) {
  sapply(0:1, function(a) integrate(function(x) value(a, x) * dnorm(x), -8, 8)$value)
}

# The usual interval is the delta method's, with the rows held fixed.
adjusted_case <- function(type, sizes) {
  risk <- function(a, x) plogis(x + a * (1 + x / 2) - 1.5)
  scale <- if (type == "ratio") log else identity
  back <- if (type == "ratio") exp else identity
  truth <- back(diff(scale(true_averages(risk))))
  new_case(paste("adjusted risk", type), "delta method", truth, sizes = sizes, function(n) {
    x <- rnorm(n)
    a <- rbinom(n, 1, plogis(x / 2))
    data <- data.frame(a, x, y = rbinom(n, 1, risk(a, x)))
    fit <- suppressWarnings(dp_glm(y ~ a * x, binomial, data, draws = 400))
    peer <- suppressWarnings(glm(y ~ a * x, binomial, data))
    effect <- function(b) {
      diff(scale(sapply(0:1, function(a) mean(plogis(cbind(1, a, x, a * x) %*% b)))))
    }
    slopes <- apply(diag(1e-6, 4), 1, function(h) effect(coef(peer) + h) - effect(coef(peer)))
    error <- sqrt(drop(slopes %*% vcov(peer) %*% slopes)) / 1e-6
    drawn <- suppressWarnings(dp_contrast(fit, "a", type))
    of_draws(drawn, usual = back(around(effect(coef(peer)), error)))
  })
}

adjusted_survival_case <- local({
  truth <- diff(true_averages(function(a, x) exp(-0.7 * exp(x - a / 2))))
  new_case("adjusted survival difference", "normal", truth, sizes = c(30, 100), function(n) {
    x <- rnorm(n)
    a <- rbinom(n, 1, plogis(x / 2))
    data <- censor(rexp(n, exp(x - a / 2)), a, x)
    fit <- dp_coxph(survival::Surv(time, status) ~ a + x, data, draws = 400)
    drawn <- dp_contrast(fit, "a", times = 0.7)
    of_draws(drawn, usual = around(mean(drawn), sd(drawn)))
  })
})

cases <- c(
  cases,
  list(cox_case("normal x"), cox_case("lognormal x"), cox_case("level of 2 rows", 100)),
  lapply(c(10, 30), cox_cluster_case),
  list(
    quantile_case("normal x", 0.5), quantile_case("normal x", 0.9),
    quantile_case("unequal variances", 0.5), quantile_case("level of 5 rows", 0.5, 100),
    quantile_cluster_case, adjusted_case("difference", c(50, 200)), adjusted_case("ratio", 100),
    adjusted_survival_case
  )
)
