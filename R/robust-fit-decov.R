# rstanarm's decov() prior. For each term, the root mean variance of its effects, over the model's
# dispersion, is gamma. With two effects, their shares of the variance are Dirichlet and their
# correlation is LKJ. With more, the saved covariance does not give back what Stan sampled.

# The `entries`, NULL for a term that is not read. By draw: what the shares add to the `log_prior`,
# and the `rest` of the terms' part in Stan's log density, but for that of `hidden` sums.
read_decov <- function(record, aux) {
  terms <- record$terms
  prior <- record$priors$prior_covariance
  sizes <- lengths(terms)
  nth <- function(x, i) x[(i - 1) %% length(x) + 1]
  labels <- make.unique(as.character(names(terms)))
  parts <- lapply(seq_along(terms), function(i) {
    if (sizes[i] > 2 || !identical(prior$dist, "decov")) {
      return(list(entries = stats::setNames(list(NULL), paste0("Sigma[", labels[i], "]"))))
    }
    before <- sizes[seq_len(i)][sizes[seq_len(i)] > 1]
    decov_term(record, aux, names(terms)[i], labels[i], terms[[i]], list(
      law = new_law("gamma", nth(prior$shape, i), 1 / nth(prior$scale, i)),
      eta = nth(prior$regularization, length(before)),
      shares = nth(prior$concentration, sum(before) - 1:0)
    ))
  })
  list(
    entries = do.call(c, lapply(parts, `[[`, "entries")), log_prior = sum_field(parts, "log_prior"),
    rest = sum_field(parts, "rest"), hidden = sum(sizes == 2),
    notes = unlist(lapply(parts, `[[`, "note"))
  )
}

decov_term <- function(record, aux, group, label, effects, prior) {
  values <- cbind(record$values, record$new_groups)
  covariance <- function(i, j) values[, sprintf("Sigma[%s:%s,%s]", group, effects[i], effects[j])]
  # The levels of `a:b` also start with `a:`.
  nested <- Filter(function(other) startsWith(other, paste0(group, ":")), names(record$terms))
  own_levels <- function(i) {
    of <- function(term) startsWith(colnames(values), paste0("b[", effects[i], " ", term, ":"))
    values[, of(group) & !Reduce(`|`, lapply(nested, of), FALSE), drop = FALSE]
  }
  variances <- vapply(seq_along(effects), function(i) covariance(i, i), double(nrow(values)))
  tau <- sqrt(rowMeans(variances)) / if (length(aux) > 0) values[, aux] else 1
  first <- own_levels(1) / sqrt(variances[, 1])
  term <- decov_scale(tau, prior$law, group, label, effects, aux)
  term$rest <- log(tau) - rowSums(first^2) / 2
  if (length(effects) == 2) {
    r <- covariance(2, 1) / sqrt(variances[, 1] * variances[, 2])
    second <- (own_levels(2) / sqrt(variances[, 2]) - r * first) / sqrt(1 - r^2)
    shares <- log(variances / rowSums(variances))
    term$log_prior <- drop(shares %*% (prior$shares - 1))
    term$rest <- term$rest - rowSums(second^2) / 2 + log(1 - r^2) + rowSums(shares)
    term$entries[[2]] <- new_entry(
      paste0("det_cor_", label), lkj_law(prior$eta), list(class = "L", group = group), c(0, 1),
      1 - r^2, paste0("cor_", label)
    )
  }
  term
}

# `tau` is the term's standard deviation where it has one effect and the model has no dispersion.
# Where only that stands between them, the entry says what it is `relative` to.
decov_scale <- function(tau, law, group, label, effects, aux) {
  single <- length(effects) == 1
  coef <- if (single) sub("^[(]Intercept[)]$", "Intercept", effects) else ""
  deviation <- if (single) paste0("sd_", group, "__", coef)
  plain <- single && length(aux) == 0
  variable <- if (plain) deviation else paste0("tau_", label)
  key <- list(class = if (plain) "sd" else "tau", group = group, coef = coef)
  entry <- new_entry(variable, law, key, c(0, Inf), tau)
  if (single && !plain) entry$relative <- list(to = aux, variable = deviation)
  list(entries = list(entry), note = if (!plain) {
    paste0(
      variable, " is the ", if (single) "standard deviation" else "root mean variance",
      " of the effects of ", group, if (length(aux) > 0) paste(", over", aux), "."
    )
  })
}

# decov() with these `laws` for its scales and correlations, or FALSE if there is none.
write_decov <- function(laws, record) {
  correlated <- vapply(laws, is_lkj, logical(1))
  scales <- unname(laws[!correlated])
  if (length(scales) < length(record$terms) || any(vapply(scales, `[[`, "", "family") != "gamma")) {
    return(FALSE)
  }
  parameter <- function(laws, i) vapply(unname(laws), function(law) law$parameters[i], double(1))
  rstanarm::decov(
    regularization = if (any(correlated)) parameter(laws[correlated], 1) else 1,
    concentration = record$priors$prior_covariance$concentration,
    shape = parameter(scales, 1), scale = 1 / parameter(scales, 2)
  )
}
