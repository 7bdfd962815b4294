# The heading of a mixture's print: its model, and what was inferred from the data.

describe_mixture <- function(fit) {
  data <- fit$data
  size <- cli::pluralize("{nrow(data$frame)} row{?s} of {length(data$frame)} column{?s}")
  lines <- c(
    paste(prior_family(fit$prior), "mixture of", size),
    if (!is.null(data$formula)) {
      paste("Predicts", names(data$frame)[1], "from", list_some(names(data$frame)[-1], 6))
    },
    describe_dropped(data$dropped), describe_incomplete(data$frame), describe_kernels(fit),
    describe_columns(fit), describe_partition_prior(fit$prior), describe_chains(fit),
    describe_score(fit)
  )
  c(strwrap(lines, getOption("width"), exdent = 2), "")
}

describe_partition_prior <- function(prior) {
  paste0(sub("^(.)", "\\U\\1", names(prior), perl = TRUE), ": ", vapply(prior, format, ""))
}

describe_chains <- function(fit) {
  cli::pluralize("{fit$chains} chain{?s} of {nrow(fit$summaries) / fit$chains} draw{?s}")
}

describe_incomplete <- function(frame) {
  missing <- sum(missing_cells(frame) > 0)
  censored <- sum(vapply(Filter(function(x) inherits(x, "Surv"), frame), function(x) {
    sum(unclass(x)[, ncol(x)] != 1 & !is_missing_cell(x))
  }, integer(1)))
  c(
    if (missing > 0) cli::pluralize("{missing} row{?s} with missing cells kept."),
    if (censored > 0) cli::pluralize("{censored} cell{?s} censored.")
  )
}

describe_kernels <- function(fit) {
  kernels <- vapply(kernels_by_column(fit$kernel, fit$data, NULL), format_kernel, "")
  learned <- vapply(fit$model$columns, function(x) is_categorical(x) && is.na(x$shape), logical(1))
  kernels[learned] <- "categorical (shape from the data)"
  kernels[vapply(fit$model$columns, inherits, logical(1), "dp_column_latent")] <- "probit"
  groups <- split(names(kernels), factor(kernels, unique(kernels)))
  columns <- if (length(groups) > 1) paste(" for", vapply(groups, list_some, "", 6))
  paste0("Kernel", columns, ": ", names(groups))
}

describe_columns <- function(fit) {
  line <- function(title, describe) {
    found <- unlist(lapply(fit$model$columns, describe))
    if (length(found) > 0) {
      paste0(title, ": ", list_some(paste0(names(found), " (", found, ")"), 12))
    }
  }
  number <- function(x, column) {
    shown <- function(x) {
      format(if (is.finite(x)) with_units(x, column$units) else x, digits = 4, scientific = 8)
    }
    vapply(x, shown, "")
  }
  c(
    line("Rounded, with the step", function(column) {
      if (isTRUE(column$step > 0)) {
        paste0(if (is.null(column$origin)) "about ", format(column$step, digits = 2))
      }
    }),
    line("Point masses", function(column) {
      if (length(column$masses) > 0) {
        paste0(if (!column$continuous) "only ", list_some(number(column$masses, column), 5))
      }
    }),
    line("Bounds", function(column) {
      if (column$continuous && any(is.finite(column$support))) {
        paste(number(column$support, column), collapse = " to ")
      }
    })
  )
}
