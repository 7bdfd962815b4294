# Sizes to divide by, so that squares neither overflow nor vanish.

# It stands in for the size of zeros.
least_size <- 1e-300

largest_size <- function(x) {
  max(abs(cpp_range(x)), least_size)
}

column_sizes <- function(x) {
  pmax(apply(abs(x), 2, max), least_size)
}
