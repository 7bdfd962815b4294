# How often the default 95% limits cover with no prior, beside the usual interval for each case:
# Rscript bench/coverage.R. It rewrites vignettes/coverage.csv. Numbers after the command choose
# cases, and the other rows stay.

source("bench/common.R")
source("bench/coverage-cases.R")
options(mc.cores = 1)
samples <- as.integer(Sys.getenv("BNPROBUST_SAMPLES", "2000"))

# A sample whose data are separated has no interval from either side, and is left out.
run_cell <- function(case, n, seed) {
  set.seed(seed)
  limits <- lapply(seq_len(min(samples, case$most)), function(sample) {
    tryCatch(case$limits(n), bnprobust_error = function(error) {
      if (!grepl("separated", conditionMessage(error))) message(case$name, ": ", error$message)
    })
  })
  limits <- Filter(Negate(is.null), limits)
  of <- function(name) matrix(as.double(unlist(lapply(limits, `[[`, name))), 2)
  covers <- function(name) {
    inside <- of(name)[1, ] <= case$truth & case$truth <= of(name)[2, ]
    round(100 * mean(inside %in% TRUE), 1)
  }
  width <- function(name) stats::median(diff(of(name)), na.rm = TRUE)
  data.frame(
    case = case$name, beside = case$beside, n = n, samples = length(limits),
    robust = covers("robust"), usual = covers("usual"), posterior = covers("posterior"),
    bayesboot = covers("bayesboot"), width = round(width("robust") / width("usual"), 2)
  )
}

cells <- do.call(rbind, lapply(seq_along(cases), function(i) data.frame(i, n = cases[[i]]$sizes)))
cells$seed <- seq_len(nrow(cells))
labels <- paste(vapply(cases, `[[`, "", "name")[cells$i], cells$n)
cells <- cells[cells$i %in% chosen(seq_along(cases)), ]
rows <- parallel::mclapply(
  seq_len(nrow(cells)), function(k) run_cell(cases[[cells$i[k]]], cells$n[k], cells$seed[k]),
  mc.cores = cores(), mc.preschedule = FALSE
)
for (failure in Filter(is.character, rows)) message(failure)
results <- do.call(rbind, Filter(is.data.frame, rows))
# The usual interval covers if it is within two standard errors of 95%.
results$missed <- with(results, paste0(
  ifelse(robust < pmin(95, usual) - 4, "coverage", ""),
  ifelse(usual >= 94 & width > 1.25, "width", "")
))
results$missed[results$samples == 0] <- ""
options(width = 200)
print(results, row.names = FALSE, right = FALSE)
stopifnot(nrow(results) == nrow(cells))
table <- rbind(results, utils::read.csv("vignettes/coverage.csv"))
table <- table[stats::na.omit(match(labels, paste(table$case, table$n))), ]
utils::write.csv(table, "vignettes/coverage.csv", row.names = FALSE)
