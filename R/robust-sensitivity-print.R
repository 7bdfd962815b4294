# A sensitivity analysis as text: what moves, why, the bounds, and the priors that were tried.

# Rows of a table beyond these are left to tidy() and summary().
most_printed <- 12

#' @export
print.prior_sensitivity <- function(x, ...) {
  if (!is.null(x$caveat)) say(x$caveat, "")
  print_moves(x)
  if (!is.null(x$diagnosis)) say(describe_diagnosis(x$diagnosis))
  say("", "Total variation from your posterior, under each alternative prior:")
  overall <- x$overall
  shown <- sort(utils::head(order(-overall$tv), most_printed))
  print_some(bounds_table(x)[shown, ], nrow(overall), "summary()")
  say(
    if (nrow(x$regions) > 0) {
      paste(
        "tv is an estimate. Bounds hold with", format_percent(x$mc_level), "Monte Carlo confidence."
      )
    },
    if (!all(is.na(overall$bound_concave))) concavity_note, x$notes
  )
  if (!is.null(x$priors)) {
    listed <- !x$priors$alternative %in% overall$alternative[-shown]
    writeLines(c("", "Priors:", describe_priors(x$priors[listed, ])))
  }
  invisible(x)
}

print_some <- function(table, rows, rest) {
  print(table, row.names = FALSE, right = FALSE)
  if (rows > nrow(table)) say(paste0("... and ", rows - nrow(table), " more in ", rest, "."))
}

# Each variable that moves, under the alternative that moves it most.
print_moves <- function(x) {
  rows <- x$variables
  doubted <- x$overall$alternative[!x$overall$reliable]
  rows <- rows[!is.na(rows$estimate), ]
  rows <- rows[order(-rows$tv, -abs(rows$shift)), ]
  moved <- rows[!duplicated(rows$variable) & rows$tv > sensitive_distance & !is.na(rows$tv), ]
  if (nrow(moved) > 0) {
    say(paste0(
      "The prior moves ", nrow(moved), " of ", nrow(x$baseline), " quantit",
      if (nrow(x$baseline) == 1) "y" else "ies", ". Mean and ", format_percent(x$level),
      " interval, where it moves most:"
    ))
    print_some(moves_table(utils::head(moved, most_printed), x, doubted), nrow(moved), "tidy()")
  } else if (all(!x$overall$reliable)) {
    say("These draws cannot tell what the alternatives would do. Refit under them.")
  } else if (nrow(rows) > 0) {
    top <- rows[c(which.max(abs(rows$shift)), 1)[1], ]
    say(paste0(
      "No quantity ", if (length(doubted) > 0) "is seen to move" else "moves", " much. ",
      "The largest shift is ", describe_shifts(top), ", under ", top$alternative, "."
    ))
  }
  if (length(doubted) > 0) {
    say(paste0("* Not reliable under ", list_some(doubted), ": see the notes below."))
  }
}

moves_table <- function(moved, x, doubted) {
  before <- x$baseline[match(moved$variable, x$baseline$variable), ]
  # To a tenth of the narrower standard deviation, or better.
  spread <- pmin(before$std.error, moved$std.error)
  places <- ifelse(is.finite(log(spread)), 1 - floor(log10(spread)), 3)
  interval <- function(rows) {
    numbers <- lapply(rows[c("estimate", "conf.low", "conf.high")], function(column) {
      fixed <- sprintf("%.*f", as.integer(pmin(pmax(places, 0), 6)), column)
      ifelse(abs(places) <= 6, fixed, sprintf("%.4g", column))
    })
    sprintf("%s [%s, %s]", numbers[[1]], numbers[[2]], numbers[[3]])
  }
  table <- data.frame(
    variable = moved$variable, original = interval(before),
    under = paste0(moved$alternative, ifelse(moved$alternative %in% doubted, "*", "")),
    becomes = interval(moved), shift = sprintf("%+.2f sd", moved$shift)
  )
  if (!is.null(moved$probability)) {
    table$claim <- sprintf("%.3f to %.3f", before$probability, moved$probability)
  }
  table
}

describe_shifts <- function(rows) {
  sprintf("%s %+.2f sd", rows$variable, rows$shift)
}

describe_diagnosis <- function(diagnosis) {
  about <- function(verdict, text) {
    found <- diagnosis$variable[diagnosis$diagnosis == verdict]
    if (length(found) > 0) paste0(text, " ", list_some(found, 6), ".")
  }
  c(
    about("conflict", "Your prior and the data pull against each other on"),
    about("weak data", "The data are weak, so your prior decides, on")
  ) %||% "Your own prior shows no conflict with the data, and does not stand in for them."
}

bounds_table <- function(x) {
  overall <- x$overall
  largest <- function(table, score, label) {
    vapply(overall$alternative, function(name) {
      rows <- which(table$alternative == name)
      top <- rows[which.max(score[rows])]
      if (length(top) == 1) label[top] else ""
    }, character(1))
  }
  variables <- x$variables
  bounds <- function(column) vapply(column, format_upwards, character(1), digits = 2)
  shown <- data.frame(
    alternative = overall$alternative, tv = vapply(overall$tv, format, "", digits = 2),
    bound = bounds(overall$bound), bound_concave = bounds(overall$bound_concave %||% NA),
    reliable = as.character(overall$reliable), sensitive = as.character(overall$sensitive),
    `largest shift` = largest(
      variables, abs(variables$shift) / (variables$tv > 0 | NA), describe_shifts(variables)
    ),
    check.names = FALSE
  )
  if (all(is.na(overall$bound_concave))) shown$bound_concave <- NULL
  if (anyDuplicated(x$contributions$alternative)) {
    shown$`prior most at work` <- largest(
      x$contributions, x$contributions$tv, x$contributions$prior
    )
  }
  # The shifts that matter have been shown, so they give way to a narrow console.
  widths <- pmax(
    nchar(names(shown)), vapply(shown, function(text) max(nchar(paste(text))), integer(1))
  )
  if (sum(widths + 1) >= getOption("width")) shown$`largest shift` <- NULL
  shown
}

concavity_note <- paste(
  "bound_concave assumes that the other posterior has one peak and tails no heavier than a",
  "Cauchy's, as is known for logistic, probit, Poisson and conjugate normal regressions under",
  "normal priors."
)

describe_priors <- function(priors) {
  names <- unique(priors$alternative)
  lines <- vapply(names, function(name) {
    rows <- priors[priors$alternative == name, ]
    sharing <- split(rows$variable, factor(rows$prior, unique(rows$prior)))
    entries <- paste(vapply(sharing, list_some, character(1), 2), "~", names(sharing))
    paste0(
      paste(utils::head(entries, 2), collapse = "; "), if (length(entries) > 2) "; see $priors"
    )
  }, character(1))
  paste0("  ", format(names), "  ", lines)
}
