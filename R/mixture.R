#' Fit a Dirichlet-process mixture
#'
#' Density estimation, clustering, imputation and density regression, with no limit on the number of
#' clusters. It takes a table as it comes, and its print says what was inferred about each column.
#'
#' The model is \eqn{x_i \sim kernel(\theta_i)}, \eqn{\theta_i \sim P}, \eqn{P \sim DP(c, G_0)}.
#' Chains run in parallel: on threads, or on the workers of a `future` plan (see
#' [bnprobust-package]).
#'
#' @section Columns:
#' Within a cluster, the numeric and `Surv` columns are one multivariate normal, and every other
#' column is independent. Factor, text and logical columns are categorical. Text that looks like
#' numbers, and a column that looks like identifiers, are refused unless `kernel` names them.
#'
#' A missing cell (`NA`, or blank text), a censored one and a rounded one are each an interval, and
#' the posterior is exact for them. Cells are taken to be missing or censored at random.
#'
#' @section Ties:
#' With a fixed `scale` and no `resolution`, values are exact. With a learned scale, ties would
#' become clusters of no width, so they are read by these rules, unless `resolution` is 0:
#'
#' * A column of two values, or of up to 11 that recur as on a rating scale, has only those values.
#' * A value with 1% of the column and five times the rows of nearly all its twelve neighbours is a
#'   *point mass*. So is a least or greatest value with four times the rows of the next two, and a
#'   bound with three rows on it: one of `support`, or a 0, 1 or 100 at the end of a column with no
#'   negative value. Each cluster has its own chance of a point mass. In a single column, each has
#'   clusters to itself. A `Surv` column has none.
#' * If over 2% of the other values are repeats, they are rounded, to the step of their lattice.
#'   Where there is none, or it cannot explain the ties, the step is about the one that would.
#'
#' @section Bounds:
#' Between two finite bounds, the probit of a value's place is normal. With one, the normal variable
#' is `log(expm1(d / b))` for the distance `d` from it, where `b` is half the greatest distance: a
#' log near the bound, with a tail that stays in proportion to the data. For a `Surv` column, or a
#' kernel with a `mean` or a `scale`, it is `log(d)`. A lone value on a bound is the interval from
#' there halfway to the next value.
#'
#' Left out, `support` starts at 0 for positive censored times, and ends at any point mass that is
#' at the end of its column. Nothing is inferred if the kernel has a `mean` or a `scale`, except
#' that a formula's `Surv` response is on the log scale.
#'
#' @section Formulas:
#' `y ~ x + g` fits the response and the predictors together, and [predict.dp_mixture()] conditions
#' on the predictors. The whole distribution of `y` may then change with them, interactions
#' included, and any of them may be missing. `fitted()` and `residuals()` use the conditional mean.
#' Three things differ from a table:
#'
#' * A factor acts through the weights of the clusters that its groups share. Effects that are small
#'   beside the noise are shrunk, most of all among several factors. To estimate one, use [dp_lm()].
#' * A predictor is taken as recorded, and may take new values. Only a pair of values, or piles
#'   among many, are point masses. Its other ties are spread within their step, which leaves the law
#'   of `y` at each value as it is.
#' * Beside a numeric predictor, and under the default kernel, a response of two values or of
#'   ordered levels is an interval of a normal variable. Each cluster is then a probit regression.
#'   Other factors vary only from cluster to cluster, so their probabilities are too flat when most
#'   predictors are irrelevant.
#'
#' @section Other priors for the partition:
#' A Dirichlet process keeps opening small clusters as the data grow, so its `n_clusters` is no
#' estimate of a number of groups. For that, give a prior for the number of `components`, such as
#' `dist_poisson(3)`, and read the posterior of `n_components`. The weights are then Dirichlet, each
#' with the parameter `concentration` (Miller and Harrison 2018). A group that the kernel fits
#' badly, such as a skewed one, still takes several components.
#'
#' A `discount` above 0 gives the Pitman-Yor process, whose clusters have sizes that follow a power
#' law, with many more small ones. [dp_n_clusters()] shows what each prior expects.
#'
#' @section The sampler:
#' Each sweep updates any incomplete cells, the hyperparameters and the concentration, and then the
#' label of every observation. The other moves follow from the size of the data. All leave the
#' posterior invariant, and none truncates the process.
#'
#' * Small data: split-merge moves, with every parameter integrated out.
#' * Over 1000 rows: the same, but large clusters are held at drawn parameters during a sweep.
#' * One normal column of 64 rows or more: the held clusters also make births, deaths, splits,
#'   merges and Hamiltonian steps with the labels summed out, unless warm-up finds them too many.
#'
#' The default `thin` is 1 in that case from 200 rows, and always past 20,000; otherwise 2. If
#' default chains on up to 1000 rows and 5000 cells fail their diagnostics, they run once more with
#' a `thin` of 8.
#'
#' Each chain tries two starts, and goes on from the one with more posterior mass: a coarse one,
#' which cuts one cluster in two again and again, and a fine one from a tree of up to 600 groups of
#' near rows. Large data start from growing samples of their rows. Time grows about in proportion to
#' the rows times the clusters: a million rows in one column take about a minute or less.
#'
#' @section Diagnostics:
#' The chains are compared on their draws, and on the log density at the quartiles of the first
#' column and at a row from every cluster (up to 300 in each chain). `print()` shows the quartiles,
#' and the row at which the chains agree least. R-hat above 1.05 or an effective size below 100
#' raises a warning of class `bnprobust_convergence`, which is also one of these:
#'
#' * `bnprobust_slow_density`: the density is affected.
#' * `bnprobust_slow_clusters`: only the number of clusters, the entropy or the log posterior is.
#'   That is common on large data with several columns or with counts.
#' * `bnprobust_unchecked`: the chains are too short to compare.
#'
#' Where one of those three has R-hat above 1.2, the warning says that the chains sit in different
#' modes. No diagnostic can see a mode that no chain has found.
#'
#' @param x A vector, a `Surv` object, or a matrix or data frame with an observation in each row.
#' @param formula,data,subset As for [lm()]. The response may be a factor or a `Surv` object.
#' @param kernel A kernel, such as [dp_kernel_normal()], for the columns that it suits; or a list of
#'   kernels named by column. The normal columns share one.
#' @param support `NULL`, or the lower and upper bounds of the numeric columns (of the response, for
#'   a formula); or a list of such pairs named by column. A bound may be infinite.
#' @param resolution `NULL`, or the step of rounding, 0 for none; or a list named by column.
#' @param na.rm `TRUE` to drop the rows with missing cells.
#' @param ... For a formula, the other arguments. Otherwise it must be empty.
#' @param concentration A positive number, or a distribution of positive numbers as its hyperprior.
#' @param discount A number from 0 to below 1, or a distribution of such numbers as its hyperprior.
#' @param components `NULL`, or the number of components: a whole number up to 100,000, or a
#'   distribution of whole numbers, which is taken given that it is at least 1.
#' @param chains,draws,warmup Whole numbers: the chains, and the draws that each keeps and discards.
#' @param thin The sweeps that make one draw: a whole number, or `NULL` for the default below.
#' @param label_bytes The most memory, in bytes, for the cluster labels that [dp_clusters()] and
#'   [dp_similarity()] use. A draw's labels take 4 bytes an observation. Past the limit they are
#'   kept for evenly spaced draws, and for at least one in each chain.
#' @inheritParams dp_posterior
#' @returns A `dp_mixture`. See [predict.dp_mixture()], [dp_clusters()], [summary.dp_mixture()],
#'   [dp_impute()], [loo.dp_mixture()] and [prior_sensitivity()].
#'   Its draws, from [posterior::as_draws()], are `n_clusters`, the `entropy`
#'   of the proportions in nats, the `concentration`, `log_lik`, the log probability of the data
#'   given the partition and the hyperparameters, and `log_posterior`, which adds their log prior.
#'   Those two are no measure of fit, and count incomplete cells at their drawn values.
#'   The other priors add the `discount`, or `n_components`, which counts empty components too.
#' @references Miller and Harrison (2018), Mixture models with a prior on the number of components,
#'   *Journal of the American Statistical Association* 113, 340-356.
#' @examples
#' fit <- dp_mixture(faithful$waiting)
#' fit
#' predict(fit, c(55, 80))
#' plot(fit)
#'
#' # Missing cells, and a distribution that changes with a predictor.
#' tidy(dp_mixture(airquality[1:4]))
#' plot(dp_mixture(Ozone ~ Temp, airquality, support = c(0, Inf)))
#'
#' # How many groups?
#' summary(dp_mixture(faithful, components = dist_poisson(3)))$n_components
#' @export
dp_mixture <- function(x, ...) {
  check_that(x, TRUE, "a vector, matrix, data frame or formula", "x", environment())
  UseMethod("dp_mixture")
}

