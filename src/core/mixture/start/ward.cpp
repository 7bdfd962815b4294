// Seeds as in k-means++ (Arthur and Vassilvitskii 2007) cut the data into small groups. Ward's
// (1963) rule joins those, and the tree is cut where round clusters of one width fit best.
#include "ward.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/math/special.h"
#include "core/mixture/points.h"

namespace bnp {
namespace {

// Joining takes their square in time. So many reliably cover about 400 clusters.
constexpr std::size_t kMostGroups = 600;
// Enough rows to show that many clusters in one column.
constexpr std::size_t kMostColumnRows = 4096;
// With fewer rows to a cluster, chance neighbours pass for clusters.
constexpr std::size_t kLeastMeanSize = 3;
// A cut must beat one cluster by this much before its width stands for a column's.
constexpr double kClearGain = 10;
// Tied values have no width, and would otherwise take all the weight.
constexpr double kLeastVariance = 1e-12;

struct Join {
  std::size_t kept, lost;
  double squares;
};

struct Cut {
  std::vector<std::size_t> labels;
  // `gain` is in log probability, over one cluster.
  double gain, variance, whole_variance;
};

class Tree {
 public:
  // Distances are in units of the columns' `precisions`.
  Tree(Host& host, Random& random, MatrixView<const double> data,
       const std::vector<double>& precisions)
      : n_(data.rows), d_(data.columns), groups_(n_) {
    seed(host, random, data, precisions);
    std::vector<double> centres(sizes_.size() * d_);
    for (std::size_t j = 0; j < d_; ++j) {
      const double root = std::sqrt(precisions[j]);
      const auto centre = [&](std::size_t i) -> double& { return centres[groups_[i] * d_ + j]; };
      for (std::size_t i = 0; i < n_; ++i) centre(i) += root * data(i, j) / sizes_[groups_[i]];
      for (std::size_t i = 0; i < n_; ++i) squares_ += std::pow(root * data(i, j) - centre(i), 2);
    }
    join(host, std::move(centres));
  }

  // The best one of two clusters or more, if there is any.
  Cut cut(std::size_t most_clusters) const {
    double whole = squares_;
    for (const Join& join : joins_) whole += join.squares;
    std::vector<double> sizes = sizes_;
    std::vector<std::size_t> parents(sizes.size());
    std::iota(parents.begin(), parents.end(), 0);
    std::vector<std::size_t> best(sizes.size());
    double squares = squares_, growths = 0;
    for (const double size : sizes) growths += log_gamma(size);
    const double plain = log_fit(1, whole, whole, log_gamma(n_));
    Cut found{{}, -kInfinity, whole / (n_ * d_), whole / (n_ * d_)};
    std::size_t clusters = sizes.size();
    for (const Join& join : joins_) {
      if (clusters <= std::min(most_clusters, n_ / kLeastMeanSize)) {
        if (const double gain = log_fit(clusters, squares, whole, growths) - plain;
            gain > found.gain) {
          found.gain = gain;
          found.variance = squares / ((n_ - clusters) * d_);
          best = parents;
        }
      }
      const std::size_t kept = root(parents, join.kept), lost = root(parents, join.lost);
      growths += log_rising(sizes[kept], sizes[lost]) - log_gamma(sizes[lost]);
      sizes[kept] += sizes[lost];
      parents[lost] = kept;
      squares += join.squares;
      --clusters;
    }
    for (const std::size_t group : groups_) found.labels.push_back(root(best, group));
    return found;
  }

 private:
  static std::size_t root(const std::vector<std::size_t>& parents, std::size_t group) {
    while (parents[group] != group) group = parents[group];
    return group;
  }

  // Of an analysis of variance with random effects, under the Dirichlet process that suits it.
  double log_fit(double clusters, double squares, double whole, double growths) const {
    const double within = std::max(squares, kLeastVariance * whole) / (n_ - clusters);
    const double between = clusters > 1 ? std::max(within, (whole - squares) / (clusters - 1)) : 1;
    const double concentration = clusters / std::log1p(n_ / clusters);
    return growths + clusters * std::log(concentration) - log_rising(concentration, n_) -
           d_ * ((n_ - clusters) * std::log(within) + (clusters - 1) * std::log(between)) / 2;
  }

