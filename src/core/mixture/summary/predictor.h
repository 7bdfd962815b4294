// Densities and curves from stored draws. model.h describes them.
#pragma once

#include <optional>

#include "curve.h"
#include "interpolate.h"
#include "response.h"
#include "scorer.h"

namespace bnp {

// The log densities of a group of points in one draw after another, over those of any given rows.
template <typename Kernel>
class GroupDensity {
 public:
  using Draw = typename Scorer<Kernel>::Draw;

  GroupDensity(const Scorer<Kernel>& scorer, const Rows& points, const Rows* given,
               const RowGroup& group, Random& random)
      : scorer_(scorer), tile_(points, group), random_(random) {
    if (given) given_.emplace(*given, group);
  }

  void drawn(const Draw& draw, double* out) {
    scorer_.log_density(draw, tile_, random_, out);
    if (!given_) return;
    double below[kLongestTile];
    scorer_.log_density(draw, *given_, random_, below);
    for (std::size_t i = 0; i < tile_.length; ++i) out[i] -= below[i];
  }

  // `expected` has the same mean, and less noise where it can integrate out the weights and
  // parameters of the clusters that are small enough to make much.
  void drawn_and_expected(const Draw& draw, double* out, double* expected) {
    if (given_ || tile_.open.intervals() > 0) {
      drawn(draw, out);
      std::copy_n(out, tile_.length, expected);
      return;
    }
    const auto sum_of = [&](bool steady, bool by_atom, std::size_t rows, double* sums) {
      for (std::size_t k = 0; k < (by_atom ? draw.atoms.size() : draw.clusters.size()); ++k) {
        if ((k < draw.clusters.size() && draw.clusters[k].size >= kSteadySize) != steady) continue;
        by_atom ? scorer_.by_atom(draw, k, tile_, rows++, random_)
                : scorer_.by_cluster(draw, k, tile_, rows++, random_);
      }
      tile_.log_sums(rows, sums);
    };
    sum_of(true, true, 0, expected);
    std::copy_n(expected, tile_.width(), tile_.row(0));
    sum_of(false, true, 1, out);
    sum_of(false, false, 1, expected);
  }

 private:
  static constexpr std::size_t kSteadySize = 500;

  const Scorer<Kernel>& scorer_;
  Tile tile_;
  std::optional<Tile> given_;
  Random& random_;
};

template <typename Kernel>
std::vector<Estimate> evaluate_densities(const Scorer<Kernel>& scorer, const Rows& points,
                                         const Rows* given, const DensityRequest& request) {
  std::vector<Estimate> estimates(points.size());
  const std::size_t count = scorer.draws.size();
  scorer.for_each_group(
      {&points, given ? given : &points}, [&](const RowGroup& group, Random& random) {
        GroupDensity density(scorer, points, given, group, random);
        std::vector<double> values(group.size() * count), means(values.size());
        scorer.draws.visit(scorer.host, [&](std::size_t s, const auto& draw) {
          double drawn[kLongestTile], expected[kLongestTile];
          density.drawn_and_expected(draw, drawn, expected);
          for (std::size_t i = 0; i < group.size(); ++i) {
            values[i * count + s] = drawn[i];
            means[i * count + s] = expected[i];
          }
        });
        for (std::size_t i = 0; i < group.size(); ++i) {
          estimates[group[i]] = summarise_density(&values[i * count], &means[i * count],
                                                  scorer.stored, request, group[i]);
        }
      });
  return estimates;
}

template <typename Kernel>
std::vector<Estimate> predict_densities(const Scorer<Kernel>& scorer,
                                        const KernelSettings& settings, const Rows& points,
                                        const Rows* given, const DensityRequest& request) {
  if (settings.dimension() != 1 || points.size() < kLeastInterpolatedRows)
    return evaluate_densities(scorer, points, given, request);
  // Where a draw has more empty atoms than this, the later ones are too light to show.
  constexpr std::size_t kUnseenPeaks = 64;
  RowsOnLine line{points.values.column(0), points, {}};
  scorer.draws.visit(scorer.host, [&](std::size_t, const auto& draw) {
    for (std::size_t k = 0; k < std::min(draw.atoms.size(), draw.clusters.size() + kUnseenPeaks);
         ++k) {
      const NormalAtom& atom = scorer.kernel.parts(draw.atoms[k]).normal;
      line.peaks.push_back({atom.centre[0], 1 / std::sqrt(atom.precision[0])});
    }
  });
  return interpolate_estimates(line, scorer.draws.size(), [&](const RowGroup& chosen) {
    std::optional<RowSample> below;
    if (given) below.emplace(*given, chosen);
    const std::vector<double> log_jacobians = elements_at(request.log_jacobians, chosen);
    return evaluate_densities(scorer, RowSample(points, chosen).rows(),
                              below ? &below->rows() : nullptr,
                              {request.log, request.alpha, log_jacobians.data()});
  });
}

template <typename Kernel>
void log_densities_by_draw(const Scorer<Kernel>& scorer, const Rows& points, const Rows* given,
                           MatrixView<double> out) {
  scorer.for_each_group({&points, given ? given : &points},
                        [&](const RowGroup& group, Random& random) {
                          GroupDensity density(scorer, points, given, group, random);
                          scorer.draws.visit(scorer.host, [&](std::size_t s, const auto& draw) {
                            double logs[kLongestTile];
                            density.drawn(draw, logs);
                            for (std::size_t i = 0; i < group.size(); ++i)
                              out(s, group[i]) = logs[i];
                          });
                        });
}

template <typename Kernel>
std::vector<Estimate> evaluate_curves(const Scorer<Kernel>& scorer, const KernelSettings& settings,
                                      const Rows& given, const CurveRequest& request) {
  std::vector<Estimate> estimates(given.size() * request.at.columns);
  const std::size_t count = scorer.draws.size();
  scorer.for_each_group({&given}, [&](const RowGroup& group, Random& random) {
    Tile tile(given, group, request.response.normal);
    ResponseLaws laws(settings, request, tile);
    std::vector<double> values(group.size() * request.at.columns * count);
    scorer.draws.visit(scorer.host, [&](std::size_t s, const auto& draw) {
      laws.clear();
      for (std::size_t k = 0; k < draw.atoms.size(); ++k) {
        scorer.by_atom(draw, k, tile, k, random);
        laws.add(scorer.kernel.parts(draw.atoms[k]));
      }
      laws.evaluate(&values[s], count);
    });
    for (std::size_t cell = 0; cell < values.size() / count; ++cell) {
      estimates[group[cell % group.size()] + cell / group.size() * given.size()] =
          summarise_curve(&values[cell * count], scorer.stored, request);
    }
  });
  return estimates;
}

// A distribution function only rises, so it can hide no bump.
template <typename Kernel>
std::vector<Estimate> predict_curves(const Scorer<Kernel>& scorer, const KernelSettings& settings,
                                     const Rows& given, const CurveRequest& request) {
  const bool on_line = (request.curve == Curve::cdf || request.curve == Curve::survival) &&
                       request.at.columns == 1 && request.response.normal == 0u;
  if (!on_line || given.size() < kLeastInterpolatedRows)
    return evaluate_curves(scorer, settings, given, request);
  return interpolate_estimates(
      {request.at.column(0), given, {}}, scorer.draws.size(), [&](const RowGroup& chosen) {
        const std::vector<double> at = elements_at(request.at.column(0), chosen);
        CurveRequest fewer = request;
        fewer.at = {at.data(), at.size(), 1};
        return evaluate_curves(scorer, settings, RowSample(given, chosen).rows(), fewer);
      });
}

}  // namespace bnp
