# The ratio of two priors.

# The log of the alternative over the prior, as a list of:
#   terms(values)  for a matrix of draws, a column for each prior that changes
#   extremes       its range over the whole space, and whether that is `exact`
#   escapes        whether the alternative has mass where the prior has none
#   variables      those that it reads, whether any is `discrete`, and the `ends` of their supports
#   laws           for lists of priors: the prior's and the alternative's, for each of those
prior_ratio <- function(prior, alternative, values, settings) {
  if (is_log_density(prior) || is_log_density(alternative)) {
    return(joint_ratio(prior, alternative, values, settings))
  }
  unknown <- setdiff(names(alternative), names(prior))
  if (length(unknown) > 0) {
    refuse("{.arg prior} must name {.val {unknown}}, since {.arg alternative} does.", settings$call)
  }
  changed <- changed_priors(prior, alternative)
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

changed_priors <- function(prior, alternative) {
  # A law that was read from Stan holds functions, and is known by its text.
  essence <- function(law) {
    if (is.null(law[["stan"]])) law[!names(law) %in% c("arg", "label")] else law[c("stan", "label")]
  }
  same <- Map(identical, lapply(prior[names(alternative)], essence), lapply(alternative, essence))
  names(alternative)[!as.logical(same)]
}

# The extremes of the normalised log ratio, whether they are exact, whether g escapes f, whether
# they are discrete, and the ends of f.
law_ratio_range <- function(f, g, settings) {
  if (cpp_law_kind(f) != cpp_law_kind(g)) {
    refuse(
      "{.arg alternative} must be discrete where {.arg prior} is, and only there.", settings$call
    )
  }
  ends <- rbind(prior_ends(f), prior_ends(g))
  escapes <- ends[2, 1] < ends[1, 1] || ends[2, 2] > ends[1, 2]
  if (is_flat(f) || is_flat(g)) {
    return(c(flat_ratio_range(f, g), escapes, FALSE, ends[1, ]))
  }
  pair <- law_pair(settings$host, f, g)
  escapes <- escapes || any(law_log_density(f, inner_points(g)) == -Inf & !is_foreign(f))
  c(pair$extremes(), pair$exact, escapes, cpp_law_kind(f) == "discrete", ends[1, ])
}

inner_points <- function(law) {
  x <- quantile_grid(law, 41, reach = 2.5)
  if (cpp_law_kind(law) == "discrete") x else x[x > law_ends(law)[1] & x < law_ends(law)[2]]
}
