#pragma once

#include <cstddef>
#include <vector>

#include "core/law/law.h"

namespace bnp {

// A Dirichlet process on the real line. Its measure is `concentration` times `base`, plus `counts`
// at the `values`, which are distinct and sorted. `base` is null when the concentration is 0.
class Process {
 public:
  Process(double concentration, LawPointer base, const double* values, const double* counts,
          std::size_t size);

  const double concentration;
  const LawPointer base;
  const double* const values;
  const double* const counts;
  const std::size_t size;

  // The observations at the first `atoms` values.
  double observed_before(std::size_t atoms) const;
  double observed_up_to(double x) const;
  double observed() const { return observed_before(size); }
  double total() const { return concentration + observed(); }
  bool thread_safe() const { return !base || base->thread_safe(); }

  // The measure of one tail at each point.
  std::vector<double> tail_masses(const double* points, std::size_t count, Tail side) const;
  // The measure of the count + 1 cells that sorted breaks make.
  std::vector<double> cell_masses(const double* breaks, std::size_t count) const;
  // The least x with at least `mass` at or below it.
  double locate(double mass) const;
  // Of the normalised measure.
  Moments moments() const;
  double lowest() const;
  double highest() const;

 private:
  // Running totals are kept at every kStride-th value, which spares a copy of the data.
  static constexpr std::size_t kStride = 8;
  std::vector<double> running_;
};

}  // namespace bnp
