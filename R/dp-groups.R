# Independent processes, one for each group. `keys` has their values of the grouping variables.

#' @rdname dp_prior
#' @export
dp_posterior.formula <- function(x, data = NULL, prior = dp_prior(0), counts = NULL, subset,
                                 na.action = stats::na.omit, ...,
                                 threads = getOption("mc.cores", 2L), weights, cluster, strata,
                                 fpc) {
  call <- environment()
  check_dots_unused(...)
  frame <- read_frame(
    x, data, match.call(), na.action, parent.frame(), call, c(sampling_arguments, "subset"), "x"
  )
  host <- new_host(threads, "Sorting")
  with_variable_name(known_as(frame_posterior(host, frame, prior), "x", names(frame)[1]), x[[2]])
}

frame_posterior <- function(host, frame, prior) {
  call <- host$call
  y <- frame_response(frame, call)
  counts <- if (!is.null(frame[["(counts)"]])) read_counts(frame[["(counts)"]], nrow(frame), call)
  weights <- counts
  update <- function(rows, prior) update_dp(host, slice_rows(y, rows), prior, counts[rows], FALSE)
  if (frame_has_design(frame)) {
    scheme <- frame_scheme(frame, call)
    weights <- mean_weights(scheme)
    counts <- counts %||% rep(1, nrow(frame))
    update <- function(rows, prior) {
      design_process(host, y, prior, scheme, weights, counts, rows[weights[rows] > 0])
    }
  }
  # Groups that get no new data are kept, so they are checked too.
  if (is_grouped(prior)) for (process in prior$processes) check_updatable(process, call)
  keys <- grouping_columns(frame, call)
  result <- if (length(keys) == 0) {
    update(seq_len(nrow(frame)), prior)
  } else {
    update_groups(keys, weights, prior, update, call)
  }
  result$dropped <- if (!is.null(attr(frame, "na.action"))) length(attr(frame, "na.action"))
  result
}

frame_response <- function(frame, call) {
  y <- frame[[1]]
  if (holds_categories(y)) {
    y <- as_category_atoms(y)
    # The frame has dropped the levels that were not seen.
    levels <- levels(attr(frame, "variables")[[names(frame)[1]]])
    return(if (all(levels(y) %in% levels)) factor(y, levels[!is.na(levels)]) else y)
  }
  if (!inherits(y, "Surv") && !holds_numbers(y)) {
    refuse_non_numbers(y, name_column(names(frame)[1]), call)
  }
  y
}

# Not by vctrs, which needs the package of each class to be loaded.
slice_rows <- function(y, rows) {
  part <- if (is.matrix(y)) unclass(y)[rows, , drop = FALSE] else unclass(y)[rows]
  kept <- setdiff(names(attributes(y)), c("dim", "dimnames", "names", "tsp"))
  attributes(part)[kept] <- attributes(y)[kept]
  part
}

update_groups <- function(keys, counts, prior, update, call) {
  found <- vctrs::vec_group_loc(as_categories(keys, "Each grouping variable", call))
  rows <- found$loc[vctrs::vec_order(found$key)]
  rows <- rows[vapply(rows, function(at) is.null(counts) || any(counts[at] != 0), logical(1))]
  if (length(rows) == 0) refuse_zero_counts(call)
  keys <- droplevels(`rownames<-`(keys[vapply(rows, `[`, integer(1), 1), , drop = FALSE], NULL))
  labels <- group_labels(keys)
  if (!is_grouped(prior)) {
    processes <- Map(update, rows, priors_by_group(prior, labels, call))
    return(new_groups(keys, stats::setNames(processes, labels), call))
  }
  if (!identical(names(keys), names(prior$keys))) {
    refuse(
      "The groups must be those of {.arg prior}, {.val {names(prior$keys)}}, not
       {.val {names(keys)}}.",
      call
    )
  }
  # An earlier posterior keeps the groups that get no new data.
  prior$processes[labels] <- Map(
    update, rows, priors_by_group(prior$processes[names(prior$processes) %in% labels], labels, call)
  )
  prior
}

