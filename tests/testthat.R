library(testthat)
library(bnprobust)

test_check("bnprobust")
