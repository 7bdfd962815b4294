#include "line_moves.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/math/special.h"

namespace bnp {
namespace {

// A split draws three normal variates: the log odds of the masses, the gap between the means in
// pooled deviations, and the log ratio of the variances. A random `reach` scales the last two. It
// falls furthest for large atoms, whose halves must be alike to fit as well.
constexpr double kOddsSpread = 1.6, kGapSpread = 1.7, kRatioSpread = 0.9;
constexpr double kLeastReach = 0.3, kHalfShrunkMass = 300;
// The gap's variate stops here, so most pairs are refused a merge at no cost. That makes merges
// cheap enough to try more often than splits.
constexpr double kWidestGap = 3.5, kSplitShare = 0.4;
// Of the other steps. A sweep of the labels opens tiny clusters too.
constexpr double kBirthShare = 0.15;

// Births are log-uniform between this mass and a few times sqrt(n), past which few would last.
constexpr double kLeastBirth = 0.1;
constexpr double kBirthsPerRoot = 4;

// A mean error of 0.3 in the log ratio refuses about one proposal in seven.
constexpr double kChecksToAdapt = 10, kTolerableError = 0.3;
// Past this, a sweep of the labels is the cheaper way to move.
constexpr std::size_t kMostBins = 1024;

// With more, an atom is seldom proposed, and the two passes over the data go to waste.
constexpr std::size_t kAtomsPerStep = 3;

double reach_of(const LineAtom& whole, double shrink) {
  return 1 - (1 - kLeastReach) * shrink * whole.mass / (whole.mass + kHalfShrunkMass);
}

LineAtom merged(const LineAtom& a, const LineAtom& b) {
  const double mass = a.mass + b.mass, p = a.mass / mass, q = b.mass / mass, gap = b.mean - a.mean;
  return {mass, a.mean + q * gap, p * a.variance + q * b.variance + p * q * gap * gap};
}

}  // namespace

LineMoves::LineMoves(const Points& points, const Moves& moves)
    : points_(points),
      most_steps_(moves.line_steps),
      steps_(most_steps_),
      bins_(moves.line_bins),
      budget_(moves.line_budget),
      trajectory_share_(moves.trajectory_share) {
  follow_points();
}

void LineMoves::follow_points() {
  std::vector<double> sorted(points_.block(0), points_.block(0) + points_.size());
  if (!std::is_sorted(sorted.begin(), sorted.end())) std::sort(sorted.begin(), sorted.end());
  exact_ = SortedLikelihood(std::move(sorted));
  condense_points();
}

void LineMoves::condense_points() {
  condensed_ = condense(exact_.sorted(), points_.size(), bins_, guide_);
}

bool LineMoves::worthwhile() const {
  return steps_ == most_steps_ || steps_ * kAtomsPerStep >= accepted_.size();
}

void LineMoves::adapt() {
  steps_ = std::clamp<double>(budget_ / (bins_ * (1 + accepted_.size())), 1, most_steps_);
  if (checks_ < kChecksToAdapt) return;
  if (errors_ > kTolerableError * checks_ && bins_ < kMostBins) bins_ += bins_ / 2;
  guide_ = accepted_;
  condense_points();
  checks_ = errors_ = 0;
}

void LineMoves::run(Random& random, const LinePrior& prior, const std::vector<std::size_t>& others,
                    LineAtoms& atoms) {
  prior_ = prior;
  log_shape_constant_ = (prior.df * std::log(prior.scale / 2) + std::log(prior.mean_weight)) / 2 -
                        log_gamma(prior.df / 2) - kLogRootTwoPi;
  sketch_ = condensed_;
  LinePoints left_out;
  for (const std::size_t i : others) {
    sketch_.discount_nearest(points_[i][0]);
    left_out.add(points_[i][0], 1);
  }
  proposal_ = atoms;
  proposal_rows_.clear();
  const double start = sketch_proposal();
  accept(start);
  for (std::size_t i = 0; i < steps_; ++i) step(random);

  const auto exact = [&](const LineAtoms& of) {
    bumps_.clear();
    for (const LineAtom& atom : of) bumps_.push_back(atom.bump());
    return exact_(bumps_) - left_out.log_likelihood(bumps_);
  };
  const double error = exact(current_) - exact(atoms) - (current_log_likelihood_ - start);
  if (std::log(random.uniform()) < error) atoms = current_;
  accepted_ = atoms;
  ++checks_;
  errors_ += std::min(1.0, std::abs(error));
}

// The kind of move is random, as reversibility needs.
void LineMoves::step(Random& random) {
  proposal_ = current_;
  proposal_rows_ = current_rows_;
  const double root = std::sqrt(points_.size()), kind = random.uniform();
  double log_ratio;
  if (kind < trajectory_share_) {
    proposal_rows_.clear();
    log_ratio =
        hamiltonian_.propose(random, prior_, sketch_, 1 + random.index(1 + root), proposal_);
  } else {
    log_ratio = kind < 1 - kBirthShare ? split_or_merge(random) : birth_or_death(random);
  }
  if (!std::isfinite(log_ratio)) return;
  const double proposed = sketch_proposal();
  if (std::log(random.uniform()) < log_ratio + proposed - current_log_likelihood_) accept(proposed);
}

double LineMoves::birth_or_death(Random& random) {
  if (random.uniform() < 0.5) {
    return proposal_.empty() ? -kInfinity : -log_birth_ratio(take(random), current_.size());
  }
  const double most = kBirthsPerRoot * std::sqrt(points_.size());
  const double variance = prior_.scale / (2 * random.gamma(prior_.df / 2));
  proposal_.push_back({kLeastBirth * std::pow(most / kLeastBirth, random.uniform()),
                       prior_.mean + random.normal() * std::sqrt(variance / prior_.mean_weight),
                       variance});
  return log_birth_ratio(proposal_.back(), proposal_.size());
}

double LineMoves::log_birth_ratio(const LineAtom& born, std::size_t atoms_after) const {
  const double most = kBirthsPerRoot * std::sqrt(points_.size());
  if (born.mass < kLeastBirth || born.mass > most) return kInfinity;
  return prior_.log_birth(atoms_after) + prior_.log_mass_intensity(born.mass) +
         std::log(std::log(most / kLeastBirth) / atoms_after);
}

// Both keep the mass, the mean and the variance of the pair.
double LineMoves::split_or_merge(Random& random) {
  const bool splits = random.uniform() < kSplitShare;
  const double shrink = random.uniform();
  if (proposal_.size() < (splits ? 1 : 2)) return -kInfinity;
  const LineAtom taken = take(random);
  if (!splits) {
    const LineAtom other = take(random);
    proposal_.push_back(merged(taken, other));
    return -log_split_ratio(taken, other, reach_of(proposal_.back(), shrink), current_.size());
  }
  const double reach = reach_of(taken, shrink);
  const double odds = std::exp(kOddsSpread * random.normal()), p = 1 / (1 + odds), q = odds * p;
  const double shift = reach * kGapSpread * random.normal(),
               ratio = std::exp(reach * kRatioSpread * random.normal());
  const double pooled = taken.variance / (1 + p * q * shift * shift),
               gap = shift * std::sqrt(pooled), variance = pooled / (p + q * ratio);
  const LineAtom first{p * taken.mass, taken.mean - q * gap, variance},
      second{q * taken.mass, taken.mean + p * gap, ratio * variance};
  proposal_.insert(proposal_.end(), {first, second});
  return log_split_ratio(first, second, reach, proposal_.size());
}

// On the scale of log mass, mean and log variance, the Jacobian is the pooled deviation.
double LineMoves::log_split_ratio(const LineAtom& first, const LineAtom& second, double reach,
                                  std::size_t atoms_after) const {
  const LineAtom whole = merged(first, second);
  const double deviation =
      std::sqrt((first.mass * first.variance + second.mass * second.variance) / whole.mass);
  const double gap = (second.mean - first.mean) / (deviation * reach * kGapSpread);
  if (!(std::abs(gap) < kWidestGap)) return kInfinity;
  const double odds = std::log(second.mass / first.mass) / kOddsSpread,
               ratio = std::log(second.variance / first.variance) / (reach * kRatioSpread);
  const double log_proposal = -(odds * odds + gap * gap + ratio * ratio) / 2 - 3 * kLogRootTwoPi;
  const double volume = kOddsSpread * kGapSpread * kRatioSpread * reach * reach * deviation;
  return prior_.log_birth(atoms_after) + log_shape_constant_ - log_proposal +
         prior_.log_split_gain(first, second, whole,
                               volume / atoms_after * (1 - kSplitShare) / kSplitShare);
}

LineAtom LineMoves::take(Random& random) {
  const std::size_t k = random.index(proposal_.size());
  const LineAtom taken = std::exchange(proposal_[k], proposal_.back());
  proposal_rows_[k] = proposal_rows_.back();
  proposal_.pop_back();
  proposal_rows_.pop_back();
  return taken;
}

double LineMoves::sketch_proposal() {
  for (std::size_t added = 0; proposal_rows_.size() < proposal_.size(); ++added) {
    if (added == spare_rows_.size()) {
      spare_rows_.push_back(rows_.size());
      rows_.emplace_back();
    }
    std::vector<double>& row = rows_[spare_rows_[added]];
    row.resize(sketch_.width());
    sketch_.tabulate(sketch_.soften(proposal_[proposal_rows_.size()].bump()), row.data());
    proposal_rows_.push_back(spare_rows_[added]);
  }
  summed_rows_.clear();
  for (const std::size_t row : proposal_rows_) summed_rows_.push_back(rows_[row].data());
  return sketch_.log_likelihood(summed_rows_);
}

void LineMoves::accept(double log_likelihood) {
  current_.swap(proposal_);
  current_rows_.swap(proposal_rows_);
  current_log_likelihood_ = log_likelihood;
  spare_rows_.assign(rows_.size(), 0);
  std::iota(spare_rows_.begin(), spare_rows_.end(), 0);
  for (const std::size_t row : current_rows_) spare_rows_[row] = rows_.size();
  spare_rows_.erase(std::remove(spare_rows_.begin(), spare_rows_.end(), rows_.size()),
                    spare_rows_.end());
}

}  // namespace bnp
