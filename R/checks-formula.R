# The one reader of formulas: their variables, and the weights, clusters and offsets beside them.

# As in lm(), the `extras` of the user's `request` are looked up in the data. The attribute
# `variables` has no rows of each variable that the formula needs from new data.
read_frame <- function(formula, data, request, na.action, env, call,
                       extras = c(sampling_arguments, "subset", "offset"),
                       arg = "formula", keep_missing = FALSE) {
  check_that(
    formula, inherits(formula, "formula") && length(formula) == 3, "a formula with a response",
    arg, call
  )
  # Only a regression takes an offset, and only its terms must be evaluated again on other rows.
  is_regression <- "offset" %in% extras
  given <- as.list(request)[intersect(extras, names(request))]
  sources <- c(names(given), intersect("na.action", names(request)))
  failure <- paste0(
    "The variables of the formula could not be read",
    if (!is.null(data)) " from {.arg data}", if (length(sources) > 0) ", with {.arg {sources}}", "."
  )
  survey <- if ("strata" %in% extras && is_survey_object(data)) read_svydesign(data, given, call)
  if (!is.null(survey)) data <- data$variables
  counted <- counts_cells(data, formula, given, extras, call)
  if (counted) {
    given$counts <- table_counts(as.table(data), "data", "put {.code Freq} in the formula", call)
  }
  if (is.object(data) && is.atomic(data) && !is.null(dim(data))) data <- as.data.frame(data)
  check_that(
    data, is.null(data) || is.list(data) || is.environment(data), "a data frame", "data", call
  )
  terms <- from_user(
    stats::terms(formula, data = if (counted) data[-length(data)] else data), failure, call,
    sources = sources
  )
  check_special_terms(terms, call)
  used <- c(all.vars(terms), unlist(lapply(given, all.vars)))
  data <- safe_data(data, used)
  environment(terms) <- safe_environment(environment(terms), setdiff(used, names(data)))
  by_trials <- is_regression && identical(given$counts, "trials")
  if (by_trials) given$counts <- NULL
  sampling <- survey %||% read_sampling(given, data, terms, env, by_trials, call)
  given[c("cluster", "strata", "fpc")] <- NULL
  given[names(sampling$columns)] <- sampling$columns
  if (is_regression) given$row <- rlang::expr(seq_len(NROW(suppressWarnings(!!terms[[2]]))))
  request <- rlang::call2(
    stats::model.frame, terms, data = data, !!!given, na.action = only_if_missing(na.action),
    drop.unused.levels = TRUE
  )
  frame <- safe_data(withCallingHandlers(
    from_user(eval(request, env), failure, call, sources = sources),
    warning = function(warning) check_status_codes(warning, call)
  ))
  kept <- frame[["(row)"]]
  frame[["(row)"]] <- NULL
  classes <- attr(attr(frame, "terms"), "dataClasses")
  attr(attr(frame, "terms"), "dataClasses") <- classes[names(classes) != "(row)"]
  if (!keep_missing && anyNA(frame, recursive = TRUE)) {
    refuse(
      "{.arg na.action} must leave no missing values, but has left some in {.code {columns}}.",
      call, columns = names(Filter(anyNA, frame))
    )
  }
  if (nrow(frame) == 0) refuse_no_rows(frame, !is.null(given$subset), call)
  attr(frame, "survey") <- sampling$survey
  attr(frame, "by_trials") <- by_trials
  attr(frame, "offset_code") <- given$offset
  variables <- row_variables(terms, given$offset, data, nrow(frame))
  attr(frame, "variables") <- variables
  if (is_regression) {
    attr(frame, "terms") <- freeze_terms(attr(frame, "terms"), data, names(variables))
    attr(frame, "inputs") <- hidden_inputs(frame, data, kept)
  }
  frame
}

# Surv() makes the codes that it does not know missing, so whole outcomes would be dropped.
check_status_codes <- function(warning, call) {
  if (startsWith(conditionMessage(warning), "Invalid status value")) {
    refuse(c(
      "The status in {.fn Surv} must be logical, 0/1, 1/2 or a factor, but has other codes.",
      i = "Say which code is the event, as in {.code Surv(time, status == 2)}.",
      i = "For competing risks, give a factor whose first level is censoring."
    ), call)
  }
}

refuse_no_rows <- function(frame, has_subset, call) {
  cause <- if (!is.null(attr(frame, "na.action"))) {
    "every row has a missing value in {.or {.code {names(frame)}}}"
  } else if (has_subset) {
    "{.arg subset} leaves none"
  } else {
    "has no rows"
  }
  refuse(paste0("{.arg data} must have at least one observation, but ", cause, "."), call)
}

