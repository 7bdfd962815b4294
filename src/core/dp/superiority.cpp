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
    std::fill_n(weights_, kLanes, 0.0);
    refill();
  }

  std::size_t atoms() const { return group_.masses.observed.size + (own_end_ - own_); }
  double next_value() const {
    return own_ == own_end_ ? values_[at_] : std::min(values_[at_], own_->value);
  }

  // The kLanes weights at the value, which last until refill(). They may be put in `spare`.
  const double* take(double value, double* spare) {
    // Which group is next cannot be predicted, so this has no branch.
    const bool observed = values_[at_] == value;
    at_ += observed;
    const double* weights = weights_ + observed * at_ * kLanes;
    if (own_ == own_end_ || own_->value != value) return weights;
    std::copy_n(weights, kLanes, spare);
    for (; own_ != own_end_ && own_->value == value; ++own_) spare[own_->lane] += own_->weight;
    return spare;
  }

  bool spent() const { return at_ == kTile; }
  void refill() {
    const std::size_t count = std::min(kTile, group_.masses.observed.size - read_);
    source_.next(count, weights_ + kLanes);
    *std::copy_n(group_.values + read_, count, values_) = kInfinity;
    read_ += count;
    at_ = 0;
  }

 private:
  const Group& group_;
  const OwnAtom *own_, *own_end_;
  Weights source_;
  std::size_t read_ = 0, at_ = 0;
  double values_[kTile + 1];
  // A row of zeros comes first.
  alignas(64) double weights_[(kTile + 1) * kLanes];
};

// As Routines::add_steps, with a step for each distinct value. Returns the number of steps.
std::size_t walk_together(Host& host, Reader& x, Reader& y, double* totals, double* history) {
  const double *x_weights[kTile], *y_weights[kTile];
  alignas(64) double spare[2 * kTile][kLanes];
  for (std::size_t done = 0, round = 1;; ++round) {
    if (round % 1024 == 0) host.checkpoint();
    std::size_t steps = 0;
    for (; steps < kTile && !x.spent() && !y.spent(); ++steps) {
      const double value = std::min(x.next_value(), y.next_value());
      if (value == kInfinity) break;
      x_weights[steps] = x.take(value, spare[2 * steps]);
      y_weights[steps] = y.take(value, spare[2 * steps + 1]);
    }
    if (steps == 0) return done;
    routines().add_steps(x_weights, y_weights, steps, totals,
                         history ? history + 2 * done * kLanes : nullptr);
    done += steps;
    if (x.spent()) x.refill();
    if (y.spent()) y.refill();
  }
}

void compare(Host& host, Reader x, Reader y, std::size_t lanes, double* out) {
  double totals[3 * kLanes] = {};
  walk_together(host, x, y, totals, nullptr);
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    out[lane] = std::min(1.0, totals[2 * kLanes + lane] / totals[lane] / totals[kLanes + lane]);
  }
}

// The two groups' weights up to each value, from 0.
class RunningTotals {
 public:
  RunningTotals(Host& host, Reader x, Reader y, std::vector<double>& memory) {
    memory.resize(std::max(memory.size(), 2 * kLanes * (x.atoms() + y.atoms() + 1)));
    history_ = memory.data();
    double totals[3 * kLanes] = {};
    steps_ = walk_together(host, x, y, totals, memory.data() + 2 * kLanes);
  }

  // The lanes search side by side, so that none waits for memory alone.
  void true_positives(const double* rates, std::size_t lanes, double* out) const {
    double below[kLanes];
    std::size_t from[kLanes] = {};
    for (std::size_t k = 0; k < lanes; ++k) below[k] = (1 - rates[k]) * x(steps_, k);
    for (std::size_t length = steps_; length > 1; length -= length / 2) {
      for (std::size_t k = 0; k < lanes; ++k) {
        from[k] += (x(from[k] + length / 2, k) < below[k]) * (length / 2);
      }
    }
    for (std::size_t k = 0; k < lanes; ++k) {
      const std::size_t i = from[k];
      const double share = (below[k] - x(i, k)) / (x(i + 1, k) - x(i, k));
      const double missed = (y(i, k) + share * (y(i + 1, k) - y(i, k))) / y(steps_, k);
      out[k] = rates[k] < 0 || rates[k] >= 1 ? rates[k] >= 1 : std::max(0.0, 1 - missed);
    }
  }

 private:
  double x(std::size_t step, std::size_t lane) const { return history_[2 * step * kLanes + lane]; }
  double y(std::size_t step, std::size_t lane) const { return x(step, kLanes + lane); }

  const double* history_;
  std::size_t steps_;
};

// Calls use(read, first, count, memory) for each block of draws, where read(j) is a Reader of group
// j. Each group is read about `reads` times. Several blocks share a task, and so its `memory`.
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
  const Blocks blocks{draws, kLanes}, tasks{blocks.count(), 1 + blocks.count() / 16};
  host.run(tasks.count(), thread_safe ? cost * tasks.size : 0, [&](std::size_t task) {
    std::vector<double> memory;
    for (std::size_t k = 0; k < tasks.length(task); ++k) {
      host.advance(1.0 / tasks.length(task));
      const std::size_t block = tasks.first(task) + k, first_stream = block * groups.size();
      std::vector<std::vector<OwnAtom>> atoms;
      for (std::size_t j = 0; j < groups.size(); ++j) {
        Random random(key, kPriorStreams + first_stream + j);
        atoms.push_back(draw_own_atoms(host, random, groups[j], tolerance));
      }
      const auto read = [&](std::size_t j) {
        return Reader(groups[j], atoms[j],
                      Weights(groups[j].masses.observed, key, block, first_stream + j));
      };
      use(read, blocks.first(block), blocks.length(block), memory);
    }
  });
}

}  // namespace

void draw_superiority(Host& host, Key key, const std::vector<Group>& groups,
                      const std::vector<GroupPair>& pairs, double tolerance,
                      MatrixView<double> out) {
  for_each_block(host, key, groups, 2.0 * pairs.size() / groups.size(), tolerance, out.rows,
                 [&](const auto& read, std::size_t first, std::size_t count, auto&) {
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
                 [&](const auto& read, std::size_t first, std::size_t count, auto& memory) {
                   const RunningTotals totals(host, read(0), read(1), memory);
                   for (std::size_t j = 0; j < out.columns; ++j) {
                     totals.true_positives(rates.column(j) + first, count, out.column(j) + first);
                   }
                 });
}

}  // namespace bnp
