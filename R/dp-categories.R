# Categories. The atoms are a factor, whose levels include any that were not seen.

is_labelled_table <- function(x) {
  is.table(x) && length(dim(x)) == 1 && is_named(names(x)) && !has_numeric_labels(x)
}

holds_categories <- function(x) {
  is.factor(x) || (is.character(x) && NCOL(x) == 1)
}

# The labels of a table, with its cells as their counts.
read_table <- function(x, counts, call) {
  check_unused(list(counts = counts), "a table, whose cells are the counts", call)
  cells <- table_counts(x, "x", "use {.code dp_posterior(as.vector(x))}", call)
  # A table may have a cell for missing values though there are none.
  kept <- !is.na(names(x)) | !cells %in% 0
  list(x = factor(names(x), unique(names(x)))[kept], counts = cells[kept])
}

# `otherwise` says how to give the cells as data.
table_counts <- function(x, arg, otherwise, call) {
  check_not_svytable(x, arg, call)
  cells <- as_doubles(as.vector(x), name_argument(arg), call)
  odd <- which(cells < 0 | cells != round(cells))[1]
  if (!is.na(odd)) {
    refuse(c(
      "The cells of the table {.arg {arg}} must be counts, unlike {.val {cells[odd]}}.",
      i = paste0("For the cells as data, ", otherwise, ".")
    ), call)
  }
  cells
}

check_not_svytable <- function(x, arg, call) {
  if (inherits(x, "svytable")) {
    refuse(c(
      "{.arg {arg}} must count a sample, but a {.cls svytable} estimates the population's counts.",
      i = "Give a formula and the design, as in {.code dp_posterior(y ~ 1, design)}."
    ), call)
  }
}

as_category_atoms <- function(x) {
  if (!is.factor(x)) x <- factor(as.vector(unclass(x)))
  # addNA() makes a level of what is missing, which then needs a name.
  levels <- levels(x) %|% "NA"
  structure(as.integer(x), levels = levels, class = c(if (is.ordered(x)) "ordered", "factor"))
}

# Those of a process or its base, or NULL. A table of one column of them counts too.
category_atoms <- function(object) {
  atoms <- object$atoms
  if (is.null(atoms)) {
    return(if (is_earlier(object$base)) category_atoms(object$base)[0])
  }
  if (is.data.frame(atoms) && length(atoms) == 1) atoms <- atoms[[1]]
  if (holds_categories(atoms)) as_category_atoms(atoms)
}

has_categories <- function(object) {
  !is.null(category_atoms(processes_of(object)[[1]]))
}

# What a call that names no statistic is about.
usual_statistic <- function(object) {
  if (has_categories(object)) "proportions" else "mean"
}

# A distribution over labels is held as earlier data, with its probabilities as the counts.
as_category_base <- function(base, call) {
  labelled <- if (is_distribution(base) && length(base) == 1) labelled_outcomes(base)
  if (is.null(labelled)) {
    return(base)
  }
  labels <- labelled$labels
  valid <- length(labels) == length(labelled$p) && !anyNA(labels) && !anyDuplicated(labels)
  check_that(base, valid, "a distribution with one label for each probability", "base", call)
  used <- labelled$p > 0
  structure(new_dp(0, NULL, factor(labels, labels)[used], labelled$p[used]), label = format(base))
}

all_levels <- function(object) {
  union(levels(category_atoms(object)), if (is_earlier(object$base)) all_levels(object$base))
}

# The same process on the positions of the categories among `levels`, which the samplers of numbers
# can take. A position may be out of order, so its atoms are sorted again.
as_coded <- function(object, levels, call) {
  code <- function(atoms) {
    labels <- as.character(if (is.data.frame(atoms)) atoms[[1]] else atoms)
    unknown <- setdiff(labels, levels)
    if (length(unknown) > 0) {
      refuse("{.arg base} must give levels of the data, unlike {.val {unknown[1]}}.", call)
    }
    as.double(match(labels, levels))
  }
  base <- object$base
  if (!is.null(object$atoms)) {
    codes <- code(category_atoms(object))
    order <- order(codes)
    object[c("atoms", "counts")] <- list(codes[order], object$counts[order])
    if (has_design(object)) object$design$cell <- order(order)[object$design$cell]
  }
  if (is_earlier(base)) object$base <- as_coded(base, levels, call)
  if (is.function(base)) object$base <- function(n) code(base(n))
  object
}

check_not_categories <- function(atoms, call) {
  if (is.factor(atoms)) {
    labels <- levels(atoms)
    refuse(c(
      "{.arg object} must hold numbers, not a factor or text: it has {.val {label}}.",
      i = "For categories, use {.fn dp_proportions} or the statistic {.val proportions}."
    ), call, label = labels[which.max(is.na(suppressWarnings(as.double(labels))))])
  }
}