# Whether `data` is a table whose cells the request has not put to a use of its own.
counts_cells <- function(data, formula, given, extras, call) {
  used <- c(all.vars(formula), all.vars(given[["weights"]]))
  unused <- inherits(data, c("table", "ftable")) && is.null(given[["counts"]]) && !"Freq" %in% used
  if (unused && !"counts" %in% extras) {
    refuse("{.arg data} must have a row for each observation, not be a table of counts.", call)
  }
  unused
}

# R's own actions copy every column, even where nothing is missing.
only_if_missing <- function(na.action) {
  if (!identical(na.action, stats::na.omit) && !identical(na.action, stats::na.exclude)) {
    return(na.action)
  }
  function(frame) if (anyNA(frame, recursive = TRUE)) na.action(frame) else frame
}

# The `kept` rows of the variables that the frame has only within terms, as `age` is in `log(age)`.
hidden_inputs <- function(frame, data, kept) {
  terms <- attr(frame, "terms")
  names <- stats::setNames(nm = setdiff(names(attr(frame, "variables")), names(frame)))
  values <- lapply(names, function(name) eval(as.name(name), data, environment(terms)))
  lapply(Filter(function(x) is.atomic(x) && NROW(x) >= max(0, kept), values), take_rows, kept)
}

# With no copy where they are all the rows.
take_rows <- function(x, rows) {
  if (identical(rows, seq_len(NROW(x)))) {
    return(x)
  }
  if (length(dim(x)) == 2) x[rows, , drop = FALSE] else x[rows]
}

safe_data <- function(data, used = names(data)) {
  if (is.list(data)) {
    class <- oldClass(data)
    data <- unclass(data)
    at <- which(names(data) %in% used)
    data[at] <- lapply(data[at], safe_column)
    oldClass(data) <- class
  }
  data
}

# Variables from outside the data, and tables reached with `$`, are read as the data's are.
safe_environment <- function(env, names) {
  found <- Filter(is.object, lapply(stats::setNames(nm = names), get0, env %||% globalenv()))
  safe <- lapply(found, function(x) if (is.data.frame(x)) safe_data(x) else safe_column(x))
  changed <- !as.logical(Map(identical, safe, found))
  if (any(changed)) list2env(safe[changed], parent = env) else env
}

# Anything shorter than the `rows` that is not in the data is a constant, such as a degree or knots.
row_variables <- function(terms, offset, data, rows) {
  names <- stats::setNames(nm = c(all.vars(terms), all.vars(offset)))
  found <- lapply(names[!duplicated(names)], function(name) {
    value <- tryCatch(eval(as.name(name), data, environment(terms)), error = function(error) NULL)
    in_data <- is.list(data) && name %in% names(data)
    varies <- in_data || (!is.function(value) && NROW(value) >= rows)
    if (!varies) NULL else if (is.factor(value)) value[0] else with_units(double(), units_of(value))
  })
  Filter(Negate(is.null), found)
}

# Other packages give these a meaning. model.frame() would read them as ordinary variables.
special_terms <- c(
  cluster = "A regression takes clusters as {.code cluster = ~id}.",
  `|` = "There are no random effects. A regression takes clusters as {.code cluster = ~id}.",
  `||` = "There are no random effects. A regression takes clusters as {.code cluster = ~id}.",
  offset = "An offset is written {.code offset()}, with no package before it.",
  Error = NA, frailty = NA, frailty.gamma = NA, frailty.gaussian = NA, frailty.t = NA, pspline = NA,
  ridge = NA, tt = NA
)

check_special_terms <- function(terms, call) {
  variables <- as.list(attr(terms, "variables"))[-1]
  for (term in variables[-c(attr(terms, "response"), attr(terms, "offset"))]) {
    name <- if (rlang::is_call_simple(term)) rlang::call_name(term)
    if (isTRUE(name %in% names(special_terms))) {
      advice <- special_terms[[name]]
      refuse(c(
        "The formula must not have the term {.code {deparse1(term)}}.",
        i = if (!is.na(advice)) advice
      ), call)
    }
  }
}

# The columns of a model frame that its terms use.
term_columns <- function(frame) {
  factors <- attr(attr(frame, "terms"), "factors")
  used <- if (length(factors) > 0) which(rowSums(factors) > 0)
  vctrs::new_data_frame(unclass(frame)[used], n = nrow(frame))
}
