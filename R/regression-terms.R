# A term must mean the same on new rows as on the fitted ones. model.frame() sees to that only for
# scale(), poly() and the splines.

# Puts the value of each summary, such as `mean(x)`, in its place. The attribute `entangled` names
# any term whose rows still depend on one another. `varying` are the variables with a value in each
# row.
freeze_terms <- function(terms, data, varying) {
  code <- attr(terms, "predvars")
  calls <- Filter(function(k) is.call(code[[k]]), seq_along(code)[-1])
  if (length(calls) == 0 || length(varying) == 0) {
    return(terms)
  }
  env <- environment(terms)
  columns <- lapply(stats::setNames(nm = varying), function(name) eval(as.name(name), data, env))
  rows <- NROW(columns[[1]])
  attempt <- function(code, columns) {
    tryCatch(suppressWarnings(eval(code, columns, env)), error = function(error) NULL)
  }
  freeze <- function(code) {
    for (k in seq_along(code)[-1]) {
      if (is.call(code[[k]]) && any(all.vars(code[[k]]) %in% varying)) {
        value <- attempt(code[[k]], columns)
        is_summary <- is.atomic(value) && length(value) > 0 && NROW(value) < rows
        code[[k]] <- if (is_summary) value else freeze(code[[k]])
      }
    }
    code
  }
  for (k in calls) code[[k]] <- freeze(code[[k]])
  attr(terms, "predvars") <- code
  some <- unique(round(seq(rows, 1, length.out = min(20, rows %/% 2))))
  of_some <- function(x) tryCatch(take_rows(x, some), error = function(error) x)
  # Whether those rows by themselves give other values than they did among the rest.
  entangled <- vapply(calls, function(k) {
    alone <- attempt(code[[k]], lapply(columns, of_some))
    plain <- function(x) if (is.factor(x)) as.character(x) else as.vector(unclass(x))
    NROW(alone) == length(some) &&
      !isTRUE(all.equal(plain(alone), plain(of_some(attempt(code[[k]], columns)))))
  }, logical(1))
  labels <- as.list(attr(terms, "variables"))[calls[entangled]]
  `attr<-`(terms, "entangled", if (length(some) > 1) vapply(labels, deparse1, character(1)))
}
