// The model of any conjugate kernel.
#pragma once

#include "chain.h"
#include "core/mixture/summary/complete.h"
#include "core/mixture/summary/leave_out.h"
#include "core/mixture/summary/memberships.h"
#include "core/mixture/summary/predictor.h"

namespace bnp {

template <typename Kernel>
class ModelOf final : public MixtureModel {
 public:
  explicit ModelOf(const KernelSettings& settings) : settings_(settings), kernel_(settings) {}

  bool is_on_line() const override { return kHasLineAtoms<Kernel> && settings_.width() == 1; }
  Chain run(const ChainRows& data, const PartitionPrior& prior, const Schedule& schedule,
            Random& random, Host& host) const override {
    // Distances between codes mean little, so they serve only where there is nothing else.
    const std::size_t located =
        settings_.dimension() > 0 ? settings_.dimension() : settings_.width();
    return run_chain(kernel_, prior, data.rows(), data.places(), located, schedule, random, host);
  }
  std::vector<Estimate> densities(Host& host, Key key, const StoredDraws& draws, const Rows& points,
                                  const Rows* given, const DensityRequest& request) const override {
    return predict_densities(Scorer(host, kernel_, draws, key), settings_, points, given, request);
  }
  void draw_log_densities(Host& host, std::optional<Key> key, const StoredDraws& draws,
                          const Rows& points, const Rows* given,
                          MatrixView<double> out) const override {
    log_densities_by_draw(Scorer(host, kernel_, draws, key), points, given, out);
  }
  std::vector<Estimate> curves(Host& host, Key key, const StoredDraws& draws, const Rows& given,
                               const CurveRequest& request) const override {
    return predict_curves(Scorer(host, kernel_, draws, key), settings_, given, request);
  }
  void likeliest_clusters(Host& host, Key key, const StoredDraws& draws, const Rows& points,
                          MatrixView<int> out) const override {
    find_likeliest(Scorer(host, kernel_, draws, key_for_intervals(key, points)), points, out);
  }
  void classify(Host& host, Key key, const StoredDraws& draws, const Shares& shares,
                std::size_t labels, const Rows& points, const TakeChances& take) const override {
    classify_points(Scorer(host, kernel_, draws, key_for_intervals(key, points)), shares, labels,
                    points, take);
  }
  void complete(Host& host, Key key, const StoredDraws& draws, const Rows& rows,
                const std::vector<int>& from, MatrixView<double> out) const override {
    complete_rows(Scorer(host, kernel_, draws, key), settings_, rows, from, out);
  }
  void leave_out(Host& host, Key key, const StoredDraws& draws, const Rows& data,
                 MatrixView<const int> labels, MatrixView<double> out) const override {
    leave_rows_out(host, kernel_, key, draws, data, labels, out);
  }

 private:
  static std::optional<Key> key_for_intervals(Key key, const Rows& rows) {
    for (std::size_t j = 0; j < rows.lower.columns; ++j) {
      for (std::size_t i = 0; i < rows.size(); ++i) {
        if (rows.is_open(i, j) && !rows.is_missing(i, j)) return key;
      }
    }
    return std::nullopt;
  }

  KernelSettings settings_;
  Kernel kernel_;
};

}  // namespace bnp
