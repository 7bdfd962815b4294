# Numbers and labels as text.

describe_dropped <- function(rows) {
  if (rows > 0) cli::pluralize("{rows} row{?s} with missing values dropped.")
}

say <- function(...) {
  writeLines(strwrap(c(...), width = getOption("width")))
}

list_some <- function(labels, most = 3) {
  shown <- paste(labels[seq_len(min(most, length(labels)))], collapse = ", ")
  if (length(labels) > most) paste(shown, "and", length(labels) - most, "more") else shown
}

# Short, unless it takes more digits to tell the numbers apart.
number_labels <- function(x) {
  if (is_calendar(units_of(x))) {
    return(format(x))
  }
  x <- as.double(x)
  short <- sprintf(c("%.7g", "%.0f")[1 + (abs(x) >= 9999999.5 & abs(x) < 1e15 & !is.na(x))], x)
  if (length(unique(short)) == length(unique(x))) short else sprintf("%.17g", x)
}

format_count <- function(n) {
  format(n, big.mark = ",", scientific = FALSE, trim = TRUE)
}

format_percent <- function(p) {
  paste0(format(100 * p, digits = 3), "%")
}

format_near_one <- function(p) {
  format(p, digits = if (p < 1) min(15, max(3, 1 - floor(log10(1 - p)))) else 1)
}

# To `digits` significant ones. The allowance for rounding is not worth a digit.
round_upwards <- function(x, digits) {
  shown <- signif(x, digits)
  short <- which(shown + 2e-11 * abs(shown) < x)
  replace(shown, short, (shown + 10^(floor(log10(abs(x))) + 1 - digits))[short])
}

# A printed bound is a bound too.
format_upwards <- function(x, digits = 4) {
  format(round_upwards(x, digits), digits = digits)
}

# A model's coefficient has backticks around a column's name, where that is not syntactic.
without_backticks <- function(names) {
  gsub("`", "", names, fixed = TRUE)
}
