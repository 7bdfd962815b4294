// The observed rows are sorted once. The running totals of kLanes draws are then taken together,
// and kept at the end of each run of rows, so that a draw alone searches only one run.
#include "column_quantiles.h"

#include <algorithm>
#include <numeric>

#include "core/law/law.h"

namespace bnp {
namespace {

constexpr std::size_t kRowsInARun = 16;

class SortedColumn {
 public:
  // weights[row * kLanes + draw]. The totals stop where every draw's has reached `most`.
  void load(const double* values, const int* order, std::size_t rows, const double* weights,
            const double* most) {
    values_ = values;
    order_ = order;
    rows_ = rows;
    weights_ = weights;
    totals_.resize((rows / kRowsInARun + 2) * kLanes);
    runs_ = routines().running_totals(weights, order, rows, kRowsInARun, most, totals_.data());
  }

  // The least value whose weight, with that of all below it, reaches p. `fresh` has `count` more
  // values, whose weights come to `extra`.
  double quantile(std::size_t lane, double p, const double* fresh, const double* fresh_weights,
                  std::size_t count, double extra) {
    // The answer lies between those with all the fresh weight below the data, and all above.
    auto [row, reached] = reaching(lane, p - extra);
    if (count == 0) return value(row);
    const double low = row > 0 ? value(row - 1) : -kInfinity;
    const std::size_t last = reaching(lane, p).row;
    const double high = last + 1 < rows_ ? value(last) : kInfinity;
    between_.resize(count + 1);
    std::size_t found = 0;
    for (std::size_t i = 0; i < count; ++i) {
      reached += (fresh[i] < low) * fresh_weights[i];
      between_[found] = {fresh[i], fresh_weights[i]};
      found += (fresh[i] >= low) & (fresh[i] <= high);
    }
    std::sort(between_.begin(), between_.begin() + found,
              [](Atom a, Atom b) { return a.value < b.value; });
    double answer = low;
    for (std::size_t next = 0; reached < p && (row < rows_ || next < found);) {
      const bool observed = next == found || (row < rows_ && value(row) <= between_[next].value);
      const Atom atom = observed ? Atom{value(row), weight(row, lane)} : between_[next];
      ++(observed ? row : next);
      answer = atom.value;
      reached += atom.mass;
    }
    return answer;
  }

 private:
  // A place in the sorted column, and the weight before it.
  struct Place {
    std::size_t row;
    double before;
  };

  double value(std::size_t row) const { return values_[order_[row]]; }
  double weight(std::size_t row, std::size_t lane) const {
    return weights_[order_[row] * kLanes + lane];
  }

  // The first row that takes the total to `needed`, or else the last.
  Place reaching(std::size_t lane, double needed) const {
    if (rows_ == 0) return {0, 0};
    std::size_t run = 0;
    for (std::size_t length = runs_; length > 1; length -= length / 2) {
      run += (totals_[(run + length / 2) * kLanes + lane] < needed) * (length / 2);
    }
    Place place{run * kRowsInARun, totals_[run * kLanes + lane]};
    for (; place.row + 1 < rows_ && place.before + weight(place.row, lane) < needed; ++place.row) {
      place.before += weight(place.row, lane);
    }
    return place;
  }

  const double *values_ = nullptr, *weights_ = nullptr;
  const int* order_ = nullptr;
  std::size_t rows_ = 0, runs_ = 0;
  std::vector<double> totals_;
  std::vector<Atom> between_;
};

}  // namespace

void order_columns(Host& host, MatrixView<const double> observed, MatrixView<int> order) {
  host.run(observed.columns, 50.0 * observed.rows, [&](std::size_t j) {
    const double* x = observed.column(j);
    int* rows = order.column(j);
    std::iota(rows, rows + observed.rows, 0);
    std::stable_sort(rows, rows + observed.rows, [x](int a, int b) { return x[a] < x[b]; });
  });
}

void column_quantiles(Host& host, MatrixView<const double> observed, MatrixView<const int> order,
                      const std::vector<WeightedDraw>& draws,
                      const std::vector<double>& probabilities, MatrixView<double> out) {
  const std::size_t rows = observed.rows;
  std::vector<double> needed = probabilities;
  // Rounding must not stop the greatest value short.
  std::replace(needed.begin(), needed.end(), 1.0, kInfinity);
  const double greatest = *std::max_element(needed.begin(), needed.end());
  const Blocks blocks{draws.size(), kLanes};
  const double cost = (2.0 * rows + 16.0 * draws[0].fresh.rows + 500) * observed.columns;
  host.run(blocks.count(), cost, [&](std::size_t block) {
    const WeightedDraw* own = draws.data() + blocks.first(block);
    const std::size_t lanes = blocks.length(block);
    std::vector<double> weights(rows * kLanes);
    double extra[kLanes], most[kLanes] = {};
    for (std::size_t i = 0; i < rows; ++i) {
      for (std::size_t k = 0; k < lanes; ++k) weights[i * kLanes + k] = own[k].weights[i];
    }
    for (std::size_t k = 0; k < lanes; ++k) {
      extra[k] = routines().sum(own[k].weights + rows, own[k].fresh.rows);
      most[k] = greatest;
    }
    SortedColumn column;
    for (std::size_t j = 0; j < observed.columns; ++j) {
      if (j % 16 == 15) host.checkpoint();
      column.load(observed.column(j), order.column(j), rows, weights.data(), most);
      for (std::size_t i = 0; i < needed.size(); ++i) {
        for (std::size_t k = 0; k < lanes; ++k) {
          out(blocks.first(block) + k, j * needed.size() + i) =
              column.quantile(k, needed[i], own[k].fresh.column(j), own[k].weights + rows,
                              own[k].fresh.rows, extra[k]);
        }
      }
    }
  });
}

}  // namespace bnp
