#include "integrated.h"

#include <map>

namespace bnp {
namespace {

std::vector<double> logs_of(const std::vector<Strength>& strengths) {
  std::vector<double> logs;
  for (const Strength& strength : strengths) logs.push_back(strength.log_term);
  return logs;
}

double log_total(std::vector<double> logs) {
  return logs.empty() ? -kInfinity : log_sum(logs.data(), logs.size());
}

// Partitions repeat the same few sizes and counts.
template <typename Value>
const Value& remembered(std::map<std::size_t, Value>& known, std::size_t key,
                        const std::function<Value()>& find) {
  const auto at = known.find(key);
  return at != known.end() ? at->second : known[key] = find();
}

}  // namespace

double integrated_log_factor(const PartitionPrior& prior, double discount, std::size_t clusters) {
  return log_total(logs_of(prior.strength_nodes(discount, clusters)));
}

std::vector<Integrated> integrate_prior(Host& host, const PartitionPrior& prior,
                                        const std::vector<Sizes>& partitions,
                                        const double* uniforms) {
  const std::vector<Atom> nodes = prior.discount_nodes();
  std::vector<std::vector<double>> terms(partitions.size());
  for (const Atom& node : nodes) {
    std::map<std::size_t, double> factors, growths;
    for (std::size_t s = 0; s < partitions.size(); ++s) {
      if (s % 256 == 0) host.checkpoint();
      const std::size_t count = partitions[s].size();
      double sum = remembered<double>(factors, count, [&] {
        return std::log(node.mass) + integrated_log_factor(prior, node.value, count);
      });
      for (const std::size_t size : partitions[s]) {
        sum += remembered<double>(growths, size, [&] { return log_growths({size}, node.value); });
      }
      terms[s].push_back(sum);
    }
  }
  std::vector<Integrated> found;
  for (std::size_t s = 0; s < partitions.size(); ++s) {
    found.push_back({log_total(terms[s]), 0, 0});
    if (!uniforms || found[s].log_probability == -kInfinity) continue;
    found[s].discount = nodes[pick_by_logs(terms[s], uniforms[2 * s])].value;
    const std::vector<Strength> strengths =
        prior.strength_nodes(found[s].discount, partitions[s].size());
    found[s].strength = strengths[pick_by_logs(logs_of(strengths), uniforms[2 * s + 1])].value;
  }
  return found;
}

}  // namespace bnp
