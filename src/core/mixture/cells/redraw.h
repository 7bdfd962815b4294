// The Gibbs step of each row's atom and open cells together, so that a drawn cell never ties its
// row to a cluster. Paths under the other atoms are auxiliary variables (Carlin and Chib 1995).
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/mixture/tile.h"

namespace bnp {

// The atom of each row of a tile, and the values of its open cells, row after row.
struct Completion {
  std::vector<std::size_t> atoms;
  std::vector<double> cells;
};

// `weight(i, k)` is the prior weight of an atom for a row, which may follow the atoms that earlier
// rows have taken: `moved(i, from)` tells of each. A row may start with no atom, past the last.
template <typename Kernel, typename Weight, typename Moved>
void redraw_rows(const Kernel& kernel, const std::vector<typename Kernel::Parameters>& atoms,
                 Tile& tile, Random& random, Completion& rows, const Weight& weight,
                 const Moved& moved) {
  const std::size_t m = tile.open.count(), count = atoms.size();
  const bool has_paths = tile.open.intervals() > 1;
  std::vector<double> paths(has_paths ? count * tile.length * m : m);
  const auto path = [&](std::size_t k, std::size_t i) {
    return paths.data() + has_paths * (k * tile.length + i) * m;
  };
  for (std::size_t k = 0; k < count; ++k) {
    double* logs = tile.score_known(kernel, atoms[k], 0, k);
    for (std::size_t i = 0; i < tile.length && tile.open.intervals() > 0; ++i) {
      double mass = tile.open.weigh(tile.points, i, path(k, i), &random);
      if (has_paths && k == rows.atoms[i]) {
        // A row keeps its own path, unless Metropolis's rule takes the fresh one.
        const double own = tile.open.weigh(tile.points, i, &rows.cells[i * m], nullptr);
        if (std::log(random.uniform()) > mass - own) {
          std::copy_n(&rows.cells[i * m], m, path(k, i));
          mass = own;
        }
      }
      logs[i] += mass;
    }
  }
  tile.share_out(count);

  std::vector<double> reached(count);
  std::vector<char> taken(count);
  const double* shares = tile.row(0);
  for (std::size_t i = 0; i < tile.length; ++i) {
    double total = 0;
    for (std::size_t k = 0; k < count; ++k)
      reached[k] = total += weight(i, k) * shares[k * tile.width() + i];
    const double target = total * random.uniform();
    std::size_t chosen = 0;
    for (std::size_t k = 0; k + 1 < count; ++k) chosen += reached[k] < target;
    // With no weight anywhere, the row stays.
    if (total > 0) moved(i, std::exchange(rows.atoms[i], chosen));
    rows.atoms[i] = std::min(rows.atoms[i], count - 1);
    taken[rows.atoms[i]] = true;
  }

  for (std::size_t k = 0; k < count && m > 0; ++k) {
    if (!taken[k]) continue;
    tile.open.centre(kernel.parts(atoms[k]).normal, tile.points);
    for (std::size_t i = 0; i < tile.length; ++i) {
      if (rows.atoms[i] != k) continue;
      if (has_paths) std::copy_n(path(k, i), m, &rows.cells[i * m]);
      tile.open.finish(tile.points, i, &rows.cells[i * m], random);
    }
  }
}

}  // namespace bnp
