#' The Bayesian bootstrap of any fitted model
#'
#' Fits `model` again under each draw of random weights for its rows, and evaluates a statistic on
#' each fit. The model's function must take `weights` that multiply each row's loss, as
#' [stats::lm()], [stats::glm()], [stats::nls()] and [survival::survreg()] do. Any weights that it
#' already has are multiplied by the random ones, which have a mean of 1.
#'
#' The model's call is evaluated again, so its data must still be at hand. A model whose refit does
#' not give the same statistic, or does not respond to weights, is refused. So are mixed models,
#' whose weights are precisions. Values that are missing in the model itself, such as aliased
#' coefficients, are left out. The warnings of the refits are gathered into one.
#'
#' Up to 1000 rows or clusters, the model is also fitted without each, for its limits: see
#' [bnprobust-limits]. Under a `future` plan, slow refits go to its workers. [dp_lm()] and
#' [dp_glm()] are far faster for the models that they cover.
#'
#' @section Statistics that use the rows:
#' Every refit has the same rows, and only its weights differ. So a statistic that averages over the
#' rows must weight them by `weights(fit)`. Otherwise, as with `sd(resid(fit))` or an unweighted
#' area under the ROC curve, it hardly varies.
#'
#' As a check, the model is fitted under a few sets of whole-number weights, and to the rows
#' repeated that often. A statistic that responds to the weights plainly less, or otherwise, is
#' refused. So is one that pairs the fit's rows with other data and never reads the weights. The
#' check can miss a statistic that is only partly unweighted, and cannot see an average over
#' `predict(fit, newdata)`, which holds `newdata` fixed unless you weight it. If the model cannot be
#' fitted under those weights or to the repeated rows, the check is skipped without a warning, and
#' any statistic is accepted.
#'
#' @param model A fitted model that keeps its call.
#' @param statistic A function of a fitted model that returns numbers.
#' @param ... Arguments of the statistic.
#' @param cluster,strata,fpc How the rows were sampled, looked up in the model's data: see
#'   [bnprobust-surveys]. Unless it is given, `cluster` is the model's own: its `cluster` argument
#'   or `cluster()` term, or else the `id` of a [survival::coxph()].
#' @param counts For a model that was fitted to a frequency table, the counts that it had as its
#'   `weights`.
#' @inheritParams dp_sample_measure
#' @returns Draws, as from [dp_draws()].
#' @examples
#' model <- nls(mpg ~ a + b / wt, mtcars, start = c(a = 1, b = 10))
#' dp_bootstrap(model, draws = 200)
#' dp_bootstrap(model, function(fit) predict(fit, data.frame(wt = 3)), draws = 200)
#'
#' # An average over the rows takes the weights of the draw
#' absolute_error <- function(fit) weighted.mean(abs(resid(fit)), weights(fit))
#' dp_bootstrap(lm(dist ~ speed, cars), absolute_error, draws = 200)
#' @export
dp_bootstrap <- function(model, statistic = coef, draws = 4000, ..., cluster, strata, fpc, counts,
                         threads = getOption("mc.cores", 2L)) {
  call <- environment()
  host <- new_host(threads, "Refitting")
  draws <- check_count(draws)
  check_that(statistic, is.function(statistic), "a function of a fitted model", "statistic", call)
  # coef() would swallow a misspelt `cluster`, and `weights` belong to the model.
  misplaced <- ...names() %in% setdiff(c("weights", "data", "prior"), names(formals(statistic)))
  if (identical(statistic, coef) || any(misplaced)) check_dots_unused(...)
  source <- read_model(model, parent.frame(), call)
  expected <- from_user(
    statistic(with_unit_weights(model, source$weights), ...), "`statistic` failed on `model`.", call
  )
  if (!holds_numbers(expected) || all(is.na(expected))) {
    refuse("{.arg statistic} must return numbers, but returned {describe(expected)}.", call)
  }
  request <- match.call()
  request <- request[c(1, which(names(request) %in% sampling_arguments))]
  if (!"cluster" %in% names(request)) request$cluster <- own_clusters(model, source, call)
  rows <- bootstrap_rows(host, source, request, parent.frame())
  evaluate <- bind_values(statistic, is.na(expected), ...)
  refit <- new_refit(source, rows, evaluate)
  check_reproduced(refit, rows$object, expected[!is.na(expected)], call)
  if (!identical(statistic, coef)) check_weighted(source, evaluate, call)
  attr(refit, "uses") <- list(statistic, ..., rlang::new_function(NULL, source$call, source$env))
  result <- gather_warnings(own_statistic(refit, call)(host, rows$object, draws, 1e-8), call)
  new_draws(result$values, result$allowances)
}

