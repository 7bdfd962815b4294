# Saved mixtures and kernels, of any format.

# A change to the fields of a `dp_mixture` needs a new number and a migration. A new kernel, or a
# new column of the draws, does not.
mixture_format <- 2L

# Returns the fit in today's format.
check_mixture <- function(x, arg = caller_arg(x), call = caller_env()) {
  check_that(x, inherits(x, "dp_mixture"), "a result of `dp_mixture()`", arg, call)
  fit <- if (identical(x$format, 1L)) from_mixture_format_1(x) else x
  check_format(fit, mixture_format, arg, call)
  fit
}

# Kernels saved beside format 1 had no class for their family.
check_kernel <- function(x, arg, call) {
  check_that(x, inherits(x, "dp_kernel"), "a kernel, such as `dp_kernel_normal()`", arg, call)
  do.call(new_kernel, unclass(x))
}

check_kernels <- function(kernel, call) {
  if (!rlang::is_bare_list(kernel)) {
    return(check_kernel(kernel, "kernel", call))
  }
  lapply(kernel, check_kernel, "kernel", call)
}

# Format 1 had a matrix of numbers, under one kernel. It spread its ties, and kept no record of
# that.
from_mixture_format_1 <- function(fit) {
  fit$kernel <- check_kernel(fit$kernel, "x", NULL)
  old <- fit$model
  frame <- as_table(fit$data$values, "x", NULL)
  units <- if (is.list(fit$data$units)) fit$data$units else list(fit$data$units)
  frame[] <- Map(with_units, frame, units)
  columns <- lapply(stats::setNames(seq_along(frame), names(frame)), function(j) {
    switch(fit$kernel$family,
      normal = new_column(
        "normal", continuous = TRUE, centre = old$centre[j], unit = old$unit[j], step = 0,
        units = units_of(frame[[j]]), censored = FALSE, whole = FALSE
      ),
      poisson = new_column(
        "poisson", summed = new_summed("poisson", old$shape, old$rate, c(FALSE, old$learn_rate))
      ),
      binomial = new_column("binomial", summed = new_summed("binomial", old$shape1, old$shape2))
    )
  })
  normal <- if (fit$kernel$family == "normal") {
    c(old[c("mean", "mean_weight", "df", "scale", "learn_mean_weight", "learn_scale")], list(
      diagonal = old$family == "diagonal", learn_mean = FALSE, learn_df = FALSE,
      learn_correlation = FALSE
    ))
  }
  fit$model <- new_model(columns, normal, nrow(frame))
  fit$data <- list(
    frame = frame, named = has_column_names(fit$data$values), dropped = 0L,
    sizes = lapply(frame, function(column) fit$data$size)
  )
  fit$prior <- list(concentration = fit$concentration)
  fit$concentration <- NULL
  fit$format <- 2L
  fit
}
