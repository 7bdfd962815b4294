#include "atom_tree.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace bnp {
namespace {

// The series is used where its ratio is at most 1/3: the first term left out is below 1e-14 of the
// quadratic one.
constexpr double kLargestSquaredRatio = 1.0 / 9;

// log(1 - (x + iy)), keeping the digits of a small argument: a count of millions multiplies it.
Complex log_one_minus(double x, double y) {
  if (std::abs(x) + std::abs(y) > 1e100) return std::log(Complex(1 - x, -y));
  return {std::log1p(x * (x - 2) + y * y) / 2, std::atan2(-y, 1 - x)};
}

// The sum of coefficients[k] * (x + iy)^(k + 1). Real coefficients need only real arithmetic until
// the last step. The odd and even powers are two chains of steps, which overlap.
Complex sum_series(const std::array<double, kPowerSums>& coefficients, double x, double y) {
  const double squared = x * x + y * y;
  // A smaller ratio leaves as little out with fewer terms.
  const std::size_t terms = squared < 1e-8   ? 6
                            : squared < 3e-4 ? 10
                            : squared < 1e-2 ? 16
                                             : kPowerSums;
  const double twice_real = 2 * (x * x - y * y), norm = squared * squared;
  double odd = 0, odd_before = 0, even = 0, even_before = 0;
  for (std::size_t k = terms; k > 0; k -= 2) {
    odd_before = std::exchange(odd, (coefficients[k - 2] - norm * odd_before) + twice_real * odd);
    even_before =
        std::exchange(even, (coefficients[k - 1] - norm * even_before) + twice_real * even);
  }
  return {x * (odd - squared * odd_before) + (twice_real / 2 * even - norm * even_before),
          y * (odd + squared * odd_before) + 2 * x * y * even};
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

// In real arithmetic, since std::complex guards every product against NaN, and goes by memory.
Complex AtomTree::log_sum(Complex z, double s, std::size_t& runs) {
  ++runs;
  const double offset = centre_ - s, x = z.real() * offset, y = z.imag() * offset;
  if (radius_ == 0) return mass_ * log_one_minus(x, y);

  const double reach_x = z.real() * radius_, reach_y = z.imag() * radius_;
  const double rest = (1 - x) * (1 - x) + y * y;
  if (reach_x * reach_x + reach_y * reach_y <= kLargestSquaredRatio * rest && std::isfinite(rest)) {
    const Complex series_sum = sum_series(series(), (reach_x * (1 - x) - reach_y * y) / rest,
                                          (reach_y * (1 - x) + reach_x * y) / rest);
    return mass_ * log_one_minus(x, y) - series_sum;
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
