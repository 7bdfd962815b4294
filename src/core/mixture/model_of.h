// The model of any conjugate kernel.
#pragma once

#include "chain.h"
#include "core/mixture/summary/predictor.h"

namespace bnp {

template <typename Kernel>
class ModelOf final : public MixtureModel {
 public:
  explicit ModelOf(Kernel kernel) : kernel_(std::move(kernel)) {}

  bool has_line_atoms() const override { return kHasLineAtoms<Kernel>; }
  Chain run(MatrixView<const double> data, const PartitionPrior& prior, const Schedule& schedule,
            Random& random, Host& host) const override {
    return run_chain(kernel_, prior, data, schedule, random, host);
  }
  std::vector<Estimate> predict(Host& host, Key key, const StoredDraws& draws,
                                MatrixView<const double> points,
                                const Request& request) const override {
    return Predictor(host, kernel_, draws, key, points).predict(request);
  }
  void draw_log_densities(Host& host, std::optional<Key> key, const StoredDraws& draws,
                          MatrixView<const double> points, MatrixView<double> out) const override {
    Predictor(host, kernel_, draws, key, points).draw_log_densities(out);
  }
  void likeliest_clusters(Host& host, const StoredDraws& draws, MatrixView<const double> points,
                          MatrixView<int> out) const override {
    Predictor(host, kernel_, draws, std::nullopt, points).likeliest_clusters(out);
  }
  void classify(Host& host, const StoredDraws& draws, const Shares& shares, std::size_t labels,
                MatrixView<const double> points, const TakeChances& take) const override {
    Predictor(host, kernel_, draws, std::nullopt, points).classify(shares, labels, take);
  }

 private:
  Kernel kernel_;
};

}  // namespace bnp
