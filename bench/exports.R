# Every export on small input, usual input and ten times that: Rscript bench/exports.R
# Numbers after the command choose rows of the table.

source("bench/common.R")

# `make(n)` gives the variables that `ours` and `peer` use. A peer that is timed on one draw, or on
# part of the work, is multiplied by `repeats`. NA leaves it out.
case <- function(label, sizes, make, ours, beside = "none", peer = NULL, repeats = 1) {
  list(
    label = label, sizes = sizes, make = make, ours = substitute(ours), beside = beside,
    peer = substitute(peer), repeats = substitute(repeats)
  )
}

guess <- dp_prior(5, dist_gamma(2, 1))
rows <- c(30, 1e4, 1e5)
sample_of <- function(n) {
  x <- rgamma(n, 3)
  list(x = x, post = dp_posterior(x, guess), bootstrap = dp_posterior(x), q = qgamma(1:20 / 21, 3))
}
table_of <- function(n) {
  x <- matrix(rnorm(4 * n), n)
  data <- data.frame(x, y = rowSums(x) + rt(n, 5), count = rpois(n, exp(x[, 1] / 2)), g = 1:2)
  list(
    data = data, design = cbind(1, x), groups = dp_posterior(y ~ g, data),
    fit = dp_lm(y ~ X1 + X2 + X3 + X4, data), time = survival::Surv(rexp(n), rbinom(n, 1, 0.7)),
    causes = survival::Surv(rexp(n), factor(rep_len(0:2, n)))
  )
}
mixture_of <- function(n) {
  x <- matrix(rnorm(2 * n, c(0, 3, 7)), ncol = 2, byrow = FALSE)
  x[, 2] <- rnorm(n)
  fit <- suppressWarnings(dp_mixture(x))
  kept <- t(fit$labels[, unique(round(seq(1, ncol(fit$labels), length.out = 400)))])
  list(
    x = x, fit = fit, kept = kept, classic = mclust::densityMclust(x, plot = FALSE, verbose = FALSE)
  )
}
gaps_of <- function(n) {
  x <- data.frame(a = rnorm(n, c(0, 3, 7)), b = replace(rnorm(n), sample(n, n / 10), NA))
  list(fit = suppressWarnings(dp_mixture(x)))
}
pairs_of <- function(n) {
  list(f = dist_gamma(runif(n, 5, 6), 2), g = dist_gamma(runif(n, 5, 6), 2.1), d = rexp(n))
}
draws_of <- function(n) {
  draws <- posterior::as_draws_matrix(matrix(rnorm(4000 * n), ncol = n))
  posterior::variables(draws) <- paste0("b[", seq_len(n), "]")
  list(draws = draws, wide = list(b = dist_normal(0, 20)), narrow = list(b = dist_normal(0, 10)))
}
points_of <- function(n) list(alpha = c(0.5, 2, 3, 7), p = rdirichlet(n, c(0.5, 2, 3, 7)))
weights <- function(n) dqrng::dqrexp(n)

