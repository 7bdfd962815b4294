#include "product.h"

#include <algorithm>
#include <cmath>

namespace bnp {
namespace {

using Partition = std::vector<CellMasses>;

// Past this log ratio, a cell adds to the overlap of the two laws less than rounding does.
constexpr double kCertainLogRatio = 40;

// Cells that only one law reaches add nothing to the overlap. The rest are sorted by ratio.
std::vector<double> keep_shared(Partition& cells) {
  cells.erase(std::remove_if(cells.begin(), cells.end(),
                             [](CellMasses c) { return c.f < 1e-300 || c.g < 1e-300; }),
              cells.end());
  std::sort(cells.begin(), cells.end(),
            [](CellMasses a, CellMasses b) { return a.g / a.f < b.g / b.f; });
  std::vector<double> log_ratios;
  for (const CellMasses& cell : cells) log_ratios.push_back(std::log(cell.g / cell.f));
  return log_ratios;
}

// A size of log ratio that hardly any of the overlap exceeds.
double reach(const Partition& cells, const std::vector<double>& log_ratios) {
  double largest = 0;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const double overlap = std::min(cells[i].f, cells[i].g);
    if (overlap > 1e-14) largest = std::max(largest, std::abs(log_ratios[i]));
  }
  return largest;
}

// Merging costs about the square of a bin's width, since it blurs the one threshold that matters.
Partition multiply(Host& host, Partition a, Partition b, std::size_t count) {
  const std::vector<double> a_logs = keep_shared(a), b_logs = keep_shared(b);
  const double half = std::clamp(reach(a, a_logs) + reach(b, b_logs), 1e-300, kCertainLogRatio);
  const double per_unit = count / 2 / half;
  Partition bins(count, {0, 0});
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (i % 256 == 0) host.checkpoint();
    for (std::size_t j = 0; j < b.size(); ++j) {
      const double place = std::clamp((a_logs[i] + b_logs[j] + half) * per_unit, 0.0, count - 1.0);
      CellMasses& bin = bins[static_cast<std::size_t>(place)];
      bin.f += a[i].f * b[j].f;
      bin.g += a[i].g * b[j].g;
    }
  }
  return bins;
}

// The sum of min(f, g) over the product, by one sweep of the two sorted partitions.
double overlap(Partition a, Partition b) {
  const std::vector<double> a_logs = keep_shared(a), b_logs = keep_shared(b);
  std::vector<double> g_before(b.size() + 1);
  for (std::size_t j = 0; j < b.size(); ++j) g_before[j + 1] = g_before[j] + b[j].g;
  double sum = 0, f_from = 0;
  for (std::size_t i = 0, j = b.size(); i < a.size(); ++i) {
    while (j > 0 && a_logs[i] + b_logs[j - 1] > 0) f_from += b[--j].f;
    sum += a[i].g * g_before[j] + a[i].f * f_from;
  }
  return sum;
}

}  // namespace

double product_distance(Host& host, std::vector<Partition> coordinates, std::size_t bins) {
  const Partition whole = {{1, 1}};
  Partition joint = coordinates.size() > 1 ? coordinates.front() : whole;
  if (coordinates.size() > 2) joint = multiply(host, joint, whole, bins);
  for (std::size_t k = 1; k + 1 < coordinates.size(); ++k) {
    joint = multiply(host, joint, multiply(host, coordinates[k], whole, bins), bins);
  }
  return std::clamp(1 - overlap(joint, coordinates.back()), 0.0, 1.0);
}

}  // namespace bnp
