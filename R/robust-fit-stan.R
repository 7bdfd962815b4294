# Stan's distributions as laws, and back. The text is matched against patterns, and never evaluated.

# Each takes Stan's arguments, in Stan's order.
stan_families <- list(
  std_normal = function() new_law("normal", 0, 1),
  normal = function(mean, sd) new_law("normal", mean, sd),
  lognormal = function(mean, sd) new_law("lognormal", mean, sd),
  student_t = function(df, location, scale) new_law("student_t", df, location, scale),
  cauchy = function(location, scale) new_law("student_t", 1, location, scale),
  exponential = function(rate) new_law("gamma", 1, rate),
  chi_square = function(df) new_law("gamma", df / 2, 1 / 2),
  gamma = function(shape, rate) new_law("gamma", shape, rate),
  inv_gamma = function(shape, scale) new_law("inverse_gamma", shape, scale),
  beta = function(shape1, shape2) new_law("beta", shape1, shape2),
  uniform = function(lower, upper) flat_law(c(lower, upper)),
  logistic = function(location, scale) symmetric_law("logistic", location, scale),
  double_exponential = function(location, scale) {
    symmetric_law("double_exponential", location, scale)
  },
  lkj = function(eta) lkj_law(eta),
  lkj_corr_cholesky = function(eta) lkj_law(eta)
)

# NULL unless `text` is one of those, with valid arguments that are numbers or named `constants`.
read_stan_law <- function(text, constants = NULL) {
  parts <- regmatches(text, regexec("^\\s*([a-z_]+)\\s*\\(([^()]*)\\)\\s*$", text))[[1]]
  family <- if (length(parts) > 0) stan_families[[parts[2]]]
  if (is.null(family)) {
    return(NULL)
  }
  numbers <- read_stan_numbers(strsplit(trimws(parts[3]), ",")[[1]], constants)
  roles <- names(formals(family))
  valid <- length(numbers) == length(roles) && !anyNA(numbers) &&
    all(numbers > 0 | roles %in% c("mean", "location", "lower", "upper")) &&
    (parts[2] != "uniform" || numbers[1] < numbers[2])
  if (valid) do.call(family, as.list(numbers))
}

read_stan_numbers <- function(text, constants) {
  text <- trimws(text)
  plain <- grepl("^[-+]?([0-9]+\\.?[0-9]*|\\.[0-9]+)([eE][-+]?[0-9]+)?$", text)
  replace(as.double(constants)[match(text, names(constants))], plain, as.double(text[plain]))
}

# The ends that brms's `lb` and `ub` give, which are missing if they cannot be read.
read_stan_bounds <- function(text, constants = NULL) {
  ifelse(is.na(text) | text == "", c(-Inf, Inf), read_stan_numbers(text, constants))
}

# Stan's text for a law, apart from any truncation, or NULL. A flat prior has none: "".
write_stan_law <- function(law) {
  write <- function(name, numbers) paste0(name, "(", toString(sprintf("%.17g", numbers)), ")")
  if (is_flat(law)) {
    return("")
  }
  if (is_lkj(law)) {
    return(write("lkj_corr_cholesky", law$parameters[1]))
  }
  name <- sub("inverse", "inv", law$family)
  switch(name,
    truncated = write_stan_law(law$part),
    foreign = if (!is.null(law[["stan"]])) write(law$stan$name, law$stan$numbers),
    if (name %in% names(stan_families)) write(name, law$parameters)
  )
}

# The LKJ density is a power of the determinant of the correlations, so it is held as a beta law of
# that. `lkj` is the number of variables that are correlated.
lkj_law <- function(eta, size = 2) {
  c(new_law("beta", eta, 1), list(lkj = size))
}

is_lkj <- function(law) {
  !is.null(law[["lkj"]])
}

# Standard laws that are symmetric about 0, by their log density, and their lower tail and its
# inverse below 0.
symmetric_families <- list(
  logistic = list(
    log_density = function(z) stats::dlogis(z, log = TRUE), tail = stats::plogis,
    quantile = stats::qlogis
  ),
  double_exponential = list(
    log_density = function(z) -abs(z) - log(2), tail = function(z) exp(z) / 2,
    quantile = function(p) log(2 * p)
  )
)

# A law outside the named families that the standard panel can still `change`.
symmetric_law <- function(name, location, scale, standard = symmetric_families[[name]]) {
  law <- derived_law(list(
    least_tails = c(1e-100, 1e-100),
    log_density = function(x) standard$log_density((x - location) / scale) - log(scale),
    tail = function(x, lower) {
      beyond <- standard$tail(-abs(x - location) / scale)
      ifelse((x < location) == lower, beyond, 1 - beyond)
    },
    quantile = function(p, lower) {
      location + scale * ifelse((p < 0.5) == lower, 1, -1) * standard$quantile(pmin(p, 1 - p))
    }
  ), function(problem, parent = NULL) refuse("A {name} prior {problem}.", NULL, parent = parent))
  numbers <- c(standard$df, location, scale)
  c(law, list(
    label = paste0(name, "(", toString(sprintf("%.4g", numbers)), ")"),
    stan = list(name = name, numbers = numbers),
    change = function(width, shift) {
      symmetric_law(name, location + shift * scale, width * scale, standard)
    }
  ))
}

# rstanarm's t on a slope is a polynomial of a normal (Abramowitz and Stegun, 26.7.5), whose tails
# are lighter than a t's. NULL where the degrees of freedom are too few for it to be increasing.
polynomial_t_law <- function(df, location, scale) {
  powers <- c(1, 3, 5, 7, 9)
  terms <- c(1, 0, 0, 0, 0) + c(1, 1, 0, 0, 0) / (4 * df) + c(3, 16, 5, 0, 0) / (96 * df^2) +
    c(-15, 17, 19, 3, 0) / (384 * df^3) + c(-945, -1920, 1482, 776, 79) / (92160 * df^4)
  if (any(terms <= 0)) {
    return(NULL)
  }
  polynomial <- function(s, a) a[1] + s * (a[2] + s * (a[3] + s * (a[4] + s * a[5])))
  forward <- function(z) z * polynomial(z * z, terms)
  slope <- function(z) polynomial(z * z, terms * powers)
  # It is convex above 0, so Newton's steps fall to the root from any one term's own.
  back <- function(x) {
    x <- pmin.int(abs(x), 1e250)
    z <- pmin.int(x / terms[1], (x / terms[3])^(1 / 5), (x / terms[5])^(1 / 9))
    for (step in 1:8) z <- z - (forward(z) - x) / slope(z)
    z
  }
  symmetric_law("student_t", location, scale, list(
    df = df, tail = function(x) stats::pnorm(-back(x)),
    quantile = function(p) forward(stats::qnorm(p)),
    log_density = function(x) {
      z <- back(x)
      stats::dnorm(z, log = TRUE) - log(slope(z))
    }
  ))
}
