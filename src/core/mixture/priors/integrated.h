// A partition prior with its hyperparameters integrated out, by quadrature.
#pragma once

#include <vector>

#include "core/parallel/host.h"
#include "partition_prior.h"

namespace bnp {

struct Integrated {
  double log_probability;
  // A draw given the partition.
  double strength, discount;
};

// `uniforms` has two numbers for each partition, which choose its draw. It may be null.
std::vector<Integrated> integrate_prior(Host& host, const PartitionPrior& prior,
                                        const std::vector<Sizes>& partitions,
                                        const double* uniforms);

// Of V(K), given the discount.
double integrated_log_factor(const PartitionPrior& prior, double discount, std::size_t clusters);

}  // namespace bnp
