#include "sorted_likelihood.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "core/math/special.h"
#include "core/mixture/points.h"

namespace bnp {
namespace {

// A smaller leaf would cost as much to find as to sum.
constexpr std::size_t kMostLeafRows = 128;
// If no bump's log changes by more over the radius, their sum has no zero within five radii in the
// complex plane. The error of interpolating its log then falls tenfold with each point.
constexpr double kMostChange = 0.3;
// Rounding would lose a bump whose log is this far below another's.
constexpr double kLost = 42;

template <std::size_t kCount>
std::array<double, kCount> chebyshev_values(double t) {
  std::array<double, kCount> values = {1, t};
  for (std::size_t j = 2; j < kCount; ++j) values[j] = 2 * t * values[j - 1] - values[j - 2];
  return values;
}

}  // namespace

SortedLikelihood::SortedLikelihood(std::vector<double> sorted)
    : x_(std::move(sorted)), ones_(2 * kMostLeafRows) {
  const std::size_t size = x_.size();
  std::fill_n(ones_.begin(), kMostLeafRows, 1);
  build(0, size);
  x_.resize(whole_blocks(size), double{x_.back()});
}

// A range's points have the same sums as its rows for every polynomial of lower degree than their
// number, so the halves' points can stand for their rows.
void SortedLikelihood::build(std::size_t first, std::size_t end) {
  const std::size_t index = nodes_.size();
  const double centre = (x_[first] + x_[end - 1]) / 2,
               radius = std::max((x_[end - 1] - x_[first]) / 2, 1e-100);
  nodes_.push_back({first, end, centre, radius, 0, {}, {}});
  double moments[kPoints] = {};
  const auto add = [&](const double* x, const double* weights, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
      const auto values = chebyshev_values<kPoints>(std::clamp((x[i] - centre) / radius, -1., 1.));
      for (std::size_t j = 0; j < kPoints; ++j) moments[j] += weights[i] * values[j];
    }
  };
  if (end - first <= kMostLeafRows) {
    add(&x_[first], ones_.data(), end - first);
  } else {
    const std::size_t middle = first + whole_blocks((end - first) / 2);
    build(first, middle);
    nodes_[index].second_half = nodes_.size();
    build(middle, end);
    for (const std::size_t half : {index + 1, nodes_[index].second_half})
      add(nodes_[half].x, nodes_[half].weights, kPoints);
  }
  moments[0] /= 2;
  for (std::size_t i = 0; i < kPoints; ++i) {
    const double t = std::cos(kPi * (i + 0.5) / kPoints);
    nodes_[index].x[i] = centre + radius * t;
    nodes_[index].weights[i] =
        routines().dot(moments, chebyshev_values<kPoints>(t).data(), kPoints) * 2 / kPoints;
  }
}

double SortedLikelihood::operator()(const std::vector<Bump>& bumps) {
  bumps_ = bumps;
  log_heights_.clear();
  for (const Bump& bump : bumps) log_heights_.push_back(std::log(bump.height));
  return sum(0, 0);
}

double SortedLikelihood::sum(std::size_t index, std::size_t live) {
  const Node& node = nodes_[index];
  const std::size_t end = bumps_.size();
  const auto log_at = [&](std::size_t k, double reach) {
    const double z =
        std::max(0.0, std::abs(node.centre - bumps_[k].centre) + reach) * bumps_[k].root;
    return log_heights_[k] - std::min(z * z / 2, kFlatBeyond);
  };
  double log_least = -kInfinity, change = 0;
  for (std::size_t k = live; k < end; ++k) log_least = std::max(log_least, log_at(k, node.radius));
  for (std::size_t k = live; k < end; ++k) {
    if (log_at(k, -node.radius) < log_least - kLost) continue;
    const Bump bump = bumps_[k];
    bumps_.push_back(bump);
    log_heights_.push_back(double{log_heights_[k]});
    change = std::max(
        change, (std::abs(node.centre - bump.centre) * bump.root + 2) * bump.root * node.radius);
  }
  const auto over = [&](WeightedPoints points) {
    return routines().bump_log_likelihood(points, bumps_.data() + end, bumps_.size() - end);
  };
  double total;
  if (change <= kMostChange) {
    total = over({node.x, node.weights, kPoints});
  } else if (node.second_half > 0) {
    total = sum(index + 1, end) + sum(node.second_half, end);
  } else {
    const std::size_t rows = node.end - node.first;
    total = over({&x_[node.first], &ones_[kMostLeafRows - rows], whole_blocks(rows)});
  }
  bumps_.resize(end);
  log_heights_.resize(end);
  return total;
}

}  // namespace bnp
