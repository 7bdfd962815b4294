// The incomplete cells of the fitted rows. They are drawn (Tanner and Wong 1987), so that every
// other move sees complete data.
#pragma once

#include <algorithm>
#include <list>
#include <vector>

#include "core/random/truncated_normal.h"
#include "redraw.h"
#include "rounded_cells.h"

namespace bnp {

class IncompleteCells {
 public:
  // Gives each such cell of `points` a value. The data are standardised.
  IncompleteCells(const Rows& rows, Points& points, Random& random)
      : rounded(rows, points, random), dimension_(rows.lower.columns) {
    if (dimension_ > 0) groups_ = group_rows({&rows}, kLongestTile);
    for (const RowGroup& group : groups_) {
      const OpenCells open(rows, group);
      if (open.count() == 0) continue;
      tiles_.emplace_back(rows, group);
      open_rows_ += group.size();
      for (const std::size_t i : group) {
        for (std::size_t w = 0; w < open.count(); ++w) {
          const std::size_t j = open.column(w);
          points.at(i, j) = truncated_normal(random, rows.lower(i, j), rows.upper(i, j));
        }
      }
    }
  }
  IncompleteCells(const IncompleteCells&) = delete;

  std::size_t open_rows() const { return open_rows_; }

  // Label k has the atom k - 1. Rows move among the clusters that there are, and none is emptied,
  // so the partition's prior comes in only through its `discount`. Each group of rows takes part
  // with the chance `share`.
  template <typename Kernel>
  void redraw_open(const Kernel& kernel, const std::vector<typename Kernel::Parameters>& atoms,
                   double discount, double share, Random& random, double* labels, Points& points) {
    if (tiles_.empty()) return;
    std::vector<double> sizes(atoms.size());
    for (std::size_t i = 0; i < points.size(); ++i) ++sizes[atom_of(labels[i])];
    for (Tile& tile : tiles_) {
      if (share < 1 && random.uniform() > share) continue;
      read(tile, labels, points);
      const auto weight = [&](std::size_t i, std::size_t k) {
        const std::size_t own = rows_.atoms[i];
        return sizes[own] == 1 || sizes[k] == 0 ? 0 : sizes[k] - (k == own) - discount;
      };
      redraw_rows(kernel, atoms, tile, random, rows_, weight, [&](std::size_t i, std::size_t from) {
        --sizes[from];
        ++sizes[rows_.atoms[i]];
      });
      write(tile, labels, points);
    }
  }

  template <typename Kernel>
  void redraw_rounded(const Kernel& kernel, const std::vector<typename Kernel::Parameters>& atoms,
                      Random& random, const double* labels, Points& points) {
    std::vector<const NormalAtom*> normals;
    for (const auto& atom : atoms) normals.push_back(&kernel.parts(atom).normal);
    if (rounded.any()) rounded.redraw(random, normals, labels, points);
  }

  RoundedCells rounded;

 private:
  static std::size_t atom_of(double label) { return static_cast<std::ptrdiff_t>(label) - 1; }

  void read(Tile& tile, const double* labels, const Points& points) {
    rows_.atoms.clear();
    rows_.cells.clear();
    for (std::size_t i = 0; i < tile.length; ++i) {
      const Point x = points[tile.index[i]];
      rows_.atoms.push_back(atom_of(labels[tile.index[i]]));
      for (std::size_t w = 0; w < tile.open.count(); ++w)
        rows_.cells.push_back(x[tile.open.column(w)]);
      for (std::size_t j = 0; j < dimension_ && rounded.any(); ++j) tile.points.at(i, j) = x[j];
    }
  }

  void write(const Tile& tile, double* labels, Points& points) const {
    const double* cell = rows_.cells.data();
    for (std::size_t i = 0; i < tile.length; ++i) {
      labels[tile.index[i]] = static_cast<std::ptrdiff_t>(rows_.atoms[i] + 1);
      for (std::size_t w = 0; w < tile.open.count(); ++w)
        points.at(tile.index[i], tile.open.column(w)) = *cell++;
    }
  }

  std::size_t dimension_, open_rows_ = 0;
  std::vector<RowGroup> groups_;
  std::list<Tile> tiles_;
  Completion rows_;
};

}  // namespace bnp
