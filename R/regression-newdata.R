# Rows that a model was not fitted to: new data, rows from a base, and rows with a variable set.

frame_to_predict <- function(fit, newdata, call, arg = "newdata") {
  check_that(newdata, is.list(newdata), "a data frame", arg, call)
  new_frame(fit, stats::delete.response(fit$terms), newdata, call, name_argument(arg), fit$offset)
}

# The model frame of other `data`, which `what` names, in the types and units of the fitted one.
new_frame <- function(model, terms, data, call, what, offset = NULL) {
  entangled <- intersect(attr(model$terms, "entangled"), as.character(attr(terms, "variables")))
  if (length(entangled) > 0) {
    refuse(c(
      "{.code {entangled}} depends on the other rows, so {what} cannot have it as the data do.",
      i = "Make it a column of the data."
    ), call)
  }
  needed <- intersect(names(model$variables), c(all.vars(terms), all.vars(offset)))
  absent <- setdiff(needed, names(data))
  if (length(absent) > 0) {
    refuse("{what} must have the {cli::qty(absent)}column{?s} {.val {absent}}.", call)
  }
  data <- safe_data(if (is.data.frame(data)) as.data.frame(data) else data, needed)
  for (name in needed) {
    data[[name]] <- conform_type(data[[name]], model$variables[[name]], name, call)
  }
  frame <- from_user(
    eval(rlang::call2(
      stats::model.frame, terms, data, na.action = stats::na.pass, xlev = model$levels,
      offset = offset
    )),
    paste(what, "must have the variables of the formula, with their types and levels."), call
  )
  response <- names(frame)[attr(terms, "response")]
  for (name in setdiff(names(frame), c(names(model$levels), response))) {
    frame[[name]] <- conform_column(frame[[name]], model$frame[[name]], name, call)
  }
  frame
}

conform_type <- function(column, fitted, name, call) {
  if (is.factor(fitted) && (is.factor(column) || is.character(column))) {
    # A term may use the codes, which only the fitted levels give.
    unknown <- setdiff(as.character(column), c(levels(fitted), NA))
    if (length(unknown) > 0) {
      refuse("{name_column(name)} must have the levels of the fit, not {.val {unknown}}.", call)
    }
    return(factor(as.character(column), levels(fitted), ordered = is.ordered(fitted)))
  }
  if (holds_numbers(column)) in_units_of(column, fitted, name_column(name), call) else column
}

conform_column <- function(column, fitted, name, call) {
  # A column of NA alone is logical, whatever it stands for.
  if (is.logical(column) && all(is.na(column)) && !is.logical(fitted)) column <- as.double(column)
  if (is.logical(column) != is.logical(fitted) || NCOL(column) != NCOL(fitted)) {
    refuse(
      "{name_column(name)} must be of the type and width that it had in the fit, not
       {describe(column)}.",
      call
    )
  }
  conform_type(safe_column(column), fitted, name, call)
}
