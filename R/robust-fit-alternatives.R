# Alternatives to the priors of a fit, in the form that read_alternatives() gives.

read_fit_alternatives <- function(alternative, model, call) {
  is_choice <- function(x) is_distribution(x) || is.character(x)
  several <- rlang::is_bare_list(alternative) && length(alternative) > 0 &&
    !is_rstanarm_prior(alternative) && !any(vapply(alternative, is_choice, logical(1)))
  alternatives <- if (several) alternative else list(alternative)
  # A standard deviation can have an alternative, though the prior is on a multiple of it.
  targets <- c(model$entries, relative_entries(model$entries))
  read <- lapply(alternatives, function(one) {
    if (is_log_density(one)) {
      return(read_fit_density(one, model, call))
    }
    if (is_rstanarm_prior(one) || (is.list(one) && any(vapply(one, is_rstanarm_prior, TRUE)))) {
      refuse_rstanarm_prior(call)
    }
    check_that(
      one, inherits(one, "brmsprior") ||
        (rlang::is_bare_list(one) && rlang::is_named(one) && all(vapply(one, is_choice, TRUE))),
      "a list of distributions named by variable or class, a `brms::prior()`, or a list of those",
      "alternative", call
    )
    read_laws <- if (is.data.frame(one)) laws_by_row else laws_by_name
    laws <- read_laws(one, targets, call)
    laws <- Map(fit_to_entry, laws, targets[names(laws)], list(call))
    own <- all(names(laws) %in% names(model$entries))
    if (own) laws else relative_density(laws, targets, model, call)
  })
  stats::setNames(read, alternative_names(alternatives))
}

is_rstanarm_prior <- function(x) {
  rlang::is_bare_list(x) && rlang::is_string(x[["dist"]]) && "scale" %in% names(x)
}

refuse_rstanarm_prior <- function(call) {
  refuse(c(
    "{.arg alternative} must hold distributions or Stan's text, not one of rstanarm's priors.",
    i = "Write {.code list(b = dist_normal(0, 1))} or {.code list(b = \"normal(0, 1)\")}."
  ), call)
}

read_fit_density <- function(density, model, call) {
  if (is.null(density$variables)) {
    refuse("For a fit, a {.fn log_density} must name its {.arg variables}.", call)
  }
  choose_variables(names(model$entries), density$variables, call, "variables")
  density <- read_prior(density, colnames(model$draws), "alternative", call)
  bounds <- t(vapply(model$entries[density$variables], `[[`, double(2), "bounds"))
  density$box <- cbind(pmax(density$box[, 1], bounds[, 1]), pmin(density$box[, 2], bounds[, 2]))
  density
}

# A variable's own alternative comes before its class's.
laws_by_name <- function(alternative, entries, call) {
  check_named_once(alternative, "alternative", call)
  covered <- lapply(names(alternative), entries_named, entries, call)
  laws <- Map(function(choice, name, variables) {
    laws <- if (is.character(choice)) {
      lapply(choice, read_alternative_text, call)
    } else if (is_law(choice)) {
      lapply(distribution_elements(choice), as_prior_law, "alternative", call)
    }
    if (!length(laws) %in% c(1, length(variables))) {
      refuse(
        "{.arg alternative} must give {.val {name}} 1 or {length(variables)} univariate
         distributions.", call
      )
    }
    order <- if (length(laws) > 1) match_names(names(choice), variables, "alternative", call)
    stats::setNames(rep_len(laws[order %||% TRUE], length(variables)), variables)
  }, alternative, names(alternative), covered)
  laws <- do.call(c, unname(laws[order(lengths(covered))]))
  laws[intersect(names(entries), names(laws))]
}

