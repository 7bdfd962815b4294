// Independent normal coordinates, each with a normal and inverse gamma prior.
#include "normal.h"
#include "product.h"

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
    p.precision = p.factor;
    p.constant = determinant.value() / 2 - dimension_ * kLogRootTwoPi;
  }

  void marginalise(Cluster& c, OpenCells& missing, Points& points) const {
    marginalise_with(c.factor, c, missing, points);
  }

  void learn(Random& random, const std::vector<Cluster*>& clusters) {
    drawn_.resize(clusters.size());
    for (std::size_t k = 0; k < clusters.size(); ++k) draw(random, *clusters[k], drawn_[k]);
    learn_given_atoms(random);
  }

  // These four are for one dimension.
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
  static void add_neighbours(Cluster& c, double centre, const PowerTotals& rows) {
    if (c.size == 0) c.origin[0] = centre, c.sums[0] = c.squares[0] = 0;
    const double shift = centre - c.origin[0], sum = rows.sum + rows.count * shift;
    c.size += static_cast<std::ptrdiff_t>(rows.count);
    c.sums[0] += sum;
    c.squares[0] += rows.squares + (rows.sum + sum) * shift;
  }
};

static_assert(kHasLineAtoms<DiagonalNormal>);

}  // namespace

std::unique_ptr<MixtureModel> diagonal_model(const KernelSettings& settings) {
  return model_around<DiagonalNormal>(settings);
}

}  // namespace bnp
