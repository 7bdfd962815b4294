#include "atom_tree.h"

#include <algorithm>
#include <cmath>

namespace bnp {
namespace {

// The series is used where its ratio is at most 1/3: the first term left out is below 1e-14 of the
// quadratic one.
constexpr double kLargestSquaredRatio = 1.0 / 9;

// log(1 - a), keeping the digits of a small `a`: a count of millions multiplies it.
Complex log_one_minus(Complex a) {
  const double x = a.real(), y = a.imag();
  if (std::abs(x) + std::abs(y) > 1e100) return std::log(1.0 - a);
  return {std::log1p(x * (x - 2) + y * y) / 2, std::atan2(-y, 1 - x)};
}

}  // namespace

AtomTree::AtomTree(const double* values, const double* masses, std::size_t size)
    : values_(values), masses_(masses), size_(size), mass_(0) {
  const double first = values[0], last = values[size - 1], origin = values[size / 2];
  const double range = last - first;
  double moment = 0;
  for (std::size_t i = 0; i < size; ++i) {
    mass_ += masses[i];
    moment += masses[i] * ((values[i] - origin) / range);
  }
  centre_ = range > 0 && mass_ > 0 ? origin + moment / mass_ * range : origin;
  radius_ = std::max(centre_ - first, last - centre_);
}

const std::array<double, kPowerSums>& AtomTree::series() {
  if (!series_) {
    series_ = std::make_unique<std::array<double, kPowerSums>>();
    routines().power_sums(values_, masses_, size_, centre_, radius_, series_->data());
    for (std::size_t k = 0; k < kPowerSums; ++k) (*series_)[k] /= k + 1;
  }
  return *series_;
}

double AtomTree::extent(double s) {
  const double offset = std::abs(centre_ - s);
  const double sd = radius_ > 0 ? radius_ * std::sqrt(2 * series()[1]) : 0;
  return std::max(offset + radius_, mass_ * offset + sd);
}

Complex AtomTree::log_sum(Complex z, double s, std::size_t& runs) {
  ++runs;
  const Complex a = z * (centre_ - s);
  if (radius_ == 0) return mass_ * log_one_minus(a);

  const Complex reach = z * radius_, rest = 1.0 - a;
  const double squared_rest = std::norm(rest);
  if (std::norm(reach) <= kLargestSquaredRatio * squared_rest && std::isfinite(squared_rest)) {
    // A polynomial with real coefficients needs only real arithmetic until the last step.
    const Complex ratio = reach * std::conj(rest) / squared_rest;
    const double twice_real = 2 * ratio.real(), squared = std::norm(ratio);
    const std::array<double, kPowerSums>& coefficients = series();
    double last = 0, before = 0;
    for (std::size_t k = kPowerSums; k-- > 0;) {
      const double next = (coefficients[k] - squared * before) + twice_real * last;
      before = last;
      last = next;
    }
    return mass_ * log_one_minus(a) - (ratio * last - squared * before);
  }

  if (!left_) {
    const double middle = values_[0] + (values_[size_ - 1] - values_[0]) / 2;
    const std::size_t split = std::upper_bound(values_, values_ + size_ - 1, middle) - values_;
    left_ = std::make_unique<AtomTree>(values_, masses_, split);
    right_ = std::make_unique<AtomTree>(values_ + split, masses_ + split, size_ - split);
  }
  return left_->log_sum(z, s, runs) + right_->log_sum(z, s, runs);
}

}  // namespace bnp