group_labels <- function(keys) {
  make.unique(do.call(paste, c(unname(lapply(keys, as.character)), sep = ":")))
}

priors_by_group <- function(prior, labels, call) {
  if (!rlang::is_bare_list(prior)) {
    return(list(prior))
  }
  absent <- setdiff(labels, names(prior))
  extra <- c(setdiff(rlang::names2(prior), labels), names(prior)[duplicated(names(prior))])
  if (length(absent) + length(extra) > 0) {
    refuse(c(
      "The names of {.arg prior} must be the groups: {list_some(labels, 8)}.",
      x = if (length(absent) > 0) "It lacks {.val {absent}}.",
      x = if (length(extra) > 0) "It also has {.val {extra}}."
    ), call)
  }
  Map(own_group, prior[match(labels, names(prior))], labels)
}

# What a list gives to one group may come from earlier groups, and is then that group's part.
own_group <- function(x, label) {
  if (is_grouped(x) && label %in% names(x$processes)) x$processes[[label]] else x
}

new_groups <- function(keys, processes, call) {
  if (length(unique(lapply(processes, data_units))) > 1) {
    refuse("The earlier data of each group's {.arg prior} must be in the same units.", call)
  }
  structure(
    list(format = dp_format, keys = keys, processes = processes), class = c("dp_groups", "dp")
  )
}

is_grouped <- function(x) {
  !missing(x) && inherits(x, "dp_groups")
}

# A list named by group. An error says which group it came from.
map_groups <- function(object, evaluate, call) {
  check_dp_format(object, "object", call)
  constant <- lengths(lapply(object$processes, `[[`, "counts")) == 1
  binary <- function(one) is.numeric(one$atoms) && is_binary(one$atoms)
  # A group of all 0 or all 1 is 0/1 data only if the others are.
  unbounded <- any(constant) && !all(vapply(object$processes, binary, logical(1)))
  Map(function(process, label) {
    if (unbounded && length(process$counts) == 1) process$unbounded <- TRUE
    withCallingHandlers(evaluate(process), bnprobust_error = function(error) {
      refuse("In group {.val {label}}:", call, parent = error)
    })
  }, object$processes, names(object$processes))
}

# Data frames are stacked, after the grouping columns. Other results stay a list.
for_groups <- function(object, evaluate, call = caller_env()) {
  results <- map_groups(object, evaluate, call)
  if (!is.data.frame(results[[1]])) {
    return(results)
  }
  stacked <- vctrs::vec_rbind(!!!unname(lapply(results, function(x) vctrs::new_data_frame(c(x)))))
  keys <- vctrs::vec_rep_each(object$keys, vctrs::list_sizes(results))
  names(keys) <- utils::tail(make.unique(c(names(stacked), names(keys))), length(keys))
  grouped <- sources_by_note(lapply(results, attr, "notes"))
  whose <- ifelse(
    lengths(grouped) == length(results), "", paste0(vapply(grouped, list_some, ""), ": ")
  )
  table <- noted_table(c(keys, stacked), paste0(whose, names(grouped)))
  ruled <- Find(function(result) !is.null(attr(result, "rule")), results)
  with_rule(table, attr(ruled, "rule"), attr(ruled, "alpha"))
}

describe_groups <- function(x) {
  shown <- utils::head(x$processes, 10)
  sizes <- vapply(x$processes, observed_count, double(1))
  lines <- vapply(shown, function(process) {
    if (observed_count(process) == 0) {
      return(describe_prior(process))
    }
    paste0(
      describe_data(process), "; ", describe_prior(process), ", weight ", prior_weight(process)
    )
  }, character(1))
  c(
    paste(
      "Dirichlet process", if (any(sizes > 0)) "posteriors" else "priors", "for", length(sizes),
      "groups of", toString(names(x$keys))
    ),
    paste0("  ", format(names(shown)), "  ", lines),
    if (length(x$processes) > 10) paste("  and", length(x$processes) - 10, "more")
  )
}

# A list of the single processes, named by group if there are groups.
processes_of <- function(object) {
  if (is_grouped(object)) object$processes else list(object)
}
