#include "partitions.h"

#include "core/simd/routines.h"

namespace bnp {

void share_out(const SampledCells& sampled, const std::vector<int>& labels, Shares& shares) {
  const Overlaps overlaps(sampled, labels);
  shares.resize(sampled.size());
  for (std::size_t cell = 0; cell < shares.size(); ++cell) {
    if (!shares[cell].empty()) continue;
    const double total = overlaps.total(cell);
    for (const Overlaps::Entry& entry : overlaps[cell])
      shares[cell].push_back({entry.label, entry.count / total});
  }
}

std::vector<double> shares_kept(const SampledCells& sampled, const std::vector<int>& labels) {
  Shares shares;
  share_out(sampled, labels, shares);
  std::vector<double> kept(sampled.rows);
  for (std::size_t i = 0; i < sampled.rows; ++i) {
    for (std::size_t s = 0; s < sampled.draws; ++s) {
      for (const Share& part : shares[sampled.of(i)[s]]) {
        if (part.label == labels[i]) kept[i] += part.share;
      }
    }
    kept[i] /= sampled.draws;
  }
  return kept;
}

std::vector<double> rand_indices(const SampledCells& sampled, const std::vector<int>& labels) {
  const auto pairs = [](double count) { return count * (count - 1) / 2; };
  const Overlaps overlaps(sampled, labels);
  std::vector<double> sizes(sampled.rows), indices;
  double own = 0;
  for (const int label : labels) own += sizes[label]++;
  for (std::size_t s = 0; s < sampled.draws; ++s) {
    double theirs = 0, both = 0;
    for (std::size_t cell = sampled.firsts[s]; cell < sampled.firsts[s + 1]; ++cell) {
      theirs += pairs(overlaps.total(cell));
      for (const Overlaps::Entry& entry : overlaps[cell]) both += pairs(entry.count);
    }
    const double chance = own * (theirs / pairs(sampled.rows));
    indices.push_back(
        both == own && both == theirs ? 1 : (both - chance) / ((own + theirs) / 2 - chance));
  }
  return indices;
}

void similarity(Host& host, MatrixView<const int> labels, const std::vector<std::size_t>& rows,
                MatrixView<double> out) {
  const std::size_t draws = labels.columns;
  std::vector<int> by_row(rows.size() * draws);
  for (std::size_t s = 0; s < draws; ++s) {
    for (std::size_t i = 0; i < rows.size(); ++i) by_row[i * draws + s] = labels(rows[i], s);
  }
  host.run(rows.size(), 0.2 * by_row.size(), [&](std::size_t i) {
    for (std::size_t j = 0; j <= i; ++j) {
      const double matches = routines().count_equal(&by_row[i * draws], &by_row[j * draws], draws);
      out(i, j) = out(j, i) = matches / draws;
    }
  });
}

}  // namespace bnp
