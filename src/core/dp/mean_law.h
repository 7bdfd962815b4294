#pragma once

#include <vector>

#include "atom_tree.h"
#include "core/parallel/host.h"
#include "process.h"

namespace bnp {

// The distribution of the mean of a Dirichlet process, by inverting its characteristic function.
// The process has a mean, and more than one value.
class MeanLaw {
 public:
  MeanLaw(Host& host, const Process& process, Moments moments);

  // One more, within the range of a process that has no base. It replaces any added before.
  void add_observation(double place);

  double tail(double s, Tail side);
  // Throws where the base is too irregular for the quadrature to settle.
  double quantile(double p, Tail side);

 private:
  void discretise_base(double split);
  Complex log_transform(Complex z, double s);

  Host& host_;
  const Process& process_;
  double mean_, scale_, step_ = 1.0 / 16;
  double added_value_ = 0, added_mass_ = 1;
  std::vector<double> base_values_, base_masses_;
  std::vector<AtomTree> trees_;
};

}  // namespace bnp
