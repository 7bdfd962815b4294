# A survey: the sizes and sampling fractions of its strata, from `fpc` or from a svydesign().

# `strata` is from number_rows(), and `fpc` has a value for each row.
new_survey <- function(strata, sizes, fpc, call) {
  labels <- attr(strata, "labels")
  fractions <- double(length(sizes))
  if (!is.null(fpc)) {
    known <- !is.na(strata)
    fpc <- as_doubles(fpc, "`fpc`", call)[known]
    check_range(fpc, .Machine$double.xmin, Inf, "positive", "`fpc`", call)
    each <- fpc[match(seq_along(sizes), strata[known])]
    odd <- strata[known][fpc != each[strata[known]]]
    if (length(odd) > 0) {
      refuse("{.arg fpc} must be fixed in a stratum, but varies in {.val {labels[odd[1]]}}.", call)
    }
    fractions <- if (all(fpc <= 1)) each else sizes / each
    over <- which(fractions > 1 + 1e-8)[1]
    if (!is.na(over)) {
      refuse(
        "{.arg fpc} must be at least the {sizes[over]} units sampled in stratum
         {.val {labels[over]}}, not {each[over]}.",
        call
      )
    }
    fractions[which(fractions > 1 - 1e-8)] <- 1
  }
  lonely <- labels[which(sizes == 1 & fractions < 1)]
  if (length(lonely) > 0) {
    refuse(c(
      "Each of the {.arg strata} must have 2 or more sampling units, but {list_some(lonely)}
       {cli::qty(length(lonely))}ha{?s/ve} 1.",
      i = "Merge it with a similar stratum. For a subgroup, use {.arg subset} on all the rows."
    ), call)
  }
  list(sizes = sizes, fractions = fractions)
}

recycle_fpc <- function(fpc, strata, rows, call) {
  fpc <- as_doubles(fpc, "`fpc`", call)
  if (length(attr(strata, "labels")) > 1 && isTRUE(any(fpc > 1))) {
    refuse(c(
      "With several {.arg strata}, one number as {.arg fpc} must be a fraction, not {fpc}.",
      i = "Give each row the size of its own stratum's population."
    ), call)
  }
  rep(fpc, rows)
}

nested_in <- function(cluster, strata) {
  pairs <- vctrs::new_data_frame(list(cluster = as.vector(cluster), strata = as.vector(strata)))
  replace(as.vector(vctrs::vec_group_id(pairs)), is.na(cluster), NA)
}

is_survey_object <- function(data) {
  inherits(data, c("survey.design", "svyrep.design", "svyimputationList"))
}

# As read_sampling(), from the fields of the design. The survey package is not needed.
read_svydesign <- function(design, given, call) {
  check_unused(given[intersect(sampling_arguments, names(given))], "a survey design", call)
  kind <- if (inherits(design, "svyrep.design")) {
    "a design of replicate weights"
  } else if (!inherits(design, "survey.design2") || !is.data.frame(design$variables)) {
    "a design of class {.cls {class(design)[1]}}"
  } else if (!is.null(design$postStrata)) {
    "a calibrated or post-stratified design"
  } else if (!isFALSE(design$pps %||% FALSE)) {
    "a design sampled in proportion to size"
  } else if (NCOL(design$fpc$popsize) > 1 && any(is.finite(design$fpc$popsize[, -1]))) {
    "a design with population sizes at several stages"
  }
  if (!is.null(kind)) {
    refuse(c(
      paste0("{.arg data} must be a plain {.fn svydesign}, not ", kind, "."),
      i = "Its {.arg weights}, {.arg strata} and first-stage {.arg cluster} alone give a design
           that is understood, with errors that are usually larger."
    ), call)
  }
  strata <- number_rows(design$strata[1], "strata", call)
  cluster <- nested_in(number_rows(design$cluster[1], "cluster", call), strata)
  sizes <- design$fpc$sampsize[match(seq_along(attr(strata, "labels")), strata), 1]
  columns <- list(weights = 1 / as.vector(design$prob), strata = as.vector(strata))
  if (anyDuplicated(cluster)) columns$cluster <- cluster
  list(
    columns = columns, survey = new_survey(strata, as.double(sizes), design$fpc$popsize[, 1], call)
  )
}
