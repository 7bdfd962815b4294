// The quantile function is tabulated in pieces, each a polynomial in the normal score, and each
// checked against the exact distribution. After Derflinger, Hoermann and Leydold (2010).
#include "mean_draws.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "core/math/interpolant.h"
#include "mean_law.h"
#include "sticks.h"

namespace bnp {
namespace {

// A piece is checked at two points, and may be worse between them.
constexpr double kCheckedError = kMeanDrawAccuracy / 8;
// The score of a smaller tail is mostly the rounding error of the distribution function.
constexpr double kLeastScoredTail = 1e-11;
// MeanLaw does not resolve mass that piles up within less than this share of its scale.
constexpr double kFinestPiece = 1e-20;
constexpr std::size_t kStencil = 8;

// Rough nanoseconds. They are fixed, so that neither threads nor the processor change the route.
constexpr double kWeightCost = 0.5, kStickCost = 4;
// What a table usually costs, without and with a continuous base, and then for each value.
constexpr double kTableCost = 8e6, kContinuousTableCost = 4e7, kTreeCost = 15;

class MeanQuantiles {
 public:
  // Throws UnsettledMean once it has cost more than `budget`.
  MeanQuantiles(MeanLaw& law, double lowest, double highest, double budget)
      : law_(law), budget_(budget) {
    nodes_.push_back(evaluate(law.centre(), true));
    reach_out(-1, lowest);
    std::reverse(nodes_.begin(), nodes_.end());
    reach_out(1, highest);
    while (pieces_.size() + 1 < nodes_.size()) fit_or_split(pieces_.size());
  }

  double operator()(double p) const {
    const auto after = std::partition_point(nodes_.begin() + 1, nodes_.end() - 1,
                                            [p](const Node& node) { return node.p < p; });
    const Node &left = after[-1], &right = *after;
    if (p <= left.p) return left.value;
    if (p >= right.p) return right.value;
    const std::optional<Interpolant>& piece = pieces_[after - nodes_.begin() - 1];
    const double offset = piece ? (*piece)(normal_quantile(p, Tail::lower))
                                : (p - left.p) / (right.p - left.p) * (right.value - left.value);
    return std::clamp(left.value + offset, left.value, right.value);
  }

 private:
  struct Node {
    double value, p;

    double tail() const { return std::min(p, 1 - p); }
    bool scored() const { return tail() >= kLeastScoredTail; }
    double score() const { return normal_quantile(p, Tail::lower); }
  };

  Node evaluate(double value, bool settle = false) {
    if (law_.cost() > budget_ || !std::isfinite(value)) throw UnsettledMean();
    const double p =
        settle ? law_.settled_tail(value, kCheckedError) : law_.tail(value, Tail::lower);
    if (std::isnan(p)) throw UnsettledMean();
    return {value, p};
  }

  // Even steps through the bulk, and then doubling ones, until what is left out is negligible.
  void reach_out(double direction, double end) {
    double distance = 0;
    for (int step = 0;; ++step) {
      distance += step < 5 ? 1.25 * law_.scale() : distance;
      const double value = law_.centre() + direction * distance;
      const bool past = direction * (value - end) >= 0;
      nodes_.push_back(past ? Node{end, direction > 0 ? 1.0 : 0.0} : evaluate(value, step == 1));
      if ((direction > 0 ? 1 - nodes_.back().p : nodes_.back().p) <= kCheckedError) return;
    }
  }

  // The distance from node i, through the nodes nearest to the piece that starts there.
  Interpolant fit(std::size_t i) const {
    std::size_t first = i, last = i + 1;
    for (std::size_t round = 0; round < kStencil; ++round) {
      if (last - first + 1 < kStencil && first > 0 && nodes_[first - 1].scored()) --first;
      if (last - first + 1 < kStencil && last + 1 < nodes_.size() && nodes_[last + 1].scored()) {
        ++last;
      }
    }
    std::vector<double> scores, offsets;
    for (std::size_t k = first; k <= last; ++k) {
      scores.push_back(nodes_[k].score());
      offsets.push_back(nodes_[k].value - nodes_[i].value);
    }
    return {scores, offsets};
  }

  void fit_or_split(std::size_t i) {
    const Node left = nodes_[i], right = nodes_[i + 1];
    const double width = right.value - left.value, mass = right.p - left.p;
    const double middle = left.value + width / 2;
    if (mass <= kMeanDrawAccuracy / 2 || middle == left.value || middle == right.value) {
      pieces_.emplace_back();
      return;
    }
    if (width < kFinestPiece * law_.scale()) throw UnsettledMean();
    const auto split = [&](Node node) { nodes_.insert(nodes_.begin() + i + 1, node); };
    if (!left.scored() || !right.scored()) return split(evaluate(middle));

    Interpolant piece = fit(i);
    const double rounding = 2 * kEpsilon * std::abs(middle) / width * mass;
    // An error in the value matters most towards the centre, where the density is greater.
    for (const double share : {0.5, left.tail() > right.tail() ? 0.2 : 0.8}) {
      const double score = left.score() + share * (right.score() - left.score());
      const double value = left.value + piece(score);
      if (!(value > left.value && value < right.value)) return split(evaluate(middle));
      const Node found = evaluate(value);
      if (std::abs(found.p - normal_tail(score, Tail::lower)) > kCheckedError + rounding) {
        return split(std::abs(value - middle) < 0.45 * width ? found : evaluate(middle));
      }
    }
    pieces_.emplace_back(std::move(piece));
  }

  MeanLaw& law_;
  double budget_;
  std::vector<Node> nodes_;
  // One between each two nodes. Where a straight line will do, it is empty.
  std::vector<std::optional<Interpolant>> pieces_;
};

double cost_of_weights(const Process& process, double tolerance) {
  const double sticks =
      process.base ? Sticks(process.concentration, tolerance).expected_count() : 0;
  return kWeightCost * process.size + kStickCost * sticks;
}

double cost_of_table(const Process& process) {
  const bool continuous = process.base && process.base->kind() != Law::Kind::discrete;
  return (continuous ? kContinuousTableCost : kTableCost) + kTreeCost * process.size;
}

}  // namespace

bool invert_mean(Host& host, const Process& process, double tolerance, double* uniforms,
                 std::size_t count) {
  const double budget = count * cost_of_weights(process, tolerance);
  if (tolerance < kMeanDrawAccuracy || budget < cost_of_table(process)) return false;
  Moments moments = process.moments();
  moments.sd /= std::sqrt(process.total() + 1);
  if (!(moments.sd > 0) || !std::isfinite(moments.mean)) return false;
  try {
    MeanLaw law(host, process, moments);
    const MeanQuantiles quantile(law, process.lowest(), process.highest(), budget);
    const Blocks blocks{count, 4096};
    host.run(blocks.count(), 50.0 * blocks.size, [&](std::size_t block) {
      double* first = uniforms + blocks.first(block);
      std::transform(first, first + blocks.length(block), first, std::cref(quantile));
    });
  } catch (const UnsettledMean&) {
    return false;
  }
  return true;
}

}  // namespace bnp
