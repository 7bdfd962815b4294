#pragma once

#include <cmath>
#include <cstddef>
#include <optional>
#include <vector>

#include "core/matrix_view.h"

namespace bnp {

// Rows as a kernel reads them. An incomplete cell of the normal block lies between its `lower` and
// `upper` ends, which have no columns if there is no such cell. It is *open* if its value is NaN,
// as a missing or censored one is. Otherwise it is *rounded*, and its value is where it starts.
struct Rows {
  MatrixView<const double> values, lower, upper;

  std::size_t size() const { return values.rows; }
  bool is_open(std::size_t i, std::size_t j) const { return std::isnan(values(i, j)); }
  bool is_missing(std::size_t i, std::size_t j) const {
    return is_open(i, j) && std::isinf(lower(i, j)) && std::isinf(upper(i, j));
  }
};

inline std::vector<double> elements_at(const double* x, const std::vector<std::size_t>& chosen) {
  std::vector<double> elements;
  for (const std::size_t i : chosen) elements.push_back(x[i]);
  return elements;
}

// A copy of some rows.
class RowSample {
 public:
  RowSample(const Rows& all, const std::vector<std::size_t>& chosen)
      : rows_{copy(all.values, chosen, 0), copy(all.lower, chosen, 1), copy(all.upper, chosen, 2)} {
  }
  RowSample(const RowSample&) = delete;
  const Rows& rows() const { return rows_; }

 private:
  MatrixView<const double> copy(MatrixView<const double> from,
                                const std::vector<std::size_t>& chosen, int store) {
    for (std::size_t j = 0; j < from.columns; ++j) {
      for (const std::size_t i : chosen) stores_[store].push_back(from(i, j));
    }
    return {stores_[store].data(), chosen.size(), from.columns};
  }

  std::vector<double> stores_[3];
  Rows rows_;
};

// The data in the order that the chains take them: their own, or if `sorted` that of the first
// column. The data must outlive it.
class ChainRows {
 public:
  ChainRows(const Rows& data, bool sorted);
  const Rows& rows() const { return sorted_ ? sorted_->rows() : data_; }
  // For each of the data's rows.
  const std::vector<std::size_t>& places() const { return places_; }

 private:
  const Rows& data_;
  std::optional<RowSample> sorted_;
  std::vector<std::size_t> places_;
};

// The rows by their first cell, with the open ones last.
std::vector<std::size_t> order_of(const Rows& rows);

// Rows whose cells are open alike.
using RowGroup = std::vector<std::size_t>;

// In groups of at most `longest`, whose rows are alike in each of the `tables`. `kinds`, if not
// empty, must be equal too.
std::vector<RowGroup> group_rows(const std::vector<const Rows*>& tables, std::size_t longest,
                                 const std::vector<int>& kinds = {});

}  // namespace bnp
