// Columns that are independent within a cluster: a normal block, categories, and summed columns.
// settings.h gives their order.
#pragma once

#include <algorithm>
#include <vector>

#include "categorical.h"
#include "core/mixture/model_of.h"
#include "summed.h"

namespace bnp {

template <typename Normal>
class Product {
 public:
  struct Cluster {
    std::size_t size = 0;
    // Of the rows that take part in it. One with no normal cell observed would only slow the chain.
    typename Normal::Cluster normal;
    Categorical::Cluster categorical;
    std::vector<Summed::Cluster> summed;
  };
  struct Parameters {
    NormalAtom normal;
    CategoricalAtom categorical;
    std::vector<SummedAtom> summed;
  };

  explicit Product(const KernelSettings& settings)
      : normal_(settings),
        categorical_(settings),
        dimension_(settings.dimension()),
        width_(settings.width()) {
    for (std::size_t j = 0; j < settings.summed.size(); ++j) summed_.emplace_back(settings, j);
  }

  Cluster empty_cluster() const {
    return {0, normal_.empty_cluster(), categorical_.empty_cluster(),
            std::vector<Summed::Cluster>(summed_.size())};
  }

  void add(Cluster& c, Point x, int sign) const {
    if (c.size == 0) clear(c);
    c.size += sign;
    if (has_normal() && x[dimension_] != 0) normal_.add(c.normal, x, sign);
    categorical_.add(c.categorical, x, sign);
    for (std::size_t j = 0; j < summed_.size(); ++j) summed_[j].add(c.summed[j], x, sign);
  }

  void absorb(Cluster& c, const Cluster& other) const {
    c.size += other.size;
    if (c.normal.size == 0) {
      c.normal = other.normal;
    } else if (other.normal.size > 0) {
      normal_.absorb(c.normal, other.normal);
    }
    Categorical::absorb(c.categorical, other.categorical);
    for (std::size_t j = 0; j < summed_.size(); ++j) Summed::absorb(c.summed[j], other.summed[j]);
  }

  void refresh(Cluster& c) {
    if (c.size == 0) clear(c);
    if (has_normal()) normal_.refresh(c.normal);
    categorical_.refresh(c.categorical, c.size);
    for (std::size_t j = 0; j < summed_.size(); ++j) summed_[j].refresh(c.summed[j]);
  }

  double log_marginal(const Cluster& c) const {
    double sum = (c.normal.size > 0 ? normal_.log_marginal(c.normal) : 0) +
                 categorical_.log_marginal(c.categorical, c.size);
    for (std::size_t j = 0; j < summed_.size(); ++j) sum += summed_[j].log_marginal(c.summed[j]);
    return sum;
  }

  void log_predictive(const Cluster& c, const BlockQuery& query, double* out) const {
    if (has_normal()) normal_.log_predictive(c.normal, query, out);
    fill_the_rest({query.block, query.blocks, kBlockSize}, out, [&](std::size_t lane) {
      return query.offset[query.labels[lane] == query.label];
    });
    categorical_.add_log_predictive(c.categorical, c.size, query, out);
    for (std::size_t j = 0; j < summed_.size(); ++j)
      summed_[j].add_log_predictive(c.summed[j], query, out);
  }

  void marginalise(Cluster& c, OpenCells& missing, Points& points) const {
    normal_.marginalise(c.normal, missing, points);
  }

  void draw(Random& random, const Cluster& c, Parameters& p) const {
    if (has_normal()) normal_.draw(random, c.normal, p.normal);
    categorical_.draw(random, c.categorical, p.categorical);
    p.summed.resize(summed_.size());
    for (std::size_t j = 0; j < summed_.size(); ++j)
      summed_[j].draw(random, c.summed[j], p.summed[j]);
  }

  void log_density(const Parameters& p, double offset, BlockRun run, double* out) const {
    if (has_normal()) normal_.log_density(p.normal, offset, run, out);
    fill_the_rest(run, out, [offset](std::size_t) { return offset; });
    categorical_.add_log_density(p.categorical, run, out);
    for (std::size_t j = 0; j < summed_.size(); ++j)
      summed_[j].add_log_density(p.summed[j], run, out);
  }

  static AtomParts parts(const Parameters& p) {
    return {p.normal, p.categorical.chances.data(), p.summed.data()};
  }

