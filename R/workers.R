# Work on the workers of a future plan. Each piece brings its own key or seed, so where it runs
# never changes a result.

# No plan can have been set without loading future.
has_workers <- function() {
  isNamespaceLoaded("future") && !inherits(future::plan(), "sequential") &&
    requireNamespace("future.apply", quietly = TRUE)
}

# Calls `work(host, piece, ...)` for each piece. `uses` lists the user's functions, whose global
# variables and packages must go along. Searching `work` instead would mix our names with theirs.
on_workers <- function(host, pieces, work, ..., uses = list()) {
  uses <- Filter(is.function, uses)
  names(uses) <- sprintf(".bnprobust_uses_%d", seq_along(uses))
  needs <- future::getGlobalsAndPackages(
    rlang::call2("list", !!!rlang::syms(names(uses))), list2env(uses, parent = baseenv())
  )
  # The plan says how many processes run, so each takes one thread.
  alone <- list(threads = 1L, report = invisible, call = rlang::error_call(host$call))
  withr::with_preserve_seed(future.apply::future_lapply(
    pieces, work, host = alone, ...,
    future.globals = needs$globals, future.packages = needs$packages, future.seed = NULL
  ))
}
