#include "line_likelihood.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <queue>
#include <utility>

namespace bnp {
namespace {

struct Bin {
  const double *first, *end;

  double count() const { return end - first; }
  // Two points stand exactly for two observations.
  double coarseness() const { return count() > 2 ? std::cbrt(count()) * (end[-1] - *first) : 0; }
  bool operator<(const Bin& other) const { return coarseness() < other.coarseness(); }
};

// The Gauss rule of the bin's own observations.
void add_rule(const Bin& bin, LinePoints& out) {
  const double mean = std::accumulate(bin.first, bin.end, 0.0) / bin.count();
  double second = 0, third = 0;
  for (const double* x = bin.first; x < bin.end; ++x) {
    second += (*x - mean) * (*x - mean) / bin.count();
    third += (*x - mean) * (*x - mean) * (*x - mean) / bin.count();
  }
  if (!(second > 0)) return out.add(mean, bin.count());
  const double middle = third / (2 * second), half = std::sqrt(second + middle * middle);
  out.add(mean + middle - half, bin.count() * (1 + middle / half) / 2);
  out.add(mean + middle + half, bin.count() * (1 - middle / half) / 2);
}

// Adds the bump's terms, unless they would fall too slowly to leave an error below 1e-16 of it.
bool add_series(const Bump& bump, double radius, Series& series) {
  const double z = (series.centre - bump.centre) * bump.root;
  if ((std::abs(z) + 2) * bump.root * radius > 0.15) return false;
  double before = 0, term = bump.height * std::exp(-std::min(z * z / 2, kFlatBeyond));
  for (std::size_t j = 0; j < kSeriesTerms; ++j) {
    series.terms[j] += term;
    const double step = -bump.root * radius / (j + 1);
    before = std::exchange(term, step * (z * term + bump.root * radius * before));
  }
  return true;
}

}  // namespace

double sorted_log_likelihood(const std::vector<double>& sorted, const std::vector<Bump>& bumps) {
  constexpr std::size_t kNeighbours = 512;
  static const std::array<double, kNeighbours> kOnes = [] {
    std::array<double, kNeighbours> ones;
    ones.fill(1);
    return ones;
  }();
  double sum = 0;
  std::size_t first = 0;
  std::vector<Bump> direct;
  for (; first + kNeighbours <= sorted.size(); first += kNeighbours) {
    const double* x = sorted.data() + first;
    const double radius = std::max((x[kNeighbours - 1] - x[0]) / 2, 1e-100);
    Series series{(x[0] + x[kNeighbours - 1]) / 2, 1 / radius, {}};
    direct.clear();
    for (const Bump& bump : bumps) {
      if (!add_series(bump, radius, series)) direct.push_back(bump);
    }
    sum += kernels().bump_log_likelihood({x, kOnes.data(), kNeighbours}, direct.data(),
                                         direct.size(), &series);
  }
  LinePoints rest;
  for (; first < sorted.size(); ++first) rest.add(sorted[first], 1);
  return sum + rest.log_likelihood(bumps);
}

void LinePoints::add(double x, double weight) {
  if (size_ == x_.size()) {
    x_.resize(size_ + kGenerators, x);
    weights_.resize(x_.size());
  }
  x_[size_] = x;
  weights_[size_++] = weight;
}

double LinePoints::log_likelihood(const std::vector<Bump>& bumps) const {
  return kernels().bump_log_likelihood({x_.data(), weights_.data(), x_.size()}, bumps.data(),
                                       bumps.size(), nullptr);
}

const double* LinePoints::moments(const std::vector<Bump>& bumps) {
  scratch_.resize((bumps.size() + 1) * x_.size());
  moments_.resize(3 * bumps.size());
  kernels().bump_moments({x_.data(), weights_.data(), x_.size()}, bumps.data(), bumps.size(),
                         scratch_.data(), moments_.data());
  return moments_.data();
}

void LinePoints::discount_nearest(double x) {
  std::size_t i = std::lower_bound(x_.begin(), x_.begin() + size_ - 1, x) - x_.begin();
  if (i > 0 && x - x_[i - 1] < x_[i] - x) --i;
  weights_[i] = std::max(0.0, weights_[i] - 1);
}

LinePoints condense(const std::vector<double>& sorted, std::size_t bins) {
  std::priority_queue<Bin> queue;
  queue.push({sorted.data(), sorted.data() + sorted.size()});
  while (queue.size() < bins && queue.top().coarseness() > 0) {
    const Bin bin = queue.top();
    queue.pop();
    const double* cut = std::upper_bound(bin.first, bin.end - 1, (*bin.first + bin.end[-1]) / 2);
    queue.push({bin.first, cut});
    queue.push({cut, bin.end});
  }
  std::vector<Bin> ordered;
  for (; !queue.empty(); queue.pop()) ordered.push_back(queue.top());
  std::sort(ordered.begin(), ordered.end(), [](Bin a, Bin b) { return a.first < b.first; });
  LinePoints points;
  for (const Bin& bin : ordered) add_rule(bin, points);
  return points;
}

}  // namespace bnp
