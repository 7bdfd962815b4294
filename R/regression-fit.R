# What every regression shares. A model is a fit without its draws. Its class says which loss it
# has, and provides the generics here. Its `family` gives the link of any kind of model.

# The design of a model frame, as model.matrix() has it.
design_matrix <- function(model, frame, call) {
  UseMethod("design_matrix")
}

# `y`, and the `weights` as the response has changed them.
read_response <- function(model, frame, weights, call) {
  UseMethod("read_response")
}

# The fit with equal weights: its `coefficients`, the columns `kept`, the `root` that whitens those,
# the `null_space` of the others, and each row's working `information` and `residuals`. A model with
# no intercept of its own has an `origin` for its design and a `level` for its predictors.
anchor_fit <- function(model, host, rows) {
  UseMethod("anchor_fit")
}

# The coefficients in each draw of a new_sample(), with a row of NaN where none were found.
solve_sample <- function(model, host, sample, anchor) {
  UseMethod("solve_sample")
}

# For the limits with no prior: see limits-regression.R. `values` are the draws.
fit_sandwich <- function(model, host, problem, values) {
  UseMethod("fit_sandwich")
}

# `rows` are from frame_rows(), and a `type` of NULL is the model's usual one.
row_residuals <- function(model, rows, predictors, type, call) {
  UseMethod("row_residuals")
}

describe_loss <- function(model) {
  UseMethod("describe_loss")
}

# `request` is the user's call.
new_regression <- function(frame, request, family, contrasts, call, class = NULL, ...) {
  valid <- is.null(contrasts) || (is.list(contrasts) && rlang::is_named(contrasts))
  check_that(contrasts, valid, "a list named by variable", "contrasts", call)
  terms <- attr(frame, "terms")
  structure(
    list(
      terms = terms, levels = stats::.getXlevels(terms, frame), contrasts = contrasts,
      family = family, response_levels = levels(frame[[1]]), offset = attr(frame, "offset_code"),
      variables = attr(frame, "variables"), frame = frame, call = request, ...
    ),
    class = c(class, "dp_glm")
  )
}

# `model` may be an earlier fit.
fit_regression <- function(host, model, prior, draws, key = new_key()) {
  call <- host$call
  check_dp(prior, allow_empty = TRUE, call = call)
  check_that(prior, is_prior_on_rows(prior), prior_on_rows, "prior", call)
  if (prior$concentration > 0 && !is.null(model$offset) && !gives_design(prior$base)) {
    refuse(
      "With a prior, {.arg offset} must be in the formula, where the base's rows can give it.", call
    )
  }
  force(key)
  problem <- pose_regression(host, model, prior, key)
  anchor <- problem$anchor
  fit <- problem$model
  fit[c("format", "prior", "key", "columns", "kept", "null_space", "origin")] <- list(
    regression_format, prior, key, problem$columns, anchor$kept, anchor$null_space, anchor$origin
  )
  names <- names(term_positions(fit, complete = FALSE))
  check_size(5 * draws * length(names), call)
  values <- map_samples(host, problem, draws, key, function(sample, fresh) {
    solve_sample(fit, host, sample, anchor)
  })
  fit$failed <- failed_draws(values, call)
  if (length(fit$failed) > 0) values <- values[-fit$failed, , drop = FALSE]
  colnames(values) <- names
  fit$draws <- new_draws(values, if (has_no_prior(prior)) {
    student_allowances(host, fit_sandwich(fit, host, problem, values))
  })
  if (length(fit$failed) > 0) warn_of_failures(fit$failed, draws, call)
  fit
}

# The `model` with its contrasts fixed, the design's `columns`, the `anchor`, and the `data` in its
# coordinates with their scheme of weights and their `source` in the frame.
pose_regression <- function(host, model, prior, key) {
  rows <- frame_rows(model, host$call)
  model["contrasts"] <- list(attr(rows$x, "contrasts"))
  assign <- attr(rows$x, "assign")
  rows <- observed_rows(model, rows, host$call)
  collect_garbage(rows$x)
  anchor <- find_anchor(host, model, with_prior_rows(host, rows, model, prior, key))
  collect_garbage(rows$x)
  data <- whiten_rows(host, rows, anchor)
  frame <- model$frame
  data$scheme <- new_scheme(
    data$counts, data$weights, if (!is.null(frame[["(cluster)"]])) data$owners,
    frame[["(strata)"]][rows$source], attr(frame, "survey"), host$call
  )
  if (has_deviance(model) && has_no_prior(prior)) {
    data$dummies <- set_dummies_apart(host, rows$x, assign, anchor)
  }
  problem <- list(
    model = model, prior = prior, columns = colnames(rows$x), anchor = anchor, data = data,
    source = rows$source
  )
  rm(rows)
  collect_garbage(data$design)
  problem
}

# R would let its garbage grow to several times the size of a large design.
collect_garbage <- function(design) {
  if (length(design) > 2^22) gc()
}

prior_on_rows <- "a `dp_prior()` whose base, if any, is a function giving rows, or earlier rows"

is_prior_on_rows <- function(prior) {
  earlier <- is_earlier(prior$base) && !is_law(prior$base)
  observed_count(prior) == 0 && (prior$concentration == 0 || is.function(prior$base) || earlier)
}

# Cox and quantile fits inherit from `dp_glm` too, but have other losses.
has_deviance <- function(model) {
  identical(class(model), "dp_glm")
}

# How many sets of coefficients a model has: one, or one for each quantile.
n_fits <- function(model) {
  max(1, length(model[["probs"]]))
}

prob_column <- function(model, each) {
  if (!is.null(model[["probs"]])) list(prob = rep(model$probs, each = each))
}

coefficient_names <- function(fit) {
  if (n_fits(fit) == 1) {
    return(fit$columns)
  }
  paste0(fit$columns, "[", rep(number_labels(fit$probs), each = length(fit$columns)), "]")
}

draws_made <- function(fit) {
  nrow(fit$draws) + length(fit$failed)
}

failed_draws <- function(values, call) {
  failed <- which(is.na(rowSums(values)))
  if (length(failed) > nrow(values) / 2) {
    refuse(
      "The model's fit must converge on most draws, but failed on {length(failed)} of
       {nrow(values)}.",
      call
    )
  }
  failed
}

failure_note <- function(failed, draws) {
  paste0(
    "Scoring did not converge on ", length(failed), " of ", draws, " draws (", list_some(failed),
    "). They are left out, so the intervals may be too narrow. ",
    "A canonical link, or fewer terms, would be more stable."
  )
}

warn_of_failures <- function(failed, draws, call) {
  rlang::warn(failure_note(failed, draws), class = "bnprobust_convergence", call = call)
}
