// Draws of the cells that rows lack, each row from one draw of the mixture.
#pragma once

#include "core/mixture/cells/redraw.h"
#include "scorer.h"

namespace bnp {

inline void complete_other_cells(const KernelSettings& settings, const AtomParts& atom,
                                 Random& random, std::size_t i, MatrixView<double> out) {
  const double* chances = atom.chances;
  std::size_t column = settings.first_code();
  for (const std::size_t levels : settings.categorical.levels) {
    if (double& code = out(i, column++); code == levels) {
      double left = random.uniform();
      std::size_t level = 0;
      while (level + 1 < levels && (left -= chances[level]) > 0) ++level;
      code = level;
    }
    chances += levels;
  }
  for (std::size_t j = 0; j < settings.summed.size(); ++j)
    out(i, settings.first_sum(j)) = atom.summed[j].value;
}

template <typename Kernel>
void complete_rows(const Scorer<Kernel>& scorer, const KernelSettings& settings, const Rows& rows,
                   const std::vector<int>& from, MatrixView<double> out) {
  // One step is exact for a row with at most one interval. With more, the steps are a chain.
  constexpr int kStepsWithPaths = 20;
  const auto complete = [&](const RowGroup& group, Random& random) {
    typename Scorer<Kernel>::Draw room;
    const auto& draw = scorer.draws.one(from[group[0]], room);
    Tile tile(rows, group);
    const std::size_t m = tile.open.count();
    Completion drawn{std::vector<std::size_t>(tile.length, draw.atoms.size()),
                     std::vector<double>(tile.length * m)};
    for (int step = 0; step < (tile.open.intervals() > 1 ? kStepsWithPaths : 1); ++step) {
      redraw_rows(
          scorer.kernel, draw.atoms, tile, random, drawn,
          [&](std::size_t, std::size_t k) { return draw.weights[k]; },
          [](std::size_t, std::size_t) {});
    }
    for (std::size_t i = 0; i < tile.length; ++i) {
      for (std::size_t w = 0; w < m; ++w)
        out(group[i], tile.open.column(w)) = drawn.cells[i * m + w];
      complete_other_cells(settings, scorer.kernel.parts(draw.atoms[drawn.atoms[i]]), random,
                           group[i], out);
    }
  };
  scorer.for_each_group({&rows}, complete, from);
}

}  // namespace bnp
