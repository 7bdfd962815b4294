# Draws from anywhere, as a double matrix of `values` with one chain after another, the number of
# `chains`, `weights` (NULL, or summing to 1), any `allowances`, whether they are known to be
# `independent`, and the share of them that is `distinct`. Of the columns that `variable` chooses,
# those `needed` must hold numbers and no missing values. NULL needs them all.
read_draws <- function(x, variable = NULL, call = caller_env(), arg = "x", needed = NULL) {
  check_that(x, length(x) > 0, "one or more posterior draws", arg, call)
  if (inherits(x, "dp")) {
    x <- known_as(dp_draws(x, usual_statistic(x)), "object", arg)
  }
  draws <- as_plain_draws(x, arg, call)
  values <- draw_values(draws)
  chosen <- match(choose_variables(colnames(values), variable, call), colnames(values))
  logical <- is.logical(values) || is.logical(x)
  if (!identical(chosen, seq_len(ncol(values)))) values <- values[, chosen, drop = FALSE]
  storage.mode(values) <- "double"
  check_that(x, length(values) > 0, "one or more posterior draws", arg, call)
  read <- list(
    values = values, weights = read_weights(draws, arg, call), chains = posterior::nchains(draws),
    allowances = allowances_of(draws)[chosen], logical = logical,
    independent = inherits(draws, "bnprobust_independent"), distinct = distinct_share(draws)
  )
  needed <- colnames(values) %in% (needed %||% colnames(values))
  for (name in intersect(colnames(values)[needed], names(attr(draws, "not_numbers")))) {
    refuse_non_numbers(attr(draws, "not_numbers")[[name]], name_column(name), call)
  }
  if (anyNA(values)) {
    checked <- needed & (!has_unreached(read) | colSums(!is.na(values)) == 0)
    for (j in which(checked)) {
      what <- cli::format_inline("Variable {.val {colnames(values)[j]}} of {.arg {arg}}")
      check_range(values[, j], -Inf, Inf, "numbers", what, call)
    }
  }
  read
}

# With no copy where they are all the columns.
columns_named <- function(values, names) {
  if (identical(colnames(values), names)) values else values[, names, drop = FALSE]
}

read_weights <- function(draws, arg, call) {
  logs <- log_weights_of(draws)
  weights <- if (!is.null(logs)) exp(normalise_logs(logs))
  if (anyNA(weights)) {
    refuse("The weights of {.arg {arg}} must be finite, with a positive sum.", call)
  }
  weights
}

# Repeated rows are worth no more than weighted ones. A draws_matrix names each row by its draw.
distinct_share <- function(draws) {
  origin <- (if (is_own_draws(draws)) attr(draws, "origin")) %||% rownames(draws)
  if (inherits(draws, "bnprobust_independent") || !anyDuplicated(origin)) {
    return(1)
  }
  length(origin) / sum(tabulate(vctrs::vec_group_id(origin))^2)
}

# A draws_matrix. Its attribute `not_numbers` has any columns that were left missing for that.
as_plain_draws <- function(x, arg, call) {
  if (posterior::is_draws_matrix(x) && is.matrix(x)) {
    return(x)
  }
  not_numbers <- NULL
  allowed <- attr(x, "allowed")
  if (inherits(x, "mcmc.list")) {
    x <- lapply(x, function(chain) if (is.matrix(chain)) chain else cbind(var1 = as.vector(chain)))
  }
  if (is.data.frame(x)) {
    columns <- with_variable_names(as.list(as.data.frame(x)))
    not_numbers <- Filter(Negate(holds_numbers), columns)
    columns[names(not_numbers)] <- list(rep(NA_real_, nrow(x)))
    x <- as_table_of_draws(columns, arg, call)
  } else if (rlang::is_bare_list(x)) {
    x <- as_list_of_draws(x, arg, call)
  } else if (inherits(x, c("stanreg", "stanfit", "brmsfit"))) {
    x <- draws_of_stan_fit(x)
  } else if (is.atomic(x) && !inherits(x, "draws")) {
    x <- as_array_of_draws(x, arg, call)
  } else if (!has_draws_method(x)) {
    check_that(x, FALSE, "posterior draws, or a fit that has some", arg, call)
  }
  draws <- withCallingHandlers(as_ordered_matrix(x), error = function(error) {
    refuse("{.arg {arg}} must be posterior draws, not {describe(x)}.", call, parent = error)
  })
  if (!is.null(allowed)) {
    class(draws) <- c("bnprobust_draws", class(draws))
    for (name in names(allowed)[!is.na(names(allowed))]) attr(draws, name) <- allowed[[name]]
  }
  `attr<-`(draws, "not_numbers", if (length(not_numbers) > 0) not_numbers)
}

# posterior's default would read the fields of any other object as variables.
has_draws_method <- function(x) {
  any(vapply(class(x), function(class) {
    !is.null(utils::getS3method("as_draws", class, TRUE, asNamespace("posterior")))
  }, logical(1)))
}

