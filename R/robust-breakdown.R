#' How far the prior can move before a claim fails
#'
#' Finds the largest DeRobertis separation from your prior within which *every* prior still gives
#' the claim a posterior probability of at least `prob`. Nothing is refitted, and the prior itself
#' is not needed.
#'
#' Within separation \eqn{d}, the posterior odds of a claim fall at most by the factor \eqn{1 + d}.
#' So a claim of probability \eqn{p} survives up to \eqn{odds(p) / odds(prob) - 1}.
#'
#' `mc.low` puts a one-sided Clopper-Pearson limit for \eqn{p} in that formula. It uses the
#' effective number of draws of the worst variable of `x`, and is `NA` where the chains mix too
#' badly for that, as in [prior_sensitivity()]. A logical claim that hardly varies shows nothing of
#' how its chain mixes, so independence is then assumed: give the variable itself instead.
#'
#' For draws with no prior, \eqn{p} is the probability that the robust limits give: see
#' [bnprobust-limits]. A one-sided claim then reaches `prob = 0.975` just when the 95% limits
#' support it, and the default 0.95 when the 90% limits do.
#'
#' @section What the class of priors holds:
#' It holds every prior whose density is yours times a factor that varies by at most \eqn{1 + d}.
#' It holds no shifted or rescaled normal prior and no other concentration, since their separations
#' are infinite. So this is a *margin of evidence*: a posterior that a tight prior drives has a wide
#' margin too. To ask whether the prior drives a result, use [prior_sensitivity()], or
#' for a Dirichlet process [dp_tipping()].
#'
#' @param x Posterior draws: a numeric vector, matrix or data frame, a list of chains or of named
#'   variables, any of posterior's or coda's formats, or a fit from this package, brms, rstanarm or
#'   rstan. Weights are kept. A `dp` stands for draws of its mean. For `dr_breakdown()`, logical
#'   draws are the claim itself. Keep a chain in the order of sampling, which `rstan::extract()`
#'   does not: shuffled draws pass for independent ones.
#' @inheritParams dp_mean
#' @param above,below Single numbers. The claim is that the variable is strictly above the one,
#'   strictly below the other, or both.
#' @param prob The posterior probability that the claim needs, between 0 and 1.
#' @param mc_level The Monte Carlo confidence, between 0 and 1.
#' @param variable The names of the variables to use, or `NULL` for all.
#' @returns A data frame with a row for each `variable`: the claim's `probability`, whether it
#'   `holds`, the `separation` that it survives, and that number's lower limit `mc.low`. A claim
#'   that no draw contradicts has an infinite `separation`: quote `mc.low`, as `print()` does.
#' @examples
#' dr_breakdown(dp_draws(dp_posterior(rivers), "mean"), above = 500)
#' @export
dr_breakdown <- function(x, above = NULL, below = NULL, prob = 0.95, mc_level = 0.95,
                         variable = NULL, limits = "robust") {
  call <- environment()
  draws <- read_draws(x, variable)
  robust <- check_limits(limits)
  prob <- check_fraction(prob)
  mc_level <- check_fraction(mc_level)
  claim <- read_claim(above, below, x, call)
  if (is.null(claim) && !draws$logical) {
    refuse("{.arg above} or {.arg below} must state a claim, unless {.arg x} is logical.", call)
  }
  host <- new_host(getOption("mc.cores", 2L))
  mixing <- if (draws$independent) {
    list(share = 1)
  } else {
    judge_mixing(host, if (is.null(variable)) draws else read_draws(x, needed = character()))
  }
  holds <- if (is.null(claim)) function(x) x == 1 else claim$holds
  events <- map_coordinates(draws$values, function(values, j) {
    sure_to_hold(holds, values, draws$allowances[[j]], robust)
  })
  weights <- weights_of(draws)
  held <- colSums(weights * events)
  probability <- held / (held + colSums(weights * (1 - events)))
  if (is.null(draws$weights)) probability <- colMeans(events)
  # An event may mix worse than its variable, but only a common one can show that.
  own <- column_mixing(host, events, draws)$share
  share <- pmin(
    mixing$share, ifelse(pmin(probability, 1 - probability) * nrow(events) > 100, own, 1)
  )
  least <- lower_limit(probability, effective_number(weights, share), mc_level)
  margin <- if (is.null(mixing$doubt)) cpp_breakdown(least, prob) else NA * least
  table <- vctrs::new_data_frame(
    list(
      variable = colnames(draws$values), probability = probability, holds = probability >= prob,
      separation = cpp_breakdown(probability, prob), mc.low = margin
    ),
    claim = claim$text %||% "%s", prob = prob, mc_level = mc_level, class = "dr_breakdown",
    mixing = mixing[c("doubt", "assumed")]
  )
  attr(table, "rule") <- if (robust) joint_rule(rules_of(draws$allowances))
  table
}

