weighted_quantile <- function(x, w, p) sort(x)[which.max(cumsum(w[order(x)]) >= p)]

test_that("draws agree with the exact intervals", {
  set.seed(1)
  objects <- list(
    small_posterior(), dp_posterior(rivers), dp_prior(0.3, dist_gamma(2, 1)),
    dp_posterior(rexp(300)^3, dp_prior(30, dist_student_t(3))),
    dp_posterior(1:40, counts = 1:40),
    dp_posterior(1:3, dp_prior(4, distributional::dist_logistic(0, 1)))
  )
  for (object in objects) {
    exact <- dp_mean(object, limits = "posterior")
    means <- dp_draws(object, "mean", 20000)
    expect_rate(means < exact$conf.low, 0.025)
    expect_rate(means > exact$conf.high, 0.025)
    at <- exact$estimate
    quartile <- dp_cdf(object, at, 0.5, limits = "posterior")$conf.high
    expect_rate(dp_draws(object, "cdf", 20000, q = at) > quartile, 0.25)
    mass <- cpp_cell_masses(as_process(object), at)
    expect_rate(
      dp_draws(object, "quantile", 20000, probs = 0.6) <= at,
      pbeta(0.6, mass[1], mass[2], lower.tail = FALSE)
    )
  }
  post <- small_posterior()
  expect_mean(dp_draws(post, "var", 20000), dp_variance(post)$estimate)
})

test_that("the weight of a tied value is gamma at every count", {
  set.seed(2)
  for (count in c(1:4, 7, 16, 17, 1e9)) {
    means <- dp_draws(dp_posterior(0:1, counts = c(count + 1, count)), "mean", 1e5)
    expect_follows(means, pbeta, count, count + 1)
  }
})

test_that("each compiled statistic has the law of its definition", {
  set.seed(3)
  definitions <- list(
    mean = list(function(x, w) sum(w * x)),
    sd = list(function(x, w) sqrt(sum(w * (x - sum(w * x))^2))),
    median = list(function(x, w) weighted_quantile(x, w, 0.5)),
    survival = list(function(x, w) sum(w[x > 2]), times = 2),
    rmst = list(function(x, w) sum(w * pmin(x, 3)), tau = 3)
  )
  for (base in list(dist_exponential(0.5), dist_poisson(2), function(n) rexp(n, 0.5))) {
    post <- dp_posterior(c(1, 2, 2, 4, 7), dp_prior(3, base))
    for (name in names(definitions)) {
      compiled <- do.call(dp_draws, c(list(post, name), definitions[[name]][-1]))
      expect_same_law(compiled, dp_draws(post, definitions[[name]][[1]]))
    }
  }
})

test_that("several quantiles or columns come from one distribution", {
  set.seed(4)
  post <- dp_posterior(rivers[1:20], dp_prior(5, dist_lognormal(6, 1)))
  quartiles <- numbers(dp_draws(post, quantile, probs = c(0.6, 0.4)))
  gap <- function(x, w) weighted_quantile(x, w, 0.6) - weighted_quantile(x, w, 0.4)
  expect_same_law(quartiles[, 1] - quartiles[, 2], dp_draws(post, gap))

  rows <- dp_posterior(mtcars[c("mpg", "wt", "hp")])
  moments <- function(x, w) {
    found <- cov.wt(x, w, cor = TRUE, method = "ML")
    c(found$cov[1, 3], found$cor[2, 3], found$center[[1]] + 5 * found$center[[2]])
  }
  defined <- numbers(dp_draws(rows, moments))
  expect_same_law(dp_draws(rows, "cov")[, "cov[mpg,hp]"], defined[, 1])
  expect_same_law(dp_draws(rows, cor)[, "cor[wt,hp]"], defined[, 2])
  expect_same_law(numbers(dp_draws(rows, mean)) %*% c(1, 5, 0), defined[, 3])
  medians <- numbers(dp_draws(dp_posterior(cbind(a = rivers, b = 2 * rivers)), "median"))
  expect_identical(medians[, 2], 2 * medians[, 1])
  expect_same_law(medians[, 1], dp_draws(dp_posterior(rivers), "median"))
})

