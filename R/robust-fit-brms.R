# The priors of a brms fit. Its table has a row for each parameter, and rows for the groups and
# classes that those inherit from.

brms_keys <- c("class", "coef", "group", "resp", "dpar", "nlpar")

record_brms <- function(fit, call) {
  fit <- brms::restructure(fit)
  blocks <- vapply(fit$stanvars, `[[`, "", "block")
  if (any(fit$prior$class == "") || any(blocks %in% c("model", "likelihood"))) {
    refuse_fit("it adds Stan code of its own to the model", call)
  }
  # Some terms cannot be rebuilt unless brms is attached. Their intercept is then not read.
  data <- tryCatch(brms::standata(fit), error = function(error) list())
  constants <- lapply(fit$stanvars, function(variable) unname(variable$sdata))
  list(
    package = "brms", priors = brms_table(fit$prior),
    constants = unlist(Filter(function(x) is.numeric(x) && length(x) == 1, constants)),
    means = lapply(Filter(is.matrix, data[grepl("^X($|_)", names(data))]), colMeans),
    rotated = grepl("\\bbQ(_\\w+)?;", fit$model),
    # A custom family may have no log likelihood in R.
    log_lik = tryCatch(unname(rowSums(brms::log_lik(fit))), error = function(error) NULL)
  )
}

brms_table <- function(prior) {
  columns <- stats::setNames(nm = c("prior", brms_keys, "lb", "ub"))
  vctrs::new_data_frame(lapply(columns, function(column) {
    text <- as.character(prior[[column]] %||% character(nrow(prior)))
    replace(text, is.na(text), "")
  }))
}

# The rows of `table` that apply to the parameter with this `key`, the most particular first.
rows_covering <- function(table, key) {
  covers <- table$class == key$class & table$dpar == key$dpar & table$nlpar == key$nlpar &
    table$coef %in% c("", key$coef) & table$group %in% c("", key$group) &
    table$resp %in% c("", key$resp)
  intersect(order(table$coef == "", table$group == "", table$resp == ""), which(covers))
}

# The prior's text and its two bounds, each from the first of the `rows` that gives it.
inherited_prior <- function(table, rows) {
  vapply(table[rows, c("prior", "lb", "ub")], inherited, "")
}

inherited <- function(text) {
  c(text[text != ""], "")[1]
}

read_brms <- function(record, call) {
  values <- record$values
  if (!"lprior" %in% colnames(values)) {
    refuse_fit("it has no `lprior` to check them against", call)
  }
  table <- record$priors
  keys <- lapply(seq_len(nrow(table)), function(i) as.list(table[i, brms_keys]))
  sources <- lapply(keys, rows_covering, table = table)
  own <- setdiff(seq_along(keys), unlist(lapply(sources, `[`, -1)))
  entries <- lapply(own, function(i) {
    text <- inherited_prior(table, sources[[i]])
    bounds <- unname(read_stan_bounds(text[2:3], record$constants))
    law <- if (text[1] == "") flat_law(c(-Inf, Inf)) else read_stan_law(text[1], record$constants)
    if (!is.null(law) && !anyNA(bounds)) brms_entry(keys[[i]], law, bounds, record)
  })
  read <- lengths(entries) > 0
  entries <- entries[read]
  jacobians <- sum_field(entries, "jacobian")
  variables <- colnames(values)
  centred <- any(lengths(record$means) > 1) && "Intercept" %in% table$class
  list(
    entries = entries, notes = if (centred) centring_note,
    unread = vapply(keys[own[!read]], function(key) join_names(unlist(key)), ""),
    reported = variables[
      !is_record(variables) & !grepl("^(r|z|L|Cor|s|zs|prior)_|^Intercept($|_|\\[)", variables)
    ],
    log_prior = values[, "lprior"], total = values[, "lprior"], hidden = 0,
    gap = values[, "lprior"] - entries_log_prior(entries, values) - jacobians
  )
}

join_names <- function(...) {
  parts <- c(...)
  paste(parts[parts != ""], collapse = "_")
}

