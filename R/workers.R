# Work on the workers of a future plan. Each piece brings its own key or seed, and the session's
# settings, so where it runs never changes a result.

# No plan can have been set without loading future.
has_workers <- function() {
  isNamespaceLoaded("future") && !inherits(future::plan(), "sequential") &&
    requireNamespace("future.apply", quietly = TRUE)
}

# Calls `work(host, piece, ...)` for each piece. `uses` lists the user's functions and their
# arguments, whose global variables and packages must go along. Searching `work` instead would mix
# our names with theirs.
on_workers <- function(host, pieces, work, ..., uses = list()) {
  # The job's seeds are drawn already, and future's own use of the generator must not show.
  withr::local_preserve_seed()
  needs <- needs_of(uses)
  # The plan says how many processes run, so each takes one thread.
  alone <- list(threads = 1L, report = invisible, call = rlang::error_call(host$call))
  future.apply::future_lapply(
    pieces, as_in_session, session = session_settings(), work = work, host = alone, ...,
    future.globals = needs$globals, future.packages = needs$packages, future.seed = NULL
  )
}

as_in_session <- function(piece, session, work, host, ...) {
  withr::local_options(session$options)
  withr::local_collate(session$collate)
  withr::local_envvar(TZ = session$zone)
  work(host, piece, ...)
}

# Options that are plain values. The ones left out describe a process, and not an analysis.
session_settings <- function() {
  plain <- Filter(is.atomic, options())
  local <- grepl("^(future|parallelly|cli|rlang)[._]|^(mc.cores|Ncpus|echo|device)$", names(plain))
  list(
    options = plain[!local], collate = Sys.getlocale("LC_COLLATE"),
    zone = Sys.getenv("TZ", NA_character_)
  )
}

# future finds what code calls or reads. It does not look inside formulas, nor for methods.
needs_of <- function(uses) {
  functions <- Filter(is.function, uses)
  hidden <- if (length(functions) > 0) c(global_methods(), getOption("contrasts"))
  names(functions) <- sprintf(".bnprobust_uses_%d", seq_along(functions))
  found <- list(globals = uses)
  repeat {
    named <- c(hidden, unlist(lapply(found$globals, formula_names)))
    more <- unique(Filter(function(name) exists(name, globalenv()), c(hidden, named)))
    if (!is.null(found$packages) && length(more) <= length(hidden)) {
      return(found)
    }
    hidden <- more
    found <- future::getGlobalsAndPackages(
      rlang::call2("list", !!!rlang::syms(unname(c(names(functions), hidden)))),
      list2env(functions, parent = globalenv())
    )
    found$packages <- as.character(found$packages)
  }
}

global_methods <- function() {
  Filter(function(name) {
    is.function(globalenv()[[name]]) && isTRUE(utils::isS3method(name, envir = globalenv()))
  }, ls(globalenv(), pattern = ".[.]."))
}

# Every name in the formulas that an object holds.
formula_names <- function(x) {
  if (is.function(x)) {
    formula_names(body(x))
  } else if (rlang::is_call(x, "~")) {
    all.names(x)
  } else if (is.call(x) || rlang::is_bare_list(x)) {
    unlist(lapply(as.list(x), formula_names))
  }
}
