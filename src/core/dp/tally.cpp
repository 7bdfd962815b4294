#include "tally.h"

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

namespace bnp {
namespace {

constexpr std::size_t kFewValues = 1 << 14;
// Longer runs are split before they are sorted, for the threads and for prompt interrupts.
constexpr std::size_t kLongestRun = 1 << 16;

double value_of(double x) { return x; }
double value_of(const Atom& atom) { return atom.value; }
double mass_of(double) { return 1; }
double mass_of(const Atom& atom) { return atom.mass; }

template <typename T>
struct Run {
  T *first, *last;
};

template <typename T>
void sort_run(Run<T> run) {
  boost::sort::pdqsort_branchless(run.first, run.last,
                                  [](const T& a, const T& b) { return value_of(a) < value_of(b); });
}

// Moves what lies below the median of a sample to the front, and returns where the rest starts.
template <typename T>
T* split_run(Run<T> run) {
  double sample[255];
  const std::size_t gap = (run.last - run.first) / std::size(sample);
  for (std::size_t i = 0; i < std::size(sample); ++i) sample[i] = value_of(run.first[i * gap]);
  std::nth_element(sample, sample + std::size(sample) / 2, std::end(sample));
  const double pivot = sample[std::size(sample) / 2];
  // std::partition branches on each comparison, which is several times slower.
  T* rest = run.first;
  for (T* item = run.first; item != run.last; ++item) {
    std::swap(*item, *rest);
    rest += value_of(*rest) < pivot;
  }
  return rest;
}

template <typename T>
void sort_values(Host& host, std::vector<T>& items) {
  std::vector<Run<T>> runs = {{items.data(), items.data() + items.size()}};
  while (!runs.empty()) {
    std::vector<T*> splits(runs.size());
    host.run(runs.size(), 10.0 * items.size() / runs.size(), [&](std::size_t i) {
      const bool long_run = static_cast<std::size_t>(runs[i].last - runs[i].first) > kLongestRun;
      splits[i] = long_run ? split_run(runs[i]) : runs[i].first;
      if (splits[i] == runs[i].first) sort_run(runs[i]);
    });
    std::vector<Run<T>> halves;
    for (std::size_t i = 0; i < runs.size(); ++i) {
      if (splits[i] == runs[i].first) continue;
      halves.push_back({runs[i].first, splits[i]});
      halves.push_back({splits[i], runs[i].last});
    }
    runs = std::move(halves);
  }
}

template <typename T>
std::size_t count_distinct(const std::vector<T>& sorted) {
  std::size_t distinct = !sorted.empty();
  for (std::size_t i = 1; i < sorted.size(); ++i) {
    distinct += value_of(sorted[i]) != value_of(sorted[i - 1]);
  }
  return distinct;
}

template <typename T>
void merge_ties(const std::vector<T>& sorted, double* values, double* counts) {
  for (std::size_t i = 0; i < sorted.size(); ++values, ++counts) {
    const double value = value_of(sorted[i]);
    double count = 0;
    do {
      count += mass_of(sorted[i]);
    } while (++i < sorted.size() && value_of(sorted[i]) == value);
    *values = value + 0.0;  // Turns -0 into 0.
    *counts = count;
  }
}

}  // namespace

Tally::Tally(Host& host, const double* x, const double* counts, std::size_t size) {
  if (size < 8 * kFewValues || !count_few_values(x, counts, size)) {
    if (counts) {
      counted_.reserve(size);
      for (std::size_t i = 0; i < size; ++i) {
        if (counts[i] > 0) counted_.push_back({x[i], counts[i]});
      }
    } else {
      plain_.assign(x, x + size);
    }
  }
  sort_values(host, plain_);
  sort_values(host, counted_);
  distinct_ = count_distinct(plain_) + count_distinct(counted_);
}

// Heavily tied data need neither a copy nor a sort. Gives up as soon as they prove not to be.
bool Tally::count_few_values(const double* x, const double* counts, std::size_t size) {
  boost::unordered_flat_map<double, double> seen;
  for (std::size_t i = 0; i < size; ++i) {
    seen[x[i]] += counts ? counts[i] : 1;
    if (seen.size() > kFewValues) return false;
  }
  for (const std::pair<const double, double>& entry : seen) {
    if (entry.second > 0) counted_.push_back({entry.first, entry.second});
  }
  return true;
}

void Tally::write(double* values, double* counts) const {
  merge_ties(plain_, values, counts);
  merge_ties(counted_, values, counts);
}

}  // namespace bnp
