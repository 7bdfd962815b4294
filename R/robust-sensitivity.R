#' What changes under other priors
#'
#' Answers "is this sensitive to the prior?" without refitting. For each alternative prior it gives
#' an *estimate* of what changes and, apart from that, a *bound* on the total variation between the
#' two posteriors.
#'
#' @section A fit from brms or rstanarm:
#' Give the fit alone. Its draws, log likelihood and priors are read, for linear, generalised linear
#' and multilevel models made by sampling. The priors are checked against the fit's own log density,
#' and the fit is refused if they do not add up to it. A prior that is not a plain density of the
#' draws, such as a horseshoe or one under QR, is left unchanged and named in a note. The note says
#' if that prevents the check. Group effects are reported only if `variable` names them.
#'
#' `alternative` names variables as the fit does, or a class: `b`, `Intercept`, `sd`, `cor`, `sigma`
#' and so on. Each gets a distribution or Stan's text for one, as in
#' `list(b = dist_normal(0, 1), cor = "lkj(4)")`. A `brms::prior()` serves for either package. A
#' class covers all its variables, but for those that are named too. An alternative is truncated as
#' its prior is, and is never autoscaled. Some priors are on variables that are derived here:
#'
#' * `Intercept`: the intercept where the predictors are at their means. An alternative for
#'   `(Intercept)` or `b_Intercept` goes there, as it would in the model.
#' * `det_cor_<group>`: the determinant of the correlations, which is all that an LKJ prior reads.
#' * `sd_<group>__<effect>` or `tau_<group>`: what rstanarm's `decov()` gives a gamma prior. `tau`
#'   is the root mean variance of a term's effects, over `sigma` or any other dispersion. A term of
#'   three or more correlated effects is not read.
#'
#' `refit = TRUE` runs the model's `update()` under each alternative that is not `reliable`. A note
#' says if the package cannot express one. brms compiles each anew. A fit that you give as `refit`
#' is refused if its own priors are not the alternative's.
#'
#' @section The diagnosis:
#' With a log likelihood, `$diagnosis` says why a prior matters. `prior_effect` and
#' `likelihood_effect` are how fast a variable moves as the prior or the likelihood is raised to a
#' power (Kallioinen and others, 2023): the root sum of squares of the shift of its mean and the
#' change in the log of its standard deviation, per doubling of the power, on normal scores and less
#' Monte Carlo noise. Whichever alone decides a normal posterior has the effect 0.35. With a
#' `prior_effect` under 0.25 the diagnosis is `"none"`. Otherwise it is `"conflict"` if the
#' `likelihood_effect` reaches 0.25 too, and `"weak data"` if not. It is a guide from draws, and no
#' test.
#'
#' In a multilevel model, the distribution of the group effects is not part of the prior. Those
#' effects can take up a conflict, which then passes for weak data. So for a fit from brms or
#' rstanarm, `likelihood_effect` is the greater of two: given the group effects, and with them
#' integrated out. The second rests on a smooth approximation of the posterior.
#'
#' @section The estimate:
#' The draws are reweighted by the ratio of the priors, with Pareto smoothing. It is not `reliable`,
#' and you should refit, when
#'
#' * `pareto_k` is above 0.7 (less for few draws), or under 100 effective draws are left (a quarter,
#'   of fewer than 400). Weights that are equal at the top have `pareto_k` 0;
#' * the ratio grows so fast beyond the draws that, were the posterior normal, the weights would
#'   have a Pareto shape above 0.45. From 0.5 their variance is infinite;
#' * the alternative has mass where the prior has none;
#' * for a fit from brms or rstanarm, the Monte Carlo error of some shift is above 0.05 sd.
#'
#' It is not `reliable` either if the chains mix too badly for a bound, as described below.
#'
#' With `refit`, both sets of draws are pooled instead, by bridge sampling. A refit that differs
#' from `x` in a way that the stated priors cannot cause is an error.
#'
#' A variable's marginal `tv` is estimated from about \eqn{1.5 n^{1/3}} bins of equal mass, less
#' what Monte Carlo noise adds. It is 0 where noise could explain it all. An alternative is flagged
#' as `sensitive` when that is above 0.1 for some variable, as a shift of a quarter of a standard
#' deviation would make it.
#'
#' @section The bounds:
#' `bound` assumes nothing about the posterior. It comes from a confidence band for the distribution
#' of the ratio of the priors, and from that ratio's range over the whole space. An alternative
#' whose ratio is unbounded, such as a wider or a shifted normal, might uncover a distant peak of
#' the likelihood, so its `bound` is 1 unless draws made under it are given as `refit`.
#'
#' `bound_concave` needs no refit. **It assumes that the posterior under the alternative has one
#' peak, and tails no heavier than a Cauchy's.** Exactly: in the \eqn{d} variables whose prior
#' changes, its density to the power \eqn{-1 / (d + 1)} is convex, with positive and bounded
#' variables on the log and logit scales. That is known to hold for the coefficients of logistic,
#' probit and Poisson regressions, and of normal ones with a known or conjugate variance, under
#' normal priors. It can fail for a t prior that conflicts with the data, for mixtures and for
#' hierarchical scales, and the draws need not show it. It is `NA` for a discrete variable, and
#' where the reweighted draws plainly have two peaks or a larger distance.
#'
#' Both hold together with probability `mc_level`. That is exact for independent draws. Otherwise it
#' rests on the effective number of draws of the *worst* variable of `x`, where weighted draws count
#' as if all had the greatest weight. Both are `NA`, with the reason, if some variable has under 100
#' effective draws or R-hat above 1.05, if the weights are heavy-tailed, or if the draws hardly
#' vary.
#'
#' The range of the ratio is exact for the named families of [dr_separation()]. For other priors it
#' comes from a search, in up to 8 variables that the priors read, and `exact` is `FALSE`.
#'
#' @section The standard panel:
#' Without `alternative`, every prior is made half as wide, twice as wide, and shifted by its scale
#' either way. A variable that trades off against the others in the posterior is shifted the other
#' way, so that the shifts do not cancel. Positive and bounded families keep their support: an
#' exponential has its scale halved and doubled, and a peaked gamma keeps its median. A
#' [log_density()] is raised to the powers 4 and 1/4, and is not shifted. An LKJ prior is only
#' narrowed and widened. A flat prior is only narrowed, to a normal about 0 whose standard deviation
#' is twice the draws' root mean square, which is a mild test. `$priors` lists them all.
#'
#' @section A Dirichlet process:
#' This section is for one column with no groups, no censoring and no `statistic`. For the rest, see
#' "Any statistic, groups, censored data and regressions".
#'
#' Two such posteriors are in general mutually singular, so they are compared on what is observed,
#' with no simulation. `tv`, good to about three digits, and `bound` concern the probabilities of
#' the cells that `breaks` make. The variables are the distribution function at each break, whose
#' `tv` is exact, and the mean, whose `tv` is taken on a grid. A claim is put to each of them,
#' unless `variable` chooses. The standard panel multiplies and divides the concentration by 4, and
#' shifts the base either way, or leaves out a base that cannot be shifted.
#'
#' @section A mixture:
#' The draws of a `dp_mixture` are reweighted to other priors for the partition, in the same family
#' or another. An alternative is a concentration or a hyperprior, or a list with any of
#' `concentration`, `discount` and `components`, as in [dp_mixture()]. What a list leaves out stays
#' as in the fit, except that `discount` and `components` replace each other, and the concentration
#' then returns to its default. So `list(discount = 0)` is a Dirichlet process. `n_components` is
#' compared only where the priors differ in `components` alone. A `refit` is a `dp_mixture`.
#' For a [dp_meta()], the mean effect, a new study's and their spread are compared too.
#'
#' The standard panel scales the concentration, and the discount if there is one, or it halves and
#' doubles the mean number of components. Where only the concentration varies, `plot()` draws the
#' number of clusters against it. For a density under an alternative, see [predict.dp_mixture()].
#'
#' @inheritSection dp_prior Distributions
#' @inheritParams dr_breakdown
#' @inheritParams dp_mean
#' @param x Posterior draws, as for [dr_breakdown()], a `brmsfit` or `stanreg`, a `dp`, a
#'   `dp_glm`, a `dp_mixture` or a `dp_meta`.
#' @param alternative Another prior in the form of `prior`, in which variables left out keep theirs,
#'   or a named list of several. For a `dp` or a `dp_glm`: a [dp_prior()] or a concentration; with
#'   groups, also a list of those named by group; or a list of several alternatives.
#' @param prior The prior that the draws were made under: a list of distributions named by variable
#'   (`b` stands for `b[1]`, `b[2]` and so on, in the order of their indices), or a [log_density()]
#'   that takes one draw of all the variables, with their names. A `log_density()` is the whole
#'   prior, so it is flat in any variable that it does not read. Beside a list, it must read just
#'   the variables that the list names. One that names its `variables` gets just those, and as an
#'   `alternative` leaves the others their priors. `dist_uniform(-Inf, Inf)` and
#'   `dist_uniform(0, Inf)` are flat. Leave `prior` out for a fit from brms or rstanarm.
#' @param refit Draws or a fit made under the alternative, or a list of them named by alternative.
#'   For a fit from brms or rstanarm, `TRUE` makes those that are needed.
#' @param above,below Single numbers that state a claim, as in [dr_breakdown()].
#' @param variable The names of the variables to report on, or `NULL` for all but a sampler's
#'   records, such as `lp__` and `lprior`.
#' @param breaks For a `dp`: increasing numbers. The default is the quartiles of the data.
#' @param keep_draws `TRUE` to keep the reweighted draws.
#' @param log_lik The log likelihood, for the diagnosis: a vector with the total at each draw, or
#'   draws in any format with a variable for each observation. It is read from a fit.
#' @param panel `"all"` to change every prior at once in the standard panel, or `"each"` to change
#'   one at a time. The panels of a `dp` and a mixture always do that.
#' @returns An object with these methods and fields:
#' * `summary()`: a row for each `alternative`, with the estimated `tv` and its Monte Carlo error
#'   `mcse`, `bound`, `bound_concave`, the `local_separation` over the central `level` of the
#'   posterior, `pareto_k`, `reliable`, `sensitive` and `exact`.
#' * `tidy()`: a row for each `alternative` and `variable`, with the estimate columns under it, the
#'   `shift` of the mean in posterior standard deviations, the marginal `tv`, and the `probability`
#'   of the claim if there is one. `$baseline` has the same under the original prior.
#' * `plot()`: each variable's interval or density under each prior.
#' * `$diagnosis`: with a log likelihood, each `variable`'s `prior_effect`, `likelihood_effect` and
#'   `diagnosis`.
#' * `$contributions`: the estimated `tv` when each changed prior is changed alone.
#' * `$priors`: each `variable`'s `prior` under each `alternative`. A gamma shows its rate, and an
#'   inverse gamma its scale.
#' * `$regions`: the ends of the log prior ratio among the draws, and the limit `outside` for the
#'   posterior mass beyond them.
#' * `$draws`: with `keep_draws`, a list of weighted draws.
#' @references Kallioinen, N., Paananen, T., Bürkner, P.-C. and Vehtari, A. (2023). Detecting and
#'   diagnosing prior and likelihood sensitivity with power-scaling. *Statistics and Computing*,
#'   34, 57.
#' @examples
#' # A normal mean: 25 observations average 1, under the prior N(0, 10^2)
#' draws <- cbind(mu = rnorm(4000, 25 / 25.01, sqrt(1 / 25.01)))
#' prior_sensitivity(draws, list(mu = dist_normal(0, 1)), prior = list(mu = dist_normal(0, 10)))
#'
#' post <- dp_posterior(rivers, dp_prior(5, dist_lognormal(6, 1)))
#' tidy(prior_sensitivity(post, dp_prior(20, dist_exponential(1 / 300))))
#' @export
prior_sensitivity <- function(x, alternative = NULL, prior = NULL, refit = NULL, level = 0.95,
                              mc_level = 0.95, variable = NULL, above = NULL, below = NULL,
                              breaks = NULL, keep_draws = FALSE, statistic = NULL,
                              contrast = FALSE, log_lik = NULL, panel = "all", ...) {
  call <- environment()
  check_that(x, !is.null(x), "posterior draws or a `dp`", "x", call)
  settings <- list(
    host = new_host(getOption("mc.cores", 2L)), call = call, level = check_fraction(level),
    mc_level = check_fraction(mc_level), variable = variable,
    claim = read_claim(above, below, x, call), keep_draws = check_flag(keep_draws),
    log_lik = log_lik, panel = check_choice(panel, c("all", "each"))
  )
  if (panel == "each") check_unused(list(alternative = alternative), '`panel = "each"`', call)
  request <- list(statistic = statistic, contrast = check_flag(contrast), extra = list(...))
  is_process <- inherits(x, c("dp", "dp_glm"))
  if (!is_process) {
    check_dots_unused(...)
    unused <- list(breaks = breaks, statistic = statistic, contrast = if (contrast) TRUE)
    check_unused(unused, "draws, fits and mixtures", call)
  }
  reads_fit <- is_model_fit(x) && is.null(prior)
  if (!reads_fit && isTRUE(refit)) {
    refuse("{.arg refit} can be TRUE only where priors are read from brms or rstanarm.", call)
  }
  if (isFALSE(refit)) refit <- NULL
  result <- in_core(if (is_process) {
    unused <- list(prior = prior, refit = refit, log_lik = log_lik)
    check_unused(unused, "a `dp`, whose prior is known", call)
    compare_processes(x, alternative, breaks, request, settings)
  } else if (inherits(x, "dp_mixture")) {
    check_unused(list(prior = prior, log_lik = log_lik), "a mixture", call)
    compare_concentrations(x, alternative, refit, settings)
  } else if (reads_fit) {
    compare_fit(x, alternative, refit, settings)
  } else {
    compare_priors(x, alternative, prior, refit, settings)
  })
  if (is_model_fit(x) && !reads_fit) result$caveat <- typed_priors_note
  new_sensitivity(result, settings)
}

