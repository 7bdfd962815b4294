// Up to a constant, both losses between two partitions are
//   sum of f(size of a cluster) - 2 * sum of f(size of an intersection of two clusters),
// with f(n) = n log n or n^2. So the tables of intersections with each draw price any move.
#include "partitions.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

namespace bnp {
namespace {

// The greedy search of Dahl, Johnson and Mueller (2022). More starts seldom find a lower loss.
constexpr std::size_t kSearches = 8;
// Larger data are searched on a sample, and the rest then placed in a few sweeps.
constexpr std::size_t kMostSearched = 5000, kFinalSweeps = 4;
// A move must gain more than rounding could.
constexpr double kLeastGain = 1e-9;
// Binder's loss can leave most observations by themselves. Past this many clusters more than any
// draw has, those get no table, and so gain no members.
constexpr std::size_t kSpareClusters = 32;
constexpr int kUnplaced = -1, kAlone = -2;

// The clusters of all the draws, numbered in one sequence.
struct Samples {
  Samples(MatrixView<const int> labels, Loss loss)
      : rows(labels.rows), draws(labels.columns), cells(rows * draws), f(rows + 2), step(rows + 1) {
    for (std::size_t s = 0; s < draws; ++s) {
      for (std::size_t i = 0; i < rows; ++i) cells[i * draws + s] = clusters + labels(i, s) - 1;
      const std::size_t count = *std::max_element(labels.column(s), labels.column(s) + rows);
      clusters += count;
      most_clusters = std::max(most_clusters, count);
    }
    for (std::size_t n = 1; n < f.size(); ++n) {
      f[n] = n * (loss == Loss::binder ? n : std::log(n));
      step[n - 1] = f[n] - f[n - 1];
    }
  }

  const int* cells_of(std::size_t i) const { return cells.data() + i * draws; }

  std::size_t rows, draws, clusters = 0, most_clusters = 0;
  std::vector<int> cells;
  std::vector<double> f, step;
};

class Search {
 public:
  Search(Host& host, const Samples& samples, Random random, const std::vector<std::size_t>& rows)
      : host_(host),
        samples_(samples),
        random_(random),
        labels_(samples.rows, kUnplaced),
        order_(rows) {}

  // From the labels of a draw, or with none by placing one observation after another.
  void run(const int* start) {
    for (const std::size_t i : order_) place(i, start ? start[i] - 1 : kUnplaced);
    do {
      while (sweep()) continue;
    } while (merge_best_pair() || dissolve_some());
  }

  void extend(const std::vector<std::size_t>& rows) {
    order_ = rows;
    for (std::size_t i = 0; i < kFinalSweeps && sweep(); ++i) continue;
  }

  double loss() const {
    double sum = -samples_.f[1] * alone_;
    for (std::size_t k = 0; k < sizes_.size(); ++k) {
      if (sizes_[k] == 0) continue;
      double shared = 0;
      for (const int count : tables_[k]) shared += samples_.f[count];
      sum += samples_.f[sizes_[k]] - 2 * shared / samples_.draws;
    }
    return sum;
  }

  SummaryPartition result() const {
    std::vector<double> totals(samples_.clusters), probabilities(samples_.rows);
    for (const int cell : samples_.cells) ++totals[cell];
    for (std::size_t i = 0; i < samples_.rows; ++i) {
      for (std::size_t s = 0; s < samples_.draws; ++s) {
        const int cell = samples_.cells_of(i)[s];
        probabilities[i] += (labels_[i] == kAlone ? 1 : tables_[labels_[i]][cell]) / totals[cell];
      }
      probabilities[i] /= samples_.draws;
    }
    std::vector<int> labels = labels_;
    int unused = sizes_.size();
    for (int& label : labels) label = label == kAlone ? unused++ : label;
    return {labels, probabilities};
  }

 private:
  void tally(std::size_t i, int sign) {
    alone_ += labels_[i] == kAlone ? sign : 0;
    if (labels_[i] < 0) return;
    sizes_[labels_[i]] += sign;
    int* table = tables_[labels_[i]].data();
    for (std::size_t s = 0; s < samples_.draws; ++s) table[samples_.cells_of(i)[s]] += sign;
  }

  void place(std::size_t i, int label) {
    if (labels_[i] == label) return;
    tally(i, -1);
    labels_[i] = label;
    while (static_cast<int>(sizes_.size()) <= label) {
      sizes_.push_back(0);
      tables_.emplace_back(samples_.clusters);
    }
    tally(i, 1);
  }

  // What cluster k adds to the loss by holding observation i.
  double cost(std::size_t i, int k) const {
    if (k == kAlone) return -samples_.step[0];
    const int own = labels_[i] == k;
    const int* table = tables_[k].data();
    const int* cells = samples_.cells_of(i);
    double shared = 0;
    for (std::size_t s = 0; s < samples_.draws; ++s) shared += samples_.step[table[cells[s]] - own];
    return samples_.step[sizes_[k] - own] - 2 * shared / samples_.draws;
  }

