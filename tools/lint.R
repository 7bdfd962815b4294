# Fails if generated files are stale or lintr objects: Rscript tools/lint.R
# The package must be installed, as tools/test.R leaves it.

source("tools/setup.R")
# The linters need recent versions of packages that others use, so they get a library of their own.
own_library <- file.path(tools::R_user_dir("bnprobust", "cache"), "lint")
dir.create(own_library, recursive = TRUE, showWarnings = FALSE)
.libPaths(c(own_library, .libPaths()))
install_requirements("Config/Needs/lint")

generated <- function() {
  tools::md5sum(c("NAMESPACE", "R/RcppExports.R", "src/RcppExports.cpp", Sys.glob("man/*.Rd")))
}
before <- generated()
Rcpp::compileAttributes()
roxygen2::roxygenise(load_code = "installed")
if (!identical(generated(), before)) {
  stop("Rcpp or roxygen2 output was stale, and has been rewritten. Commit it.")
}

# Tests and scripts use functions from files that lintr does not follow.
shared <- attach(NULL, name = "shared")
sourced <- c("bench/common.R", "bench/robust-models.R", "tools/setup.R")
for (file in c(Sys.glob("tests/testthat/helper-*.R"), sourced)) {
  for (expression in parse(file)) {
    if (identical(expression[[1]], quote(`<-`))) eval(expression, shared)
  }
}

lints <- lintr::lint_dir(".")
print(lints)
quit(status = as.integer(length(lints) > 0))
