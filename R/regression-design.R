# From a formula to rows (`x`, `y`, `weights`, `counts`, `offset`).

#' @export
design_matrix.dp_glm <- function(model, frame, call) {
  expand_terms(model, stats::delete.response(model$terms), frame, call)
}

expand_terms <- function(model, terms, frame, call) {
  check_design_size(model, terms, frame, call)
  for (name in setdiff(names(term_columns(frame)), names(model$levels))) {
    if (!holds_numbers(frame[[name]])) refuse_non_numbers(frame[[name]], name_column(name), call)
    # A long integer has kept its bits until now.
    if (inherits(frame[[name]], "integer64")) frame[[name]] <- as_doubles(frame[[name]], name, call)
  }
  from_user(
    stats::model.matrix(terms, frame, model$contrasts),
    "The formula could not be turned into a design matrix{cause}.", call,
    cause = describe_lone_levels(frame)
  )
}

describe_lone_levels <- function(frame) {
  is_lone <- function(x) (is.factor(x) || is.character(x)) && nlevels(as.factor(x)) < 2
  lone <- names(Filter(is_lone, term_columns(frame)))
  if (length(lone) == 0) "" else cli::format_inline(", as {.code {lone}} ha{?s/ve} only one level")
}

# Before the design is made, from the levels of its factors. It is held three times over, and each
# thread has the information of 16 draws.
check_design_size <- function(model, terms, frame, call) {
  uses <- attr(terms, "factors")
  variables <- names(frame)[seq_len(NROW(uses)) + attr(attr(frame, "terms"), "response")]
  widths <- vapply(variables, function(name) {
    max(length(model$levels[[name]]), NCOL(frame[[name]]), 2 * is.logical(frame[[name]]))
  }, double(1))
  columns <- sum(1, if (length(uses) > 0) apply(uses > 0, 2, function(used) prod(widths[used])))
  check_size(3 * nrow(frame) * columns + 40 * columns^2, call)
}

design_rows <- function(model, frame, call) {
  x <- design_matrix(model, frame, call)
  n <- nrow(x)
  if (length(x) == 0) {
    refuse("The formula must have a term that gives the model coefficients, but has none.", call)
  }
  if (!all(abs(cpp_range(x)) <= largest_value)) {
    for (j in seq_len(ncol(x))) check_finite(x[, j], name_column(colnames(x)[j]), call)
  }
  ones <- rep(1, n)
  weights <- frame_weights(frame, call) %||% ones
  offset <- check_finite(read_offset(frame, call), "The offset", call)
  c(list(x = x, offset = offset, counts = ones), read_response(model, frame, weights, call))
}

read_offset <- function(frame, call) {
  columns <- c(attr(attr(frame, "terms"), "offset"), which(names(frame) == "(offset)"))
  Reduce(`+`, lapply(frame[columns], function(column) {
    check_that(column, NCOL(column) == 1, "a single column", "offset", call)
    as_doubles(column, "The offset", call)
  }), double(nrow(frame)))
}

# The rows of the model's frame, in its order, with their counts.
frame_rows <- function(model, call) {
  frame <- model$frame
  rows <- design_rows(model, frame, call)
  counts <- frame[["(counts)"]]
  if (!is.null(counts)) counts <- read_counts(counts, nrow(frame), call)
  if (counts_trials(frame) || (!is.null(counts) && has_trials(frame))) {
    counts <- trials_as_counts(frame[[1]], counts, call)
    rows$weights <- rows$weights / pmax(counts, 1)
  }
  if (!is.null(counts)) {
    if (sum(counts) == 0) refuse_zero_counts(call)
    rows$counts <- counts
  }
  # Within a cluster the counts become weights, and only `ties` keeps them.
  c(rows, list(ties = rows$counts))
}

has_trials <- function(frame) {
  NCOL(frame[[1]]) == 2 && !inherits(frame[[1]], "Surv")
}

counts_trials <- function(frame) {
  isTRUE(attr(frame, "by_trials"))
}

has_counts <- function(frame) {
  counts_trials(frame) || !is.null(frame[["(counts)"]])
}

# Those rows as observations, in the order of the `owners` that share a random weight, and each with
# its `source` in the frame. A binomial row that has counts becomes its successes and its failures.
observed_rows <- function(model, rows, call) {
  frame <- model$frame
  rows$source <- seq_len(nrow(frame))
  if (has_counts(frame)) {
    if (variance_of(model$family) == "binomial") rows <- split_trials(rows, call)
    rows <- lapply(rows, vctrs::vec_slice, rows$counts > 0)
  }
  if (is.null(frame[["(cluster)"]])) {
    return(c(rows, list(owners = seq_along(rows$source))))
  }
  # Within a cluster, repeating a row scales its loss.
  rows$weights <- rows$weights * rows$counts
  rows$counts[] <- 1
  rows$owners <- as.vector(vctrs::vec_group_id(frame[["(cluster)"]][rows$source]))
  if (is.unsorted(rows$owners)) lapply(rows, vctrs::vec_slice, order(rows$owners)) else rows
}

trials_as_counts <- function(y, counts, call) {
  if (inherits(y, "Surv")) {
    refuse("For survival times {.arg counts} must be numbers, not {.val trials}.", call)
  }
  if (NCOL(y) != 2) {
    refuse("For {.code counts = \"trials\"} the response must have 2 columns, not {NCOL(y)}.", call)
  }
  trials <- read_counts(rowSums(y), nrow(y), call)
  if (!is.null(counts) && any(counts != trials)) {
    refuse("With a two-column response, {.arg counts} must be {.val trials}.", call)
  }
  trials
}

split_trials <- function(rows, call) {
  successes <- rows$y * rows$counts
  odd <- which(abs(successes - round(successes)) > 1e-6)[1]
  if (!is.na(odd)) {
    refuse(
      "A proportion times its {.arg counts} must be a whole number of successes, not
       {signif(successes[odd], 6)}.",
      call
    )
  }
  split <- lapply(rows, vctrs::vec_rep_each, 2)
  split$y <- rep(c(1, 0), length(successes))
  split$counts <- c(rbind(round(successes), rows$counts - round(successes)))
  split
}
