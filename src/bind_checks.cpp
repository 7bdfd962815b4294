#include "r_host.h"

// The least and greatest element, or NaN if any is missing: one pass where R would need three.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_range(const Rcpp::NumericVector& x) {
  const bnp::Range range = bnp::routines().range(x.begin(), x.size());
  return {range.least, range.greatest};
}

// For the tests. The first task to run off the calling thread throws. Returns how many of the
// `count` tasks had started by the time that reached the caller, or NA if it never did.
// [[Rcpp::export(rng = false)]]
double cpp_tasks_despite_error(const Rcpp::List& host, double count) {
  const std::thread::id caller = std::this_thread::get_id();
  std::atomic<std::size_t> started{0};
  std::atomic<bool> thrown{false};
  try {
    as_host(host).run(count, 1e6, [&](std::size_t) {
      ++started;
      if (std::this_thread::get_id() != caller && !thrown.exchange(true)) throw std::bad_cast();
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    });
  } catch (const std::bad_cast&) {
    return started;
  }
  return NA_REAL;
}
