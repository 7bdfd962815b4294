// The simultaneous band of the distribution function.
#include <algorithm>

#include "core/dirichlet/dirichlet.h"
#include "estimators.h"

namespace bnp {

double simultaneous_alpha(Host& host, Key key, const Process& process, const double* points,
                          std::size_t count, double level, std::size_t draws) {
  const double pointwise = (1 - level) / 2;
  // Points with no mass between them move as one, and a CDF of 0 or 1 does not move.
  std::vector<double> cells = process.cell_masses(points, count);
  cells.erase(std::remove(cells.begin(), cells.end(), 0.0), cells.end());
  const std::size_t free = cells.size() - 1;
  if (free <= 1) return pointwise;

  // Each point is judged on its smaller tail, which keeps its digits near 0.
  struct Margin {
    double a, b;
    Estimate limits;
  };
  std::vector<Margin> margins(free);
  double sum = 0;
  for (std::size_t j = 0; j < free; ++j) margins[j].a = sum += cells[j];
  sum = 0;
  for (std::size_t j = free; j > 0; --j) margins[j - 1].b = sum += cells[j];
  host.run(free, 5000, [&](std::size_t j) {
    Margin& margin = margins[j];
    margin.limits =
        beta_estimate(std::min(margin.a, margin.b), std::max(margin.a, margin.b), pointwise);
  });
  std::size_t middle = 0;
  while (middle < free && margins[middle].a <= margins[middle].b) ++middle;

  std::vector<double> least(draws, pointwise);
  const Blocks blocks{draws, kGenerators};
  host.run(blocks.count(), 100.0 * free, [&](std::size_t block) {
    const std::size_t rows = blocks.length(block);
    std::vector<double> shapes, shares(rows * cells.size());
    for (const double cell : cells) shapes.insert(shapes.end(), rows, cell);
    Random random(key, block);
    DirichletSampler().draw(random, shapes.data(), false, {shares.data(), rows, cells.size()});
    for (std::size_t row = 0; row < rows; ++row) {
      double& tail = least[blocks.first(block) + row];
      const auto judge = [&](double a, double b, const Estimate& limits, double x) {
        // An underflowed share is as low as any limit could be, so it is inside them all.
        if (x > 0 && x < limits.low) tail = std::min(tail, beta_tail(a, b, x, Tail::lower));
        if (x < 1 && x > limits.high) tail = std::min(tail, beta_tail(a, b, x, Tail::upper));
      };
      double below = 0, above = 0;
      for (std::size_t j = 0; j < middle; ++j) {
        judge(margins[j].a, margins[j].b, margins[j].limits, below += shares[j * rows + row]);
      }
      for (std::size_t j = free; j-- > middle;) {
        judge(margins[j].b, margins[j].a, margins[j].limits, above += shares[(j + 1) * rows + row]);
      }
    }
  });

  const std::size_t outside = static_cast<std::size_t>((1 - level) * (draws + 1));
  const double bonferroni = pointwise / free;
  if (outside == 0) return bonferroni;
  std::nth_element(least.begin(), least.begin() + (outside - 1), least.end());
  return std::max(least[outside - 1], bonferroni);
}

}  // namespace bnp
