#include "interpolate.h"

#include <algorithm>
#include <cmath>

#include "core/math/special.h"

namespace bnp {
namespace {

constexpr std::size_t kLongestSpan = 512;
// In units of sd / sqrt(draws), which is the Monte Carlo error of a mean of independent draws. That
// of a deviation is 0.7, and of a 95% limit 2.7. Limits have kinks, where two draws cross.
constexpr Estimate kTolerance = {0.03, 0.03, 0.04, 0.04};

// Ranks in the sorted rows. The estimates at both are known.
struct Span {
  std::size_t first, last;
  // One check can pass by luck, so the span that it was halved from must have come near too.
  bool promising = false;
};

class Interpolator {
 public:
  Interpolator(const RowsOnLine& line, std::size_t draws, const EvaluateRows& evaluate)
      : rows_(line.rows),
        evaluate_(evaluate),
        root_draws_(std::sqrt(draws)),
        order_(order_of({{line.places, rows_.size(), 1}, {}, {}})),
        estimates_(rows_.size()),
        peaks_(line.peaks) {
    if (rows_.values.columns > 1) {
      std::stable_sort(order_.begin(), order_.end(),
                       [&](std::size_t i, std::size_t j) { return compare(i, j) < 0; });
    }
    for (const std::size_t i : order_) places_.push_back(line.places[i]);
    std::sort(peaks_.begin(), peaks_.end(), [](Peak a, Peak b) { return a.place < b.place; });
  }

  std::vector<Estimate> run() {
    for (std::vector<Span> spans = first_spans(); !spans.empty();) spans = halve(spans);
    return std::move(estimates_);
  }

 private:
  // By all but the first column, with open cells last.
  int compare(std::size_t i, std::size_t j) const {
    for (std::size_t column = 1; column < rows_.values.columns; ++column) {
      const auto key = [&](std::size_t row) {
        return rows_.is_open(row, column) ? kInfinity : rows_.values(row, column);
      };
      if (key(i) != key(j)) return key(i) < key(j) ? -1 : 1;
    }
    return 0;
  }

  bool continues(std::size_t rank) const {
    if (rank + 1 == order_.size() || !std::isfinite(places_[rank + 1] - places_[rank]))
      return false;
    for (std::size_t column = 1; column < rows_.lower.columns; ++column) {
      if (rows_.is_open(order_[rank], column)) return false;
    }
    return compare(order_[rank], order_[rank + 1]) == 0;
  }

  Estimate& at(std::size_t rank) { return estimates_[order_[rank]]; }

  void evaluate(const std::vector<std::size_t>& ranks) {
    std::vector<std::size_t> rows;
    for (const std::size_t rank : ranks) rows.push_back(order_[rank]);
    const std::vector<Estimate> found = evaluate_(rows);
    for (std::size_t k = 0; k < rows.size(); ++k) estimates_[rows[k]] = found[k];
  }

  static void keep_if_hollow(Span span, std::vector<Span>& spans) {
    if (span.last > span.first + 1) spans.push_back(span);
  }

  std::vector<Span> first_spans() {
    std::vector<std::size_t> ends = {0};
    std::vector<Span> spans;
    for (std::size_t rank = 1; rank < order_.size(); ++rank) {
      if (continues(rank - 1) && continues(rank) && rank < ends.back() + kLongestSpan) continue;
      keep_if_hollow({ends.back(), rank}, spans);
      ends.push_back(rank);
    }
    evaluate(ends);
    return spans;
  }

  // Returns the halves that are still open.
  std::vector<Span> halve(const std::vector<Span>& spans) {
    std::vector<std::size_t> middles;
    for (const Span span : spans) middles.push_back(middle_of(span));
    evaluate(middles);
    std::vector<Span> open;
    for (std::size_t k = 0; k < spans.size(); ++k) {
      const auto [first, last, promising] = spans[k];
      const bool settled = promising && fits(spans[k], middles[k], 1) && !could_hide(spans[k]);
      // Halving a span quarters the error of a smooth curve.
      const bool near = fits(spans[k], middles[k], 4);
      for (const Span half : {Span{first, middles[k], near}, Span{middles[k], last, near}}) {
        if (!settled) keep_if_hollow(half, open);
        for (std::size_t rank = half.first + 1; rank < half.last && settled; ++rank)
          at(rank) = between(half, rank);
      }
    }
    return open;
  }

  // The inner row nearest the centre, where the error is greatest.
  std::size_t middle_of(Span span) const {
    const double centre = places_[span.first] / 2 + places_[span.last] / 2;
    return std::min_element(
               &places_[span.first + 1], &places_[span.last],
               [&](double a, double b) { return std::abs(a - centre) < std::abs(b - centre); }) -
           places_.data();
  }

  Estimate between(Span span, std::size_t rank) {
    const double share =
        (places_[rank] - places_[span.first]) / (places_[span.last] - places_[span.first]);
    const Estimate &a = at(span.first), &b = at(span.last);
    const auto mix = [&](double Estimate::*field) {
      return a.*field + share * (b.*field - a.*field);
    };
    return {mix(&Estimate::estimate), mix(&Estimate::sd), mix(&Estimate::low),
            mix(&Estimate::high)};
  }

  bool fits(Span span, std::size_t rank, double slack) {
    const Estimate guess = between(span, rank), &found = at(rank);
    const auto close = [&](double Estimate::*field) {
      return std::abs(guess.*field - found.*field) * root_draws_ <=
             slack * kTolerance.*field * found.sd;
    };
    return close(&Estimate::estimate) && close(&Estimate::sd) && close(&Estimate::low) &&
           close(&Estimate::high);
  }

  bool could_hide(Span span) const {
    // A bump reaches a few widths to each side.
    const double length = places_[span.last] - places_[span.first],
                 low = places_[span.first] - 3 * length, high = places_[span.last] + 3 * length;
    auto peak = std::partition_point(peaks_.begin(), peaks_.end(),
                                     [&](Peak each) { return each.place < low; });
    for (; peak != peaks_.end() && peak->place <= high; ++peak) {
      if (peak->width < length) return true;
    }
    return false;
  }

  const Rows& rows_;
  const EvaluateRows& evaluate_;
  double root_draws_;
  std::vector<std::size_t> order_;
  // In that order.
  std::vector<double> places_;
  std::vector<Estimate> estimates_;
  std::vector<Peak> peaks_;
};

}  // namespace

std::vector<Estimate> interpolate_estimates(const RowsOnLine& line, std::size_t draws,
                                            const EvaluateRows& evaluate) {
  return Interpolator(line, draws, evaluate).run();
}

}  // namespace bnp
