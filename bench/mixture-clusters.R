# What the default call recovers: Rscript bench/mixture-clusters.R
# Numbers after the command choose tables.

source("bench/common.R")

# The default fit and clustering, their times, and the class of any warning.
run <- function(x, ...) {
  warned <- "none"
  note <- function(warning) {
    modes <- grepl("different modes", conditionMessage(warning))
    warned <<- if (modes) "modes" else class(warning)[1]
    invokeRestart("muffleWarning")
  }
  times <- c(
    system.time(fit <- withCallingHandlers(dp_mixture(x, ...), bnprobust_convergence = note))[[3]],
    system.time(found <- dp_clusters(fit)$cluster)[[3]]
  )
  list(fit = fit, found = found, times = times, warned = sub("bnprobust_", "", warned))
}

index <- function(found, truth) {
  sprintf("%.3f", mclust::adjustedRandIndex(found, truth))
}

recover <- function(label, centres, sizes, ...) {
  centres <- as.matrix(centres)
  truth <- rep(seq_len(nrow(centres)), rep_len(sizes, nrow(centres)))
  x <- centres[truth, , drop = FALSE] + rnorm(length(truth) * ncol(centres))
  best <- max.col(
    sweep(x %*% t(centres), 2, rowSums(centres^2) / 2 - log(tabulate(truth))), "first"
  )
  result <- run(x, ...)
  table_row(
    label, length(truth), nrow(centres), max(result$found), index(result$found, truth),
    index(best, truth), result$warned, sprintf("%.1f", result$times)
  )
}

recovery_head <- function() {
  table_head(
    "Data", "Rows", "True", "Found", "Rand index", "Best possible", "Warning", "Fit, s",
    "`dp_clusters()`, s"
  )
}

narrow <- function() {
  recovery_head()
  for (k in c(15, 50, 200)) recover("a line, 20 sd apart", 20 * seq_len(k), 10)
  for (sides in list(c(5, 3), c(10, 5), c(20, 10))) {
    recover("a grid, 20 sd apart", 20 * expand.grid(1:sides[1], 1:sides[2]), 10)
  }
  recover("a line, beside a column of noise", cbind(20 * 1:50, 0), 20)
  recover("a line, 10 sd apart", 10 * 1:50, 100)
  recover("a grid, 10 sd apart", 10 * expand.grid(1:10, 1:5), 100)
  recover("twelve rare ones beside one", 20 * rbind(0, expand.grid(1:4, 1:3)), c(1e5, rep(5, 12)))
  diagonal <- dp_kernel_normal(covariance = "diagonal")
  recover("600 columns", matrix(rnorm(2400, 0, 0.35), 4), 25, diagonal)
}

overlapping <- function() {
  recovery_head()
  for (columns in c(1, 2, 5, 10)) {
    for (gap in c(2, 2.5, 3, 4)) {
      centres <- switch(
        as.character(columns),
        `1` = gap * 1:4, `2` = gap * expand.grid(0:1, 0:1), gap / sqrt(2) * diag(columns)[1:4, ]
      )
      recover(paste(gap, "sd apart in", columns), centres, 5000)
    }
  }
}

labelled <- function() {
  cases <- list(
    iris = list(iris[1:4], iris$Species),
    crabs = list(MASS::crabs[4:8], paste(MASS::crabs$sp, MASS::crabs$sex)),
    thyroid = list(mclust::thyroid[-1], mclust::thyroid$Diagnosis),
    diabetes = list(mclust::diabetes[-1], mclust::diabetes$class),
    banknote = list(mclust::banknote[-1], mclust::banknote$Status),
    wdbc = list(mclust::wdbc[-(1:2)], mclust::wdbc$Diagnosis)
  )
  # Mclust() looks for its helpers on the search path.
  withr::local_package("mclust")
  table_head("Data", "Ours", "mclust", "Clusters: ours, mclust", "Warning")
  indices <- vapply(names(cases), function(name) {
    ours <- run(cases[[name]][[1]])
    # In wdbc's 30 columns, the models that iterate within each step take over ten minutes.
    slow <- if (name == "wdbc") c("VEE", "EVE", "VVE", "VEV")
    models <- setdiff(mclust::mclust.options("emModelNames"), slow)
    peer <- mclust::Mclust(cases[[name]][[1]], modelNames = models, verbose = FALSE)
    found <- list(ours$found, peer$classification)
    indices <- vapply(found, index, "", cases[[name]][[2]])
    table_row(name, indices, toString(vapply(found, max, 0)), ours$warned)
    as.double(indices)
  }, double(2))
  table_row("mean", sprintf("%.3f", rowMeans(indices)), "", "")
}

for (table in chosen(list(narrow, overlapping, labelled))) table()
