// The greedy search of Dahl, Johnson and Mueller (2022). Up to a constant, both losses between two
// partitions are
//   sum of f(size of a cluster) - 2 * sum of f(size of an intersection of two clusters),
// with f(n) = n log n or n (n - 1). So the overlaps with each draw price any move.
#include "search.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <tuple>

namespace bnp {
namespace {

// More starts seldom find a lower loss.
constexpr std::size_t kSearches = 8;
// Larger data are searched on a sample, and the rest then placed in a few sweeps.
constexpr std::size_t kMostSearched = 5000, kFinalSweeps = 4;
// A move must gain more than rounding could.
constexpr double kLeastGain = 1e-9;
// Binder's loss can leave most observations by themselves. Past this many clusters more than any
// draw has, those are not tallied, and so gain no members.
constexpr std::size_t kSpareClusters = 32;
constexpr int kUnplaced = -1, kAlone = -2;

struct Prices {
  Prices(std::size_t rows, Loss loss) : f(rows + 2), step(rows + 1) {
    for (std::size_t n = 1; n < f.size(); ++n) {
      f[n] = n * (loss == Loss::binder ? n - 1 : std::log(n));
      step[n - 1] = f[n] - f[n - 1];
    }
  }

  std::vector<double> f, step;
};

class Search {
 public:
  Search(Host& host, const SampledCells& sampled, const Prices& prices, Random random,
         const std::vector<std::size_t>& rows)
      : host_(host),
        sampled_(sampled),
        prices_(prices),
        random_(random),
        labels_(sampled.rows, kUnplaced),
        sizes_(sampled.most_clusters + kSpareClusters),
        order_(rows),
        overlaps_(sampled.size()),
        shared_(sizes_.size()) {}

  // From the labels of a draw, or with none by placing one observation after another.
  void run(std::optional<std::size_t> draw) {
    for (const std::size_t i : order_) {
      if (draw) place(i, sampled_.of(i)[*draw] - sampled_.firsts[*draw]);
    }
    do {
      while (sweep()) merge_pairs();
    } while (merge_pairs() || dissolve_some());
  }

  void extend(const std::vector<std::size_t>& rows) {
    order_ = rows;
    for (std::size_t i = 0; i < kFinalSweeps && sweep(); ++i) continue;
  }

  double loss() const { return loss_; }

  std::vector<int> labels() const {
    std::vector<int> labels = labels_;
    int unused = sizes_.size();
    for (int& label : labels) label = label == kAlone ? unused++ : label;
    return labels;
  }

 private:
  void tally(std::size_t i, int sign) {
    if (labels_[i] < 0) return;
    double shared = 0;
    for (std::size_t s = 0; s < sampled_.draws; ++s) {
      shared += prices_.step[overlaps_.add(sampled_.of(i)[s], labels_[i], sign)];
    }
    int& size = sizes_[labels_[i]];
    loss_ += sign * (prices_.step[size - (sign < 0)] - 2 * shared / sampled_.draws);
    size += sign;
  }

  void place(std::size_t i, int label) {
    if (labels_[i] == label) return;
    tally(i, -1);
    labels_[i] = label;
    tally(i, 1);
  }

  // By itself, an observation adds nothing to the loss.
  bool place_best(std::size_t i) {
    const int current = labels_[i];
    std::fill(shared_.begin(), shared_.end(), 0.0);
    for (std::size_t s = 0; s < sampled_.draws; ++s) {
      for (const Overlaps::Entry& entry : overlaps_[sampled_.of(i)[s]]) {
        shared_[entry.label] += prices_.step[entry.count - (entry.label == current)];
      }
    }
    const double weight = 2.0 / sampled_.draws;
    const auto cost = [&](int k) {
      return k == kAlone ? 0 : prices_.step[sizes_[k] - (k == current)] - weight * shared_[k];
    };
    int best = current;
    double least = current == kUnplaced ? HUGE_VAL : cost(current) - kLeastGain;
    // An empty cluster costs nothing too, and comes first.
    for (int k = 0; k <= static_cast<int>(sizes_.size()); ++k) {
      const int label = k < static_cast<int>(sizes_.size()) ? k : kAlone;
      if (const double price = cost(label); price < least) {
        least = price;
        best = label;
      }
    }
    place(i, best);
    return best != current;
  }

  bool sweep() {
    bool moved = false;
    for (std::size_t done = 0; done < order_.size(); ++done) {
      if (done % 256 == 0) host_.checkpoint();
      std::swap(order_[done], order_[done + random_.index(order_.size() - done)]);
      moved |= place_best(order_[done]);
    }
    return moved;
  }