# NULL if the prior is not on a variable that the draws have or imply.
brms_entry <- function(key, law, bounds, record) {
  prefix <- join_names(key$dpar, key$resp, key$nlpar)
  if (key$class %in% c("L", "Lrescor") || is_lkj(law)) {
    return(if (is_lkj(law)) brms_correlations(key, law, record$values))
  }
  if (key$class == "Intercept") {
    return(brms_intercept(key, prefix, law, bounds, record))
  }
  names <- switch(key$class,
    b = if (!record$rotated) paste0(c("b_", "bs_", "bsp_"), join_names(prefix, key$coef)),
    sd = paste0("sd_", key$group, "__", join_names(prefix, key$coef)),
    sds = join_names("sds", prefix, gsub("[^[:alnum:]_.]", "", key$coef), 1),
    if (key$coef == "") join_names(key$class, key$group, prefix)
  )
  variable <- intersect(names, colnames(record$values))
  # The prior of a smooth may be on several penalties.
  several <- key$class == "sds" && sub("1$", "2", names) %in% colnames(record$values)
  if (length(variable) == 1 && !several) new_entry(variable, law, key, bounds)
}

# An ordinal model has a threshold for each `coef`, from which the predictors are subtracted.
brms_intercept <- function(key, prefix, law, bounds, record) {
  index <- if (key$coef != "") paste0("[", key$coef, "]")
  variable <- paste0(join_names("Intercept", prefix), index)
  reported <- paste0(join_names("b", prefix, "Intercept"), index)
  if (variable %in% colnames(record$values)) {
    return(new_entry(variable, law, key, bounds, aliases = reported))
  }
  means <- record$means[[join_names("X", prefix)]]
  if (is.null(means)) {
    return(NULL)
  }
  means <- means[names(means) != "Intercept"] * if (is.null(index)) 1 else -1
  names(means) <- paste0(join_names("b", prefix), "_", names(means), recycle0 = TRUE)
  centred <- centred_intercept(record$values, reported, means)
  if (!is.null(centred)) new_entry(variable, law, key, bounds, centred, reported)
}

# Stan's density is of the Cholesky factor, so it has a `jacobian` too.
brms_correlations <- function(key, law, values) {
  stem <- switch(key$class, L = paste0("cor_", key$group), Lrescor = "rescor", "")
  variables <- grep("__", colnames(values), value = TRUE)
  variables <- variables[startsWith(variables, paste0(stem, "__"))]
  size <- length(unique(unlist(strsplit(substring(variables, nchar(stem) + 3), "__"))))
  if (size < 2 || length(variables) != choose(size, 2)) {
    return(NULL)
  }
  upper <- upper.tri(diag(size))
  # Rounded draws can make a matrix singular.
  pivots <- tryCatch(
    apply(values[, variables, drop = FALSE], 1, function(r) {
      diag(chol(replace(diag(size), upper, r)))
    }),
    error = function(error) NULL
  )
  if (!is.null(pivots)) {
    law <- lkj_law(law$parameters[1], size)
    determinant <- exp(2 * colSums(log(pivots)))
    entry <- new_entry(paste0("det_", stem), law, key, c(0, 1), determinant, c(stem, variables))
    c(entry, list(jacobian = colSums((size - seq_len(size)) * log(pivots))))
  }
}

# The arguments of update() that give these `laws` to their entries, or NULL if brms cannot.
brms_arguments <- function(fit, model, laws) {
  prior <- brms::restructure(fit)$prior
  table <- model$record$priors
  for (name in names(laws)) {
    entry <- model$entries[[name]]
    text <- write_stan_law(laws[[name]])
    rows <- rows_covering(table, entry$key)
    # A row with no text would inherit, and only a whole class can have bounds.
    inherits <- identical(text, "") && inherited(table$prior[rows[-1]]) != ""
    if (is.null(text) || inherits || is_cut_within(laws[[name]], entry$bounds)) {
      return(NULL)
    }
    prior$prior[rows[1]] <- text
    prior$source[rows[1]] <- "user"
  }
  list(prior = prior)
}