  // Any cell may be missing, and then adds 0.
  template <typename ClusterOrParameters>
  double log_peak(const ClusterOrParameters& x) const {
    double sum = std::max(0.0, Normal::log_peak(x.normal));
    for (const Summed& part : summed_) sum += part.log_peak();
    return sum;
  }

  bool learns() const {
    return (has_normal() && normal_.learns()) || categorical_.learns() ||
           std::any_of(summed_.begin(), summed_.end(),
                       [](const Summed& part) { return part.learns(); });
  }

  void learn(Random& random, const std::vector<Cluster*>& clusters) {
    if (has_normal() && normal_.learns()) {
      std::vector<typename Normal::Cluster*> parts;
      for (Cluster* c : clusters) {
        if (c->normal.size > 0) parts.push_back(&c->normal);
      }
      normal_.learn(random, parts);
    }
    if (categorical_.learns()) {
      std::vector<std::pair<const Categorical::Cluster*, std::size_t>> parts;
      for (const Cluster* c : clusters) parts.push_back({&c->categorical, c->size});
      categorical_.learn(random, parts);
    }
    for (std::size_t j = 0; j < summed_.size(); ++j) {
      std::vector<Summed::Cluster*> parts;
      for (Cluster* c : clusters) parts.push_back(&c->summed[j]);
      if (summed_[j].learns()) summed_[j].learn(random, parts);
    }
  }

  double log_hyperprior() const {
    double sum = has_normal() ? normal_.log_hyperprior() : 0;
    for (const Summed& part : summed_) sum += part.log_hyperprior();
    return sum;
  }

  void save(const Cluster& c, std::vector<double>& out) const {
    if (has_normal()) {
      out.push_back(c.normal.size);
      normal_.save(c.normal, out);
    }
    out.insert(out.end(), c.categorical.counts.begin(), c.categorical.counts.end());
    for (const Summed::Cluster& part : c.summed) out.insert(out.end(), part.sums, part.sums + 2);
  }

  void restore(Cluster& c, const double* from) const {
    if (has_normal()) {
      c.normal.size = static_cast<std::size_t>(*from);
      from = normal_.restore(c.normal, from + 1);
    }
    for (int& count : c.categorical.counts) count = static_cast<int>(*from++);
    for (Summed::Cluster& part : c.summed) {
      std::copy_n(from, 2, part.sums);
      from += 2;
    }
  }

  void save_hyperparameters(std::vector<double>& out) const {
    if (has_normal()) normal_.save_hyperparameters(out);
    categorical_.save_hyperparameters(out);
    for (const Summed& part : summed_) part.save_hyperparameters(out);
  }

  void restore_hyperparameters(const double* from) {
    if (has_normal()) from = normal_.restore_hyperparameters(from);
    from = categorical_.restore_hyperparameters(from);
    for (Summed& part : summed_) from = part.restore_hyperparameters(from);
  }

 private:
  bool has_normal() const { return dimension_ > 0; }

  static void clear(Cluster& c) {
    c.normal.size = 0;
    std::fill(c.categorical.counts.begin(), c.categorical.counts.end(), 0);
    std::fill(c.summed.begin(), c.summed.end(), Summed::Cluster());
  }

  // Starts the rows that take no part in the normal block from their offsets.
  template <typename Offset>
  void fill_the_rest(BlockRun run, double* out, const Offset& offset) const {
    for (std::size_t b = 0; b < run.blocks; ++b) {
      const double* takes_part = run.first + (b * width_ + dimension_) * kBlockSize;
      for (std::size_t lane = 0; lane < kBlockSize; ++lane) {
        if (!has_normal() || takes_part[lane] == 0) out[b * run.out_stride + lane] = offset(lane);
      }
    }
  }

  Normal normal_;
  Categorical categorical_;
  std::vector<Summed> summed_;
  std::size_t dimension_, width_;
};

// A normal block by itself needs no product, and keeps its own abilities.
template <typename Normal>
std::unique_ptr<MixtureModel> model_around(const KernelSettings& settings) {
  if (settings.only_normal()) return std::make_unique<ModelOf<Normal>>(settings);
  return std::make_unique<ModelOf<Product<Normal>>>(settings);
}

}  // namespace bnp
