# Regression draws beside a loop over R's fitters: Rscript bench/regression.R
# The numbers 1 to 3 after the command choose its parts.

source("bench/common.R")

simulate <- function(n, size) {
  x <- matrix(rnorm(n * (size - 1)), n)
  signal <- drop(x %*% rep(1 / sqrt(size), size - 1))
  list(x = x, y = signal + rnorm(n), event = rbinom(n, 1, plogis(signal)))
}

time_families <- function() {
  for (case in list(c(1e4, 10, 4000), c(50, 3, 4000), c(1e6, 10, 320), c(1e4, 100, 320))) {
    data <- simulate(case[1], case[2])
    design <- cbind(1, data$x)
    shape <- sprintf("n = %g, %d coefficients, %d draws", case[1], case[2], case[3])
    targets <- if (case[1] == 1e4 && case[2] == 10) c("40x", "30x") else c("none", "none")
    compare_times(
      paste("`dp_lm()`,", shape), "`lm.wfit()`", targets[1],
      seconds(lm.wfit(design, data$y, rexp(case[1]))),
      seconds(dp_lm(y ~ x, data, draws = case[3]), least = 1) / case[3]
    )
    compare_times(
      paste("logistic,", shape), "`glm.fit()`", targets[2],
      seconds(glm.fit(design, data$event, rexp(case[1]), family = quasibinomial()), least = 1),
      seconds(dp_glm(event ~ x, binomial, data, draws = case[3]), least = 1) / case[3]
    )
  }
}

per_draw <- function(work, beside, target, peer, ours) {
  compare_times(work, beside, target, peer, ours / 4000)
}

time_models <- function() {
  n <- 1e4
  data <- simulate(n, 11)
  data$time <- survival::Surv(rexp(n, exp(rowSums(data$x) / sqrt(10))), rbinom(n, 1, 0.7))
  control <- survival::coxph.control()
  per_draw(
    "`dp_coxph()`, n = 10000, 10 coefficients", "`coxph.fit()`", "15x",
    seconds(survival::coxph.fit(
      data$x, data$time, NULL, NULL, NULL, control, rexp(n), "efron", NULL, resid = FALSE
    )),
    seconds(dp_coxph(time ~ x, data))
  )

  data <- simulate(n, 10)
  design <- cbind(1, data$x)
  peers <- vapply(c(br = "br", fn = "fn", pfn = "pfn"), function(method) {
    seconds({
      weights <- rexp(n)
      suppressWarnings(quantreg::rq.fit(design * weights, data$y * weights, method = method))
    })
  }, double(1))
  per_draw(
    "`dp_rq()`, n = 10000, 10 coefficients", sprintf("`rq.fit()`, \"%s\"", names(which.min(peers))),
    "20x", min(peers), seconds(dp_rq(y ~ x, data))
  )

  formula <- low ~ smoke + age + lwt + factor(race)
  risk_difference <- function(data, w) {
    fit <- do.call(glm, list(formula, quasibinomial, data, weights = w))
    risk <- function(value) predict(fit, transform(data, smoke = value), "response")
    weighted.mean(risk(1) - risk(0), w)
  }
  per_draw(
    "adjusted risk difference on `birthwt`, with its fit", "fwb and `glm()`", "100x",
    seconds(fwb::fwb(MASS::birthwt, risk_difference, 200, verbose = FALSE)) / 200,
    seconds(dp_contrast(dp_glm(formula, binomial, MASS::birthwt), "smoke"))
  )

  for (levels in c(20, 200)) {
    data <- data.frame(g = gl(levels, 20), y = rnorm(20 * levels))
    design <- model.matrix(~g, data)
    per_draw(
      paste("`dp_lm()`,", levels, "dummies of 20 rows"), "`lm.wfit()`", "none",
      seconds(lm.wfit(design, data$y, rexp(nrow(data)))), seconds(dp_lm(y ~ g, data))
    )
  }
}

measure_memory <- function() {
  for (family in c("gaussian", "binomial")) {
    peak <- peak_bytes(function(data, family) {
      dp_glm(if (family == "binomial") event ~ x else y ~ x, family, data, draws = 32)
    }, simulate(1e6, 10), family)
    cat("\nPeak memory beyond the data at n = 1e6,", family, signif(peak / 8e7, 2), "matrices.\n")
  }
}

table_head("One draw, set-up included", "Beside", "Peer, ms", "Ours, ms", "Target", "Reached")
for (part in chosen(list(time_families, time_models, measure_memory))) part()
