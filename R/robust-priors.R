# Priors of draws. Inside, a prior is a log_density(), or a list of laws named by variable.

is_log_density <- function(x) {
  inherits(x, "bnprobust_log_density")
}

read_prior <- function(prior, variables, arg, call) {
  if (is_log_density(prior)) {
    prior$arg <- arg
    return(if (is.null(prior$variables)) prior else expand_variables(prior, variables, call))
  }
  if (is_distribution(prior) && length(variables) == 1) {
    prior <- stats::setNames(list(prior), variables)
  }
  check_that(
    prior, is_distribution_list(prior) && rlang::is_named(prior),
    "a list of distributions named by variable, or a `log_density()`", arg, call
  )
  laws <- do.call(c, unname(Map(function(distribution, name) {
    covered <- choose_variables(variables, name, call, paste0("names(", arg, ")"))
    if (length(distribution) > 1) covered <- order_elements(covered, names(distribution), arg, call)
    elements <- distribution_elements(distribution)
    if (!length(elements) %in% c(1, length(covered)) || !is_law(distribution)) {
      refuse(
        "{.arg {arg}} must give {.val {name}} 1 or {length(covered)} univariate distributions.",
        call
      )
    }
    stats::setNames(rep_len(lapply(elements, as_prior_law, arg, call), length(covered)), covered)
  }, prior, names(prior))))
  check_named_once(laws, arg, call)
  laws
}

check_named_once <- function(x, arg, call) {
  twice <- anyDuplicated(names(x))
  if (twice > 0) {
    refuse("{.arg {arg}} must name {.val {names(x)[twice]}} only once.", call)
  }
}

# A log_density() with the elements of each vector that it names, and their ends.
expand_variables <- function(density, known, call) {
  covered <- lapply(density$variables, function(name) {
    order_elements(choose_variables(known, name, call, "variables"), NULL, density$arg, call)
  })
  density$box <- density$box[rep(seq_along(covered), lengths(covered)), , drop = FALSE]
  density$variables <- density$labels <- unlist(covered)
  density
}

# NULL for a log_density() that does not say.
variables_named <- function(prior) {
  if (is_log_density(prior)) prior$variables else names(prior)
}

# The elements of a vector, in the order of their priors: by those priors' `labels`, or by index.
order_elements <- function(elements, labels, arg, call) {
  index <- sub("^[^[]*\\[(.*)\\]$", "\\1", elements)
  numbered <- all(grepl("^[0-9]+(, ?[0-9]+)*$", index))
  if (is_named(labels) && (!numbered || any(labels %in% c(index, elements)))) {
    known <- if (any(labels %in% elements)) elements else index
    match_names(labels, known, arg, call)
    return(elements[match(labels, known)])
  }
  if (!numbered) {
    return(elements)
  }
  # As in an array, the first index runs fastest.
  places <- lapply(strsplit(index, ","), function(parts) sprintf("%012.0f", rev(as.double(parts))))
  elements[order(vapply(places, paste, character(1), collapse = ""), method = "radix")]
}

is_distribution_list <- function(x) {
  rlang::is_bare_list(x) && length(x) > 0 && all(vapply(x, is_distribution, logical(1)))
}

# A named list of priors.
read_alternatives <- function(alternative, variables, call) {
  only_variable <- length(variables) == 1
  several <- if (is_distribution(alternative) && only_variable) {
    stats::setNames(as.list(alternative), if (length(alternative) > 1) format(alternative))
  } else if (is_distribution_list(alternative)) {
    stem <- function(names) sub("[[].*", "", names)
    labelled <- only_variable && !any(stem(names(alternative)) == stem(variables))
    if (labelled && length(alternative) > 1) alternative else list(alternative)
  } else if (rlang::is_bare_list(alternative) && length(alternative) > 0) {
    alternative
  } else {
    list(alternative)
  }
  alternatives <- lapply(several, read_prior, variables, "alternative", call)
  stats::setNames(alternatives, alternative_names(several))
}

# A row for each variable under each of the named `priors`.
prior_table <- function(priors) {
  rows <- lapply(priors, function(prior) {
    if (is_log_density(prior)) {
      label <- prior[["label"]] %||% "a log density"
      return(list(variable = list_some(prior$variables %||% "all"), prior = label))
    }
    list(variable = as.character(names(prior)), prior = vapply(prior, format_law, character(1)))
  })
  stack_tables(rows, "alternative")
}

# One table from a named list of lists of columns, any of which may be NULL. `by` gets their names.
stack_tables <- function(tables, by) {
  tables <- lapply(tables, function(columns) if (!is.null(columns)) new_estimates(columns))
  vctrs::vec_rbind(!!!tables, .names_to = by)
}

# Parameters are in R's order, with a rate for the gamma and a scale for the inverse gamma.
format_law <- function(law) {
  numbers <- function(x) paste(sprintf("%.4g", x), collapse = ", ")
  if (is_flat(law)) {
    return(paste0("flat", if (any(is.finite(law$flat))) paste0(" on [", numbers(law$flat), "]")))
  }
  if (is_lkj(law)) {
    return(paste0("lkj(", numbers(law$parameters[1]), ")"))
  }
  switch(law$family,
    truncated = paste0(format_law(law$part), " on [", numbers(law$parameters), "]"),
    mixture = paste(signif(law$weights, 3), vapply(law$parts, format_law, ""), collapse = " + "),
    finite = if (length(law$values) == 1) numbers(law$values) else law$label,
    foreign = law$label,
    paste0(law$family, "(", numbers(law$parameters), ")")
  ) %||% "a derived distribution"
}
