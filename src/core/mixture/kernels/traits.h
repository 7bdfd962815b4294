// What a kernel provides. It has the types Cluster (with a `size`; at size 0 its other fields are
// stale) and Parameters, reads only its own columns of a block of rows, and has these members:
//   empty_cluster(), add(cluster, point, sign), absorb(cluster, other)
//   refresh(cluster), after which these hold:
//     log_marginal(cluster), log_predictive(cluster, query, out), draw(random, cluster, parameters)
//     log_predictive() reads the learned hyperparameters from the cluster, never from the kernel
//   log_density(parameters, offset, blocks, out)
//   log_peak(cluster or parameters), which no log_predictive() or log_density() exceeds
//   learns(), learn(random, parameters of every cluster), log_hyperprior()
//   save(cluster, out), restore(cluster, from), save_hyperparameters(out),
//   restore_hyperparameters(from)
// The abilities below are optional. A kernel's file asserts the ones that it means to have.
#pragma once

#include <type_traits>

namespace bnp {

// cdf(parameters, point), for one column.
template <typename Kernel, typename = void>
constexpr bool kHasCdf = false;
template <typename Kernel>
constexpr bool kHasCdf<Kernel, std::void_t<decltype(&Kernel::cdf)>> = true;

// line_shape(), to_line() and from_line(): in one column, the atoms are normal densities.
template <typename Kernel, typename = void>
constexpr bool kHasLineAtoms = false;
template <typename Kernel>
constexpr bool kHasLineAtoms<Kernel, std::void_t<decltype(&Kernel::to_line)>> = true;

}  // namespace bnp