#' @rdname dp_mixture
#' @export
dp_mixture.default <- function(x, kernel = dp_kernel_normal(),
                               concentration = if (is.null(components)) dist_gamma(2, 2) else 1,
                               chains = 4, draws = 1000, warmup = 500, thin = NULL,
                               label_bytes = 5e7, na.rm = FALSE,
                               threads = getOption("mc.cores", 2L), discount = 0, components = NULL,
                               support = NULL, resolution = NULL, ...) {
  call <- environment()
  check_dots_unused(...)
  kernel <- check_kernels(kernel, call)
  check_flag(na.rm)
  data <- read_mixture_data(x, kernel, na.rm, call)
  prior <- new_partition_prior(concentration, discount, components, call)
  plan <- list(
    chains = check_count(chains), draws = check_count(draws),
    warmup = check_count(warmup, least = 0), thin = if (!is.null(thin)) check_count(thin),
    label_bytes = check_optional_positive(label_bytes) %||% Inf
  )
  host <- new_host(threads, "Sampling")
  model <- mixture_model(data, kernel, support, resolution, call)
  plan$moves <- default_moves(model, prior, call)
  fit <- sample_mixture(host, data, kernel, model, prior, plan)
  problem <- check_chains(fit, host$threads)$problem
  by_default <- is.null(thin) && missing(draws) && missing(warmup)
  if (!is.null(problem) && by_default && plan$moves$second_thin > 0) {
    plan$thin <- plan$moves$second_thin
    fit <- sample_mixture(host, data, kernel, model, prior, plan)
    problem <- check_chains(fit, host$threads)$problem
  }
  warn_of(problem, call)
  if (data$named) fit else with_variable_name(fit, substitute(x))
}

