# Tables as users hold them.

column_of <- function(x, ...) {
  kernel <- dp_kernel_normal()
  mixture_model(read_mixture_data(x, kernel, FALSE, NULL), kernel, NULL, NULL, NULL)$columns[[1]]
}

test_that("steps and point masses are inferred only where the data show them", {
  set.seed(1)
  expect_identical(
    column_of(faithful$waiting)[c("masses", "step")], list(masses = double(), step = 1)
  )
  # Seconds, recorded as minutes to three decimals.
  expect_within(column_of(faithful$eruptions)$step * 60, 1.25, 0.5)
  expect_equal(column_of(round(rnorm(500, 70, 4)) * 2.54)$step, 2.54)
  expect_equal(column_of(round(rnorm(3000)))$step, 1)
  expect_identical(column_of(rnorm(500))$step, 0)
  expect_identical(column_of(MASS::Boston$medv)$masses, 50)
  expect_length(c(column_of(MASS::survey$Wr.Hnd)$masses, column_of(iris$Petal.Width)$masses), 0)
  expect_identical(column_of(c(rep(0:1, 20), runif(50)))$support, c(0, 1))
  expect_false(column_of(sample(5, 200, TRUE))$continuous)
  expect_match(printed(quick_mixture(airquality)), "42 rows with missing cells kept.*Ozone \\(1\\)")
})

test_that("point masses hold their share, and nothing lies where it cannot", {
  set.seed(2)
  two <- quick_mixture(rep(c(0, 100), each = 100))
  expect_equal(tidy(two)$mean, c(0, 100))
  expect_equal(predict(two, c(0, 50, 100))$estimate, c(0.5, 0, 0.5), tolerance = 1e-3)

  x <- c(rep(0, 990), rlnorm(10, 9, 1))
  zeros <- quick_mixture(x)
  expect_within(predict(zeros, c(-100, 0), "cdf")$estimate, c(0, 0.99), c(1e-12, 0.002))
  expect_identical(predict(zeros, c(0, 1))$mass, c(TRUE, FALSE))
  expect_identical(dp_clusters(zeros)$cluster[1:990], rep(1L, 990))
  expect_identical(predict(zeros, type = "quantile", probs = 0.9)$estimate, 0)
  expect_rate(simulate(zeros, 5000)$x == 0, 0.99)

  item <- sample(5, 300, TRUE, c(1, 2, 4, 6, 3))
  fit <- quick_mixture(data.frame(item, other = rnorm(300)))
  expect_setequal(simulate(fit, 1000)$item, 1:5)
  found <- predict(fit, data.frame(item = c(1:5, 2.5, 6), other = NA))
  expect_within(found$estimate, c(table(item) / 300, 0, 0), found$std.error + 1e-12)
  for (loss in summary_losses) {
    clusters <- dp_clusters(quick_mixture(faithful$waiting), loss)$cluster
    expect_true(all(tapply(clusters, faithful$waiting, sd) %in% c(0, NA)))
  }
})

test_that("support keeps all the mass within it, and the density is that of the data's scale", {
  set.seed(3)
  for (support in list(c(0, 100), c(0, Inf), c(-Inf, 100))) {
    fit <- quick_mixture(swiss$Catholic, support = support)
    expect_equal(predict(fit, c(-1e300, 1e300) %|% 0, "cdf")$estimate, 0:1, tolerance = 1e-3)
    expect_equal(
      predict(fit, support[is.finite(support)], "cdf")$estimate, (0:1)[is.finite(support)]
    )
    cdf <- predict(fit, c(20, 80), "cdf")
    area <- integrate(function(x) predict(fit, x)$estimate, 20, 80)$value
    expect_within(area, diff(cdf$estimate), 5 * sum(cdf$std.error) / sqrt(400))
    expect_true(all(is.finite(predict(fit, type = "log_density")$estimate)))
    expect_true(all(findInterval(simulate(fit, 2000)$x, support, TRUE) == 1))
  }
  expect_identical(predict(fit, 101)$estimate, 0)
  expect_refusal(dp_mixture(swiss, support = list(Catholic = c(0, 50))), "`Catholic`.*84.84")
  expect_refusal(dp_mixture(swiss, support = list(catholic = 0:1)), "catholic")
  expect_refusal(dp_mixture(iris, resolution = list(Species = 1)), "numeric")
})

test_that("rows keep their names, dropped ones are counted, and a far row is new", {
  set.seed(4)
  pima <- MASS::Pima.tr2[1:7]
  fit <- quick_mixture(pima, na.rm = TRUE)
  expect_match(printed(fit), "100 rows with missing values dropped")
  expect_identical(rownames(dp_clusters(fit)), rownames(na.omit(pima)))
  expect_identical(rownames(predict(fit)), rownames(na.omit(pima)))
  far <- data.frame(eruptions = c(30, 30, 2), waiting = c(-200, NA, NA))
  expect_within(predict(quick_mixture(faithful), far, "cluster")[, "new"], c(1, 1, 0), 0.1)
})

test_that("text, factors and logicals are categories, and other text is refused by name", {
  labels <- function(data) withr::with_seed(5, quick_mixture(data))$labels
  flowers <- transform(iris, Species = replace(Species, 3, NA))
  expect_identical(
    labels(transform(flowers, Species = as.character(Species) %|% " ")), labels(flowers)
  )
  expect_identical(
    labels(data.frame(a = cars$speed, b = cars$dist > 40)),
    labels(data.frame(a = cars$speed, b = factor(cars$dist > 40)))
  )
  expect_refusal(
    dp_mixture(data.frame(a = 1:4, b = c("1,5", "2", "2", "n/a"))), "`b`.*numbers.*1,5"
  )
  expect_refusal(dp_mixture(transform(mtcars, car = rownames(mtcars))), "`car`.*identifiers")
  expect_refusal(dp_mixture(transform(cars, none = NA)), "`none`.*missing")
  expect_refusal(dp_mixture(cars, list(speed = dp_kernel_normal(df = 9))), "one normal block")
  fit <- quick_mixture(flowers)
  expect_refusal(predict(fit, transform(iris, Species = "rose")), "`Species`.*rose")
  expect_equal(
    rowSums(tidy(fit)[paste0("prob_Species_", levels(iris$Species))]), rep(1, nrow(tidy(fit)))
  )
})

