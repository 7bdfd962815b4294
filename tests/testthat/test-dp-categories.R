answers <- factor(c("no", "yes", "no", "no", "maybe"), c("no", "maybe", "yes", "unasked"))
guess <- dist_categorical(list(c(0.5, 0.25, 0.25)), list(c("yes", "no", "other")))

test_that("a factor, text, a table and a formula give the same categories", {
  post <- dp_posterior(answers)
  expect_identical(dp_posterior(table(answers)), post)
  expect_identical(dp_posterior(table(answers, useNA = "always")), post)
  expect_identical(dp_posterior(answers ~ 1), post)
  expect_identical(dp_posterior(answers[4:5], dp_posterior(answers[1:3])), post)
  expect_identical(dp_proportions(dp_posterior(data.frame(answers))), dp_proportions(post))
  expect_identical(dp_posterior(as.character(answers))$counts, c(1, 3, 1))
  found <- dp_proportions(post)
  expect_identical(found$category, factor(levels(answers), levels(answers)))
  expect_equal(limits(found), c(t(sapply(c(3, 1, 1, 0), function(x) binom.test(x, 5)$conf.int))))
  expect_equal(dp_proportions(post, limits = "posterior")$conf.low[1], qbeta(0.025, 3, 2))
  expect_equal(tidy(post)$estimate, c(3, 1, 1, 0) / 5)
  expect_equal(ggplot2::layer_data(plot(post))$xmax, found$conf.high)
})

test_that("each kind of base gives the Dirichlet posterior", {
  set.seed(1)
  shapes <- c(4, 1, 3, 0, 1)
  exact <- dp_posterior(answers, dp_prior(4, guess))
  expect_equal(dp_proportions(exact)$conf.high, qbeta(0.975, shapes, 9 - shapes))
  expect_equal(dp_proportions(exact)$std.error[1], sqrt(4 * 5 / 81 / 10))
  earlier <- dp_posterior(c("yes", "no", "other", "yes"))
  expect_equal(dp_proportions(dp_posterior(answers, dp_prior(4, earlier))), dp_proportions(exact))
  expect_follows(dp_draws(exact, "proportions")[, "proportion[yes]"], pbeta, 3, 6)
  expect_follows(dp_draws(exact, function(x, w) sum(w[x == "yes"]), 500), pbeta, 3, 6)
  sampled <- dp_posterior(answers, dp_prior(4, function(n) sample(c("no", "yes"), n, TRUE)))
  expect_follows(dp_draws(sampled, "proportions")[, "proportion[yes]"], pbeta, 3, 6)
  expect_equal(dp_proportions(dp_prior(4, guess))$estimate, c(0.5, 0.25, 0.25))
  compared <- prior_sensitivity(exact, 0, variable = "proportion[other]")
  expect_identical(tidy(compared)$estimate[nrow(tidy(compared))], 0)
})

test_that("groups of categories are compared level by level", {
  set.seed(2)
  post <- dp_posterior(Admit ~ Gender, as.data.frame(UCBAdmissions), counts = Freq)
  drawn <- numbers(dp_contrast(post, type = "odds_ratio"))
  expect_mean(log(drawn[, 1]), sum(c(1, -1, -1, 1) * digamma(c(557, 1278, 1198, 1493))))
  expect_equal(drawn[, 1], 1 / drawn[, 2])
})

test_that("categories are never taken for numbers", {
  post <- dp_posterior(c("2", "1,5"))
  for (use in list(dp_mean, dp_variance, function(x) dp_cdf(x, 1), function(x) dp_draws(x, "sd"),
                   function(x) dp_quantile(x, 0.5), function(x) dp_sample_bins(x, 1, 1))) {
    expect_refusal(use(post), "factor or text.*1,5")
  }
  expect_refusal(dp_posterior(answers, dp_prior(1, dist_poisson(1))), "over\\s+labels")
  expect_refusal(dp_posterior(1:2, post), "must be categories")
  expect_refusal(dp_posterior(1:2, dp_prior(1, guess)), "must be categories")
  expect_refusal(dp_proportions(dp_posterior(1:2)), "must have categories")
  expect_refusal(dp_posterior(prop.table(table(answers))), "must be counts")
  expect_refusal(dp_posterior(UCBAdmissions), "as.data.frame")
  expect_refusal(dp_posterior(c("a", NA)), "missing")
  expect_refusal(dp_tipping(post, "proportions", above = 0), "without categories")
  stray <- dp_posterior(answers, dp_prior(1, function(n) rep("never", n)))
  expect_refusal(dp_proportions(stray), "never")
})

test_that("a table as data has its cells as counts, unless they are used already", {
  rows <- as.data.frame(UCBAdmissions)
  expected <- dp_posterior(Admit ~ Gender, rows, counts = Freq)
  expect_equal(dp_posterior(Admit ~ Gender, UCBAdmissions), expected)
  expect_equal(dp_posterior(Admit ~ Gender, ftable(UCBAdmissions)), expected)
  expect_equal(dp_posterior(Admit ~ Gender, UCBAdmissions, subset = Freq > 0), expected)
  expect_equal(dp_posterior(Admit ~ Gender, UCBAdmissions, counts = Freq), expected)
  expect_equal(dp_posterior(Freq ~ Gender, UCBAdmissions), dp_posterior(Freq ~ Gender, rows))
  expect_equal(
    withr::with_seed(1, coef(dp_glm(Admit ~ ., binomial, UCBAdmissions, draws = 5))),
    withr::with_seed(1, coef(dp_glm(Admit ~ . - Freq, binomial, rows, counts = Freq, draws = 5)))
  )
  expect_refusal(dp_posterior(Admit ~ Gender, proportions(UCBAdmissions)), "must be counts")
  expect_refusal(dp_mixture(Admit ~ Gender, UCBAdmissions), "table of counts")
})

test_that("a survey's table is not a sample", {
  skip_if_not_installed("survey")
  design <- survey::svydesign(~1, weights = ~hp, data = transform(mtcars, big = letters[1 + vs]))
  totals <- survey::svytable(~big, design, round = TRUE)
  expect_refusal(dp_posterior(totals), "svytable")
  expect_refusal(dp_posterior(big ~ 1, totals), "svytable")
  expect_refusal(dp_posterior(names(totals), counts = totals), "svytable")
})

test_that("logical data have two categories", {
  logical <- dp_posterior(mpg > 25 ~ vs, mtcars)
  labelled <- dp_posterior(factor(mpg > 25) ~ vs, mtcars)
  expect_equal(dp_proportions(logical), dp_proportions(labelled))
  expect_equal(
    withr::with_seed(1, dp_contrast(logical, "proportions", draws = 5)),
    withr::with_seed(1, dp_contrast(labelled, "proportions", draws = 5))
  )
})
