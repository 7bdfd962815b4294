#include "open_cells.h"

#include <algorithm>
#include <cmath>

#include "core/math/special.h"
#include "core/random/truncated_normal.h"

namespace bnp {
namespace {

void subtract_multiple(double* __restrict from, const double* __restrict lanes, double factor) {
  for (std::size_t lane = 0; lane < kBlockSize; ++lane) from[lane] -= factor * lanes[lane];
}

}  // namespace

OpenCells::OpenCells(const Rows& rows, const RowGroup& group, std::optional<std::size_t> target)
    : rows_(rows), group_(group) {
  for (const bool missing : {true, false}) {
    for (std::size_t j = 0; j < rows.lower.columns; ++j) {
      if (!rows.is_open(group[0], j) || rows.is_missing(group[0], j) != missing || j == target)
        continue;
      columns_.push_back(j);
      intervals_ += !missing;
    }
  }
  if (target) columns_.push_back(*target);
}

void OpenCells::factorise(const NormalAtom& atom) {
  const std::size_t d = atom.centre.size(), m = count();
  diagonal_ = atom.precision.size() == d;
  factor_.resize(diagonal_ ? m : m * m);
  for (std::size_t w = 0; w < m; ++w) {
    if (diagonal_) factor_[w] = std::sqrt(atom.precision[columns_[w]]);
    for (std::size_t v = 0; v <= w && !diagonal_; ++v) {
      const double whole = atom.precision[columns_[w] * d + columns_[v]];
      double left = whole;
      for (std::size_t k = 0; k < v; ++k) left -= factor_[w * m + k] * factor_[v * m + k];
      factor_[w * m + v] = v < w ? left / root(v) : std::sqrt(std::max(left, kEpsilon * whole));
    }
  }
}

double OpenCells::centre(const NormalAtom& atom, Points& points) {
  factorise(atom);
  const std::size_t d = atom.centre.size(), m = count();
  shifts_.resize((m + 1) * kBlockSize);
  const auto shift = [&](std::size_t w) { return &shifts_[w * kBlockSize]; };
  const auto divide = [&](std::size_t w) {
    const double factor = 1 / root(w);
    for (std::size_t lane = 0; lane < kBlockSize; ++lane) shift(w)[lane] *= factor;
  };
  for (std::size_t first = 0; first < points.size(); first += kBlockSize) {
    for (const std::size_t j : columns_)
      std::fill_n(&points.at(first, j), kBlockSize, atom.centre[j]);
    if (diagonal_ || m == d) continue;
    std::fill(shifts_.begin(), shifts_.end(), 0.0);
    for (std::size_t j = 0; j < d; ++j) {
      double gaps[kBlockSize];
      const double* cells = &points.at(first, j);
      for (std::size_t lane = 0; lane < kBlockSize; ++lane)
        gaps[lane] = atom.centre[j] - cells[lane];
      for (std::size_t w = 0; w < m; ++w)
        subtract_multiple(shift(w), gaps, atom.precision[columns_[w] * d + j]);
    }
    for (std::size_t w = 0; w < m; divide(w++)) {
      for (std::size_t k = 0; k < w; ++k) subtract_multiple(shift(w), shift(k), factor_[w * m + k]);
    }
    for (std::size_t w = m; w-- > 0;) {
      for (std::size_t k = w + 1; k < m; ++k)
        subtract_multiple(shift(w), shift(k), factor_[k * m + w]);
      divide(w);
      subtract_multiple(&points.at(first, columns_[w]), shift(w), 1);
    }
  }
  double sum = m * kLogRootTwoPi;
  for (std::size_t w = 0; w < m; ++w) sum -= std::log(root(w));
  return sum;
}

OpenCells::Step OpenCells::step(const Points& points, std::size_t i, std::size_t w,
                                const double* z) const {
  const std::size_t j = columns_[w];
  double pull = 0;
  for (std::size_t k = w + 1; k < count() && !diagonal_; ++k)
    pull += factor_[k * count() + w] * (z[k] - points[i][columns_[k]]);
  const double mean = points[i][j] - pull / root(w);
  return {mean, (rows_.lower(group_[i], j) - mean) * root(w),
          (rows_.upper(group_[i], j) - mean) * root(w)};
}

double OpenCells::weigh(const Points& points, std::size_t i, double* z, Random* random) const {
  const std::size_t missing = count() - intervals_;
  double sum = 0;
  for (std::size_t w = count(); w-- > missing;) {
    const Step next = step(points, i, w, z);
    sum += log_normal_mass(next.low, next.high);
    if (random && w > missing)
      z[w] = next.mean + truncated_normal(*random, next.low, next.high) / root(w);
  }
  return sum;
}

void OpenCells::finish(const Points& points, std::size_t i, double* z, Random& random) const {
  for (std::size_t w = count() - intervals_ + (intervals_ > 0); w-- > 0;) {
    const Step next = step(points, i, w, z);
    z[w] = next.mean + truncated_normal(random, next.low, next.high) / root(w);
  }
}

}  // namespace bnp
