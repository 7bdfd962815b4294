# Random members of the named families, each with R's own functions as an oracle.

continuous_families <- c(
  "normal", "lognormal", "t", "cauchy", "exponential", "gamma", "inverse_gamma", "beta", "uniform"
)
discrete_families <- c("poisson", "binomial")

random_member <- function(family, truncate = FALSE) {
  a <- exp(stats::runif(1, -1, 2))
  b <- exp(stats::runif(1, -1, 1))
  m <- stats::runif(1, -1, 1)
  n <- sample(5:30, 1)
  from_r <- function(distribution, name, ...) {
    r <- function(prefix, x, more = NULL) do.call(paste0(prefix, name), c(list(x, ...), more))
    list(
      distribution = distribution, log_density = function(x) r("d", x, list(log = TRUE)),
      cdf = function(x) r("p", x), quantile = function(p) r("q", p)
    )
  }
  member <- switch(family,
    normal = from_r(dist_normal(m, b), "norm", m, b),
    lognormal = from_r(dist_lognormal(m, b), "lnorm", m, b),
    cauchy = from_r(dist_cauchy(m, b), "cauchy", m, b),
    exponential = from_r(dist_exponential(b), "exp", b),
    gamma = from_r(dist_gamma(a, b), "gamma", a, b),
    beta = from_r(dist_beta(a, 2 * b), "beta", a, 2 * b),
    uniform = from_r(dist_uniform(m, m + a), "unif", m, m + a),
    poisson = from_r(dist_poisson(a), "pois", a),
    binomial = from_r(dist_binomial(n, b / 4), "binom", n, b / 4),
    t = list(
      distribution = dist_student_t(a, m, b),
      log_density = function(x) stats::dt((x - m) / b, a, log = TRUE) - log(b),
      cdf = function(x) stats::pt((x - m) / b, a), quantile = function(p) m + b * stats::qt(p, a)
    ),
    inverse_gamma = list(
      distribution = dist_inverse_gamma(a, scale = b),
      log_density = function(x) {
        ifelse(x > 0, stats::dgamma(1 / x, a, b, log = TRUE) - 2 * log(abs(x)), -Inf)
      },
      cdf = function(x) stats::pgamma(1 / pmax(x, 0), a, b, lower.tail = FALSE),
      quantile = function(p) 1 / stats::qgamma(p, a, b, lower.tail = FALSE)
    )
  )
  if (truncate) truncate_member(member, family %in% discrete_families) else member
}

truncate_member <- function(member, discrete) {
  ends <- member$quantile(c(stats::runif(1, 0.01, 0.2), stats::runif(1, 0.8, 0.99)))
  ends[2] <- ends[2] + discrete
  cut <- member$cdf(ends - c(discrete, 0))
  list(
    distribution = dist_truncated(member$distribution, ends[1], ends[2]),
    log_density = function(x) {
      ifelse(x >= ends[1] & x <= ends[2], member$log_density(x) - log(diff(cut)), -Inf)
    },
    cdf = function(x) pmin(pmax((member$cdf(x) - cut[1]) / diff(cut), 0), 1),
    quantile = function(p) member$quantile(cut[1] + p * diff(cut))
  )
}

family_pairs <- function() {
  unique(rbind(
    t(utils::combn(rep(continuous_families, each = 2), 2)),
    t(utils::combn(rep(discrete_families, each = 2), 2))
  ))
}

random_pair <- function(families, truncate = stats::runif(2) < 0.25) {
  unname(Map(random_member, sample(families), truncate))
}

# From the crossings that a fine grid of both laws' quantiles shows.
oracle_distance <- function(f, g, discrete) {
  if (discrete) {
    return(sum(abs(exp(f$log_density(0:200)) - exp(g$log_density(0:200)))) / 2)
  }
  p <- stats::pnorm(seq(-7, 7, length.out = 4001))
  x <- sort(c(f$quantile(p), g$quantile(p)))
  above <- function(x) g$log_density(x) > f$log_density(x)
  at <- which(diff(above(x)) != 0)
  left <- x[at]
  right <- x[at + 1]
  for (i in 1:60) {
    middle <- (left + right) / 2
    same <- above(middle) == above(x[at])
    left[same] <- middle[same]
    right[!same] <- middle[!same]
  }
  sum(abs(diff(c(0, f$cdf(left) - g$cdf(left), 0)))) / 2
}

separation_of <- function(...) {
  dr_separation(...)$separation
}

log_range_of <- function(...) {
  dr_separation(...)$log_ratio_range
}