  // The gain of merging a cluster with each later one that has two members or more.
  std::vector<std::tuple<double, int, int>> gainful_merges() const {
    const std::vector<double>& f = prices_.f;
    std::vector<int> kept, places(sizes_.size(), -1);
    for (std::size_t k = 0; k < sizes_.size(); ++k) {
      if (sizes_[k] < 2) continue;
      places[k] = kept.size();
      kept.push_back(k);
    }
    std::vector<double> shared(kept.size() * kept.size());
    for (std::size_t cell = 0; cell < sampled_.size(); ++cell) {
      for (const Overlaps::Entry& a : overlaps_[cell]) {
        if (places[a.label] < 0) continue;
        for (const Overlaps::Entry& b : overlaps_[cell]) {
          if (places[b.label] <= places[a.label]) continue;
          shared[places[a.label] * kept.size() + places[b.label]] +=
              f[a.count + b.count] - f[a.count] - f[b.count];
        }
      }
    }
    std::vector<std::tuple<double, int, int>> merges;
    for (std::size_t pair = 0; pair < shared.size(); ++pair) {
      const int a = kept[pair / kept.size()], b = kept[pair % kept.size()];
      if (shared[pair] == 0) continue;
      const double gain = 2 * shared[pair] / sampled_.draws -
                          (f[sizes_[a] + sizes_[b]] - f[sizes_[a]] - f[sizes_[b]]);
      if (gain > kLeastGain) merges.emplace_back(gain, a, b);
    }
    std::sort(merges.rbegin(), merges.rend());
    return merges;
  }

  // The gains of pairs with no cluster in common add up, so all those merge at once.
  bool merge_pairs() {
    const std::vector<std::tuple<double, int, int>> merges = gainful_merges();
    std::vector<int> targets(sizes_.size(), kUnplaced);
    for (const auto& [gain, a, b] : merges) {
      if (targets[a] == kUnplaced && targets[b] == kUnplaced) {
        targets[a] = targets[b] = sizes_[a] < sizes_[b] ? b : a;
      }
    }
    for (const std::size_t i : order_) {
      if (labels_[i] >= 0 && targets[labels_[i]] != kUnplaced) place(i, targets[labels_[i]]);
    }
    return !merges.empty();
  }

  // Takes each cluster apart in turn and places its members afresh, where that helps.
  bool dissolve_some() {
    bool helped = false;
    for (int k = 0; k < static_cast<int>(sizes_.size()); ++k) {
      if (sizes_[k] < 2) continue;
      host_.checkpoint();
      const double before = loss_;
      std::vector<std::size_t> members;
      for (const std::size_t i : order_) {
        if (labels_[i] == k) members.push_back(i);
      }
      for (const std::size_t i : members) place(i, kUnplaced);
      for (const std::size_t i : members) place_best(i);
      if (loss_ < before - kLeastGain * (1 + std::abs(before))) {
        helped = true;
      } else {
        for (const std::size_t i : members) place(i, k);
      }
    }
    return helped;
  }

  Host& host_;
  const SampledCells& sampled_;
  const Prices& prices_;
  Random random_;
  std::vector<int> labels_, sizes_;
  std::vector<std::size_t> order_;
  Overlaps overlaps_;
  std::vector<double> shared_;
  double loss_ = 0;
};

}  // namespace

std::vector<int> search_partitions(Host& host, Key key, const SampledCells& sampled, Loss loss) {
  const Prices prices(sampled.rows, loss);
  std::vector<std::size_t> rows(sampled.rows);
  std::iota(rows.begin(), rows.end(), 0);
  const std::size_t searched = std::min(rows.size(), kMostSearched);
  Random random(key, kSearches);
  for (std::size_t i = 0; i < searched && searched < rows.size(); ++i) {
    std::swap(rows[i], rows[i + random.index(rows.size() - i)]);
  }
  std::vector<std::optional<Search>> searches(kSearches);
  host.run(kSearches, 30.0 * searched * sampled.draws, [&](std::size_t index) {
    searches[index]
        .emplace(host, sampled, prices, Random(key, index),
                 std::vector(rows.begin(), rows.begin() + searched))
        .run(index % 4 == 0 ? std::nullopt : std::optional(index * sampled.draws / kSearches));
  });
  Search& best =
      **std::min_element(searches.begin(), searches.end(),
                         [](const auto& a, const auto& b) { return a->loss() < b->loss(); });
  if (searched < rows.size()) best.extend(rows);
  return best.labels();
}

}  // namespace bnp
