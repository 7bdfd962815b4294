# Installs what DESCRIPTION asks for, and then the package. Run from the repository's root.

# These take most of an hour to compile, so they are left to a binary source. Without them, the
# tests of live fits are skipped.
slow_to_build <- c("brms", "car", "emmeans", "quantreg", "rstanarm", "survey")

# The least version of each package named in `fields`, named by package.
required_versions <- function(fields) {
  listed <- read.dcf("DESCRIPTION", fields = fields)
  entries <- trimws(unlist(strsplit(listed[!is.na(listed)], ",")))
  versions <- ifelse(grepl(">=", entries), gsub(".*>=|[ )]", "", entries), "0.0")
  stats::setNames(versions, sub("[ (].*", "", entries))
}

lacking <- function(versions) {
  recent <- function(package, least) {
    nzchar(system.file(package = package)) && utils::packageVersion(package) >= least
  }
  unique(names(versions)[!mapply(recent, names(versions), versions)])
}

# A script cannot answer R's offer to make a personal library.
use_writable_library <- function() {
  if (file.access(.libPaths()[1], mode = 2) != 0) {
    personal <- strsplit(Sys.getenv("R_LIBS_USER"), .Platform$path.sep)[[1]][1]
    dir.create(personal, recursive = TRUE, showWarnings = FALSE)
    .libPaths(c(personal, .libPaths()))
  }
}

# Runs R with these arguments on the same libraries. The output is shown unless it `worked`.
run_logged <- function(arguments, task, worked = function(status) status == 0) {
  log <- tempfile("bnprobust-", dirname(tempdir()), ".log")
  message("Installing ", task, ". The log is ", log)
  Sys.setenv(R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep))
  status <- system2(file.path(R.home("bin"), "R"), arguments, stdout = log, stderr = log)
  if (!worked(status)) {
    writeLines(readLines(log))
    stop("Could not install ", task, ". The log above says why.", call. = FALSE)
  }
}

install_requirements <- function(fields) {
  use_writable_library()
  if ("@CRAN@" %in% getOption("repos")) {
    utils::chooseCRANmirror(ind = 1, local.only = TRUE)
  }
  versions <- required_versions(fields)
  versions <- versions[!names(versions) %in% slow_to_build]
  wanted <- lacking(versions)
  if (length(wanted) > 0) {
    script <- tempfile(fileext = ".R")
    dput(file = script, bquote(
      utils::install.packages(.(wanted), repos = .(getOption("repos")), Ncpus = .(cores()))
    ))
    run_logged(
      c("--no-echo", "-f", shQuote(script)), toString(wanted),
      function(status) length(lacking(versions)) == 0
    )
  }
}

cores <- function() {
  max(1, parallel::detectCores(), na.rm = TRUE)
}

set_up <- function(fields) {
  install_requirements(fields)
  Sys.setenv(MAKEFLAGS = Sys.getenv("MAKEFLAGS", paste0("-j", cores())))
  # Objects left by roxygen2 or pkgload are unoptimised, and make does not see changed headers.
  unlink(list.files("src", "[.](o|so|dll)$", recursive = TRUE, full.names = TRUE))
  library <- paste0("--library=", shQuote(.libPaths()[1]))
  run_logged(c("CMD", "INSTALL", "--preclean", library, "."), "bnprobust")
}
