# The models of means, probabilities and quantiles, whose worst bases vignettes/methods.Rmd derives.
# `name` is "rmst", "quantile", "cdf" or "survival", and `at` is its argument.

# `processes` are one, or a group and its reference. `groups` are their positions.
monotone_model <- function(processes, groups, name, at, settings) {
  censored <- vapply(processes, function(one) {
    any(one$censored$atoms < (if (name == "quantile") Inf else at))
  }, logical(1))
  priors <- function(concentration, places) {
    lapply(seq_along(groups), function(k) {
      trial_prior(processes[[k]], groups[k], concentration, places[k], settings)
    })
  }
  heaviest <- Map(with_prior, processes, priors(1, NULL))
  if (name == "rmst") for (process in heaviest) check_base_mean(process, at, settings$call)
  exact <- length(groups) == 1 && !is_censored(heaviest[[1]]) &&
    (name != "rmst" || (at == Inf && has_exact_mean(processes[[1]])))
  ratio <- identical(settings$request$extra$type, "ratio")
  evaluate <- if (exact) {
    exact_outcome(processes[[1]], name, at, settings)
  } else {
    drawn_outcomes(processes, name, at, if (ratio) `/` else `-`, settings)
  }
  extreme <- function(concentration, side) {
    sides <- (if (name == "cdf") c(3 - side, side) else c(side, 3 - side))[seq_along(groups)]
    chosen <- priors(concentration, support_ends(settings)[sides])
    for (k in which(sides == 1 & censored)) chosen[[k]]$envelope <- TRUE
    evaluate(chosen)
  }
  is_share <- name %in% c("cdf", "survival")
  unproved <- is.null(settings$support) || (ratio && !is_share && min(settings$support, at) < 0) ||
    (is_share && at >= settings$support[2] && any(vapply(processes, is_censored, logical(1))))
  list(
    outcome = function(concentration, places) evaluate(priors(concentration, places)),
    extreme = if (!unproved) extreme, exact = exact,
    attained = is_share | (name == "quantile" && length(groups) == 1) | !c(censored, FALSE)[1:2]
  )
}

has_exact_mean <- function(process) {
  length(process$counts) > 1 || is_binary(tally_values(process))
}

# A function of a list of one prior.
exact_outcome <- function(object, name, at, settings) {
  process <- process_of(with_prior(object, new_dp(0, NULL)), settings$call)
  binary <- name == "rmst" && is_binary(process$values)
  ends <- settings$claim$ends
  law <- NULL
  function(priors) {
    prior <- priors[[1]]
    process$concentration <- prior$concentration
    if (prior$concentration > 0) {
      if (!is.null(prior$place) || is.null(law)) law <<- base_law(prior$base, settings$call)
      process$law <- law
    }
    sides <- function(x) cpp_cell_masses(process, x)
    # The chances that a beta variable is above the first of `ends`, and below the second.
    share <- function(shapes, ends) {
      if (min(shapes) == 0) {
        return(c((shapes[1] > 0) > ends[1], (shapes[1] > 0) < ends[2]))
      }
      c(1, 0) + c(-1, 1) * stats::pbeta(ends, shapes[1], shapes[2])
    }
    chances <- if (name == "quantile") {
      # The quantile exceeds a point just when the distribution function there falls short.
      cuts <- c(ends[1], -just_after(-min(ends[2], largest_value)))
      c(share(sides(cuts[1]), c(at, at))[2], share(sides(cuts[2]), c(at, at))[1])
    } else if (name != "rmst") {
      share(if (name == "cdf") sides(at) else rev(sides(at)), ends)
    } else if (binary && all(sides(c(-just_after(0), 0, -just_after(-1), 1))[c(1, 3, 5)] == 0)) {
      share(rev(sides(0)), ends)
    } else if (is_at_infinity(prior, at)) {
      c(prior$place > ends[1], prior$place < ends[2])
    } else {
      c(1, 0) + c(-1, 1) * mean_cdf_at(process, ends, settings)
    }
    chances[!is.finite(ends)] <- 1
    c(above = chances[[1]], below = chances[[2]], margin = sum(chances))
  }
}

# A function of a list of priors, one for each process.
drawn_outcomes <- function(processes, name, at, compare, settings) {
  drawers <- lapply(processes, group_drawer, name, at, settings)
  function(priors) {
    each <- Map(function(draw, prior) draw(prior), drawers, priors)
    drawn_outcome(if (length(each) == 1) {
      each[[1]]
    } else {
      hull_of(unlist(lapply(each[[1]], function(x) Map(compare, list(x), each[[2]])), FALSE))
    }, settings)
  }
}

# A function of a prior, which gives the `low` and `high` that each draw could be.
group_drawer <- function(process, name, at, settings) {
  key <- new_key()
  draw <- function(object) {
    if (is_censored(object)) object$common_key <- key
    # The last stick adds a millionth of the base's variance, which the draws cannot show.
    job <- new_job(settings$host, object, settings$draws, 1e-3)
    as.vector(switch(name,
      quantile = draw_quantiles(job, at),
      # Cells cost less than the sticks of a heavy prior.
      rmst = if (object$concentration > 300) {
        restricted_means(job, at)
      } else {
        draw_location(job, "capped", 1L, at)
      },
      draw_tails(job, at, name == "cdf")
    ))
  }
  delayedAssign("data_alone", draw(with_prior(process, new_dp(0, NULL))))
  seen <- list()
  function(prior) {
    label <- sprintf("%a %a %d", prior$concentration, prior$place %||% NA, length(prior$envelope))
    object <- with_prior(process, prior)
    object$envelope <- prior$envelope
    values <- seen[[label]] %||% if (has_no_prior(prior)) {
      data_alone
    } else if (name == "rmst" && is_at_infinity(prior, at)) {
      rep(prior$place, settings$draws)
    } else if (name == "quantile" || is_censored(object)) {
      draw(object)
    } else {
      # An integral is a beta mixture of the data's and the prior's.
      shapes <- rbind(c(prior$concentration, observed_count(process)))
      guess <- if (is.null(prior$place)) draw(prior) else statistic_at(prior$place, name, at)
      data_alone + cpp_rdirichlet(settings$host, key, settings$draws, shapes, FALSE)[, 1] *
        (guess - data_alone)
    }
    seen[[label]] <<- values
    if (name == "quantile" && is_censored(object) && is.null(prior$envelope)) {
      unreached_bounds(values, object, prior$place)
    } else {
      list(low = values, high = values)
    }
  }
}

# Whether its base is a point that makes the mean up to `tau` infinite.
is_at_infinity <- function(prior, tau) {
  prior$concentration > 0 && !is.null(prior$place) && abs(min(prior$place, tau)) == largest_value
}

statistic_at <- function(place, name, at) {
  switch(name, rmst = min(place, at), cdf = as.double(place <= at), as.double(place > at))
}

# A quantile past the last censored time could be anywhere beyond. So could one at that time, under
# another base that ends at `place`.
unreached_bounds <- function(values, object, place) {
  last <- max(with_earlier_data(object)$censored$atoms)
  open <- values == Inf | (values >= last & isTRUE(place <= last) & all(object$atoms <= last))
  list(low = replace(values, open, last), high = replace(values, open, Inf))
}
