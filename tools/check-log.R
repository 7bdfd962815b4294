# Fails if R CMD check found anything: Rscript tools/check-log.R bnprobust.Rcheck/00check.log

found <- tools::check_packages_in_dir_details(logs = commandArgs(trailingOnly = TRUE))
found <- found[found$Status %in% c("NOTE", "WARNING", "ERROR", "FAILURE"), ]

# An old R makes notes of two facts that a current one only reports: that the package takes over
# 5 MB, and that some of those which it enhances are not installed.
only_absent <- "^Packages? which this enhances but not available for checking:[^:]*$"
expected <- found$Status == "NOTE" &
  (found$Check == "installed package size" | grepl(only_absent, found$Output))

print(found[!expected, ])
quit(status = as.integer(!all(expected)))
