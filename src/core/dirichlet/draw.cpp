#include <algorithm>

#include "dirichlet.h"

namespace bnp {
namespace {

constexpr std::size_t kCellsInABlock = 1024;
constexpr std::size_t kCellsInATask = 32768;

void recycle_rows(MatrixView<const double> from, std::size_t first, MatrixView<double> to) {
  for (std::size_t j = 0; j < to.columns; ++j) {
    if (from.rows == 1) {
      std::fill_n(to.column(j), to.rows, from(0, j));
      continue;
    }
    for (std::size_t i = 0, source = first % from.rows; i < to.rows; ++i) {
      to(i, j) = from(source, j);
      if (++source == from.rows) source = 0;
    }
  }
}

}  // namespace

void DirichletSampler::draw(Random& random, const double* shapes, bool log,
                            MatrixView<double> out) {
  const std::size_t cells = out.rows * out.columns;
  gamma_.resize(cells);
  random.raised_gamma(shapes, cells, gamma_.data());
  const bool raised = routines().range(shapes, cells).least < 1;
  if (raised) {
    uniform_.resize(cells);
    random.uniform(cells, uniform_.data());
  }
  routines().dirichlet_rows(shapes, gamma_.data(), raised ? uniform_.data() : nullptr, out.rows,
                            out.columns, log, out.data, out.stride);
}

void draw_dirichlet(Host& host, Key key, MatrixView<const double> shapes, bool log,
                    MatrixView<double> out) {
  const std::size_t block_rows =
      kGenerators * std::max<std::size_t>(1, kCellsInABlock / kGenerators / out.columns);
  // With many columns every task writes to every page, and threads would queue for the same faults.
  if (out.columns > 64) {
    const Blocks pages{out.columns, 1 + kCellsInATask / (out.rows + 1)};
    host.run(pages.count(), 1.0 * pages.size * out.rows, [&](std::size_t run) {
      for (std::size_t j = pages.first(run); j < pages.first(run) + pages.length(run); ++j) {
        for (std::size_t i = 0; i < out.rows; i += 512) out(i, j) = 0;
      }
    });
  }
  const Blocks tasks{
      out.rows, block_rows * std::max<std::size_t>(1, kCellsInATask / block_rows / out.columns)};
  host.run(tasks.count(), 3.0 * tasks.size * out.columns, [&](std::size_t task) {
    Random random(key, task);
    DirichletSampler sampler;
    std::vector<double> block_shapes;
    const Blocks blocks{tasks.length(task), block_rows};
    for (std::size_t block = 0; block < blocks.count(); ++block) {
      const std::size_t first = tasks.first(task) + blocks.first(block);
      const std::size_t rows = blocks.length(block);
      if (shapes.rows > 1 || block_shapes.size() != rows * out.columns) {
        block_shapes.resize(rows * out.columns);
        recycle_rows(shapes, first, {block_shapes.data(), rows, out.columns});
      }
      sampler.draw(random, block_shapes.data(), log, out.row_block(first, rows));
    }
  });
}

}  // namespace bnp
