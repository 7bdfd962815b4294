# Fails if generated files are stale or lintr objects: Rscript tools/lint.R
# The package must be installed, as tools/test.R leaves it.

source("tools/setup.R")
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

lints <- lintr::lint_dir(".")
print(lints)
quit(status = as.integer(length(lints) > 0))
