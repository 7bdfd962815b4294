# Mixtures of data as it comes, beside their peers: Rscript bench/mixture-tables.R [parts]

source("bench/common.R")

quiet_mixture <- function(...) {
  suppressWarnings(dp_mixture(...), classes = "bnprobust_convergence")
}

with_gaps <- function(data, share = 0.1) {
  data[] <- lapply(data, function(x) replace(x, stats::runif(length(x)) < share, NA))
  data
}

# Each class has its own chances of the levels of each factor.
latent_classes <- function(class, columns, levels = 4) {
  draw <- function() {
    below <- t(apply(rdirichlet(max(class), rep(1, levels)), 1, cumsum))
    factor(1 + rowSums(stats::runif(length(class)) > below[class, -levels]), seq_len(levels))
  }
  data.frame(stats::setNames(replicate(columns, draw(), FALSE), paste0("f", seq_len(columns))))
}

# Both are judged by the entropy of the clusters' proportions, and by their number.
factors <- function() {
  data <- with_gaps(latent_classes(sample(4, 5000, TRUE), 10))
  peer_time <- system.time(utils::capture.output({
    model <- NPBayesImputeCat::CreateModel(data, NULL, 20, 0, 0.25, 0.25, 1)
    model$SetTrace(c("k_star", "nu"), 20000)
    model$Run(1000, 20000, 1, TRUE)
  }))[["elapsed"]]
  trace <- model$GetTrace()
  peer <- c(posterior::ess_bulk(apply(trace$nu, 1, entropy)), posterior::ess_bulk(c(trace$k_star)))
  time <- system.time(fit <- quiet_mixture(data))[["elapsed"]]
  ours <- apply(posterior::as_draws(fit)[, , c("entropy", "n_clusters")], 3, posterior::ess_bulk)
  table_head("Effective draws a second of", "NPBayesImputeCat", "bnprobust", "Target", "Reached")
  for (j in 1:2) {
    rates <- c(peer[j] / peer_time, ours[[j]] / time)
    table_row(names(ours)[j], signif(rates, 3), "20x", times_faster(rates[2], rates[1]))
  }
  cat("Seconds:", peer_time, time, "; the peer's effective sizes:", round(peer), "\n")
}

# The error of 20 imputations pooled: in deviations for a number, and Brier's for a category. An
# interval is Rubin's for a column's mean, and covers if it holds the mean before cells were hidden.
judge_imputations <- function(copies, truth, hidden) {
  m <- length(copies)
  each <- sapply(names(truth), function(name) {
    at <- is.na(hidden[[name]]) & !is.na(truth[[name]])
    drawn <- sapply(copies, function(copy) as.double(copy[[name]][at]))
    true <- as.double(truth[[name]][at])
    if (is.factor(truth[[name]])) {
      shares <- sapply(
        seq_along(levels(truth[[name]])), function(k) rowMeans(drawn == k) - (true == k)
      )
      return(c(sqrt(mean(rowSums(shares^2))), NA, NA))
    }
    gap <- rowMeans(drawn) - true
    reach <- stats::qt(0.975, m - 1) * sqrt(1 + 1 / m)
    c(
      sqrt(mean(gap^2)) / stats::sd(truth[[name]], na.rm = TRUE),
      mean(abs(gap) <= reach * apply(drawn, 1, stats::sd)),
      abs(mean(gap)) <= reach * stats::sd(colMeans(drawn))
    )
  })
  rowMeans(each, na.rm = TRUE)
}

imputation <- function() {
  tables <- list(
    survey = MASS::survey, airquality = airquality, Pima.te = MASS::Pima.te, crabs = MASS::crabs[-3]
  )
  methods <- list(
    bnprobust = function(data, m) dp_impute(quiet_mixture(data), m),
    mice = function(data, m) mice::complete(mice::mice(data, m, printFlag = FALSE), "all")
  )
  table_head(
    "Data", "Method", "Error", "Cells covered", "Means covered", "Seconds, m = 5", "m = 20"
  )
  found <- sapply(names(tables), simplify = "array", function(name) {
    gaps <- replicate(3, with_gaps(tables[[name]]), FALSE)
    sapply(names(methods), function(method) {
      figures <- rowMeans(sapply(gaps, function(hidden) {
        time <- system.time(copies <- methods[[method]](hidden, 20))[["elapsed"]]
        few <- system.time(methods[[method]](hidden, 5))[["elapsed"]]
        c(judge_imputations(copies, tables[[name]], hidden), few, time)
      }))
      table_row(name, method, sprintf("%.3f", figures))
      figures
    })
  })
  for (method in names(methods)) table_row(
    "mean", method, sprintf("%.3f", rowMeans(found[, method, ]))
  )
}

