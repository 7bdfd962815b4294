#include "process.h"

#include <algorithm>
#include <numeric>

#include "core/math/search.h"

namespace bnp {

Process::Process(double concentration, LawPointer base, const double* values, const double* counts,
                 std::size_t size)
    : concentration(concentration),
      base(std::move(base)),
      values(values),
      counts(counts),
      size(size),
      running_(size / kStride + 1) {
  for (std::size_t i = 1; i < running_.size(); ++i) {
    const double* first = counts + (i - 1) * kStride;
    running_[i] = running_[i - 1] + std::accumulate(first, first + kStride, 0.0);
  }
}

double Process::observed_before(std::size_t atoms) const {
  return std::accumulate(counts + atoms - atoms % kStride, counts + atoms,
                         running_[atoms / kStride]);
}

double Process::observed_up_to(double x) const {
  if (size == 0) return 0;
  const std::size_t first = count_below(values, size, x);
  return observed_before(first + !(x < values[first]));
}

std::vector<double> Process::tail_masses(const double* points, std::size_t count, Tail side) const {
  std::vector<double> masses(points, points + count);
  if (base) base->tails(masses.data(), count, side);
  for (std::size_t i = 0; i < count; ++i) {
    const double below = observed_up_to(points[i]);
    masses[i] =
        (base ? concentration * masses[i] : 0) + (side == Tail::lower ? below : observed() - below);
  }
  return masses;
}

std::vector<double> Process::cell_masses(const double* breaks, std::size_t count) const {
  std::vector<double> masses =
      base ? base->cell_masses(breaks, count) : std::vector<double>(count + 1);
  double before = 0;
  for (std::size_t i = 0; i <= count; ++i) {
    const double reached = i < count ? observed_up_to(breaks[i]) : observed();
    masses[i] = concentration * masses[i] + (reached - before);
    before = reached;
  }
  return masses;
}

double Process::locate(double mass) const {
  if (mass <= 0) return lowest();
  if (mass >= total()) return highest();
  const double* reached = std::partition_point(values, values + size, [&](double x) {
    return tail_masses(&x, 1, Tail::lower).front() < mass;
  });
  const std::size_t atoms = reached - values;
  const double at_value = atoms < size ? *reached : kInfinity;
  const double from_base = mass - observed_before(atoms);
  if (from_base > concentration) return at_value;
  return std::min(at_value, base->quantile(from_base / concentration, Tail::lower));
}

Moments Process::moments() const {
  if (size == 0) return base->moments();
  const Moments data = atom_moments(values, counts, size);
  if (!base) return data;
  return pool_moments({concentration / total(), observed() / total()}, {base->moments(), data});
}

double Process::lowest() const {
  return std::min(base ? base->lowest() : kInfinity, size > 0 ? values[0] : kInfinity);
}

double Process::highest() const {
  return std::max(base ? base->highest() : -kInfinity, size > 0 ? values[size - 1] : -kInfinity);
}

}  // namespace bnp
