# Installs what DESCRIPTION asks for, and then the package. Run from the repository's root.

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

install_requirements <- function(fields) {
  use_writable_library()
  if ("@CRAN@" %in% getOption("repos")) {
    utils::chooseCRANmirror(ind = 1, local.only = TRUE)
  }
  versions <- required_versions(fields)
  if (length(lacking(versions)) > 0) {
    utils::install.packages(lacking(versions), Ncpus = parallel::detectCores())
  }
  if (length(lacking(versions)) > 0) {
    stop("Could not install ", toString(lacking(versions)), ". The log above says why.")
  }
}

set_up <- function(fields) {
  install_requirements(fields)
  Sys.setenv(MAKEFLAGS = Sys.getenv("MAKEFLAGS", paste0("-j", parallel::detectCores())))
  # Objects left by roxygen2 or pkgload are unoptimised, and make does not see changed headers.
  unlink(list.files("src", "[.](o|so|dll)$", recursive = TRUE, full.names = TRUE))
  install <- c("CMD", "INSTALL", "--preclean", paste0("--library=", shQuote(.libPaths()[1])), ".")
  if (system2(file.path(R.home("bin"), "R"), install) != 0) {
    stop("Could not install bnprobust. The log above says why.")
  }
}