  bool place_best(std::size_t i) {
    const int current = labels_[i];
    int best = current;
    double least = current == kUnplaced ? HUGE_VAL : cost(i, current) - kLeastGain;
    const auto consider = [&](int k, double price) {
      if (price < least) {
        least = price;
        best = k;
      }
    };
    for (int k = 0; k < static_cast<int>(sizes_.size()); ++k) {
      if (sizes_[k] > 0 && k != current) consider(k, cost(i, k));
    }
    const std::size_t empty = std::find(sizes_.begin(), sizes_.end(), 0) - sizes_.begin();
    consider(empty < samples_.most_clusters + kSpareClusters ? static_cast<int>(empty) : kAlone,
             cost(i, kAlone));
    place(i, best);
    return best != current;
  }

  bool sweep() {
    bool moved = false;
    for (std::size_t done = 0; done < order_.size(); ++done) {
      if (done % 1024 == 0) host_.checkpoint();
      std::swap(order_[done], order_[done + random_.index(order_.size() - done)]);
      moved |= place_best(order_[done]);
    }
    return moved;
  }

  bool merge_best_pair() {
    const std::vector<double>& f = samples_.f;
    double least = -kLeastGain;
    int kept = 0, lost = 0;
    for (int a = 0; a < static_cast<int>(sizes_.size()); ++a) {
      for (int b = 0; b < a && sizes_[a] > 1; ++b) {
        if (sizes_[b] < 2) continue;
        double shared = 0;
        for (std::size_t cell = 0; cell < samples_.clusters; ++cell) {
          const int x = tables_[a][cell], y = tables_[b][cell];
          shared += f[x + y] - f[x] - f[y];
        }
        const double change =
            f[sizes_[a] + sizes_[b]] - f[sizes_[a]] - f[sizes_[b]] - 2 * shared / samples_.draws;
        if (change < least) {
          least = change;
          kept = b;
          lost = a;
        }
      }
    }
    for (const std::size_t i : order_) {
      if (kept != lost && labels_[i] == lost) place(i, kept);
    }
    return kept != lost;
  }

  // Takes each cluster apart in turn and places its members afresh, where that helps.
  bool dissolve_some() {
    const double start = loss();
    double before = start;
    for (int k = 0; k < static_cast<int>(sizes_.size()); ++k) {
      if (sizes_[k] < 2) continue;
      host_.checkpoint();
      std::vector<std::size_t> members;
      for (const std::size_t i : order_) {
        if (labels_[i] == k) members.push_back(i);
      }
      for (const std::size_t i : members) place(i, kUnplaced);
      for (const std::size_t i : members) place_best(i);
      if (const double after = loss(); after < before - kLeastGain * (1 + std::abs(before))) {
        before = after;
      } else {
        for (const std::size_t i : members) place(i, k);
      }
    }
    return before < start;
  }

  Host& host_;
  const Samples& samples_;
  Random random_;
  std::vector<int> labels_, sizes_;
  int alone_ = 0;
  std::vector<std::size_t> order_;
  std::vector<std::vector<int>> tables_;
};

}  // namespace

SummaryPartition summarise_partitions(Host& host, Key key, MatrixView<const int> labels,
                                      Loss loss) {
  const Samples samples(labels, loss);
  std::vector<std::size_t> rows(labels.rows);
  std::iota(rows.begin(), rows.end(), 0);
  const std::size_t searched = std::min(rows.size(), kMostSearched);
  Random random(key, kSearches);
  for (std::size_t i = 0; i < searched && searched < rows.size(); ++i) {
    std::swap(rows[i], rows[i + random.index(rows.size() - i)]);
  }
  std::vector<std::optional<Search>> searches(kSearches);
  std::vector<double> losses(kSearches);
  host.run(kSearches, 30.0 * searched * samples.draws, [&](std::size_t index) {
    Search& search = searches[index].emplace(host, samples, Random(key, index),
                                             std::vector(rows.begin(), rows.begin() + searched));
    search.run(index % 4 == 0 ? nullptr : labels.column(index * labels.columns / kSearches));
    losses[index] = search.loss();
  });
  Search& best = *searches[std::min_element(losses.begin(), losses.end()) - losses.begin()];
  if (searched < rows.size()) best.extend(rows);
  return best.result();
}

void similarity(Host& host, MatrixView<const int> labels, const std::vector<std::size_t>& rows,
                MatrixView<double> out) {
  const std::size_t draws = labels.columns;
  std::vector<int> by_row(rows.size() * draws);
  for (std::size_t s = 0; s < draws; ++s) {
    for (std::size_t i = 0; i < rows.size(); ++i) by_row[i * draws + s] = labels(rows[i], s);
  }
  host.run(rows.size(), 0.2 * by_row.size(), [&](std::size_t i) {
    for (std::size_t j = 0; j <= i; ++j) {
      const double matches = routines().count_equal(&by_row[i * draws], &by_row[j * draws], draws);
      out(i, j) = out(j, i) = matches / draws;
    }
  });
}

}  // namespace bnp
