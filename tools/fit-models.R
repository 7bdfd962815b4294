# Small models of public data, for tools/fixtures.R and bench/fits.R. Each function takes the
# sampler's arguments and returns a fit.

sleep_study <- droplevels(lme4::sleepstudy[1:80, ])

rstanarm_models <- list(
  linear = function(...) rstanarm::stan_glm(mpg ~ wt + am, data = mtcars, ...),
  logistic = function(...) {
    rstanarm::stan_glm(
      case ~ spontaneous + induced, binomial, infert,
      prior = rstanarm::student_t(c(1, 7), 0, 2.5), prior_intercept = rstanarm::cauchy(0, 10), ...
    )
  },
  flat = function(...) {
    rstanarm::stan_glm(
      dist ~ speed, data = cars, prior = NULL, prior_intercept = NULL,
      prior_aux = rstanarm::cauchy(0, 5), ...
    )
  },
  herds = function(...) {
    rstanarm::stan_glmer(
      cbind(incidence, size - incidence) ~ period + (1 | herd), lme4::cbpp, binomial, ...
    )
  },
  intercepts = function(...) {
    rstanarm::stan_glmer(Reaction ~ Days + (1 | Subject), sleep_study, ...)
  },
  slopes = function(...) {
    rstanarm::stan_glmer(
      Reaction ~ Days + (Days | Subject), sleep_study,
      prior_covariance = rstanarm::decov(2, 1.5, 2, 0.5), ...
    )
  },
  horseshoe = function(...) {
    rstanarm::stan_glm(mpg ~ wt + am, data = mtcars, prior = rstanarm::hs(), ...)
  }
)

brms_models <- list(
  linear = function(...) {
    brms::brm(
      mpg ~ wt + am, mtcars, prior = brms::set_prior("normal(0, width)", coef = "wt"),
      stanvars = brms::stanvar(4, "width"), ...
    )
  },
  slopes = function(...) {
    brms::brm(
      Reaction ~ Days + (Days | Subject), sleep_study, ...,
      prior = c(
        brms::set_prior("normal(0, 20)"), brms::set_prior("lkj(2)", "cor"),
        brms::set_prior("exponential(0.1)", "sd", "Days", "Subject")
      )
    )
  },
  counts = function(...) {
    brms::brm(
      brms::bf(breaks ~ wool + tension, shape ~ wool), warpbreaks, brms::negbinomial(), ...,
      prior = c(
        brms::set_prior("normal(0, 1)", ub = 0.5),
        brms::set_prior("logistic(0, 1)", dpar = "shape")
      )
    )
  }
)
