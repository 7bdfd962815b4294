#' How tables print
#'
#' The package's tables are data frames that keep their full precision, and print with three or four
#' digits. An estimate and its limits share their decimal places, and get more where it takes more
#' to tell them apart, or to tell a limit from 0 or 1. A bound is rounded to its safe side. The
#' columns that say what is estimated, such as `time`, are shown as given, in plain notation.
#'
#' `format()` gives the same text as a data frame, for `knitr::kable()` and the like.
#' `as.data.frame()` gives a table that prints as any other does.
#'
#' @param x A table from this package.
#' @param digits The least number of significant digits of an estimate, from 1 to 22.
#' @param max The most cells to print, or `NULL` for `getOption("max.print")`.
#' @param ... For `print()`, passed on to [print.data.frame()]. `format()` ignores it.
#' @returns `print()`: `x`, invisibly. `format()`: a data frame of text.
#' @examples
#' quartiles <- dp_quantile(dp_posterior(precip), 1:3 / 4)
#' quartiles
#' print(quartiles, digits = 6)
#' format(quartiles)
#' @name bnprobust-tables
#' @export
print.bnprobust_table <- function(x, digits = NULL, ..., max = NULL) {
  max <- check_number(max %||% getOption("max.print"), function(n) n >= 0, "0 or more", "max")
  rows <- min(nrow(x), max %/% length(x), na.rm = TRUE)
  shown <- format_table(x[seq_len(rows), , drop = FALSE], digits, environment())
  numbers <- vapply(x, is_plain_double, logical(1))
  shown[numbers] <- lapply(shown[numbers], align_points)
  writeLines(as.character(attr(x, "heading")))
  print(shown, ..., max = .Machine$integer.max)
  say(
    if (rows < nrow(x)) paste("... and", format_count(nrow(x) - rows), "more rows."),
    attr(x, "notes")
  )
  invisible(x)
}

# Tables that were saved before version 0.5.0 have one or both of these classes.
#' @export
print.bnprobust_noted <- function(x, ...) {
  print(`class<-`(x, table_classes), ...)
  invisible(x)
}

#' @export
print.bnprobust_summary <- print.bnprobust_noted

#' @rdname bnprobust-tables
#' @export
format.bnprobust_table <- function(x, digits = NULL, ...) {
  shown <- format_table(x, digits, environment())
  others <- !vapply(shown, is.character, logical(1))
  shown[others] <- lapply(shown[others], format, justify = "none", trim = TRUE)
  shown
}

is_plain_double <- function(x) {
  is.double(x) && !is.object(x) && is.null(dim(x))
}

# A plain data frame, with its columns of plain numbers as text.
format_table <- function(table, digits, call) {
  digits <- check_number(
    digits %||% 3, function(n) n %in% 1:22, "a whole number from 1 to 22", "digits", call
  )
  table <- as.data.frame(table)
  numbers <- which(vapply(table, is_plain_double, logical(1)))
  values <- as.list(table)[numbers]
  names <- names(values)
  table[numbers] <- Map(format_column, values, names, digits)
  # Those before the estimate say what is estimated.
  given <- numbers < match("estimate", names(table), 0) & names != "observed"
  table[numbers[given]] <- lapply(values[given], number_labels)
  # A mixture has a mean, a spread and limits for each variable, whose name ends theirs.
  role <- sub("_.*", "", names)
  suffix <- sub("^[^_]*", "", names)
  for (centre in which(role %in% c("estimate", "mean"))) {
    part <- function(...) which(suffix == suffix[centre] & role %in% c(...))
    limits <- part("conf.low", "conf.high", "low", "high")
    spread <- part("std.error", "sd")
    # An estimate may be unknown where a limit is not.
    middle <- Reduce(function(a, b) ifelse(is.finite(a), a, b), values[c(centre, limits)])
    gaps <- c(lapply(values[limits], `-`, middle), values[spread])
    places <- estimate_places(middle, gaps, digits)
    located <- c(centre, limits, part("observed"))
    table[numbers[located]] <- lapply(values[located], format_places, places, digits)
    table[numbers[spread]] <- lapply(values[spread], function(x) {
      own <- pmin(places, places_for(x, digits + 1), na.rm = TRUE)
      format_places(x, pmax(own, places_for(x, 2), na.rm = TRUE), digits)
    })
  }
  table
}

