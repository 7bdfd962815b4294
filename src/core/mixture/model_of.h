// The model of a conjugate kernel. A kernel has the types Cluster (with a `size`; at size 0 its
// other fields are stale) and Parameters, and these members:
//   empty_cluster(), add(cluster, point, sign), absorb(cluster, other)
//   refresh(cluster), after which these hold:
//     log_marginal(cluster), log_predictive(cluster, query, out), draw(random, cluster, parameters)
//     log_predictive() reads the learned hyperparameters from the cluster, never from the kernel
//   log_density(parameters, offset, blocks, out), cdf(parameters, point)
//   log_peak(cluster or parameters), which no log_predictive() or log_density() exceeds
//   learns(), learn(random, parameters of every cluster)
//   save(cluster, out), restore(cluster, from), save_hyperparameters(out),
//   restore_hyperparameters(from)
//   kHasLineAtoms, and if so line_prior(), to_line() and from_line()
#pragma once

#include "chain.h"
#include "predictor.h"

namespace bnp {

template <typename Kernel>
class ModelOf final : public MixtureModel {
 public:
  explicit ModelOf(Kernel kernel) : kernel_(std::move(kernel)) {}

  Chain run(MatrixView<const double> data, DirichletPrior prior, const Schedule& schedule,
            Random& random, Host& host) const override {
    return run_chain(kernel_, std::move(prior), data, schedule, random, host);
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
