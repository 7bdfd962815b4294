#include "line_likelihood.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <queue>

#include "core/math/search.h"
#include "core/math/special.h"

namespace bnp {
namespace {

struct Bin {
  const double *first, *end;
  double coarseness;

  double count() const { return end - first; }
  bool operator<(const Bin& other) const { return coarseness < other.coarseness; }
};

// Roughly the fourth root of the bin's error: for an atom of the data's own unit, which might
// appear anywhere, or for one of those given.
Bin make_bin(const double* first, const double* end, double observations, const LineAtoms& atoms) {
  // Two points stand exactly for two observations.
  if (end - first <= 2) return {first, end, 0};
  double sharpness = 2 * std::cbrt((end - first) / observations);
  for (const LineAtom& atom : atoms) {
    const double root = atom.bump().root;
    const double share = normal_tail((end[-1] - atom.mean) * root, Tail::lower) -
                         normal_tail((*first - atom.mean) * root, Tail::lower);
    sharpness = std::max(sharpness, root * std::cbrt(share * atom.mass / observations));
  }
  return {first, end, sharpness * (end[-1] - *first)};
}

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

}  // namespace

void LinePoints::add(double x, double weight) {
  if (size_ == x_.size()) {
    x_.resize(size_ + kGenerators, x);
    weights_.resize(x_.size());
  }
  x_[size_] = x;
  weights_[size_++] = weight;
}

double LinePoints::log_likelihood(const std::vector<Bump>& bumps) const {
  return routines().bump_log_likelihood({x_.data(), weights_.data(), x_.size()}, bumps.data(),
                                        bumps.size());
}

double LinePoints::log_likelihood(const std::vector<const double*>& rows) const {
  return routines().row_log_likelihood({x_.data(), weights_.data(), x_.size()}, rows.data(),
                                       rows.size());
}

void LinePoints::tabulate(const Bump& bump, double* row) const {
  routines().tabulate_bump(bump, x_.data(), x_.size(), row);
}

const double* LinePoints::moments(const std::vector<Bump>& bumps) {
  scratch_.resize((bumps.size() + 1) * x_.size());
  moments_.resize(3 * bumps.size());
  routines().bump_moments({x_.data(), weights_.data(), x_.size()}, bumps.data(), bumps.size(),
                          scratch_.data(), moments_.data());
  return moments_.data();
}

std::size_t LinePoints::nearest(double x) const {
  const std::size_t i = count_below(x_.data(), size_, x);
  return i > 0 && x - x_[i - 1] < x_[i] - x ? i - 1 : i;
}

void LinePoints::discount_nearest(double x) {
  double& weight = weights_[nearest(x)];
  weight = std::max(0.0, weight - 1);
}

Bump LinePoints::soften(Bump bump) const {
  const std::size_t i = nearest(bump.centre);
  if (weights_[i] < 1.5 || size_ < 2) return bump;
  const double spacing = std::min(i > 0 ? x_[i] - x_[i - 1] : kInfinity,
                                  i + 1 < size_ ? x_[i + 1] - x_[i] : kInfinity);
  const double narrowness = bump.root * spacing / 2;
  if (narrowness <= 1) return bump;
  // What rises above the density of the observations around it would go unused.
  const double unused = 0.15 * bump.height * (1 - 1 / narrowness) * spacing / weights_[i];
  return {bump.height / narrowness / (1 + unused), bump.centre, bump.root / narrowness};
}

LinePoints condense(const double* sorted, std::size_t size, std::size_t bins,
                    const LineAtoms& atoms) {
  std::priority_queue<Bin> queue;
  const auto push = [&](const double* first, const double* end) {
    queue.push(make_bin(first, end, size, atoms));
  };
  push(sorted, sorted + size);
  while (queue.size() < bins && queue.top().coarseness > 0) {
    const Bin bin = queue.top();
    queue.pop();
    const double* cut = std::upper_bound(bin.first, bin.end - 1, (*bin.first + bin.end[-1]) / 2);
    push(bin.first, cut);
    push(cut, bin.end);
  }
  std::vector<Bin> ordered;
  for (; !queue.empty(); queue.pop()) ordered.push_back(queue.top());
  std::sort(ordered.begin(), ordered.end(), [](Bin a, Bin b) { return a.first < b.first; });
  LinePoints points;
  for (const Bin& bin : ordered) add_rule(bin, points);
  return points;
}

}  // namespace bnp
