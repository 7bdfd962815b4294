#include "categorical.h"

#include <algorithm>
#include <cmath>

#include "core/math/special.h"
#include "core/mixture/priors/partition_prior.h"

namespace bnp {

Categorical::Categorical(const KernelSettings& settings)
    : levels_(settings.categorical.levels),
      column_(settings.first_code()),
      width_(settings.width()) {
  std::map<double, Risings> tables;
  const auto risings = [&](double x) {
    if (tables.count(x) == 0) {
      std::vector<double> sums(settings.observations + 2);
      for (std::size_t n = 0; n + 1 < sums.size(); ++n) sums[n + 1] = sums[n] + std::log(x + n);
      tables[x] = std::make_shared<const std::vector<double>>(std::move(sums));
    }
    return tables[x];
  };
  for (std::size_t j = 0; j < levels_.size(); all_levels_ += levels_[j++]) {
    const auto at = [&](double shape) {
      return Column{all_levels_ + j, shape, risings(shape), risings(shape * levels_[j])};
    };
    const double shape = settings.categorical.shapes[j];
    // Equally likely: from clusters that keep to one level each, to levels that say nothing.
    for (int power = -5; power <= 2 && std::isnan(shape); ++power)
      choices_[j].push_back(at(std::pow(3, power)));
    columns_.push_back(at(std::isnan(shape) ? 1 : shape));
  }
}

Categorical::Cluster Categorical::empty_cluster() const {
  return {std::vector<int>(all_levels_ + levels_.size()), std::vector<double>(all_levels_)};
}

void Categorical::refresh(Cluster& c, std::size_t size) const {
  double* logs = c.logs.data();
  for (std::size_t j = 0; j < columns_.size(); ++j) {
    const int* counts = &c.counts[columns_[j].first];
    const double whole = log_step(columns_[j].whole, size - counts[levels_[j]]);
    for (std::size_t k = 0; k < levels_[j]; ++k)
      *logs++ = log_step(columns_[j].level, counts[k]) - whole;
  }
}

double Categorical::log_marginal(const Column& column, std::size_t levels, const Cluster& c,
                                 std::size_t size) const {
  const int* counts = &c.counts[column.first];
  double sum = -(*column.whole)[size - counts[levels]];
  for (std::size_t k = 0; k < levels; ++k) sum += (*column.level)[counts[k]];
  return sum;
}

double Categorical::log_marginal(const Cluster& c, std::size_t size) const {
  double sum = 0;
  for (std::size_t j = 0; j < columns_.size(); ++j)
    sum += log_marginal(columns_[j], levels_[j], c, size);
  return sum;
}

void Categorical::learn(Random& random,
                        const std::vector<std::pair<const Cluster*, std::size_t>>& clusters) {
  for (const auto& [j, choices] : choices_) {
    std::vector<double> logs(choices.size());
    for (std::size_t k = 0; k < choices.size(); ++k) {
      for (const auto& [c, size] : clusters)
        logs[k] += log_marginal(choices[k], levels_[j], *c, size);
    }
    columns_[j] = choices[pick_by_logs(logs, random.uniform())];
  }
}

void Categorical::save_hyperparameters(std::vector<double>& out) const {
  for (const auto& learned : choices_) out.push_back(columns_[learned.first].shape);
}

const double* Categorical::restore_hyperparameters(const double* from) {
  for (const auto& [j, choices] : choices_) {
    for (const Column& choice : choices) {
      if (std::abs(choice.shape / *from - 1) < 1e-9) columns_[j] = choice;
    }
    ++from;
  }
  return from;
}

void Categorical::add_logs(const std::vector<double>& logs, BlockRun run, double* out) const {
  if (levels_.empty()) return;
  run.first += column_ * kBlockSize;
  routines().add_level_logs({levels_.data(), levels_.size(), logs.data()}, run, width_, out);
}

// A row is a member of one cluster only, so members are few enough to take one at a time.
void Categorical::add_log_predictive(const Cluster& c, std::size_t size, const BlockQuery& query,
                                     double* out) const {
  if (levels_.empty()) return;
  add_logs(c.logs, {query.block, query.blocks, kBlockSize}, out);
  for (std::size_t lane = 0; lane < kBlockSize && query.label > 0; ++lane) {
    if (query.labels[lane] != query.label) continue;
    const Point x{query.block + lane};
    for (std::size_t j = 0; j < columns_.size(); ++j) {
      const Column& column = columns_[j];
      const std::size_t code = static_cast<std::ptrdiff_t>(x[column_ + j]);
      const int* counts = &c.counts[column.first];
      if (code == levels_[j]) continue;
      out[lane] += log_step(column.level, counts[code] - 1) -
                   log_step(column.whole, size - counts[levels_[j]] - 1) -
                   c.logs[column.first - j + code];
    }
  }
}

// On the log scale, since a small shape gives chances that underflow. All the columns share one
// batch of variates, which a DirichletSampler for each would not fill.
void Categorical::draw(Random& random, const Cluster& c, CategoricalAtom& p) const {
  if (levels_.empty()) return;
  p.logs.resize(all_levels_);
  std::vector<double>& shapes = p.chances;
  shapes.clear();
  for (std::size_t j = 0; j < columns_.size(); ++j) {
    for (std::size_t k = 0; k < levels_[j]; ++k)
      shapes.push_back(columns_[j].shape + c.counts[columns_[j].first + k]);
  }
  random.raised_gamma(shapes.data(), all_levels_, p.logs.data());
  routines().negative_log(p.logs.data(), all_levels_);
  for (std::size_t k = 0; k < all_levels_; ++k) {
    p.logs[k] = (shapes[k] < 1 ? std::log(random.uniform()) / shapes[k] : 0) - p.logs[k];
  }
  p.chances = p.logs;
  for (std::size_t j = 0, first = 0; j < levels_.size(); first += levels_[j++]) {
    const double whole = log_sum(&p.chances[first], levels_[j]);
    for (std::size_t k = first; k < first + levels_[j]; ++k) p.logs[k] -= whole;
  }
  p.chances = p.logs;
  routines().exp(p.chances.data(), all_levels_);
}

}  // namespace bnp
