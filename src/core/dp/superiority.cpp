// One pass over the merged atoms of two groups serves kLanes draws.
#include "superiority.h"

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>

#include "core/math/special.h"
#include "sticks.h"

namespace bnp {
namespace {

constexpr std::size_t kTile = Weights::kRun;

// An atom from the base, which belongs to one draw.
struct OwnAtom {
  double value, weight;
  std::size_t lane;
};

std::vector<OwnAtom> draw_own_atoms(Host& host, Random& random, const Group& group,
                                    double tolerance) {
  std::vector<OwnAtom> atoms;
  const Masses& masses = group.masses;
  if (masses.concentration == 0) return atoms;
  double piece[Sticks::kLongestPiece];
  for (std::size_t lane = 0; lane < kLanes; ++lane) {
    host.checkpoint();
    const double total = masses.observed.size > 0 ? random.gamma(masses.concentration) : 1;
    Sticks sticks(masses.concentration, tolerance);
    while (const std::size_t length = sticks.next(random, piece)) {
      for (std::size_t i = 0; i < length; ++i) atoms.push_back({0, total * piece[i], lane});
    }
  }
  std::vector<double> values(atoms.size());
  group.base.draw(random, {values.data(), values.size(), 1});
  for (std::size_t i = 0; i < atoms.size(); ++i) {
    atoms[i].value = std::min(values[i], std::numeric_limits<double>::max());
  }
  boost::sort::pdqsort_branchless(
      atoms.begin(), atoms.end(),
      [](const OwnAtom& a, const OwnAtom& b) { return a.value < b.value; });
  return atoms;
}

// Reads a group's atoms in order. The same stream gives the same weights again.
class Reader {
 public:
  Reader(const Group& group, const std::vector<OwnAtom>& own, Weights source)
      : group_(group),
        own_(own.data()),
        own_end_(own.data() + own.size()),
        source_(std::move(source)) {
    refill();
  }

  double next_value() const {
    return std::min(at_ < group_.masses.observed.size ? group_.values[at_] : kInfinity,
                    own_ != own_end_ ? own_->value : kInfinity);
  }

  // Calls add(lane, weight) for every atom at the value.
  template <typename Add>
  void visit(double value, const Add& add) const {
    if (observed_at(value)) {
      const double* weights = weights_ + at_ % kTile * kLanes;
      for (std::size_t lane = 0; lane < kLanes; ++lane) add(lane, weights[lane]);
    }
    for (const OwnAtom* atom = own_; atom != own_end_ && atom->value == value; ++atom)
      add(atom->lane, atom->weight);
  }

  void pass(double value) {
    if (observed_at(value) && ++at_ % kTile == 0) refill();
    while (own_ != own_end_ && own_->value == value) ++own_;
  }

 private:
  bool observed_at(double value) const {
    return at_ < group_.masses.observed.size && group_.values[at_] == value;
  }
  void refill() { source_.next(std::min(kTile, group_.masses.observed.size - at_), weights_); }

  const Group& group_;
  const OwnAtom *own_, *own_end_;
  Weights source_;
  std::size_t at_ = 0;
  alignas(64) double weights_[kTile * kLanes];
};

void compare(Host& host, Reader x, Reader y, std::size_t lanes, double* out) {
  double below[kLanes] = {}, wins[kLanes] = {}, total[kLanes] = {};
  const auto add_half = [&](std::size_t lane, double weight) { below[lane] += weight / 2; };
  for (std::size_t step = 1;; ++step) {
    const double value = std::min(x.next_value(), y.next_value());
    if (value == kInfinity) break;
    if (step % 65536 == 0) host.checkpoint();
    x.visit(value, add_half);
    y.visit(value, [&](std::size_t lane, double weight) {
      wins[lane] += weight * below[lane];
      total[lane] += weight;
    });
    x.visit(value, add_half);
    x.pass(value);
    y.pass(value);
  }
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    out[lane] = std::min(1.0, wins[lane] / below[lane] / total[lane]);
  }
}

// The two groups' weights up to each value, from 0, as [value * kLanes + lane].
struct RunningTotals {
  RunningTotals(Host& host, Reader first, Reader second) : x(kLanes), y(kLanes) {
    double x_total[kLanes] = {}, y_total[kLanes] = {};
    for (std::size_t step = 1;; ++step) {
      const double value = std::min(first.next_value(), second.next_value());
      if (value == kInfinity) break;
      if (step % 65536 == 0) host.checkpoint();
      first.visit(value, [&](std::size_t lane, double weight) { x_total[lane] += weight; });
      second.visit(value, [&](std::size_t lane, double weight) { y_total[lane] += weight; });
      x.insert(x.end(), x_total, x_total + kLanes);
      y.insert(y.end(), y_total, y_total + kLanes);
      first.pass(value);
      second.pass(value);
    }
  }

