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

}  // namespace

void draw_superiority(Host& host, Key key, const Group& reference, const std::vector<Group>& others,
                      double tolerance, MatrixView<double> out) {
  bool thread_safe = reference.base.thread_safe;
  double cost = 0;
  for (const Group& group : others) {
    thread_safe &= group.base.thread_safe;
    for (const Group* each : {&group, &reference})
      cost += 11 * each->masses.observed.size + each->masses.observed.cost() +
              1e4 * each->masses.concentration;
  }
  const Blocks blocks{out.rows, kLanes};
  host.run(blocks.count(), thread_safe ? cost : 0, [&](std::size_t block) {
    const std::size_t first_stream = block * (others.size() + 1);
    Random shared(key, kPriorStreams + first_stream);
    const std::vector<OwnAtom> shared_atoms = draw_own_atoms(host, shared, reference, tolerance);
    for (std::size_t j = 0; j < others.size(); ++j) {
      Random random(key, kPriorStreams + first_stream + 1 + j);
      const std::vector<OwnAtom> atoms = draw_own_atoms(host, random, others[j], tolerance);
      compare(host,
              Reader(reference, shared_atoms,
                     Weights(reference.masses.observed, key, block, first_stream)),
              Reader(others[j], atoms,
                     Weights(others[j].masses.observed, key, block, first_stream + 1 + j)),
              blocks.length(block), out.column(j) + blocks.first(block));
    }
  });
}

}  // namespace bnp
