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

from_mixture_format_1 <- function(fit) {
  fit$kernel <- check_kernel(fit$kernel, "x", NULL)
  old <- fit$model
  old$unit <- old$unit %||% 1
  fit$model <- rlang::inject(new_model(
    fit$kernel$family, cells = nrow(fit$clusters), discrete = fit$kernel$family != "normal", !!!old
  ))
  fit$prior <- list(concentration = fit$concentration)
  fit$concentration <- NULL
  fit$format <- 2L
  fit
}