test_that("imputations keep the table's types, and vary as the missing values would", {
  set.seed(6)
  fit <- quick_mixture(MASS::survey)
  copies <- dp_impute(fit, 3)
  expect_false(anyNA(copies, recursive = TRUE) || identical(copies[[1]], copies[[2]]))
  expect_identical(lapply(copies[[1]], class), lapply(MASS::survey, class))
  expect_identical(
    na.omit(copies[[1]][complete.cases(MASS::survey), ]),
    MASS::survey[complete.cases(MASS::survey), ]
  )
  expect_identical(simulate(fit, 3, seed = 1), simulate(fit, 3, seed = 1))
  expect_gte(min(sapply(dp_impute(quick_mixture(airquality), 20), `[[`, "Ozone")), 0)

  x <- rnorm(600, c(0, 5))
  y <- rnorm(600, abs(x - 2.5))
  hidden <- runif(600) < plogis(x - 3)
  drawn <- sapply(
    dp_impute(quick_mixture(data.frame(x, y = replace(y, hidden, NA))), 39), `[[`, "y"
  )
  expect_rate(rowSums(drawn[hidden, ] < y[hidden]) %in% c(0, 39), 0.05)
})

test_that("several count columns each have their own kernel", {
  set.seed(7)
  group <- rep(1:2, c(120, 80))
  years <- runif(200, 1, 4)
  data <- data.frame(
    claims = rpois(200, c(1, 8)[group] * years), right = rbinom(200, 10, c(0.2, 0.7)[group])
  )
  fit <- quick_mixture(
    data, list(claims = dp_kernel_poisson(exposure = years), right = dp_kernel_binomial(10))
  )
  found <- tidy(fit, TRUE, 1 - 1e-6)[1:2, ]
  expect_true(all(found$conf.low_claims < c(1, 8) & c(1, 8) < found$conf.high_claims))
  expect_true(all(found$conf.low_right < c(0.2, 0.7) & c(0.2, 0.7) < found$conf.high_right))
  expect_equal(
    sum(predict(fit, data.frame(claims = NA, right = 0:10), size = list(claims = 1))$estimate), 1
  )
  expect_refusal(predict(fit, data), "size.*claims")
})

test_that("mixed clusters and point masses are plotted", {
  set.seed(8)
  profiles <- plot(quick_mixture(iris))
  expect_identical(nlevels(ggplot2::layer_data(profiles)$PANEL), 5L)
  zeros <- plot(quick_mixture(c(double(50), rlnorm(50))))
  expect_equal(
    ggplot2::layer_data(zeros, 4)[c("x", "y")], data.frame(x = 0, y = 0.5), tolerance = 0.01
  )
})

test_that("few rows in many columns from one group are not broken into false clusters", {
  set.seed(9)
  fits <- lapply(rep(list(c(60, 10), c(30, 8), c(20, 15)), 2), function(shape) {
    dp_clusters(suppressWarnings(dp_mixture(matrix(rnorm(prod(shape)), shape[1]), draws = 300)))
  })
  counts <- vapply(fits, function(clusters) max(clusters$cluster), integer(1))
  # So few rows sometimes fall into two groups by chance.
  expect_true(max(counts) <= 2 && median(counts) == 1)
  expect_match(printed(fits[[which.min(counts)]]), "No division was found")
})

test_that("draws of a column keep to its recorded values, in the shares that the data have", {
  set.seed(10)
  expect_false(column_of(rep(c(0, 2, 4, 5, 6, 8), c(23, 27, 38, 1, 10, 2)))$continuous)
  years <- ifelse(runif(600) < 0.35, 12, round(rnorm(600, 13, 3)))
  fit <- quick_mixture(data.frame(years, other = rnorm(600)))
  expect_identical(fit$model$columns$years$masses, 12)
  expect_same_law(simulate(fit, 5000)$years, years)
  expect_rate(simulate(fit, 600)$years == 12, mean(years == 12))

  score <- round(rnorm(2000, 10, 2))
  found <- predict(quick_mixture(score), 8:12, "cdf")
  expect_within(found$estimate, ecdf(score)(8:12), 3 * found$std.error)

  ages <- c(round(runif(590, 10, 50)), 10:19 + 0.37)
  expect_gt(mean(simulate(quick_mixture(ages), 2000)$x %in% ages), 0.9)
  capped <- pmin(round(rnorm(200, 88, 12)), 100)
  expect_lte(max(simulate(quick_mixture(capped), 2000)$x), 100)
})

test_that("a skewed column with zeros is imputed in proportion to its values", {
  set.seed(11)
  days <- replace(MASS::quine$Days, seq(1, 146, 4), NA)
  copies <- sapply(dp_impute(quick_mixture(data.frame(days, MASS::quine[1:4])), 200), `[[`, "days")
  expect_lt(max(copies), 10 * max(MASS::quine$Days))
  expect_within(
    mean(copies[is.na(days), ]), mean(days, na.rm = TRUE), 2 * sd(days, TRUE) / sqrt(109)
  )
})
