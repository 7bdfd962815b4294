#include "summarise.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "core/simd/routines.h"
#include "special.h"

namespace bnp {
namespace {

// A histogram finds the bucket that holds an answer, and only that bucket is searched.
class Selector {
 public:
  // Null weights are all 1.
  Selector(const double* x, const double* weights, std::size_t size)
      : x_(x), weights_(weights), size_(size), masses_(size / 16 + 1) {
    const Range range = routines().range(x, size);
    width_ = range.greatest - range.least;
    const double per_unit = (masses_.size() - 1) / width_;
    if (per_unit > 0 && std::isfinite(per_unit)) {
      least_ = range.least;
      per_unit_ = per_unit;
    }
    last_ = bucket(range.greatest);
    for (std::size_t i = 0; i < size; ++i) masses_[bucket(x[i])] += weight(i);
  }

  double width() const { return width_; }

  // The least x whose weight, with that of all below it, is as needed; or else the greatest.
  double reaching(double needed) {
    std::ptrdiff_t chosen = 0;
    while (chosen < last_ && masses_[chosen] < needed) needed -= masses_[chosen++];
    if (chosen != gathered_) gather(chosen);
    Draw *first = members_.data(), *last = first + members_.size();
    while (last - first > 1) {
      Draw* middle = first + (last - first) / 2;
      std::nth_element(first, middle, last, [](Draw a, Draw b) { return a.value < b.value; });
      const double left =
          std::accumulate(first, middle, 0.0, [](double sum, Draw a) { return sum + a.weight; });
      if (left >= needed) {
        last = middle;
      } else {
        needed -= left;
        first = middle;
      }
    }
    return first->value;
  }

 private:
  struct Draw {
    double value, weight;
  };

  double weight(std::size_t i) const { return weights_ ? weights_[i] : 1; }
  std::ptrdiff_t bucket(double x) const { return per_unit_ > 0 ? (x - least_) * per_unit_ : 0; }

  void gather(std::ptrdiff_t chosen) {
    gathered_ = chosen;
    members_.clear();
    for (std::size_t i = 0; i < size_; ++i) {
      if (bucket(x_[i]) == chosen) members_.push_back({x_[i], weight(i)});
    }
  }

  const double *x_, *weights_;
  std::size_t size_;
  double width_, least_ = 0, per_unit_ = 0;
  std::ptrdiff_t last_ = 0, gathered_ = -1;
  std::vector<double> masses_;
  std::vector<Draw> members_;
};

}  // namespace

void weighted_quantiles(const double* x, const double* weights, std::size_t size,
                        const double* probabilities, std::size_t count, double* out) {
  Selector selector(x, weights, size);
  for (std::size_t k = 0; k < count; ++k) {
    out[k] = selector.reaching(probabilities[k] < 1 ? probabilities[k] : kInfinity);
  }
}

Estimate summarise_draws(const double* x, const double* weights, std::size_t size, double alpha) {
  // About one of the draws, so that a large offset costs no digits.
  const double origin = std::isfinite(x[0]) ? x[0] : 0, even = 1.0 / size;
  double shift = 0, squares = 0;
  for (std::size_t i = 0; i < size; ++i) shift += (weights ? weights[i] : even) * (x[i] - origin);
  const double mean = origin + shift;
  Selector selector(x, weights, size);
  // In units of the range, squares neither overflow nor vanish.
  const double unit = std::max(selector.width(), 1e-300), per_unit = 1 / unit;
  for (std::size_t i = 0; i < size; ++i) {
    const double gap = (x[i] - mean) * per_unit;
    squares += (weights ? weights[i] : 1) * gap * gap;
  }
  if (weights) {
    return {mean, unit * std::sqrt(squares), selector.reaching(alpha),
            selector.reaching(1 - alpha)};
  }
  const auto interpolate = [&](double p) {
    const double rank = 1 + (size - 1) * p, share = rank - std::floor(rank);
    const double below = selector.reaching(std::floor(rank)),
                 above = selector.reaching(std::ceil(rank));
    return below == above ? below : (1 - share) * below + share * above;
  };
  return {mean, unit * std::sqrt(squares / (size - 1)), interpolate(alpha), interpolate(1 - alpha)};
}

}  // namespace bnp
