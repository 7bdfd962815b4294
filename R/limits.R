#' Limits when there is no prior
#'
#' Concentration 0, the Bayesian bootstrap, is not ignorance: it is sure that nothing unseen exists.
#' Its own intervals are too narrow for small samples, rare events and influential rows. So there
#' the default, `limits = "robust"`, is that **each limit allows for one more observation in the
#' least favourable place**. `limits = "posterior"` gives the posterior's plain quantiles.
#'
#' Estimates, standard errors and draws are always the posterior's. With a positive concentration
#' so are the limits. The printed heading says which limits a table has.
#'
#' @section The least favourable place:
#' | Quantity | The further observation is at | The limits are |
#' |---|---|---|
#' | probability, or mean of 0/1 data | 0 or 1 | Clopper and Pearson's |
#' | quantile | either end of the line | order statistics, or infinite |
#' | mean | the least or greatest value seen | exact, with no simulation |
#' | variance, covariance | the row that would raise or lower it most | from draws |
#' | restricted mean | 0 (or the first entry, or a negative least value), or `tau` | from draws |
#' | survival | an event at the worst time, or none ever | from a beta law with the same moments |
#' | survival with delayed entry | a late entry with an event just then, or no event | as above |
#' | incidence | that cause or another, first or last | from draws |
#' | ROC curve | either end of either group | from draws |
#' | superiority | the bottom or top of the smaller group | from draws |
#' | correlation, your own statistic | its least or greatest jackknife pseudo-value | from draws |
#'
#' A contrast shares the one observation. Where the places are values seen, the groups split it in
#' proportion to their standard errors. Otherwise it goes to whichever is less favourable.
#'
#' Small samples say too little of their own range. Below 8 observations, the limits of a mean or
#' from pseudo-values are also at least Student's. Below 30, those of a variance or of `"cor"` are
#' at least the normal-theory ones. No rule can see a long tail that the sample has missed, so the
#' mean and above all the variance of very skewed data still cover too seldom.
#'
#' Your own statistic is evaluated once more without each distinct row. Past 1000 of those it goes
#' without the allowance, and its heading says so. Its limits can pass the ends of its range, which
#' the package does not know. Where its draws pile up at their least or greatest value, as a tail
#' quantile's do, that side is open.
#'
#' @section Regression:
#' One more row cannot stand for one more cluster, nor see a row that decides a coefficient alone.
#' So a regression has Student's limits about the fit with equal weights, with the HC2 or CR2
#' standard error and the degrees of freedom of Bell and McCaffrey. For independent 0/1 outcomes,
#' whose mean fixes their variance, the degrees are the residual ones. In a linear model of
#' them, each row has at least the variance that two more events would show.
#'
#' [dp_coxph()] and [adjusted effects][bnprobust-effects] follow the same rule, with each row's
#' influence in place of its residual. [dp_rq()] takes its centre and error from the draws.
#'
#' @section Weights, clusters and strata:
#' The one observation then stands beside Kish's effective size or, for a probability, any smaller
#' size that its variance shows. The limits are also at least Student's, about the estimate under
#' the weights as given. Their error is the standard deviation of the draws, raised for the leverage
#' of heavy units, or for your own statistic any larger jackknife error. Their degrees of freedom
#' are Satterthwaite's, from the weights of the units in each stratum. A group within one cluster
#' has infinite limits. A survey regression centres its sandwich within the strata.
#'
#' @section What the data cannot determine:
#' The limits are infinite, and a note names the term, for a group with one distinct value (unless
#' the data are 0/1), a term that rests on one row, one cluster or rows that it fits exactly, and a
#' statistic that never varies or fails without some row. A term that separates the data has no
#' draws either, so [dp_glm()] and [dp_coxph()] refuse it.
#'
#' @section Draws:
#' Draws carry the allowance through subsetting, renaming, binding and arithmetic, and
#' [dr_breakdown()] and [dr_range()] use it. A claim holds with probability 0.975 just when the 95%
#' limits support it. Sums and differences of a regression's coefficients, or of the means of one
#' table's columns, get the limits that they would have had if fitted directly. For other functions
#' of them that holds to first order.
#'
#' A function that bypasses R's arithmetic methods, such as `plogis()` or `pmax()`, loses the
#' allowance, and the summary then says so. Plain numbers, as from `as.numeric()`, have none.
#'
#' @references Walley (1996), Inferences from multinomial data: learning about a bag of marbles.
#'   Bell and McCaffrey (2002), Bias reduction in standard errors for linear regression with
#'   multi-stage samples.
#' @seealso `vignette("coverage")` for how often the limits cover.
#' @examples
#' events <- dp_posterior(rep(1:0, c(1, 29)))
#' dp_mean(events)
#' dp_mean(events, limits = "posterior")
#' @name bnprobust-limits
NULL

