#include "product.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <unsupported/Eigen/FFT>

namespace bnp {
namespace {

using Partition = std::vector<CellMasses>;

// Leaving out a cell loses at most its own overlap.
constexpr double kNegligibleOverlap = 1e-15;
// A Fourier transform costs about as much as this many products for each bin.
constexpr std::size_t kProductsInATransform = 64;

// The cells that both laws reach, with their log ratios.
struct SharedCells {
  explicit SharedCells(const Partition& all) {
    for (const CellMasses& cell : all) {
      if (!(std::min(cell.f, cell.g) > kNegligibleOverlap)) continue;
      cells.push_back(cell);
      logs.push_back(std::log(cell.g / cell.f));
      least = std::min(least, logs.back());
      greatest = std::max(greatest, logs.back());
    }
  }

  Partition cells;
  std::vector<double> logs;
  double least = HUGE_VAL, greatest = -HUGE_VAL;
};

Partition multiply_directly(const SharedCells& a, const SharedCells& b, double step,
                            std::size_t count) {
  Partition bins(count, {0, 0});
  for (std::size_t i = 0; i < a.cells.size(); ++i) {
    for (std::size_t j = 0; j < b.cells.size(); ++j) {
      const double place = ((a.logs[i] - a.least) + (b.logs[j] - b.least)) / step;
      CellMasses& bin = bins[static_cast<std::size_t>(place)];
      bin.f += a.cells[i].f * b.cells[j].f;
      bin.g += a.cells[i].g * b.cells[j].g;
    }
  }
  return bins;
}

// The bin of a pair is the sum of its cells' bins, so each law's masses are a convolution. Both
// are first tilted to near sqrt(f * g), where the transform's rounding cannot swamp an overlap.
Partition multiply_by_transform(const SharedCells& a, const SharedCells& b, double step,
                                std::size_t count) {
  using Spectrum = std::vector<std::complex<double>>;
  Eigen::FFT<double> fourier;
  fourier.SetFlag(Eigen::FFT<double>::HalfSpectrum);
  const auto convolve = [&](double CellMasses::*law, double tilt) {
    const auto transform = [&](const SharedCells& side) {
      std::vector<double> masses(count);
      for (std::size_t i = 0; i < side.cells.size(); ++i) {
        const std::size_t bin = static_cast<std::size_t>((side.logs[i] - side.least) / step);
        masses[bin] += side.cells[i].*law * std::exp(tilt * (side.least + bin * step));
      }
      Spectrum spectrum;
      fourier.fwd(spectrum, masses);
      return spectrum;
    };
    Spectrum product = transform(a);
    const Spectrum other = transform(b);
    for (std::size_t k = 0; k < product.size(); ++k) product[k] *= other[k];
    std::vector<double> masses;
    fourier.inv(masses, product);
    return masses;
  };
  const std::vector<double> f = convolve(&CellMasses::f, 0.5), g = convolve(&CellMasses::g, -0.5);
  Partition bins;
  for (std::size_t bin = 0; bin < count; ++bin) {
    if (std::min(f[bin], g[bin]) <= kNegligibleOverlap) continue;
    const double root = std::exp((a.least + b.least + bin * step) / 2);
    bins.push_back({f[bin] / root, g[bin] * root});
  }
  return bins;
}

// Merging costs about the square of a bin's width, since it blurs the one threshold that matters.
Partition multiply(const SharedCells& a, const SharedCells& b, std::size_t count) {
  if (a.cells.empty() || b.cells.empty()) return {};
  const double step =
      std::max((a.greatest - a.least) + (b.greatest - b.least), 1e-290) / (count - 1);
  return a.cells.size() * b.cells.size() <= kProductsInATransform * count
             ? multiply_directly(a, b, step, count)
             : multiply_by_transform(a, b, step, count);
}

SharedCells by_ratio(const Partition& all) {
  Partition cells = SharedCells(all).cells;
  std::sort(cells.begin(), cells.end(),
            [](CellMasses a, CellMasses b) { return a.g / a.f < b.g / b.f; });
  return SharedCells(cells);
}

// The sum of min(f, g) over the product, by one sweep of the two sorted partitions.
double overlap(const SharedCells& first, const SharedCells& second) {
  const Partition &a = first.cells, &b = second.cells;
  std::vector<double> g_before(b.size() + 1);
  for (std::size_t j = 0; j < b.size(); ++j) g_before[j + 1] = g_before[j] + b[j].g;
  double sum = 0, f_from = 0;
  for (std::size_t i = 0, j = b.size(); i < a.size(); ++i) {
    while (j > 0 && first.logs[i] + second.logs[j - 1] > 0) f_from += b[--j].f;
    sum += a[i].g * g_before[j] + a[i].f * f_from;
  }
  return sum;
}

}  // namespace

double product_distance(Host& host, std::vector<Partition> coordinates, std::size_t bins) {
  // Pairs, and then pairs of those, keep the bins of most products narrow.
  while (coordinates.size() > 2) {
    std::vector<Partition> merged(coordinates.size() / 2);
    host.run(merged.size(), 100.0 * bins, [&](std::size_t k) {
      merged[k] =
          multiply(SharedCells(coordinates[2 * k]), SharedCells(coordinates[2 * k + 1]), bins);
    });
    if (coordinates.size() % 2) merged.push_back(std::move(coordinates.back()));
    coordinates = std::move(merged);
  }
  coordinates.resize(2, {{1, 1}});
  return std::clamp(1 - overlap(by_ratio(coordinates[0]), by_ratio(coordinates[1])), 0.0, 1.0);
}

}  // namespace bnp