# The decimal places that show `digits` significant ones. Missing for 0 and for what is not finite.
places_for <- function(x, digits) {
  places <- digits - 1 - floor(log10(abs(signif(x, digits))))
  replace(places, !is.finite(places), NA)
}

# Enough for the estimate's own digits, and for two of the width of an interval as narrow as the
# least of the `gaps`. An estimate that is small beside them needs no more digits than they do.
estimate_places <- function(estimate, gaps, digits) {
  gaps <- lapply(gaps, function(gap) {
    replace(abs(gap), !is.finite(gap) | abs(gap) <= 1e-13 * abs(estimate), NA)
  })
  gap <- do.call(pmin, c(unname(gaps), list(NA_real_ * estimate, na.rm = TRUE)))
  size <- pmax(abs(estimate), gap, na.rm = TRUE)
  shared_places(pmax(places_for(size, digits), places_for(2 * gap, min(digits, 2)), na.rm = TRUE))
}

# Rows share their places where that costs each at most one digit.
shared_places <- function(places) {
  most <- max(places, 0, na.rm = TRUE)
  replace(places, is.na(places) | all(places >= most - 1, na.rm = TRUE), most)
}

format_places <- function(x, places, digits) {
  if (length(x) == 0) {
    return(character())
  }
  tiny <- places > 5 + digits & abs(x) < 1e-4 & x != 0 | places > 20
  shown <- pmax(places, 0)
  # Which side of 0 or 1 a limit lies on is often what the reader is after.
  needed <- places_for(pmin(abs(x), abs(x - 1)), 1)
  hidden <- which(round(x, shown) %in% 0:1 & needed <= shown + 3)
  shown[hidden] <- pmax(shown, needed)[hidden]
  text <- sprintf("%.*f", as.integer(pmin(shown, 20)), x)
  far <- which(is.finite(x) & (tiny | abs(x) >= 1e15))
  decimals <- pmin(pmax(places - places_for(x, 1), digits - 1, na.rm = TRUE), 16)
  text[far] <- sprintf("%.*e", as.integer(decimals[far]), x[far])
  replace(text, which(x == 0 & places > 5 + digits), "0")
}

# Rounding must not make these claim more than is known.
upper_bounds <- c("bound", "bound_concave", "separation", "local_separation", "outside", "mc.high")
lower_bounds <- c("guaranteed", "mc.low")

format_column <- function(x, name, digits) {
  if (name == "prob.above") {
    unit <- 10^-digits
    text <- sprintf("%.*f", as.integer(digits), pmin(pmax(x, unit), 1 - unit))
    return(paste0(c("<", "", ">")[(1 + (x >= unit) + (x > 1 - unit)) %|% 2], text))
  }
  if (name == "rhat") {
    return(sprintf("%.*f", as.integer(digits - 1), x))
  }
  places <- shared_places(places_for(x, digits))
  # Counts, and shares of a round number of draws, need no zeros after their last digit.
  places <- pmin(places, Find(function(k) all(x == round(x, k), na.rm = TRUE), 0:4) %||% Inf)
  kept <- digits + pmax(places, 0) - (places_for(x, digits) %|% 0)
  if (name %in% upper_bounds) x <- round_upwards(x, kept)
  if (name %in% lower_bounds) x <- -round_upwards(-x, kept)
  format_places(x, places, digits)
}

# Pads on the right, so that the decimal points of a column fall in line.
align_points <- function(text) {
  tail <- nchar(sub("^[^.e]*", "", text))
  paste0(text, strrep(" ", max(tail, 0) - tail))
}