# TRUE for robust limits.
check_limits <- function(limits, call = caller_env()) {
  check_choice(limits, c("robust", "posterior"), call = call) == "robust"
}

has_no_prior <- function(object) {
  object$concentration == 0
}

# The rule that a table from this process follows: a name of `rule_headings`, or NULL.
rule_for <- function(object, robust) {
  if (has_no_prior(object)) {
    if (!robust) "posterior" else if (has_design(object)) "design" else "observation"
  }
}

rule_headings <- c(
  design = "robust %s limits, which allow for the design and one more observation",
  observation = "robust %s limits, which allow for one more observation",
  student = "robust %s limits, which allow for leverage and few rows",
  posterior = "the posterior's own %s limits, which can be too narrow"
)

describe_limits <- function(rule, alpha) {
  level <- format_percent(1 - 2 * alpha)
  if (is.null(rule)) paste(level, "intervals") else sprintf(rule_headings[[rule]], level)
}

# Of several rules, the one that their joint table names.
joint_rule <- function(rules) {
  Find(function(rule) rule %in% rules, names(rule_headings))
}

with_rule <- function(estimates, rule, alpha) {
  if (is.null(rule)) {
    return(estimates)
  }
  attr(estimates, "rule") <- rule
  attr(estimates, "alpha") <- alpha
  with_heading(estimates, NULL, 1 - 2 * alpha)
}

undetermined_note <- function(labels) {
  if (length(labels) > 0) {
    paste0("The data cannot determine ", list_some(labels), ", so the limits there are infinite.")
  }
}

# `beyond` is the chance that each estimate lies outside the data.
# `describe` puts in words the few `labels` that are shown, of what may be millions.
beyond_note <- function(labels, beyond, alpha, rule, describe = identity) {
  if (any(beyond > alpha)) {
    labels <- unique(labels[beyond > alpha])
    labels <- describe(utils::head(labels, 3))[seq_along(labels)]
    paste0("The data do not reach ", list_some(labels), ": limits there ", switch(rule %||% "prior",
      prior = "rest on the prior.",
      posterior = "are too narrow.",
      "allow for one more observation anywhere."
    ))
  }
}

# The chance that a "quantile" `at` a probability lies outside the data, or whether a point does.
# `range` is that of the column that it concerns.
beyond_data_chance <- function(object, kind, at, range = observed_range(object)) {
  n <- observed_count(object)
  if (n == 0) {
    return(0 * seq_along(at))
  }
  if (kind == "quantile") {
    return(pmax(at, 1 - at)^n)
  }
  if (is_censored(object)) {
    # The curve ends only at an event.
    last <- max(-Inf, object$atoms)
    # With delayed entry the curve is 1 by definition until follow-up starts.
    first <- if (is.null(object$entered)) min(Inf, object$atoms) else -Inf
    range <- list(first, if (all(last > object$censored$atoms)) last else Inf)
  }
  as.double(is.finite(at) & (at < range[[1]] | at >= range[[2]]))
}

observed_range <- function(object) {
  ends <- vctrs::vec_slice(object$atoms, c(1, length(object$counts)))
  as.list(as_double_matrix(ends, "object", NULL))
}
