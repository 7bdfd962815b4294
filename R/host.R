# What R lends the compiled core. The other side is src/r_host.h.

new_key <- function() {
  floor(stats::runif(2) * 2^32)
}

# The progress bar is made on the first report that is due, so short work pays nothing for it. It
# closes with `call`, which is also the frame that errors name.
new_host <- function(threads, label = "Working", call = caller_env()) {
  force(call)
  bar <- NULL
  due <- unclass(Sys.time()) + 0.1
  report <- function(fraction) {
    if (unclass(Sys.time()) < due || isTRUE(getOption("knitr.in.progress"))) {
      return(invisible())
    }
    due <<- unclass(Sys.time()) + 0.05
    bar <<- bar %||%
      cli::cli_progress_bar(label, total = 1000, auto_terminate = FALSE, .envir = call)
    cli::cli_progress_update(set = floor(1000 * fraction), id = bar, .envir = call)
  }
  list(threads = check_count(threads, call = call), report = report, call = call)
}

in_core <- function(expr, call = caller_env()) {
  withCallingHandlers(
    expr,
    "C++Error" = function(error) {
      if (grepl("boost::", class(error)[1], fixed = TRUE)) {
        refuse("A distribution's parameters are too extreme to evaluate.", call, parent = error)
      }
      refuse("{conditionMessage(error)}", call = call)
    }
  )
}
