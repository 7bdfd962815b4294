# A regression under other priors on its rows. Every refit gives the data the same weights.

compare_regressions <- function(fit, alternative, request, settings) {
  call <- settings$call
  fit <- current_regression(fit, call)
  check_unused(
    list(statistic = request$statistic, contrast = if (request$contrast) TRUE), "a regression", call
  )
  extra <- request$extra
  do.call(check_dots_unused, c(extra[names(extra) != "draws"], call = call), quote = TRUE)
  draws <- check_count(extra$draws %||% draws_made(fit), 1, "draws", call)
  others <- regression_alternatives(settings$host, fit, alternative)
  priors <- c(list(original = fit$prior), others)
  key <- new_key()
  drawn <- lapply(priors, function(prior) {
    refit <- fit_regression(settings$host, fit, prior, draws, key)
    kept <- setdiff(seq_len(draws), refit$failed)
    structure(refit$draws, rows = if (length(kept) < draws) match(seq_len(draws), kept))
  })
  # A prior's rows may determine a coefficient that the data leave aliased.
  shared <- Reduce(intersect, lapply(drawn, colnames))
  settings$variable <- settings$variable %||% shared
  c(compare_drawn(drawn[[1]], drawn[-1], settings), list(priors = process_priors(priors, call)))
}

regression_alternatives <- function(host, fit, alternative) {
  call <- host$call
  own <- fit$prior
  rows <- observed_rows(fit, frame_rows(fit, call), call)
  alternative <- alternative %||% if (has_no_prior(own)) {
    stats::setNames(sceptical_weights, paste0("no_effect_", sceptical_weights))
  } else {
    # Separated data have no fit without a prior.
    alone <- tryCatch(find_anchor(host, fit, rows), bnprobust_error = function(error) NULL)
    panel <- process_panel(list(own$base), call)
    weights <- vapply(panel, function(change) own$concentration / change[1]^2, double(1))
    weights[weights > 0 | !is.null(alone)]
  }
  base <- own$base %||% no_effect_base(rows)
  lapply(list_alternatives(alternative, NULL, call), function(prior) {
    prior <- as_prior(prior, base, call)
    check_that(prior, is_prior_on_rows(prior), prior_on_rows, "alternative", call)
  })
}

# The sceptic's guess: each response, with its weight and offset, meets the predictors of a random
# row.
no_effect_base <- function(rows) {
  base <- function(n) {
    pick <- function() sample.int(nrow(rows$x), n, replace = TRUE, rows$counts)
    responses <- lapply(rows[c("y", "weights", "offset")], vctrs::vec_slice, pick())
    c(list(x = rows$x[pick(), , drop = FALSE], counts = rep(1, n)), responses)
  }
  structure(base, class = "bnprobust_design_rows", label = "the rows, with responses shuffled")
}