test_that("a statistic gets typed columns, weights and its own arguments", {
  post <- dp_posterior(iris)
  draws <- dp_draws(post, function(data, weights, extra) {
    c(total = sum(weights), factor = is.factor(data$Species), extra = extra)
  }, draws = 3, extra = 7)
  expect_s3_class(draws, "draws_matrix")
  expect_identical(posterior::variables(draws), c("total", "factor", "extra"))
  expect_equal(numbers(draws), matrix(c(1, 1, 7), 3, 3, byrow = TRUE))
  expect_identical(dim(dp_draws(dp_posterior(tibble::tibble(y = 1)), weighted.mean, 1)), c(1L, 1L))
  expect_identical(colnames(dp_draws(post, "sd", 2, columns = "Sepal.Width")), "sd")
})

test_that("a statistic that misbehaves is an error naming the draw", {
  post <- dp_posterior(rivers)
  on_third <- function(value) {
    calls <- 0
    function(x, w) if ((calls <<- calls + 1) == 3) value() else 1
  }
  expect_refusal(dp_draws(post, on_third(function() stop("no"))), "failed on draw 3")
  expect_refusal(dp_draws(post, on_third(function() 1:2)), "length of 1.*draw 3")
  expect_refusal(dp_draws(post, on_third(function() NaN)), "missing.*draw 3")
  expect_refusal(dp_draws(post, on_third(function() c(b = 1))), "names.*draw 3")
  expect_refusal(dp_draws(post, function(x, w) "a"), "numbers.*draw 1")
  expect_refusal(dp_draws(post, function(x) 1), "`w` or `weights`")
  expect_refusal(dp_draws(post, max), "`w` or `weights`")
  expect_refusal(dp_draws(post, "mode"), "one of.*mode")
  expect_refusal(dp_draws(post, "mean", trim = 0.1), "Unknown argument: `trim`")
  expect_refusal(dp_draws(post, "quantile"), "`probs`.*missing")
  expect_refusal(dp_draws(post, "cor"), "2 columns")
  expect_refusal(dp_draws(dp_posterior(iris), "mean"), "Species.*setosa")
  expect_refusal(dp_draws(dp_posterior(cbind(a = 1:3, b = 1)), "cor"), "`b` must vary")
  expect_refusal(dp_draws(post, "mean", 1e9), "over the limit")
})

test_that("a statistic's single numbers are sorted and distinct, with a prior too", {
  set.seed(9)
  gini <- function(x, w) sum(w * x * (2 * cumsum(w) - w - 1)) / sum(w * x)
  by_pairs <- function(x, w) sum(outer(w, w) * abs(outer(x, x, `-`))) / 2 / sum(w * x)
  for (data in list(rivers[1:20], data.frame(miles = rivers[1:20]))) {
    post <- dp_posterior(data, dp_prior(5, dist_poisson(400)))
    draws <- numbers(dp_draws(post, draws = 20, function(x, w) {
      x <- unlist(x, use.names = FALSE)
      c(gini(x, w), by_pairs(x, w), anyDuplicated(x), sum(w))
    }))
    expect_equal(draws[, 1], draws[, 2])
    expect_equal(draws[, 3:4], cbind(double(20), 1))
  }
})

test_that("quantiles of several columns are those of each draw's weights", {
  set.seed(8)
  host <- new_host(2)
  probs <- c(0.5, 0, 0.02, 0.97, 1)
  for (rows in c(0, 1, 16, 150)) {
    x <- cbind(rnorm(rows), rpois(rows, 2))
    extra <- rep_len(c(if (rows > 0) 0, 1, 40), 21)
    fresh <- cbind(rnorm(sum(extra), 0, 3), rpois(sum(extra), 2))
    weights <- lapply(rows + extra, function(size) prop.table(rexp(size)^3))
    inner <- probs[probs > 0]
    found <- cpp_column_quantiles(host, x, cpp_order_columns(host, x), fresh, weights, inner)
    expected <- vapply(seq_along(extra), function(i) {
      atoms <- rbind(x, fresh[rep(seq_along(extra), extra) == i, , drop = FALSE])
      cpp_weighted_quantiles(atoms, weights[[i]], inner)
    }, double(8))
    expect_identical(found, t(expected))
  }
  ends <- numbers(dp_draws(dp_posterior(x), "quantile", 40, probs = probs))[, c(2, 5, 7, 10)]
  expect_identical(unique(ends), rbind(c(apply(x, 2, range))))
})
