# The other priors that a `dp` or a `dp_glm` is put under.

# The weights of a sceptical prior, in observations, for a fit that has none of its own.
sceptical_weights <- c(1, 4, 16)

is_bare_prior <- function(x) {
  inherits(x, "dp") && all(vapply(processes_of(x), observed_count, double(1)) == 0)
}

# Whether a list is named by some of the groups of `object`.
names_groups <- function(x, object) {
  rlang::is_bare_list(x) && length(x) > 0 && rlang::is_named(x) && !anyDuplicated(names(x)) &&
    all(names(x) %in% names(object$processes))
}

# With a misspelt group, a list would pass for several alternatives, each for every group.
check_group_names <- function(x, object, arg, call) {
  groups <- names(object$processes)
  if (!rlang::is_bare_list(x) || names_groups(x, object)) {
    return(invisible())
  }
  given <- rlang::names2(x)
  if (any(tolower(given) %in% tolower(groups) & !vapply(x, rlang::is_bare_list, logical(1)))) {
    refuse(
      "A list by group as {.arg {arg}} must name each once, among {list_some(groups, 8)}, but has
       {.val {stray}}.",
      call, stray = given[!given %in% groups | duplicated(given)]
    )
  }
}

# A list named by alternative.
list_alternatives <- function(alternative, object, call) {
  check_group_names(alternative, object, "alternative", call)
  several <- if (names_groups(alternative, object)) {
    list(alternative)
  } else if (rlang::is_bare_list(alternative) || is.numeric(alternative)) {
    as.list(safe_column(alternative))
  } else {
    list(alternative)
  }
  check_that(alternative, length(several) > 0, "one or more priors", "alternative", call)
  stats::setNames(several, alternative_names(several))
}

# A number is a concentration for the given `base`.
as_prior <- function(prior, base, call) {
  is_prior <- is_bare_prior(prior) && !is_grouped(prior)
  check_that(
    prior, is_prior || (as_number(prior) >= 0 && as_number(prior) < 1e100),
    "a concentration or a `dp_prior()`, or with groups a list of those named by group",
    "alternative", call
  )
  if (is_prior) {
    return(prior)
  }
  if (as_number(prior) > 0 && is.null(base)) refuse_no_base(call)
  new_prior(if (as_number(prior) > 0) base, as_number(prior))
}

refuse_no_base <- function(call) {
  refuse(c(
    "{.arg alternative} must be a {.fn dp_prior} with a base, since {.arg x} has none.",
    i = "For data of one column, {.fn dp_tipping} needs none: it takes the worst."
  ), call)
}

# `arg` is where the base came from.
check_base_suits <- function(base, process, arg, call) {
  if (has_survival_times(process) && !is.null(base) && !is_law(base)) {
    refuse("For censored data {.arg {arg}} must be univariate, not {describe_base(base)}.", call)
  }
  if (is_earlier(base) && !identical(data_units(base), data_units(process))) {
    refuse(
      "The earlier data of {.arg {arg}} must hold {describe_units(data_units(process))}, not
       {describe_units(data_units(base))}.",
      call
    )
  }
  if (observed_count(process) > 0) check_base_fits(base, process$atoms %||% 0, call)
}

# `object` with each of its processes changed by `change(process, label)`.
change_processes <- function(object, change) {
  if (!is_grouped(object)) {
    return(change(object, NULL))
  }
  object$processes <- Map(change, object$processes, names(object$processes))
  object
}

# A group that the alternative leaves out keeps its prior.
under_alternative <- function(alternative, object, call) {
  if (is_grouped(alternative)) alternative <- alternative$processes
  by_group <- names_groups(alternative, object)
  some_base <- !all(vapply(processes_of(object), has_no_prior, logical(1)))
  change_processes(object, function(process, label) {
    prior <- if (by_group) own_group(alternative[[label]], label) else alternative
    # A lone number is for the groups that have a base, if any has.
    spared <- is_number(prior) && prior > 0 && some_base && has_no_prior(process)
    if (if (by_group) is.null(prior) else spared) {
      return(process)
    }
    base <- process$base %||% if (is_grouped(object) && is_number(prior)) pooled_groups(object)
    prior <- as_prior(prior, base, call)
    if (prior$concentration + observed_count(process) == 0) {
      refuse("With no data, {.arg alternative} must have a positive concentration.", call)
    }
    check_base_suits(prior$base, process, "alternative", call)
    with_prior(process, prior)
  })
}

# All the groups' data as one process: the guess that they do not differ.
pooled_groups <- function(object) {
  pool <- function(parts) {
    times <- unlist(lapply(parts, tally_values), use.names = FALSE)
    counts <- unlist(lapply(parts, `[[`, "counts"), use.names = FALSE)
    if (length(times) > 0) tally_atoms(new_host(1), times, counts)
  }
  processes <- object$processes
  if (!has_numeric_column(object)) {
    return(NULL)
  }
  events <- pool(processes)
  pooled <- new_dp(
    0, NULL, events$atoms, events$counts %||% double(), data_units(processes[[1]]),
    pool(lapply(processes, `[[`, "censored"))
  )
  structure(pooled, label = "the groups pooled")
}

# `object` under each alternative, as a list named by them.
process_alternatives <- function(object, alternative, call) {
  processes <- processes_of(object)
  if (is.null(alternative) && all(vapply(processes, has_no_prior, logical(1)))) {
    alternative <- stats::setNames(sceptical_weights, paste0("pooled_", sceptical_weights))
  }
  if (!is.null(alternative)) {
    return(lapply(list_alternatives(alternative, object, call), under_alternative, object, call))
  }
  panel <- process_panel(lapply(processes, `[[`, "base"), call)
  if (any(vapply(processes, observed_count, double(1)) == 0)) panel$no_prior <- NULL
  lapply(panel, function(change) {
    change_processes(object, function(process, label) {
      shifted <- change[2] != 0 && !has_no_prior(process)
      base <- if (shifted) change_law(base_law(process$base, call), 1, change[2], call)
      with_prior(process, new_dp(process$concentration / change[1]^2, base %||% process$base))
    })
  })
}

# A base that cannot be shifted is left out instead.
process_panel <- function(bases, call) {
  shifts <- vapply(Filter(Negate(is.null), bases), function(base) {
    is_univariate_distribution(base) && tryCatch(
      is.list(change_law(base_law(base, call), 1, 1, call)),
      bnprobust_error = function(error) FALSE
    )
  }, logical(1))
  if (all(shifts)) panel_changes else c(panel_changes[1:2], list(no_prior = c(Inf, 0)))
}

# The concentration and base of each of the `objects`, which are named by alternative.
process_priors <- function(objects, call) {
  rows <- lapply(objects, function(object) {
    processes <- processes_of(object)
    suffixes <- if (is_grouped(object)) paste0("[", names(processes), "]") else ""
    vctrs::vec_rbind(!!!unname(Map(function(process, suffix) {
      base <- process$base
      if (is_univariate_distribution(base)) base <- base_law(base, call)
      new_estimates(list(
        variable = paste0(c("concentration", if (!is.null(base)) "base"), suffix),
        prior = c(sprintf("%.4g", process$concentration), if (!is.null(base)) describe_base(base))
      ))
    }, processes, suffixes)))
  })
  stack_tables(rows, "alternative")
}