# Their `weights` do not multiply the loss of a row, or are not all that their fit depends on.
unsuited_models <- c(
  "merMod", "lme", "gls", "glmmTMB", "geeglm", "rlm", "lmrob", "svyglm", "svycoxph", "dp_glm",
  "stanreg", "brmsfit"
)

# The model's `call`, the `env` in which that finds its `data`, its `formula` and that one's
# `home`, the `weights` of all the rows, and the rows `used`.
read_model <- function(model, caller, call) {
  code <- if (!missing(model)) tryCatch(stats::getCall(model), error = function(error) NULL)
  check_that(model, is.call(code), "a fitted model that keeps its call", "model", call)
  if (inherits(model, unsuited_models) && !identical(code[["wt.method"]], "case")) {
    refuse(c(
      "{.arg model} must take weights that multiply each row's loss, unlike a
       {.cls {class(model)[1]}}.",
      i = if (inherits(model, "rlm")) "Fit it with {.code wt.method = \"case\"}."
    ), call)
  }
  formula <- tryCatch(stats::formula(model), error = function(error) NULL)
  check_that(model, inherits(formula, "formula"), "a model with a formula", "model", call)
  home <- environment(formula) %||% caller
  env <- if (all(vapply(all.vars(code[["data"]]), exists, logical(1), home))) home else caller
  failure <- "The data of `model` could not be found."
  data <- from_user(eval(code[["data"]], env), failure, call)
  size <- from_user(count_rows(formula, data, home), failure, call)
  weights <- from_user(eval(code[["weights"]], data, home), failure, call) %||% rep(1, size)
  if (is.matrix(weights) || length(weights) != size || size == 0) {
    refuse("{.arg model} must have {size} weights, one a row, not {describe(weights)}.", call)
  }
  # The variable that held the formula may have changed, or gone.
  if (is.name(code[["formula"]])) code$formula <- formula
  list(
    call = code, env = env, data = data, formula = formula, home = home,
    weights = as_doubles(weights, "The model's weights", call),
    used = used_rows(model, if (is.data.frame(data)) rownames(data) else seq_len(size))
  )
}

count_rows <- function(formula, data, home) {
  if (is.data.frame(data)) {
    return(nrow(data))
  }
  max(vapply(all.vars(formula), function(name) {
    NROW(tryCatch(eval(as.name(name), data, home), error = function(error) NULL))
  }, double(1)))
}

# A statistic may read weights(), which a fit can lack if its `weights` were all 1.
with_unit_weights <- function(model, weights) {
  if (is.list(model) && is.null(model[["weights"]]) && all(weights == 1, na.rm = TRUE)) {
    fitted <- tryCatch(NROW(stats::na.omit(stats::residuals(model))), error = function(error) 0)
    if (fitted > 0) model$weights <- rep(1, fitted)
  }
  model
}

# The clusters that the model was itself told of, or NULL.
own_clusters <- function(model, source, call) {
  term <- cluster_term(source$formula)
  code <- source$call[["cluster"]] %||% source$call[["clusters"]] %||% term[[2]] %||%
    if (inherits(model, "coxph")) source$call[["id"]]
  labels <- read_labels(code, source$data, source$home, "cluster", call)
  if (anyDuplicated(labels)) labels
}

# Not by terms(), which a nonlinear formula would stop.
cluster_term <- function(code) {
  if (rlang::is_call(code, "cluster", n = 1)) {
    return(code)
  }
  if (rlang::is_call(code, c("~", "+"))) Reduce(`%||%`, lapply(as.list(code)[-1], cluster_term))
}

# A row that is wrongly taken to be used gets a weight that changes nothing.
used_rows <- function(model, names) {
  frame <- tryCatch(suppressWarnings(stats::model.frame(model)), error = function(error) NULL)
  used <- match(rownames(frame), names)
  if (length(used) == 0 || anyNA(used)) seq_along(names) else used
}

