# Density regression beside its peers: Rscript bench/mixture-regression.R [parts]

source("bench/common.R")

dataset <- function(name, package) {
  get(utils::data(list = name, package = package, envir = environment()))
}
boston <- MASS::Boston
cases <- list(
  mcycle = list(accel ~ times, MASS::mcycle),
  geyser = list(duration ~ waiting, MASS::geyser),
  `Boston, 2 predictors` = list(medv ~ lstat + rm, boston),
  `Boston, 13 predictors` = list(medv ~ ., boston),
  airquality = list(Ozone ~ Solar.R + Wind + Temp, stats::na.omit(airquality)),
  GAGurine = list(GAG ~ Age, MASS::GAGurine),
  birthwt = list(bwt ~ age + lwt + factor(race) + factor(smoke), MASS::birthwt),
  quakes = list(stations ~ mag + depth, quakes),
  `UScrime, 15 predictors` = list(y ~ ., MASS::UScrime),
  `wdbc, 10 predictors` = list(Radius_extreme ~ ., dataset("wdbc", "mclust")[c(3:12, 23)])
)

# Each takes a formula, training rows and test rows, all with plain columns, and gives log
# densities.
peers <- list(
  lm = function(formula, train, test) {
    found <- stats::predict(stats::lm(formula, train), test, se.fit = TRUE)
    spread <- sqrt(found$se.fit^2 + found$residual.scale^2)
    stats::dt((test$y - found$fit) / spread, found$df, log = TRUE) - log(spread)
  },
  gaulss = function(formula, train, test) {
    smooth <- vapply(train[-1], function(x) is.numeric(x) && length(unique(x)) > 10, logical(1))
    # With smooths of a dozen predictors in the deviation too, one fit takes many minutes.
    many <- length(smooth) > 5
    size <- min(if (many) 4 else 10, nrow(train) %/% (4 * length(smooth)))
    terms <- ifelse(smooth & size > 2, sprintf("s(%s, k = %d)", names(smooth), size), names(smooth))
    spread <- if (size <= 2) "1" else if (many) names(smooth) else terms
    both <- list(stats::reformulate(terms, "y"), stats::reformulate(spread))
    unit <- stats::sd(train$y)
    train$y <- train$y / unit
    found <- stats::predict(mgcv::gam(both, mgcv::gaulss(), train), test, type = "response")
    stats::dnorm(test$y, unit * found[, 1], unit / found[, 2], log = TRUE)
  },
  PYregression = function(formula, train, test) {
    design <- function(rows) stats::model.matrix(formula, rows)[, -1, drop = FALSE]
    x <- scale(design(train))
    y <- scale(train$y)
    fit <- BNPmix::PYregression(
      c(y), x, list(niter = 1500, nburn = 500, print_message = FALSE),
      output = list(
        grid_x = scale(design(test), attr(x, "scaled:center"), attr(x, "scaled:scale")),
        grid_y = (test$y - mean(train$y)) / stats::sd(train$y), out_type = "MEAN"
      )
    )
    log(diag(drop(fit$density)) / stats::sd(train$y))
  }
)

# A point mass scores a probability, which is no density. Spread over the least gap between values,
# it would score higher still, so it is spread over a tenth of the deviation.
held_out <- function(formula, train, test) {
  fit <- suppressWarnings(dp_mixture(formula, train), classes = "bnprobust_convergence")
  found <- stats::predict(fit, test, "log_density")
  below <- stats::predict(fit, replace(test, "y", test$y - 1e-9), "cdf")$estimate
  # The share below a tied value is uniform over its jump.
  share <- below + stats::runif(nrow(test)) * (stats::predict(fit, test, "cdf")$estimate - below)
  at_mass <- if (is.null(found$mass)) 0 else found$mass
  cbind(
    ours = found$estimate - at_mass * log(stats::sd(train$y) / 10),
    covered = abs(share - 0.5) < 0.45
  )
}

accuracy <- function(with_peers = TRUE) {
  if (!with_peers) peers <- list()
  table_head("Data", "bnprobust", "90% intervals cover", names(peers))
  scores <- lapply(names(cases), function(name) {
    frame <- stats::model.frame(cases[[name]][[1]], cases[[name]][[2]])
    frame <- data.frame(stats::setNames(c(frame), c("y", paste0("x", seq_along(frame)[-1]))))
    fold <- withr::with_seed(1, sample(rep_len(1:5, nrow(frame))))
    rows <- do.call(rbind, lapply(1:5, function(k) {
      apply_to <- function(method) method(y ~ ., frame[fold != k, ], frame[fold == k, ])
      cbind(apply_to(held_out), do.call(cbind, lapply(peers, apply_to)))
    }))
    table_row(name, sprintf("%.2f", colMeans(rows)))
    rows
  })
  table_row("mean", sprintf("%.3f", rowMeans(sapply(scores, colMeans))))
  cat("Coverage over all rows:", mean(do.call(rbind, scores)[, "covered"]), "\n")
}

speed <- function() {
  data <- MASS::mcycle
  at <- data.frame(times = c(15, 25, 35), accel = c(-25, -70, 20))
  sizes <- function(series, chains) {
    apply(series, 2, function(x) posterior::ess_bulk(matrix(x, ncol = chains)))
  }
  peer_time <- system.time(peer <- BNPmix::PYregression(
    data$accel, data$times, list(niter = 21000, nburn = 1000, print_message = FALSE),
    output = list(grid_x = at$times, grid_y = at$accel)
  ))[["elapsed"]]
  series <- t(apply(peer$clust, 1, function(labels) {
    c(length(unique(labels)), entropy(table(labels)))
  }))
  # A fit that fails its diagnostics runs again, so its time and its effective size vary together.
  fit_time <- system.time(fits <- replicate(20, dp_mixture(accel ~ times, data), FALSE))[[3]] / 20
  fit <- fits[[1]]
  ours <- rowMeans(sapply(fits, function(fit) sizes(fit$summaries[, 1:2], 4)))
  rates <- cbind(sizes(series, 1) / peer_time, ours / fit_time)
  table_head("Work", "Beside", "Peer", "bnprobust", "Target", "Reached")
  for (j in 1:2) {
    table_row(
      paste("effective draws a second of", colnames(fit$summaries)[j]), "PYregression()",
      signif(rates[j, ], 3), "50x", times_faster(rates[j, 2], rates[j, 1])
    )
  }
  grid <- data.frame(times = seq(2, 58, length.out = 200))
  compare_times(
    "three quantile curves at 200 points, ms", "the fit", "1x", fit_time,
    seconds(stats::predict(fit, grid, "quantile", probs = c(0.1, 0.5, 0.9)))
  )
}

for (part in chosen(list(accuracy, speed))) part()