# A fit that was read from a file has no methods until its package is loaded.
draws_of_stan_fit <- function(fit) {
  packages <- c(brmsfit = "brms", stanreg = "rstanarm", stanfit = "rstan")
  rlang::check_installed(packages[[intersect(class(fit), names(packages))[1]]])
  if (inherits(fit, "brmsfit")) {
    return(posterior::as_draws_array(fit))
  }
  by_chain <- inherits(fit, "stanfit") || identical(fit$algorithm, "sampling")
  if (by_chain) as.array(fit) else as.matrix(fit)
}

# posterior's names for variables that have none.
fill_names <- function(labels, size) {
  labels <- labels %||% character(size)
  ifelse(is.na(labels) | labels == "", paste0("...", seq_len(size)), labels)
}

with_variable_names <- function(columns) {
  stats::setNames(columns, fill_names(names(columns), length(columns)))
}

as_array_of_draws <- function(x, arg, call) {
  if (is.matrix(x) && is.double(x) && !is.object(x)) {
    return(`colnames<-`(x, fill_names(colnames(x), ncol(x))))
  }
  values <- as_doubles(x, name_argument(arg), call)
  if (length(dim(x)) < 2) {
    return(cbind(x = values))
  }
  axes <- names(dimnames(x))
  if (length(axes) == 3 && any(startsWith(axes[-2], "chain"))) {
    refuse(c(
      "{.arg {arg}} must have iterations, chains and variables in that order, not {.val {axes}}.",
      i = "Reorder them with {.fn aperm}."
    ), call)
  }
  last <- length(dim(x))
  labels <- replace(vector("list", last), last, list(fill_names(dimnames(x)[[last]], dim(x)[last])))
  `attr<-`(array(values, dim(x), labels), "nchains", attr(x, "nchains"))
}

as_table_of_draws <- function(columns, arg, call) {
  values <- as_double_matrix(vctrs::new_data_frame(columns), arg, call)
  vctrs::new_data_frame(lapply(stats::setNames(seq_along(columns), names(columns)), function(j) {
    if (names(columns)[j] %in% c(".chain", ".iteration", ".draw")) columns[[j]] else values[, j]
  }))
}

# Either one chain in each element, with named variables, or one variable in each named element.
as_list_of_draws <- function(x, arg, call) {
  inner <- lapply(x, function(part) {
    sort(if (is.list(part)) names(part) else if (is.matrix(part)) colnames(part))
  })
  unlabelled <- !is_named(names(x)) && all(vapply(x, is.matrix, logical(1)))
  if (length(unique(inner)) == 1 && (!is.null(inner[[1]]) || unlabelled)) {
    chains <- lapply(unname(x), function(chain) read_draws(chain, NULL, call, arg, character()))
    labels <- colnames(chains[[1]]$values)
    values <- lapply(chains, function(chain) {
      chain$values[, order(match(colnames(chain$values), labels)), drop = FALSE]
    })
    usable <- length(unique(lapply(values, dim))) == 1 &&
      is.null(unlist(lapply(chains, `[[`, "weights")))
    check_that(x, usable, "chains of one size, with no weights", arg, call)
    return(`attr<-`(do.call(rbind, values), "nchains", length(x)))
  }
  if (all(vapply(x, posterior::is_rvar, logical(1)))) {
    return(x)
  }
  single <- all(vapply(x, function(part) is.atomic(part) && NCOL(part) == 1, logical(1)))
  if (!single || !rlang::is_named(x) || length(unique(lengths(x))) > 1) {
    refuse(c(
      "{.arg {arg}} is a list, and must be chains with the same named columns, or named variables
       of one length.",
      i = "For a list of numbers use {.fn unlist}, and for anything else a function of posterior,
           such as {.fn draws_array}."
    ), call)
  }
  as_table_of_draws(x, arg, call)
}

as_ordered_matrix <- function(x) {
  draws <- posterior::as_draws(x)
  # Only the rows of a data frame can be out of order and still say where they belong.
  posterior::as_draws_matrix(if (is.data.frame(draws)) posterior::order_draws(draws) else draws)
}

# NULL stands for all. As in posterior, the name of a vector stands for all its elements.
choose_variables <- function(known, variable, call, arg = "variable") {
  if (is.null(variable)) {
    return(known)
  }
  check_that(variable, is.character(variable) && length(variable) > 0, "variable names", arg, call)
  if (all(variable %in% known)) {
    return(unique(variable))
  }
  unique(unlist(lapply(variable, function(name) {
    found <- Find(length, list(
      intersect(name, known), known[startsWith(known, paste0(name, "["))],
      known[without_backticks(known) %in% name]
    ))
    if (is.na(name) || length(found) == 0) {
      refuse("{.arg {arg}} must be among {list_some(known, 8)}, not {.val {name}}.", call)
    }
    found
  })))
}