  void seed(Host& host, Random& random, MatrixView<const double> data,
            const std::vector<double>& precisions) {
    if (n_ <= kMostGroups) {
      std::iota(groups_.begin(), groups_.end(), 0);
      return sizes_.assign(n_, 1);
    }
    const Points points(data);
    std::vector<double> centre(d_), logs(points.blocks() * kBlockSize), gaps(n_, kInfinity);
    std::size_t count = 0;
    for (std::size_t next = random.index(n_); count < kMostGroups && gaps[next] > 0; ++count) {
      host.checkpoint();
      for (std::size_t j = 0; j < d_; ++j) centre[j] = data(next, j);
      routines().normal_logs({d_, true, centre.data(), precisions.data()}, 0,
                             {points.block(0), points.blocks(), kBlockSize}, logs.data());
      for (std::size_t i = 0; i < n_; ++i) {
        if (-logs[i] >= gaps[i]) continue;
        gaps[i] = -logs[i];
        groups_[i] = count;
      }
      double left = random.uniform() * routines().sum(gaps.data(), n_);
      for (next = 0; next + 1 < n_ && (left -= gaps[next]) > 0;) ++next;
    }
    sizes_.resize(count);
    for (const std::size_t group : groups_) ++sizes_[group];
  }

  // By chains of nearest neighbours, which find the joins out of order.
  void join(Host& host, std::vector<double> centres) {
    std::vector<double> sizes = sizes_;
    std::vector<std::size_t> left(sizes.size()), chain;
    std::iota(left.begin(), left.end(), 0);
    const auto cost = [&](std::size_t a, std::size_t b) {
      double sum = 0;
      for (std::size_t j = 0; j < d_; ++j)
        sum += std::pow(centres[a * d_ + j] - centres[b * d_ + j], 2);
      return sum * sizes[a] * sizes[b] / (sizes[a] + sizes[b]);
    };
    while (left.size() > 1) {
      host.checkpoint();
      if (chain.empty()) chain.push_back(left[0]);
      const std::size_t last = chain.back(), before = chain.size() > 1 ? chain.end()[-2] : last;
      std::size_t nearest = before;
      double least = before == last ? kInfinity : cost(last, before);
      for (const std::size_t other : left) {
        if (const double price = cost(last, other); other != last && price < least) {
          least = price;
          nearest = other;
        }
      }
      if (nearest != before) {
        chain.push_back(nearest);
        continue;
      }
      chain.resize(chain.size() - 2);
      joins_.push_back({before, last, least});
      sizes[before] += sizes[last];
      for (std::size_t j = 0; j < d_; ++j) {
        centres[before * d_ + j] +=
            (centres[last * d_ + j] - centres[before * d_ + j]) * (sizes[last] / sizes[before]);
      }
      left.erase(std::find(left.begin(), left.end(), last));
    }
    std::stable_sort(joins_.begin(), joins_.end(),
                     [](const Join& a, const Join& b) { return a.squares < b.squares; });
  }

  std::size_t n_, d_;
  std::vector<std::size_t> groups_;
  std::vector<double> sizes_;
  // Within the groups.
  double squares_ = 0;
  std::vector<Join> joins_;
};

// A column that holds narrow clusters is measured by their width, so that others cannot drown it.
double column_precision(Host& host, Random& random, const double* column, std::size_t rows) {
  std::vector<double> values;
  const double stride = std::max(1.0, 1.0 * rows / kMostColumnRows);
  for (double i = 0; i + stride <= rows; i += stride) {
    values.push_back(column[static_cast<std::size_t>(i) + random.index(stride)]);
  }
  const Cut cut = Tree(host, random, {values.data(), values.size(), 1}, {1}).cut(rows);
  const double variance = cut.gain > kClearGain ? cut.variance : cut.whole_variance;
  return cut.whole_variance > 0 ? 1 / std::max(variance, kLeastVariance * cut.whole_variance) : 0;
}

}  // namespace

std::vector<std::size_t> fine_partition(Host& host, Random& random, MatrixView<const double> data,
                                        std::size_t most_clusters) {
  std::vector<double> precisions(data.columns, 1);
  for (std::size_t j = 0; j < data.columns && data.columns > 1; ++j) {
    precisions[j] = column_precision(host, random, data.column(j), data.rows);
  }
  return Tree(host, random, data, precisions).cut(most_clusters).labels;
}

}  // namespace bnp
