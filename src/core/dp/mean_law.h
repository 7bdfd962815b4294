#pragma once

#include <stdexcept>
#include <vector>

#include "atom_tree.h"
#include "core/parallel/host.h"
#include "process.h"

namespace bnp {

struct UnsettledMean : std::runtime_error {
  UnsettledMean()
      : std::runtime_error(
            "The exact distribution of the mean did not converge for this base distribution. Use "
            "`dp_draws(object, \"mean\")`.") {}
};

// The distribution of the mean of a Dirichlet process, by inverting its characteristic function.
// The process has a mean, and more than one value.
class MeanLaw {
 public:
  MeanLaw(Host& host, const Process& process, Moments moments);

  // One more, within the range of a process that has no base. It replaces any added before.
  void add_observation(double place);

  // Roughly where the distribution lies, even under a heavy tail.
  double centre() const { return mean_; }
  double scale() const { return scale_; }
  // Roughly the nanoseconds spent so far, from counts that do not depend on the machine.
  double cost() const { return 40.0 * runs_ + 300.0 * nodes_; }

  double tail(double s, Tail side);
  // These two throw where the base is too irregular for the quadrature to settle. The first is the
  // lower tail, and leaves the quadrature as fine as that needed.
  double settled_tail(double s, double error);
  double quantile(double p, Tail side);

 private:
  void discretise_base(double split);
  Complex log_transform(Complex z, double s);

  Host& host_;
  const Process& process_;
  double mean_, scale_, step_ = 1.0 / 16;
  std::size_t runs_ = 0, nodes_ = 0;
  double added_value_ = 0, added_mass_ = 1;
  std::vector<double> base_values_, base_masses_;
  std::vector<AtomTree> trees_;
};

}  // namespace bnp
