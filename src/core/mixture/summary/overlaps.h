// How a partition of the rows meets each of the sampled ones.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "core/matrix_view.h"

namespace bnp {

// The clusters of all the draws are its cells, numbered in one sequence.
struct SampledCells {
  // `labels` has a column for each draw, numbered from 1 to at most that draw's count.
  SampledCells(MatrixView<const int> labels, const double* counts)
      : rows(labels.rows), draws(labels.columns), firsts(draws + 1), cells(rows * draws) {
    for (std::size_t s = 0; s < draws; ++s) {
      for (std::size_t i = 0; i < rows; ++i) cells[i * draws + s] = firsts[s] + labels(i, s) - 1;
      firsts[s + 1] = firsts[s] + static_cast<std::size_t>(counts[s]);
      most_clusters = std::max(most_clusters, firsts[s + 1] - firsts[s]);
    }
  }

  const int* of(std::size_t i) const { return cells.data() + i * draws; }
  std::size_t size() const { return firsts.back(); }

  std::size_t rows, draws, most_clusters = 0;
  std::vector<std::size_t> firsts;
  std::vector<int> cells;
};

// For each cell, its rows in each cluster of the partition that it meets.
class Overlaps {
 public:
  struct Entry {
    int label, count;
  };

  explicit Overlaps(std::size_t cells) : entries_(cells) {}
  Overlaps(const SampledCells& sampled, const std::vector<int>& labels) : Overlaps(sampled.size()) {
    for (std::size_t i = 0; i < sampled.rows; ++i) {
      for (std::size_t s = 0; s < sampled.draws; ++s) add(sampled.of(i)[s], labels[i], 1);
    }
  }

  const std::vector<Entry>& operator[](std::size_t cell) const { return entries_[cell]; }

  // Returns the lesser of the counts before and after.
  int add(std::size_t cell, int label, int sign) {
    std::vector<Entry>& entries = entries_[cell];
    for (Entry& entry : entries) {
      if (entry.label != label) continue;
      const int lesser = entry.count - (sign < 0);
      if ((entry.count += sign) == 0) {
        entry = entries.back();
        entries.pop_back();
      }
      return lesser;
    }
    entries.push_back({label, 1});
    return 0;
  }

  double total(std::size_t cell) const {
    double sum = 0;
    for (const Entry& entry : entries_[cell]) sum += entry.count;
    return sum;
  }

 private:
  std::vector<std::vector<Entry>> entries_;
};

}  // namespace bnp