loop <- "a dqrng loop"
cases <- list(
  case(
    "`rdirichlet()`", c(10, 1e5, 1e6), points_of, rdirichlet(n, alpha),
    "extraDistr", extraDistr::rdirichlet(n, alpha)
  ),
  case(
    "`ddirichlet()`", c(10, 1e5, 1e6), points_of, ddirichlet(p, alpha),
    "extraDistr", extraDistr::ddirichlet(p, alpha)
  ),
  case("`dp_prior()`", 1, pairs_of, dp_prior(5, f)),
  case("`dp_posterior()`", rows, sample_of, dp_posterior(x, guess), "`ecdf()`", ecdf(x)),
  case("`dp_mean()`", rows, sample_of, dp_mean(post), loop, weighted.mean(x, weights(n)), 4000),
  case(
    "`dp_variance()`", rows, sample_of, dp_variance(post),
    loop, cov.wt(cbind(x), weights(n)), 4000
  ),
  case("`dp_cdf()`, 20 points", rows, sample_of, dp_cdf(post, q), "`qbeta()`", {
    below <- ecdf(x)(q) * n + 5 * pgamma(q, 2)
    qbeta(rep(c(0.025, 0.975), each = 20), below, n + 5 - below)
  }),
  case(
    "`dp_quantile()`", rows, sample_of, dp_quantile(post, 0.9),
    loop, findInterval(0.9 * n, cumsum(weights(n))), 4000
  ),
  case(
    "`dp_survival()`, censored", rows, table_of, dp_survival(dp_posterior(time), 1:20 / 10),
    "`survfit()`", survival::survfit(time ~ 1, weights = weights(n), se.fit = FALSE), 4000
  ),
  case("`dp_sample_measure()`, 100", rows, sample_of, dp_sample_measure(bootstrap, 100), "dqrng", {
    w <- matrix(weights(100 * n), n)
    data.frame(draw = c(col(w)), atom = x, weight = c(w) / rep(colSums(w), each = n))
  }),
  case(
    "`dp_sample_bins()`, 4000", rows, sample_of, dp_sample_bins(post, q, 4000),
    "extraDistr", extraDistr::rdirichlet(4000, tabulate(findInterval(x, q) + 1, 21) + 0.25)
  ),
  case(
    "`dp_sample_urn()`, n more", rows, sample_of, dp_sample_urn(post, n),
    "`sample()`", sample(x, n, TRUE, weights(n))
  ),
  case(
    "`dp_draws()`, mean", rows, sample_of, dp_draws(post, "mean"),
    loop, weighted.mean(x, weights(n)), 4000
  ),
  case(
    "`dp_draws()`, R function", rows, sample_of, dp_draws(bootstrap, weighted.mean, 400),
    loop, weighted.mean(x, weights(n)), 400
  ),
  case(
    "`dp_contrast()`, means", rows, table_of, dp_contrast(groups),
    loop, weighted.mean(data$y, weights(n)), 4000
  ),
  case(
    "`dp_contrast()`, superiority", rows, table_of, dp_contrast(groups, "superiority"),
    loop, sum(weights(n / 2) * cumsum(weights(n / 2))[seq_len(n / 2)]), 4000
  ),
  case(
    "`dp_proportions()`", rows, table_of, dp_proportions(dp_posterior(factor(data$count))),
    "`binom.test()`", lapply(table(data$count), binom.test, n)
  ),
  case(
    "`dp_incidence()`", rows, table_of, dp_incidence(dp_posterior(causes), 1:20 / 10),
    "`survfit()`", survival::survfit(causes ~ 1, weights = weights(n), se.fit = FALSE), 4000
  ),
  case(
    "`dp_roc()`", rows, table_of, dp_roc(groups),
    loop, approx(cumsum(weights(n / 2)), cumsum(weights(n / 2)), 0:50 * n / 100), 4000
  ),
  case(
    "`dp_bootstrap()`, 100", rows, table_of, dp_bootstrap(lm(y ~ X1, data), draws = 100),
    "`lm()`", lm(y ~ X1, cbind(data, w = weights(n)), weights = w), 100
  ),
  case(
    "`dp_tipping()`, mean", rows, sample_of, dp_tipping(bootstrap, above = 2),
    "one set of draws", dp_draws(bootstrap, "mean")
  ),
  case(
    "`dp_lm()`", rows, table_of, dp_lm(y ~ X1 + X2 + X3 + X4, data),
    "`lm.wfit()`", lm.wfit(design, data$y, weights(n)), 4000
  ),
  case(
    "`dp_glm()`, Poisson", rows, table_of, dp_glm(count ~ X1 + X2 + X3 + X4, poisson, data),
    "`glm.fit()`", glm.fit(design, data$count, weights(n), family = quasipoisson()), 4000
  ),
  case(
    "`dp_coxph()`", rows, table_of, dp_coxph(time ~ X1 + X2 + X3 + X4, data),
    "`coxph.fit()`",
    survival::coxph.fit(
      design[, -1], time, NULL, NULL, NULL, survival::coxph.control(), weights(n), "efron", NULL,
      resid = FALSE
    ),
    4000
  ),
  case(
    "`dp_rq()`", rows, table_of, dp_rq(y ~ X1 + X2 + X3 + X4, data),
    "`rq.wfit()`", quantreg::rq.wfit(design, data$y, 0.5, n * weights(n), method = "fn"), 4000
  ),
  case(
    "`predict()`, regression", c(30, 1e3, 1e4), table_of, predict(fit),
    "matrixStats",
    matrixStats::colQuantiles(tcrossprod(unclass(fit$draws), design), probs = c(0.025, 0.975))
  ),
  case(
    "`tidy()`, `glance()`, `augment()`", c(30, 1e3, 1e4), table_of,
    list(tidy(fit), glance(fit), augment(fit))
  ),
  case(
    "`masses()`, `dr_separation()`", c(10, 1e5, 1e6), points_of,
    dr_separation(masses(p[, 1]), masses(p[, 2])),
    "`range()`", range(log(p[, 2]) - log(p[, 1]))
  ),
  case("`log_density()`, a search in n dimensions", c(1, 2, 4), points_of, {
    tails <- function(power) function(x) -power * log1p(rowSums(cbind(x)^2))
    side <- function(power) log_density(tails(power), rep(-Inf, n))
    dr_separation(side(3), side(4))
  }),
  case(
    "`tv_distance()`", c(1, 100, 1000), pairs_of, tv_distance(f, g),
    "distrEx", distrEx::TotalVarDist(distr::Gammad(5.2, 0.5), distr::Gammad(5.7, 0.48)), n
  ),
  case("`tv_bound()`", c(1, 1e4, 1e5), pairs_of, tv_bound(d + 1, d, 0.99)),
  case("`tv_certificate()`", c(1, 10, 100), pairs_of, tv_certificate(f, g)),
  case(
    "`prior_sensitivity()`, variables", c(1, 20, 200), draws_of,
    prior_sensitivity(draws, narrow, wide),
    "posterior", posterior::summarise_draws(draws)
  ),
  case("`prior_sensitivity()`, a `dp`", rows, sample_of, prior_sensitivity(post)),
  case(
    "`dr_range()`, variables", c(1, 20, 200), draws_of, dr_range(draws, 1:3),
    "posterior", posterior::summarise_draws(draws)
  ),
  case(
    "`dr_breakdown()`, variables", c(1, 20, 200), draws_of, dr_breakdown(draws, above = -2),
    "posterior", posterior::summarise_draws(draws)
  ),
  case(
    "`dp_kernel_*()`", 1, pairs_of,
    list(dp_kernel_normal(), dp_kernel_poisson(), dp_kernel_binomial(5), dp_kernel_categorical())
  ),
  case(
    "`dp_mixture()`, 2 columns", c(60, 900, 9000), mixture_of, suppressWarnings(dp_mixture(x)),
    "BNPmix, as many sweeps",
    BNPmix::PYdensity(
      x, list(niter = 100, nburn = 50, method = "MAR", print_message = FALSE),
      output = list(grid = x[1:2, ], out_type = "CLUST")
    ),
    120
  ),
  case(
    "`predict()`, mixture", c(60, 900, 9000), mixture_of, predict(fit),
    "mclust, for each draw", predict(classic, x), 4000
  ),
  case(
    "`dp_clusters()`", c(60, 900, 9000), mixture_of, dp_clusters(fit),
    "mcclust", mcclust::minbinder(mcclust::comp.psm(kept)), if (n < 1000) 1 else NA
  ),
  case(
    "`dp_similarity()`, 1 in 10 rows", c(60, 900, 9000), mixture_of,
    dp_similarity(fit, seq_len(n / 10)),
    "`tcrossprod()`",
    Reduce(
      `+`,
      lapply(seq_len(max(fit$labels)), function(k) tcrossprod(fit$labels[seq_len(n / 10), ] == k))
    )
  ),
  case("`simulate()`, n rows", c(60, 900, 9000), mixture_of, simulate(fit, n)),
  case("`dp_impute()`", c(60, 900, 9000), gaps_of, dp_impute(fit)),
  case("`loo::loo()`, mixture", c(60, 900, 9000), mixture_of, loo::loo(fit)),
  case("`dp_meta()`", c(10, 100, 1000), mixture_of, suppressWarnings(dp_meta(x[, 1], 0.5))),
  case("`dp_n_clusters()`", rows, points_of, dp_n_clusters(n, dist_gamma(2, 2))),
  case("`dp_concentration()`", rows, points_of, dp_concentration(n, 2:10))
)

# Cases that share their input make it once.
made <- list()
input_for <- function(case, n) {
  key <- rlang::hash(list(body(case$make), n))
  if (is.null(made[[key]])) made[[key]] <<- list2env(c(case$make(n), n = n), parent = globalenv())
  made[[key]]
}

time_case <- function(case, n) {
  input <- input_for(case, n)
  time <- function(expr) eval(call("seconds", expr, budget = 0.3, least = 1), input)
  repeats <- if (is.null(case$peer)) NA else eval(case$repeats, input)
  c(time(case$ours), if (is.na(repeats)) NA else repeats * time(case$peer))
}

table_head("Export", "n", "Beside", paste(c("Small", "Usual", "Large"), "ms"))
for (case in chosen(cases)) {
  cells <- vapply(case$sizes, function(n) {
    times <- time_case(case, n)
    ratio <- if (!is.na(times[2])) paste0(" (", times_faster(times[2], times[1]), ")")
    paste0(milliseconds(times[1]), ratio)
  }, character(1))
  table_row(case$label, toString(case$sizes), case$beside, c(cells, "", "")[1:3])
}