typed_priors_note <- paste(
  "The priors are taken as you gave them. Leave out `prior` to read the fit's own, which may be",
  "rescaled, or on a centred intercept."
)

# The marginal total variation of a shift by a quarter of a standard deviation.
sensitive_distance <- 0.1

# Each comparison has an `overall` row, its `variables`, and perhaps `notes`, `contributions`, a
# `region`, `draws` and a plotted_sample(). The result may have `notes` and a `sample` of its
# own, and a `caveat` that is printed first.
new_sensitivity <- function(result, settings) {
  comparisons <- result$comparisons
  stack <- function(field) stack_tables(lapply(comparisons, `[[`, field), "alternative")
  overall <- stack("overall")
  overall$sensitive <- unname(vapply(comparisons, function(comparison) {
    variables <- comparison$variables
    any(variables$tv > sensitive_distance, na.rm = TRUE) || all(is.na(variables$estimate)) ||
      (if (is.na(comparison$overall$tv)) NA else FALSE)
  }, logical(1)))
  grouped <- sources_by_note(lapply(comparisons, `[[`, "notes"))
  structure(
    list(
      overall = overall[c(setdiff(names(overall), "exact"), "exact")],
      variables = stack("variables"), baseline = new_estimates(result$baseline),
      contributions = stack("contributions"), regions = stack("region"),
      draws = if (settings$keep_draws) lapply(comparisons, `[[`, "draws"),
      samples = if (!is.null(result[["sample"]])) {
        unname(c(list(result$sample), lapply(comparisons, `[[`, "sample")))
      },
      notes = c(
        paste0(vapply(grouped, list_some, "", 8), ": ", names(grouped), recycle0 = TRUE),
        result$notes
      ),
      caveat = result$caveat, diagnosis = result$diagnosis,
      priors = result$priors, concentrations = result$concentrations, level = settings$level,
      mc_level = settings$mc_level
    ),
    class = "prior_sensitivity"
  )
}

# The names of a list of alternatives, with any gaps filled.
alternative_names <- function(alternatives, fallback = NULL) {
  numbers <- if (length(alternatives) > 1) paste0("_", seq_along(alternatives))
  fallback <- fallback %||% paste0("alternative", numbers)
  make.unique(ifelse(rlang::have_name(alternatives), rlang::names2(alternatives), fallback))
}
