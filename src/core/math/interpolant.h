#pragma once

#include <cstddef>
#include <utility>
#include <vector>

namespace bnp {

// The polynomial through a few points with distinct x, in Newton's form.
class Interpolant {
 public:
  Interpolant(std::vector<double> x, std::vector<double> y)
      : x_(std::move(x)), differences_(std::move(y)) {
    for (std::size_t order = 1; order < x_.size(); ++order) {
      for (std::size_t i = x_.size() - 1; i >= order; --i) {
        differences_[i] = (differences_[i] - differences_[i - 1]) / (x_[i] - x_[i - order]);
      }
    }
  }

  double operator()(double x) const {
    double value = 0;
    for (std::size_t i = x_.size(); i-- > 0;) value = value * (x - x_[i]) + differences_[i];
    return value;
  }

 private:
  std::vector<double> x_, differences_;
};

}  // namespace bnp
