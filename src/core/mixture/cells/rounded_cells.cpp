#include "rounded_cells.h"

#include <algorithm>
#include <cmath>

#include "core/random/truncated_normal.h"

namespace bnp {

RoundedCells::RoundedCells(const Rows& rows, Points& points, Random& random) : rows_(rows) {
  for (std::size_t j = 0; j < rows.lower.columns; ++j) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (!is_rounded(i, j)) continue;
      if (columns_.empty() || columns_.back() != j) columns_.push_back(j);
      points.at(i, j) = rows.lower(i, j) + (rows.upper(i, j) - rows.lower(i, j)) * random.uniform();
    }
  }
}

void RoundedCells::redraw(Random& random, const std::vector<const NormalAtom*>& atoms,
                          const double* labels, Points& points) {
  const std::size_t d = rows_.lower.columns;
  const bool diagonal = atoms[0]->precision.size() == d;
  std::vector<double> roots(atoms.size());
  hidden_share_ = 0;
  for (const std::size_t j : columns_) {
    for (std::size_t k = 0; k < atoms.size(); ++k)
      roots[k] = std::sqrt(atoms[k]->precision[diagonal ? j : j * d + j]);
    double hidden = 0, cells = 0;
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      if (!is_rounded(i, j)) continue;
      const std::size_t k = static_cast<std::ptrdiff_t>(labels[i]) - 1;
      const NormalAtom& atom = *atoms[k];
      const double root = roots[k], deviation = 1 / root;
      double pull = 0;
      for (std::size_t other = 0; other < d && !diagonal; ++other) {
        if (other != j)
          pull += atom.precision[j * d + other] * (points[i][other] - atom.centre[other]);
      }
      const double mean = atom.centre[j] - pull * deviation * deviation;
      const double low = (rows_.lower(i, j) - mean) * root,
                   high = (rows_.upper(i, j) - mean) * root;
      points.at(i, j) = mean + truncated_normal(random, low, high) * deviation;
      hidden += std::min(1.0, (high - low) * (high - low) / 12);
      ++cells;
    }
    hidden_share_ = std::max(hidden_share_, hidden / cells);
  }
}

}  // namespace bnp
