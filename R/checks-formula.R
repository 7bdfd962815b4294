# As in lm(), the `extras` of the user's `request` are looked up in the data.
read_frame <- function(formula, data, request, na.action, env, call,
                       extras = c("weights", "cluster", "subset", "offset"), arg = "formula") {
  check_that(
    formula, inherits(formula, "formula") && length(formula) == 3, "a formula with a response",
    arg, call
  )
  given <- as.list(request)[intersect(extras, names(request))]
  if (rlang::is_call(given$cluster, "~", n = 1)) {
    given$cluster <- given$cluster[[2]]
  }
  request <- rlang::call2(
    stats::model.frame, formula, data = data, !!!given, na.action = na.action,
    drop.unused.levels = TRUE
  )
  frame <- from_user(eval(request, env), "The variables of the formula could not be read.", call)
  if (anyNA(frame, recursive = TRUE)) {
    refuse("The data must have no missing values once {.arg na.action} has acted.", call)
  }
  attr(frame, "offset_code") <- given$offset
  frame
}

from_user <- function(expr, message, call) {
  withCallingHandlers(expr, error = function(error) refuse(message, call, parent = error))
}