# src/core/mixture/plan.h chooses them.
default_moves <- function(model, prior, call) {
  in_core(cpp_choose_moves(model, prior_laws(prior, call, model$observations)), call)
}

# A `plan` may leave out `thin`, which its `moves` then give.
sample_mixture <- function(host, data, kernel, model, prior, plan) {
  call <- host$call
  n <- nrow(data$frame)
  rows <- core_rows(model, data, call, fitted = TRUE)
  reach <- max(0, abs(rows$values[, seq_along(model$normal$mean)]), na.rm = TRUE)
  if (reach > 1e20) {
    refuse("{.arg x} must lie within 1e20 of the kernel's scales, but reaches {reach}.", call)
  }
  plan$thin <- plan$thin %||% plan$moves$thin
  total <- as.double(plan$draws) * plan$chains
  kept <- max(1, min(plan$draws, plan$label_bytes %/% (4 * n * plan$chains)))
  plan$label_gap <- as.integer(ceiling(plan$draws / kept))
  # A chain's vectors grow by doubling, and are then copied for R.
  copies <- 3
  check_size(copies * total * (8 + 2 * model$cells) + kept * plan$chains * n, call)
  plan$most_cells <- memory_limit(call) / 8 / copies / plan$chains

  job <- list(key = new_key(), model = model, rows = rows[1:3], prior = prior, plan = plan)
  chains <- seq_len(plan$chains)
  found <- if (has_workers()) {
    join_chains(on_workers(host, chains, run_chains, job))
  } else {
    run_chains(host, chains, job)
  }
  unused <- c("discount", "n_components")[!c("discount", "components") %in% names(prior)]
  summaries <- do.call(cbind, found$summaries[setdiff(names(found$summaries), unused)])
  logs <- c("log_lik", "log_posterior")
  summaries[, logs] <- summaries[, logs] + sum(rows$log_jacobians)
  dim(found$hyperparameters) <- c(length(found$hyperparameters) / total, total)
  dim(found$clusters) <- c(length(found$clusters) / sum(summaries[, 1]), sum(summaries[, 1]))
  dim(found$labels) <- c(n, length(found$labels) / n)
  structure(
    list(
      format = mixture_format, data = data, kernel = kernel, model = model,
      prior = prior, chains = plan$chains, summaries = summaries,
      hyperparameters = found$hyperparameters, clusters = found$clusters, labels = found$labels,
      labelled = which((seq_len(total) - 1) %% plan$draws %% plan$label_gap == 0),
      # Summaries take their random numbers from here, so a fit always gives the same ones.
      key = new_key()
    ),
    class = "dp_mixture"
  )
}

run_chains <- function(host, chains, job) {
  laws <- prior_laws(job$prior, host$call, job$model$observations)
  in_core(
    cpp_fit_mixture(host, job$key, job$model, job$rows, laws, job$plan, chains - 1L), host$call
  )
}

join_chains <- function(pieces) {
  if (!is.list(pieces[[1]])) {
    return(unlist(pieces))
  }
  lapply(stats::setNames(nm = names(pieces[[1]])), function(name) {
    join_chains(lapply(pieces, `[[`, name))
  })
}

#' @exportS3Method posterior::as_draws
as_draws.dp_mixture <- function(x, ...) {
  x <- check_mixture(x)
  check_dots_unused(...)
  shape <- c(nrow(x$summaries) / x$chains, x$chains, ncol(x$summaries))
  posterior::as_draws_array(array(x$summaries, shape, list(NULL, NULL, colnames(x$summaries))))
}
