test_that("the index in the package's help names every export", {
  home <- find.package("bnprobust")
  # Tests run beside the sources, except in a check, which installs the help.
  source <- test_path("..", "..", "man", "bnprobust-package.Rd")
  page <- if (file.exists(source)) {
    tools::parse_Rd(source)
  } else {
    tools::Rd_db("bnprobust", lib.loc = dirname(home))[["bnprobust-package.Rd"]]
  }
  skip_if(is.null(page), "the help is not installed")
  is_index <- function(part) identical(unlist(part[1]), "Functions by task")
  words <- unlist(Filter(is_index, page))
  expect_identical(setdiff(paste0(getNamespaceExports("bnprobust"), "()"), words), character())
})