# In which draws a claim holds wherever their allowance may move them.
sure_to_hold <- function(holds, values, allowance, robust) {
  if (!moves_draws(allowance)) {
    return(holds(values))
  }
  bounds <- draw_bounds(values, allowance, robust)
  holds(bounds$low) & holds(bounds$high)
}

# For each variable of `draws`, or NULL for no claim.
claim_probabilities <- function(claim, draws) {
  if (!is.null(claim)) {
    vapply(seq_len(ncol(draws$values)), function(j) {
      holds <- sure_to_hold(claim$holds, draws$values[, j], draws$allowances[[j]], TRUE)
      if (is.null(draws$weights)) mean(holds) else min(1, sum(draws$weights[holds]))
    }, double(1))
  }
}

# NULL for no claim. `text` has a place for the variable's name.
read_claim <- function(above, below, x, call) {
  if (is.null(above) && is.null(below)) {
    return(NULL)
  }
  units <- if (inherits(x, "dp")) data_units(if (is_grouped(x)) x$processes[[1]] else x)
  read <- function(end, arg) {
    if (!is.null(units_of(end))) end <- as_doubles(end, name_argument(arg), call, units)
    if (!is.null(end)) check_number(end, is.double, "one number", arg, call)
  }
  above <- read(above, "above")
  below <- read(below, "below")
  if (isTRUE(above >= below)) {
    refuse("{.arg above} must be less than {.arg below}, but {above} >= {below}.", call)
  }
  text <- if (is.null(below)) {
    paste("%s >", number_labels(above))
  } else {
    paste(c(if (!is.null(above)) paste(number_labels(above), "<"), "%s <", number_labels(below)))
  }
  ends <- c(above %||% -Inf, below %||% Inf)
  list(text = paste(text, collapse = " "), ends = ends, holds = function(x) {
    (if (is.null(above)) TRUE else x > above) & (if (is.null(below)) TRUE else x < below)
  })
}

margin_caveat <- paste(
  "The class holds every reweighting of the prior by a factor that varies by at most",
  "1 + separation. It holds no shifted or rescaled normal prior and no other concentration,",
  "so this is a margin of evidence, not a test of whether the prior drives the result."
)

#' @export
print.dr_breakdown <- function(x, ...) {
  if (is.null(attr(x, "claim")) || ncol(x) != 5) {
    return(NextMethod())
  }
  needed <- format_percent(attr(x, "prob"))
  confidence <- paste(format_percent(attr(x, "mc_level")), "Monte Carlo confidence")
  for (i in seq_len(min(nrow(x), 10))) {
    row <- x[i, ]
    claim <- sprintf(attr(x, "claim"), row$variable)
    opening <- paste0("\"", claim, "\" has probability ", format_near_one(row$probability))
    say(if (!row$holds) {
      paste0(opening, ", so it already falls short of ", needed, ".")
    } else {
      paste(
        describe_margin(row, claim, opening, needed), describe_certainty(row, needed, confidence)
      )
    })
  }
  doubt <- attr(x, "mixing")$doubt
  say(
    if (nrow(x) > 10) paste("as.data.frame() shows all", nrow(x), "variables."),
    if (!is.null(doubt)) paste0("No Monte Carlo confidence can be given, as ", doubt, "."),
    if (isTRUE(attr(x, "mixing")$assumed)) independence_note,
    if (isTRUE(attr(x, "rule") != "posterior")) {
      "With no prior, a probability is the least that the robust limits allow, so it is 0 for what
       the data cannot determine."
    },
    margin_caveat
  )
  invisible(x)
}

describe_margin <- function(row, claim, opening, needed) {
  if (is.infinite(row$separation)) {
    return(paste0("\"", claim, "\" holds in every draw."))
  }
  paste0(
    opening, ". It keeps ", needed, " under every prior within separation ",
    format(row$separation, digits = 3), "."
  )
}

describe_certainty <- function(row, needed, confidence) {
  if (is.na(row$mc.low)) {
    NULL
  } else if (row$mc.low == 0) {
    paste0("The draws are too few to be sure that its probability reaches ", needed, " at all.")
  } else {
    paste0(
      "With ", confidence, ", it keeps ", needed, " within a separation of at least ",
      format(row$mc.low, digits = 3), "."
    )
  }
}
