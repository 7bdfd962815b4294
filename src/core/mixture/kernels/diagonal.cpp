// Independent normal coordinates, each with a normal and inverse gamma prior.
#include "core/mixture/model_of.h"
#include "normal.h"

namespace bnp {
namespace {

class DiagonalNormal : public NormalKernel<true> {
 public:
  using NormalKernel::NormalKernel;

  void refresh(Cluster& c) {
    update_posterior(c);
    LogProduct determinant;
    for (double& scale : c.factor) {
      determinant.times(scale);
      scale = 1 / scale;
    }
    update_terms(c, determinant.value());
  }

  void draw(Random& random, const Cluster& c, Parameters& p) const {
    p.centre.resize(dimension_);
    p.factor.resize(dimension_);
    random.normal(dimension_, p.centre.data());
    random.gamma((prior_.df + c.size) / 2, dimension_, p.factor.data());
    LogProduct determinant;
    p.distance = 0;
    for (std::size_t j = 0; j < dimension_; ++j) {
      const double precision = p.factor[j] = std::max(1e-200, 2 * p.factor[j] * c.factor[j]);
      p.centre[j] =
          c.centre[j] + p.centre[j] / std::sqrt(precision * (prior_.mean_weight + c.size));
      p.distance += precision * (p.centre[j] - prior_.mean[j]) * (p.centre[j] - prior_.mean[j]);
      determinant.times(precision);
    }
    p.precisions = p.factor;
    p.constant = determinant.value() / 2 - dimension_ * kLogRootTwoPi;
  }

  // These four are for one dimension.
  double cdf(const Parameters& p, Point x) const {
    return normal_tail((x[0] - p.centre[0]) * std::sqrt(p.precisions[0]), Tail::lower);
  }
  LineShape line_shape() const {
    return {prior_.mean[0], prior_.mean_weight, prior_.df, prior_.scale[0]};
  }
  static LineAtom to_line(double mass, const Parameters& p) {
    return {mass, p.centre[0], 1 / p.factor[0]};
  }
  static void from_line(const LineAtom& atom, Parameters& p) {
    p.centre = {atom.mean};
    p.factor = {1 / atom.variance};
    p.constant = -std::log(atom.variance) / 2 - kLogRootTwoPi;
  }
};

static_assert(kHasCdf<DiagonalNormal> && kHasLineAtoms<DiagonalNormal>);

}  // namespace

std::unique_ptr<MixtureModel> diagonal_normal_model(const NormalSettings& settings,
                                                    std::size_t observations) {
  return std::make_unique<ModelOf<DiagonalNormal>>(DiagonalNormal(settings, observations));
}

}  // namespace bnp