# The `object` is a process on the numbers of the rows. Its weights, which sum to 1, are multiplied
# by `scales` to give the model's.
bootstrap_rows <- function(host, source, request, caller) {
  weights <- source$weights
  size <- length(weights)
  used <- seq_len(size) %in% source$used & weights > 0 & !is.na(weights)
  designed <- any(c("cluster", "strata", "fpc") %in% names(request))
  counted <- "counts" %in% names(request)
  request$subset <- used
  if (designed) request$weights <- if (counted) rep(1, size) else weights
  frame <- read_frame(
    rlang::new_formula(rlang::call2(base::seq_len, size), 1, caller), source$data, request,
    stats::na.pass, caller, host$call, c(sampling_arguments, "subset")
  )
  if (counted && !isTRUE(all.equal(as.double(frame[["(counts)"]]), weights[used]))) {
    refuse("{.arg counts} must be the weights with which {.arg model} was fitted.", host$call)
  }
  list(
    object = frame_posterior(host, frame, dp_prior(0)), used = used,
    scales = if (designed || counted) rep(sum(weights[used]), size) else weights * sum(used)
  )
}

# `statistic` without the values that are `absent` in the model itself.
bind_values <- function(statistic, absent, ...) {
  force(statistic)
  if (any(absent)) function(fit) statistic(fit, ...)[!absent] else function(fit) statistic(fit, ...)
}

# A function of the numbers of some rows and their weights.
new_refit <- function(source, rows, evaluate) {
  force(evaluate)
  code <- source$call
  env <- source$env
  start <- replace(source$weights, rows$used, 0)
  used <- rows$used
  scales <- rows$scales
  rm(source, rows)
  fit <- function(weights) {
    # Whole numbers matter only to a likelihood.
    withCallingHandlers(evaluate(fit_weighted(code, weights, env)), warning = function(warning) {
      if (grepl("non-integer", conditionMessage(warning))) invokeRestart("muffleWarning")
    })
  }
  function(x, w) {
    weights <- replace(start, x, w * scales[x])
    if (length(x) == sum(used)) {
      return(fit(weights))
    }
    # A row is being left out, and some models refuse a weight of 0.
    tryCatch(fit(weights), error = function(error) {
      fit(replace(weights, used & weights == 0, 1e-10 * min(weights[x])))
    })
  }
}

fit_weighted <- function(code, weights, env) {
  code$weights <- weights
  with_unit_weights(eval(code, env), weights[weights > 0])
}

check_reproduced <- function(refit, object, expected, call) {
  under <- function(counts) {
    failure <- "`model` could not be fitted again with `weights`."
    as.double(from_user(suppressWarnings(refit(object$atoms, counts / sum(counts))), failure, call))
  }
  withr::local_preserve_seed()
  plain <- under(object$counts)
  tilted <- under(object$counts * (1 + (seq_along(object$counts) * 0.618) %% 1))
  expected <- as.double(expected)
  # An iterative fit may stop elsewhere, but far nearer than a change of weights would put it.
  same <- length(plain) == length(expected) &&
    isTRUE(all(abs(plain - expected) <= 1e-5 * abs(expected) + 0.05 * abs(tilted - plain) + 1e-10))
  if (!same) {
    refuse(c(
      "{.arg model} must give the same {.arg statistic} when it is fitted again, but does not.",
      i = "Have its data changed since? Does it use random numbers?"
    ), call)
  }
  if (identical(plain, tilted)) {
    refuse("{.arg model} must respond to {.arg weights}, but {.arg statistic} did not.", call)
  }
}

gather_warnings <- function(expr, call) {
  count <- 0
  first <- NULL
  result <- withCallingHandlers(expr, warning = function(warning) {
    count <<- count + 1
    first <<- first %||% conditionMessage(warning)
    invokeRestart("muffleWarning")
  })
  if (count > 0) {
    rlang::warn(
      c(cli::pluralize("The refits gave {count} warning{?s}."), i = paste("The first:", first)),
      class = "bnprobust_convergence", call = call
    )
  }
  result
}
