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
                                MatrixView<const double> points, bool cumulative,
                                double alpha) const override {
    return Predictor(kernel_).predict(host, key, draws, points, cumulative, alpha);
  }
  void draw_densities(Host& host, Key key, const StoredDraws& draws,
                      MatrixView<const double> points, MatrixView<double> out) const override {
    Predictor(kernel_).draw_densities(host, key, draws, points, out);
  }
  void classify(Host& host, const StoredDraws& draws, MatrixView<const double> shares,
                MatrixView<const double> points, MatrixView<double> out) const override {
    Predictor(kernel_).classify(host, draws, shares, points, out);
  }

 private:
  Kernel kernel_;
};

}  // namespace bnp
