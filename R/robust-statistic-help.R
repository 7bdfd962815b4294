# Part of the help page of prior_sensitivity(). Its sections follow the order of the files' names.

#' @rdname prior_sensitivity
#' @name prior_sensitivity
#' @section Any statistic, groups, censored data and regressions:
#' Give a `statistic` of [dp_draws()], or with `contrast = TRUE` of [dp_contrast()]. For a
#' [dp_glm()] the variables are its coefficients. The default statistic of groups is the mean. That
#' of censored data is the mean up to `tau`, by default the last time that every group has reached.
#'
#' These are drawn afresh under each prior, with the same weights for the observations each time. So
#' a shift has far less Monte Carlo error than the estimates have. A variable's `tv` is the greatest
#' change in the probability of an interval, and the overall `tv` is the largest of those. There is
#' no `bound`: for a guarantee, see [dp_tipping()]. A mean, variance or standard deviation is not
#' `reliable` under a base with no finite variance, where an average of its draws does not settle.
#'
#' With groups, a [dp_prior()] is for every group, and a list named by group is for those that it
#' names. Several alternatives must not have the names of groups. A concentration is for the groups
#' that have a base. The standard panel depends on the prior that you have:
#'
#' | Your prior | The panel |
#' |---|---|
#' | a named family as the base | 4 times and a quarter of the weight; the base shifted either way |
#' | earlier data, or any other base | 4 times and a quarter of the weight; no prior |
#' | none, with groups | 1, 4 and 16 observations in each group, from all the groups pooled |
#' | none, in a regression | 1, 4 and 16 rows whose response is unrelated to the predictors |
#'
#' The last two are a sceptic's priors, made from the data, and a concentration alone uses their
#' bases. Each row has the limits and the probability that its own posterior would report. With no
#' prior those are the robust ones of [bnprobust-limits], so a light prior can narrow them. `shift`
#' and `tv` always compare the posteriors themselves.
#' @param statistic For a `dp`: as for [dp_draws()] or [dp_contrast()], or `NULL` for the default.
#' @param contrast `TRUE` to compare the groups of a `dp`, as [dp_contrast()] does.
#' @param ... For a `dp`: named arguments of [dp_draws()] or [dp_contrast()], such as `tau`,
#'   `reference` or `draws`. For a regression, `draws`.
#' @examples
#'
#' teeth <- dp_posterior(len ~ supp, ToothGrowth)
#' prior_sensitivity(teeth, statistic = "median", contrast = TRUE, below = 0)
#' tidy(prior_sensitivity(dp_lm(dist ~ speed, cars, draws = 1000)))
NULL
