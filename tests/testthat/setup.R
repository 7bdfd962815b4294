# A message that wraps would not match its pattern.
withr::local_options(
  cli.condition_width = Inf, cli.progress_show_after = Inf, .local_envir = teardown_env()
)
