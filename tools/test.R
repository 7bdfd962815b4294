# Installs what is needed, builds the package and runs its tests: Rscript tools/test.R

source("tools/setup.R")
set_up(c("Imports", "LinkingTo", "Suggests"))
source("tools/run-tests.R")