large_table <- function() {
  class <- sample(4, 1e5, TRUE)
  numbers <- 3 * diag(5)[class, ] + matrix(stats::rnorm(5e5), ncol = 5)
  data <- with_gaps(cbind(data.frame(numbers), latent_classes(class, 5)))
  time <- system.time(fit <- dp_mixture(data))[["elapsed"]]
  summary_time <- system.time(found <- dp_clusters(fit)$cluster)[["elapsed"]]
  table_head("Work", "Seconds", "dp_clusters()", "Clusters", "Adjusted Rand index")
  table_row(
    "1e5 rows, 5 numeric and 5 factor columns, a tenth missing", round(time, 1),
    round(summary_time, 1), max(found), round(mclust::adjustedRandIndex(found, class), 3)
  )
}

rounded <- function() {
  x <- stats::rnorm(1e6, c(0, 4, 8, 12))
  step <- diff(range(x)) / 199
  times <- vapply(list(x, step * round(x / step)), function(values) {
    system.time(quiet_mixture(values))[["elapsed"]]
  }, double(1))
  table_head("Work", "Beside", "Its ms", "Ours", "Target", "Reached")
  compare_times("1e6 values rounded to 200 levels", "the same unrounded", "1x", times[1], times[2])
}

# Densities and point masses are not comparable, so each method is scored on the log probability of
# the cell that a value was recorded to. `BNPROBUST_OLD_LIBRARY` may hold an
# earlier version.
bounded <- function() {
  cases <- list(
    `swiss$Catholic` = list(swiss$Catholic, c(0, 100), 0.01),
    `swiss$Agriculture` = list(swiss$Agriculture, c(0, 100), 0.1),
    `Boston$age` = list(MASS::Boston$age, c(0, 100), 0.1),
    `Boston$zn` = list(MASS::Boston$zn, c(0, 100), 0.5),
    rivers = list(rivers, c(0, Inf), 1),
    sunspot.year = list(c(sunspot.year), c(0, Inf), 0.1),
    `quine$Days` = list(MASS::quine$Days, c(0, Inf), 1),
    `colon$nodes` = list(c(stats::na.omit(survival::colon$nodes[c(TRUE, FALSE)])), c(0, Inf), 1),
    `rotterdam$pgr` = list(survival::rotterdam$pgr[1:1000], c(0, Inf), 1)
  )
  own_cdf <- function(train, at, ...) {
    stats::predict(suppressWarnings(bnprobust::dp_mixture(train, ...)), at, "cdf")$estimate
  }
  old <- Sys.getenv("BNPROBUST_OLD_LIBRARY")
  methods <- c(
    bnprobust = function(train, at, support) own_cdf(train, at, support = support),
    `without support` = function(train, at, support) own_cdf(train, at),
    earlier = if (nzchar(old)) {
      function(train, at, support) callr::r(own_cdf, list(train, at), c(old, .libPaths()))
    },
    mclust = function(train, at, support) {
      # cdfMclust() would sort the points.
      fit <- mclust::densityMclust(train, plot = FALSE, verbose = FALSE)$parameters
      colSums(fit$pro * stats::pnorm(outer(-fit$mean, at, `+`) / sqrt(fit$variance$sigmasq)))
    }
  )
  table_head("Data", names(methods))
  scores <- sapply(names(cases), function(name) {
    x <- cases[[name]][[1]]
    fold <- sample(rep_len(1:5, length(x)))
    found <- vapply(methods, function(method) {
      mean(unlist(lapply(1:5, function(k) {
        ends <- outer(x[fold == k], c(-0.5, 0.5) * cases[[name]][[3]], `+`)
        cdf <- matrix(method(x[fold != k], c(ends), cases[[name]][[2]]), ncol = 2)
        log(pmax(cdf[, 2] - cdf[, 1], 1e-12))
      })))
    }, double(1))
    table_row(name, sprintf("%.3f", found))
    found
  })
  table_row("mean", sprintf("%.3f", rowMeans(scores)))
}

for (part in chosen(list(factors, imputation, large_table, rounded, bounded))) part()
