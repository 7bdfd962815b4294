// What a kernel provides. It has the types Cluster (with a `size`; at size 0 its other fields are
// stale) and Parameters, and these members:
//   empty_cluster(), add(cluster, point, sign), absorb(cluster, other)
//   refresh(cluster), after which these hold:
//     log_marginal(cluster), log_predictive(cluster, query, out), draw(random, cluster, parameters)
//     for rows that are not members, log_predictive() reads what was learned from the cluster alone
//     marginalise(cluster, missing, points), after which log_predictive() leaves out those cells
//   log_density(parameters, offset, blocks, out), parts(parameters)
//   log_peak(cluster or parameters), which no log_predictive() or log_density() exceeds
//   learns(), learn(random, every cluster), after which they need refreshing, log_hyperprior()
//   save(cluster, out), restore(cluster, from), save_hyperparameters(out),
//   restore_hyperparameters(from)
// The parts of a product (product.h) each read their own columns, and add to the output.
#pragma once

#include <type_traits>

namespace bnp {

// line_shape(), to_line(), from_line() and add_neighbours(): in one column, the atoms are normal
// densities. This is optional, and a kernel that means to have it asserts so.
template <typename Kernel, typename = void>
constexpr bool kHasLineAtoms = false;
template <typename Kernel>
constexpr bool kHasLineAtoms<Kernel, std::void_t<decltype(&Kernel::to_line)>> = true;

}  // namespace bnp
