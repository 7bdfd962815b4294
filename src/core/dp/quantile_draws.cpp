// The share of a stretch of the line that falls in its left part is beta, and each part is a
// Dirichlet process again. So a draw halves the stretch that holds its quantile, and never needs
// the other weights. All the draws of a block descend together, to fill the vector registers.
#include "quantile_draws.h"

#include <algorithm>

#include "core/dirichlet/dirichlet.h"

namespace bnp {
namespace {

constexpr std::size_t kDrawsInABlock = 256;
// With less measure than this, a stretch has its weight on one atom but for a chance of that order.
constexpr double kOneAtom = 1e-10;

// Some observed values, and the part of the base between two of its probabilities.
struct Stretch {
  std::size_t first, last;
  double from, to;

  std::size_t values() const { return last - first; }
};

// A stretch in one draw: the weight before it, its own weight, and the quantiles that it holds.
struct Search {
  Stretch stretch;
  double before, weight;
  std::size_t draw, first_quantile, last_quantile;
};

class Descent {
 public:
  Descent(const Process& process, const double* probabilities, Random& random,
          MatrixView<double> out)
      : process_(process), probabilities_(probabilities), random_(random), out_(out) {}

  void run(Host& host) {
    // The extremes of the support are not random.
    std::size_t first = 0, last = out_.columns;
    for (; first < last && probabilities_[first] == 0; ++first) fill(first, process_.lowest());
    for (; first < last && probabilities_[last - 1] == 1; --last)
      fill(last - 1, process_.highest());
    const Stretch line{0, process_.size, 0, process_.base ? 1.0 : 0.0};
    for (std::size_t draw = 0; draw < out_.rows; ++draw) follow({line, 0, 1, draw, first, last});
    while (!open_.empty()) {
      host.checkpoint();
      split_all();
    }
    if (in_base_.empty()) return;
    process_.base->quantiles(levels_.data(), levels_.size(), Tail::lower);
    for (std::size_t i = 0; i < in_base_.size(); ++i) answer(in_base_[i], levels_[i]);
  }

 private:
  void fill(std::size_t quantile, double x) { std::fill_n(out_.column(quantile), out_.rows, x); }

  double measure(const Stretch& s) const {
    return process_.concentration * (s.to - s.from) +
           (process_.observed_before(s.last) - process_.observed_before(s.first));
  }

  static std::size_t middle(const Stretch& s) { return s.first + (s.values() + 1) / 2; }

  // `level` is the base's probability up to the last value of the left part.
  static std::pair<Stretch, Stretch> halve(const Stretch& s, double level) {
    level = s.values() == 0 ? (s.from + s.to) / 2 : std::clamp(level, s.from, s.to);
    // One value at the right end of its stretch is split off from the base before it.
    const std::size_t split = s.values() == 1 && level == s.to ? s.first : middle(s);
    return {{s.first, split, s.from, level}, {split, s.last, level, s.to}};
  }

  void answer(const Search& search, double x) {
    for (std::size_t k = search.first_quantile; k < search.last_quantile; ++k) {
      out_(search.draw, k) = x;
    }
  }

  void follow(const Search& search) {
    if (search.first_quantile == search.last_quantile) return;
    const Stretch& s = search.stretch;
    const double width = s.to - s.from;
    if (s.values() == 1 && width == 0) {
      answer(search, process_.values[s.first]);
    } else if (s.values() == 0 && (process_.concentration * width < kOneAtom || width < 1e-15)) {
      in_base_.push_back(search);
      levels_.push_back(std::min(s.from + width * random_.uniform(), 1 - kEpsilon / 2));
    } else {
      open_.push_back(search);
    }
  }

  // The base's probability at the value where each search splits.
  std::vector<double> split_levels(const std::vector<Search>& searches) const {
    std::vector<double> levels;
    if (!process_.base) return levels;
    for (const Search& search : searches) {
      if (search.stretch.values() > 0)
        levels.push_back(process_.values[middle(search.stretch) - 1]);
    }
    process_.base->tails(levels.data(), levels.size(), Tail::lower);
    return levels;
  }

  void split_all() {
    std::swap(open_, splitting_);
    open_.clear();
    const std::size_t count = splitting_.size();
    const std::vector<double> levels = split_levels(splitting_);
    halves_.resize(count);
    shapes_.resize(2 * count);
    shares_.resize(2 * count);
    for (std::size_t i = 0, used = 0; i < count; ++i) {
      const Stretch& s = splitting_[i].stretch;
      halves_[i] = halve(s, process_.base && s.values() > 0 ? levels[used++] : 0);
      shapes_[i] = measure(halves_[i].first);
      shapes_[count + i] = measure(halves_[i].second);
    }
    sampler_.draw(random_, shapes_.data(), false, {shares_.data(), count, 2});

    for (std::size_t i = 0; i < count; ++i) {
      const Search& s = splitting_[i];
      const double left = s.weight * shares_[i], right = s.weight * shares_[count + i];
      // A part with no weight holds no quantile, whatever rounding says.
      const double edge = right == 0 ? kInfinity : s.before + left;
      std::size_t split = s.first_quantile;
      while (split < s.last_quantile && probabilities_[split] <= edge) ++split;
      follow({halves_[i].first, s.before, left, s.draw, s.first_quantile, split});
      follow({halves_[i].second, edge, right, s.draw, split, s.last_quantile});
    }
  }

  const Process& process_;
  const double* probabilities_;
  Random& random_;
  MatrixView<double> out_;
  DirichletSampler sampler_;
  std::vector<Search> open_, splitting_, in_base_;
  std::vector<std::pair<Stretch, Stretch>> halves_;
  std::vector<double> shapes_, shares_, levels_;
};

}  // namespace

void draw_quantiles(Host& host, Key key, const Process& process, const double* probabilities,
                    MatrixView<double> out) {
  const Blocks blocks{out.rows, std::max<std::size_t>(1, kDrawsInABlock / (1 + out.columns / 16))};
  host.run(blocks.count(), process.thread_safe() ? 300.0 * blocks.size * out.columns : 0,
           [&](std::size_t block) {
             Random random(key, block);
             Descent(process, probabilities, random,
                     out.row_block(blocks.first(block), blocks.length(block)))
                 .run(host);
           });
}

}  // namespace bnp
