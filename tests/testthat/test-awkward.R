calls <- withr::with_seed(1, export_calls())

# Runs `check(result, label, plain)` with each of the `forms` in each argument that takes numbers.
for_each_form <- function(forms, check) {
  for (name in names(calls)) {
    arguments <- calls[[name]]$arguments
    plain <- outcome(name, arguments)
    for (argument in calls[[name]]$numbers) {
      for (form in names(forms)) {
        changed <- replace(arguments, argument, list(forms[[form]](arguments[[argument]])))
        check(outcome(name, changed), paste(name, argument, form), plain)
      }
    }
  }
}

test_that("the table of calls covers every export, and each is valid", {
  exports <- getNamespaceExports("bnprobust")
  ours <- exports[!startsWith(exports, "dist_") & !exports %in% c("tidy", "glance", "augment")]
  expect_identical(setdiff(ours, names(calls)), character())
  for (name in names(calls)) expect_false(is_refusal(outcome(name, calls[[name]]$arguments)))
})

test_that("numbers as users hold them give what plain numbers give", {
  forms <- list(
    integer = as.integer, series = stats::ts, long = bit64::as.integer64,
    spss = function(x) spss_column(x, 99),
    labelled = function(x) structure(x, labels = c(low = 1), class = c("labelled", "numeric")),
    as_is = I, array = as.array
  )
  for_each_form(forms, function(result, label, plain) {
    expect_equal(shown_numbers(result), shown_numbers(plain), label = label)
  })
})

test_that("a time difference is refused just where it meets numbers that have no units", {
  compared <- "^dp_(posterior x|cdf|surv|incid|sample_bins|draws|contrast|kernel_normal)|^predict"
  days <- list(days = function(x) as.difftime(x, units = "days"))
  for_each_form(days, function(result, label, plain) {
    if (grepl(compared, label)) {
      expect_match(conditionMessage(result), "plain numbers, not time differences", label = label)
    } else {
      expect_equal(shown_numbers(result), shown_numbers(plain), label = label)
    }
  })
})

test_that("single numbers in any wrapping give what plain ones give", {
  for (name in names(calls)) {
    arguments <- calls[[name]]$arguments
    for (argument in names(Filter(function(x) is.double(x) && length(x) == 1, arguments))) {
      long <- replace(arguments, argument, list(bit64::as.integer64(arguments[[argument]])))
      expect_equal(
        shown_numbers(outcome(name, long)), shown_numbers(outcome(name, arguments)),
        label = paste(name, argument)
      )
    }
  }
})

test_that("a column gives what plain numbers give, unless a vector there is a row", {
  forms <- list(
    scaled = function(x) scale(x, 0, 1), tibble = function(x) tibble::tibble(x = x),
    table = function(x) as.table(stats::setNames(x, paste0("x", seq_along(x))))
  )
  for_each_form(forms, function(result, label, plain) {
    if (grepl(" (alpha|on) [st][ci]|^ddirichlet x [st][ci]|weights tibble", label)) {
      # A matrix of parameters has a distribution in each row, and here that is valid.
      expect_true(is_refusal(result) || startsWith(label, "rdirichlet"), label = label)
    } else if (label == "dp_posterior x table") {
      expect_match(conditionMessage(result), "cells are the counts")
    } else {
      expect_equal(shown_numbers(result), shown_numbers(plain), label = label)
    }
  })
})

test_that("factors, text and missing values are refused wherever numbers are needed", {
  forms <- list(
    factor = factor, comma = function(x) replace(x, 2, "1,5"), list = as.list,
    absent = function(x) replace(x, 2, "n/a"), missing = function(x) x * NA,
    coded = function(x) spss_column(x, x[1]), unknown = function(x) structure(x, class = "bits")
  )
  # A mixture takes missing cells, and a meta-analysis drops them.
  taken <- c(
    paste(
      c("dp_mixture x", "predict.dp_mixture newdata", "dp_meta estimate", "dp_meta std.error"),
      "coded"
    ),
    "predict.dp_mixture newdata missing", "dp_mixture x factor"
  )
  for_each_form(forms, function(result, label, plain) {
    expect_identical(is_refusal(result), !label %in% taken, label = label)
    if (grepl("comma|absent", label) && is_refusal(result)) {
      expect_match(conditionMessage(result), "1,5|n/a", label = label)
    }
  })
})

test_that("extreme and degenerate numbers give numbers, except where they are invalid", {
  forms <- list(
    infinite = function(x) replace(x, 2, Inf), negative = function(x) -x, zero = function(x) 0 * x,
    empty = function(x) x[0], single = function(x) x[1], logical = function(x) x > 2,
    shifted = function(x) x + 1e9, tiny = function(x) x * 1e-9
  )
  refused <- character()
  for_each_form(forms, function(result, label, plain) {
    if (is_refusal(result)) {
      refused <<- c(refused, label)
    } else {
      expect_false(any(is.nan(shown_numbers(result))), label = label)
    }
  })
  invalid <- strsplit(readLines(test_path("invalid-forms.txt")), ":? ")
  expect_setequal(refused, unlist(lapply(invalid, function(x) paste(x[1], x[2], x[-(1:2)]))))
})

test_that("no argument of any export takes nonsense without a refusal of ours", {
  skip_on_cran()
  points <- c("q", "times", "breaks", "above", "below", "lower")
  nonsense <- list(NA, "n/a", factor("1"), list(list()), quote(stop("parsed")), 1i, -Inf, new.env())
  for (name in names(calls)) {
    arguments <- calls[[name]]$arguments
    optional <- names(formals(get0(paste0(name, ".default"), ifnotfound = name)))
    for (argument in setdiff(c(names(arguments), optional), c("...", "subset", "na.action"))) {
      for (value in nonsense) {
        result <- outcome(name, replace(arguments, argument, list(call("quote", value))))
        meaningful <- identical(value, -Inf) && (argument %in% points || name == "dr_breakdown")
        # A mixture takes categories and missing cells.
        meaningful <- meaningful || paste(name, argument, class(value)[1]) %in% c(
          "dp_mixture x character", "dp_mixture x factor", "predict.dp_mixture newdata logical"
        )
        expect_true(
          is_refusal(result) || meaningful, label = paste(name, argument, deparse(value)[1])
        )
      }
    }
    if ("..." %in% optional) expect_true(is_refusal(outcome(name, arguments, unknown = 1)))
  }
})

test_that("data near 1e9, or scaled by 1e-9, give the same answer moved", {
  set.seed(2)
  x <- round(stats::rnorm(60, c(0, 4)) * 1024) / 1024
  group <- rep(1:2, 30)
  locations <- function(y) {
    post <- dp_posterior(y)
    withr::with_seed(3, c(
      limits(dp_mean(post)), limits(dp_quantile(post, 0.3)), dp_draws(post, "mean", 5),
      dp_sample_urn(post, 3), dr_range(y, 1)$low, coef(dp_lm(y ~ 0 + factor(group), draws = 20)),
      tidy(quick_mixture(y))$mean
    ))
  }
  plain <- locations(x)
  expect_within(locations(x + 1e9) - 1e9, plain, 1e-5)
  expect_within(locations(x * 1e-9) * 1e9, plain, 1e-5)
})
