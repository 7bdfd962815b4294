# Priors of draws. Inside, a prior is a log_density(), or a list of laws named by variable.

is_log_density <- function(x) {
  inherits(x, "bnprobust_log_density")
}

read_prior <- function(prior, variables, arg, call) {
  if (is_log_density(prior)) {
    prior$arg <- arg
    return(prior)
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
    stats::setNames(rep_len(lapply(elements, as_law, arg, call), length(covered)), covered)
  }, prior, names(prior))))
  if (anyDuplicated(names(laws))) {
    refuse(
      "{.arg {arg}} must name {.val {names(laws)[anyDuplicated(names(laws))]}} only once.", call
    )
  }
  laws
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
read_alternatives <- function(alternative, prior, variables, call) {
  if (is.null(alternative)) {
    return(standard_panel(prior, call))
  }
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

# The log of the alternative over the prior, as a list of:
#   terms(values)  for a matrix of draws, a column for each prior that changes
#   extremes       its range over the whole space, and whether that is `exact`
#   escapes        whether the alternative has mass where the prior has none
prior_ratio <- function(prior, alternative, values, settings) {
  if (is_log_density(prior) || is_log_density(alternative)) {
    return(joint_ratio(prior, alternative, values, settings))
  }
  unknown <- setdiff(names(alternative), names(prior))
  if (length(unknown) > 0) {
    refuse("{.arg prior} must name {.val {unknown}}, since {.arg alternative} does.", settings$call)
  }
  unlabelled <- function(law) law[names(law) != "arg"]
  same <- Map(
    function(f, g) identical(unlabelled(f), unlabelled(g)), prior[names(alternative)], alternative
  )
  changed <- names(alternative)[!unlist(same)]
  # The elements of a vector usually share their priors.
  pairs <- Map(list, prior[changed], alternative[changed])
  ranges <- lapply(unique(pairs), function(pair) law_ratio_range(pair[[1]], pair[[2]], settings))
  ranges <- matrix(as.double(unlist(ranges[vctrs::vec_group_id(unname(pairs))])), nrow = 4)
  extremes <- rowSums(ranges[1:2, , drop = FALSE])
  list(
    terms = function(values) {
      terms <- vapply(changed, function(name) {
        x <- values[, name]
        law_log_density(alternative[[name]], x) - law_log_density(prior[[name]], x)
      }, double(nrow(values)))
      matrix(terms, nrow(values), dimnames = list(NULL, changed))
    },
    extremes = ifelse(is.na(extremes), c(-Inf, Inf), extremes), exact = all(ranges[3, ] == 1),
    escapes = any(ranges[4, ] == 1), variables = changed
  )
}

# The extremes of the normalised log ratio, whether they are exact, and whether g escapes f.
law_ratio_range <- function(f, g, settings) {
  if (cpp_law_kind(f) != cpp_law_kind(g)) {
    refuse(
      "{.arg alternative} must be discrete where {.arg prior} is, and only there.", settings$call
    )
  }
  pair <- law_pair(settings$host, f, g)
  ends <- rbind(law_ends(f), law_ends(g))
  escapes <- ends[2, 1] < ends[1, 1] || ends[2, 2] > ends[1, 2] ||
    any(law_log_density(f, inner_points(g)) == -Inf & !is_foreign(f))
  c(pair$extremes(), pair$exact, escapes)
}

inner_points <- function(law) {
  x <- quantile_grid(law, 41, reach = 2.5)
  if (cpp_law_kind(law) == "discrete") x else x[x > law_ends(law)[1] & x < law_ends(law)[2]]
}

joint_ratio <- function(prior, alternative, values, settings) {
  sides <- lapply(list(prior, alternative), as_joint_density, values, settings$call)
  check_same_variables(list(prior, alternative), sides, values, settings$call)
  survey <- if (ncol(values) <= 8) {
    survey_ratio(sides, check_box(NULL, ncol(values), settings$call), settings$call)
  }
  logs <- if (!is.null(survey$look)) survey$look(survey$points)
  uncovered <- logs$ratio == Inf & logs$logs[, 2] > survey$frames[[2]]$peak - 10
  list(
    terms = function(x) cbind(joint = sides[[2]]$on_draws(x) - sides[[1]]$on_draws(x)),
    extremes = if (is.null(logs)) c(-Inf, Inf) else survey$extremes, exact = is.null(logs),
    escapes = any(uncovered, na.rm = TRUE) ||
      any(sides[[2]]$box[, 1] < sides[[1]]$box[, 1] | sides[[2]]$box[, 2] > sides[[1]]$box[, 2]),
    variables = colnames(values)
  )
}

# A variable that only one form of prior speaks of would be flat under the other.
check_same_variables <- function(priors, sides, values, call) {
  joint <- vapply(priors, is_log_density, logical(1))
  if (all(joint) || ncol(values) == 1) {
    return(invisible())
  }
  density <- sides[[which(joint)]]
  rows <- values[unique(round(seq(1, nrow(values), length.out = 200))), , drop = FALSE]
  before <- density$on_draws(rows)
  reads <- vapply(seq_len(ncol(rows)), function(j) {
    rows[, j] <- rev(rows[, j])
    any(is.finite(density$box[j, ])) || !identical(density$on_draws(rows), before)
  }, logical(1))
  odd <- colnames(values)[reads != colnames(values) %in% names(priors[[which(!joint)]])]
  if (length(odd) > 0) {
    refuse(c(
      "A list of priors and a {.fn log_density} must cover the same variables, but only one of them
       covers {.val {odd}}.",
      i = "Give {.arg prior} and {.arg alternative} in the same form."
    ), call)
  }
}

as_joint_density <- function(prior, values, call) {
  box <- check_box(NULL, ncol(values), call)
  if (is_log_density(prior)) {
    if (!nrow(prior$box) %in% c(1, ncol(values))) {
      refuse(
        "{.arg {prior$arg}} must have {ncol(values)} dimensions, not {nrow(prior$box)}.",
        call
      )
    }
    order <- match_names(prior$labels, colnames(values), prior$arg, call)
    box[] <- prior$box[order %||% rep_len(seq_len(nrow(prior$box)), ncol(values)), ]
    fn <- in_batches(prior$fn, values, prior$arg, call)
  } else {
    box[match(names(prior), colnames(values)), ] <- t(vapply(prior, law_ends, double(2)))
    fn <- function(x) {
      Reduce(
        `+`, Map(function(law, name) law_log_density(law, x[, name]), prior, names(prior))
      )
    }
  }
  named <- function(x) fn(`colnames<-`(x, colnames(values)))
  on_draws <- function(x) {
    inside <- colSums(t(x) < box[, 1] | t(x) > box[, 2]) == 0
    replace(
      rep(-Inf, nrow(x)), inside, if (any(inside)) named(x[inside, , drop = FALSE]) else double()
    )
  }
  hints <- unname(utils::head(values, 100))
  c(new_density(named, box, !is_log_density(prior), hints), list(on_draws = on_draws))
}