entries_named <- function(name, entries, call) {
  key <- function(field) vapply(entries, function(entry) entry$key[[field]], "")
  classes <- sub("^L$", "cor", key("class"))
  known <- lapply(entries, function(entry) {
    c(entry$variable, entry$aliases, without_backticks(entry$variable))
  })
  # As in brms, a class stands for the parameters of the mean.
  found <- Find(any, list(
    names(entries) == name, vapply(known, function(names) name %in% names, logical(1)),
    vapply(known, function(names) any(startsWith(names, paste0(name, "["))), logical(1)),
    classes == name & key("dpar") == "", classes == name
  ))
  if (is.null(found)) {
    refuse(c(
      "{.arg alternative} must name variables or classes whose priors were read, not
       {.val {name}}.",
      i = "The variables are {list_some(names(entries), 12)}.",
      i = "The classes are {toString(unique(classes))}."
    ), call)
  }
  names(entries)[found]
}

laws_by_row <- function(prior, entries, call) {
  table <- brms_table(prior)
  table$class <- sub("^(cor|(rescor))$", "L\\2", table$class)
  rows <- Filter(length, lapply(entries, function(entry) rows_covering(table, entry$key)))
  unused <- setdiff(seq_len(nrow(table)), unlist(rows))
  if (length(unused) > 0 || nrow(table) == 0) {
    refuse(c(
      "{.arg alternative} must be on parameters whose priors were read, not on {.val {stray}}.",
      i = "Those are {list_some(names(entries), 12)}."
    ), call, stray = join_names(unlist(table[unused[1], brms_keys])))
  }
  lapply(rows, function(sources) {
    text <- inherited_prior(table, sources)
    bounds <- unname(read_stan_bounds(text[2:3]))
    check_that(toString(text[2:3]), !anyNA(bounds), "bounded by plain numbers", "alternative", call)
    within_bounds(read_alternative_text(text[[1]], call), bounds, call)
  })
}

read_alternative_text <- function(text, call) {
  law <- if (identical(text, "")) flat_law(c(-Inf, Inf)) else if (!is.na(text)) read_stan_law(text)
  if (is.null(law)) {
    refuse(c(
      "{.arg alternative} must be one of Stan's distributions with valid, plain numbers, not
       {.val {text}}.",
      i = "Those known are {toString(names(stan_families))}."
    ), call)
  }
  law
}

# An alternative is truncated as its prior is.
fit_to_entry <- function(law, entry, call) {
  if (is_lkj(law) != is_lkj(entry$law)) {
    refuse(
      "{.arg alternative} must be an LKJ prior, such as {.val lkj(2)}, on correlations and only
       there, but gives {format_law(law)} to {.val {entry$variable}}.", call
    )
  }
  if (is_lkj(law)) law$lkj <- entry$law$lkj
  within_bounds(law, entry$bounds, call)
}

relative_entries <- function(entries) {
  relative <- lapply(Filter(function(entry) !is.null(entry$relative), entries), function(entry) {
    utils::modifyList(entry, list(
      variable = entry$relative$variable, key = list(class = "sd"), ratio = entry$variable
    ))
  })
  name_entries(relative)
}

# The joint density of the fit's own variables, where some `laws` are on a product of two of them.
relative_density <- function(laws, targets, model, call) {
  products <- targets[setdiff(names(laws), names(model$entries))]
  ratios <- vapply(products, `[[`, "", "ratio")
  if (any(ratios %in% names(laws))) {
    refuse(
      "{.arg alternative} must not name both {.val {ratios}} and {.val {names(ratios)}}.", call
    )
  }
  dispersion <- products[[1]]$relative$to
  own <- c(laws[setdiff(names(laws), names(products))], model$prior[dispersion])
  own <- own[unique(names(own))]
  fn <- function(x) {
    x <- rbind(x)
    deviations <- `colnames<-`(x[, ratios, drop = FALSE] * x[, dispersion], names(products))
    list_log_density(own, x) + list_log_density(laws[names(products)], deviations) +
      length(ratios) * log(x[, dispersion])
  }
  density <- log_density(fn, variables = c(names(own), unname(ratios)))
  density$label <- paste(names(laws), "~", vapply(laws, format_law, ""), collapse = ", ")
  read_fit_density(density, model, call)
}