  double true_positives(std::size_t lane, double rate) const {
    if (rate < 0 || rate >= 1) return rate >= 1;
    const std::size_t last = x.size() - kLanes + lane;
    const double below = (1 - rate) * x[last];
    std::size_t low = 0, high = x.size() / kLanes - 1;
    while (high - low > 1) {
      const std::size_t middle = (low + high) / 2;
      (x[middle * kLanes + lane] < below ? low : high) = middle;
    }
    const std::size_t from = low * kLanes + lane, to = from + kLanes;
    const double share = (below - x[from]) / (x[to] - x[from]);
    return std::max(0.0, 1 - (y[from] + share * (y[to] - y[from])) / y[last]);
  }

  std::vector<double> x, y;
};

// Calls use(read, first, count) for each block of draws, where read(j) is a Reader of group j. Each
// group is read about `reads` times.
template <typename Use>
void for_each_block(Host& host, Key key, const std::vector<Group>& groups, double reads,
                    double tolerance, std::size_t draws, const Use& use) {
  bool thread_safe = true;
  double cost = 0;
  for (const Group& group : groups) {
    const Scheme& observed = group.masses.observed;
    thread_safe &= group.base.thread_safe;
    cost += reads * (11 * observed.size + observed.cost() + 1e4 * group.masses.concentration);
  }
  const Blocks blocks{draws, kLanes};
  host.run(blocks.count(), thread_safe ? cost : 0, [&](std::size_t block) {
    const std::size_t first_stream = block * groups.size();
    std::vector<std::vector<OwnAtom>> atoms;
    for (std::size_t j = 0; j < groups.size(); ++j) {
      Random random(key, kPriorStreams + first_stream + j);
      atoms.push_back(draw_own_atoms(host, random, groups[j], tolerance));
    }
    const auto read = [&](std::size_t j) {
      return Reader(groups[j], atoms[j],
                    Weights(groups[j].masses.observed, key, block, first_stream + j));
    };
    use(read, blocks.first(block), blocks.length(block));
  });
}

}  // namespace

void draw_superiority(Host& host, Key key, const std::vector<Group>& groups,
                      const std::vector<GroupPair>& pairs, double tolerance,
                      MatrixView<double> out) {
  for_each_block(host, key, groups, 2.0 * pairs.size() / groups.size(), tolerance, out.rows,
                 [&](const auto& read, std::size_t first, std::size_t count) {
                   for (std::size_t j = 0; j < pairs.size(); ++j) {
                     if (j % 16 == 15) host.checkpoint();
                     compare(host, read(pairs[j].x), read(pairs[j].y), count,
                             out.column(j) + first);
                   }
                 });
}

void draw_roc(Host& host, Key key, const std::vector<Group>& groups, double tolerance,
              MatrixView<const double> rates, MatrixView<double> out) {
  for_each_block(host, key, groups, 3, tolerance, out.rows,
                 [&](const auto& read, std::size_t first, std::size_t count) {
                   const RunningTotals totals(host, read(0), read(1));
                   for (std::size_t j = 0; j < out.columns; ++j) {
                     for (std::size_t lane = 0; lane < count; ++lane) {
                       out(first + lane, j) = totals.true_positives(lane, rates(first + lane, j));
                     }
                   }
                 });
}

}  // namespace bnp
