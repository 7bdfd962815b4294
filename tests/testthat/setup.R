# A message that wraps would not match its pattern.
withr::local_options(
  cli.condition_width = Inf, cli.progress_show_after = Inf, .local_envir = teardown_env()
)

# Two fits are the same whatever their data were called, which only labels a plot.
for (fit_class in c("dp", "dp_mixture")) {
  registerS3method("compare_proxy", fit_class, envir = asNamespace("waldo"), function(x, path) {
    list(object = `attr<-`(x, "variable", NULL), path = path)
  })
}
