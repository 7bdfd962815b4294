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

# The log of the alternative over the prior, as a list of:
#   terms(values)  for a matrix of draws, a column for each prior that changes
#   extremes       its range over the whole space, and whether that is `exact`
#   escapes        whether the alternative has mass where the prior has none
#   variables      those that it reads, whether any is `discrete`, and the `ends` of their supports
#   laws           for lists of priors: the prior's and the alternative's, of each of those
#   variables
prior_ratio <- function(prior, alternative, values, settings) {
  if (is_log_density(prior) || is_log_density(alternative)) {
    return(joint_ratio(prior, alternative, values, settings))
  }
  unknown <- setdiff(names(alternative), names(prior))
  if (length(unknown) > 0) {
    refuse("{.arg prior} must name {.val {unknown}}, since {.arg alternative} does.", settings$call)
  }
  unlabelled <- function(law) law[!names(law) %in% c("arg", "label")]
  same <- Map(
    function(f, g) identical(unlabelled(f), unlabelled(g)), prior[names(alternative)], alternative
  )
  changed <- names(alternative)[!unlist(same)]
  # The elements of a vector usually share their priors.
  pairs <- Map(list, prior[changed], alternative[changed])
  ranges <- lapply(unique(pairs), function(pair) law_ratio_range(pair[[1]], pair[[2]], settings))
  ranges <- matrix(as.double(unlist(ranges[vctrs::vec_group_id(unname(pairs))])), nrow = 7)
  extremes <- rowSums(ranges[1:2, , drop = FALSE])
  list(
    terms = function(values) {
      columns <- match(changed, colnames(values))
      terms <- vapply(seq_along(changed), function(j) {
        x <- values[, columns[j]]
        law_log_density(pairs[[j]][[2]], x) - law_log_density(pairs[[j]][[1]], x)
      }, double(nrow(values)))
      attributes(terms) <- list(
        dim = c(nrow(values), length(changed)), dimnames = list(NULL, changed)
      )
      terms
    },
    extremes = ifelse(is.na(extremes), c(-Inf, Inf), extremes), exact = all(ranges[3, ] == 1),
    escapes = any(ranges[4, ] == 1), variables = changed, discrete = any(ranges[5, ] == 1),
    ends = t(ranges[6:7, , drop = FALSE]), laws = list(prior[changed], alternative[changed])
  )
}

# The extremes of the normalised log ratio, whether they are exact, whether g escapes f, whether
# they are discrete, and the ends of f.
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
  c(pair$extremes(), pair$exact, escapes, cpp_law_kind(f) == "discrete", ends[1, ])
}

inner_points <- function(law) {
  x <- quantile_grid(law, 41, reach = 2.5)
  if (cpp_law_kind(law) == "discrete") x else x[x > law_ends(law)[1] & x < law_ends(law)[2]]
}

# A row for each variable under each of the named `priors`.
prior_table <- function(priors) {
  rows <- lapply(priors, function(prior) {
    if (is_log_density(prior)) {
      return(new_estimates(list(variable = "all", prior = prior$label %||% "a log density")))
    }
    new_estimates(list(variable = names(prior), prior = vapply(prior, format_law, character(1))))
  })
  vctrs::vec_rbind(!!!rows, .names_to = "alternative")
}

# Parameters are in R's order, with a rate for the gamma and a scale for the inverse gamma.
format_law <- function(law) {
  numbers <- function(x) paste(sprintf("%.4g", x), collapse = ", ")
  switch(law$family,
    truncated = paste0(format_law(law$part), " on [", numbers(law$parameters), "]"),
    mixture = paste(signif(law$weights, 3), vapply(law$parts, format_law, ""), collapse = " + "),
    finite = if (length(law$values) == 1) numbers(law$values) else law$label,
    foreign = law$label,
    paste0(law$family, "(", numbers(law$parameters), ")")
  ) %||% "a derived distribution"
}
