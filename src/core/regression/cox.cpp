#include "cox.h"

#include <algorithm>
#include <cmath>

namespace bnp {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

// The means of this many cells fit in the first-level cache.
constexpr std::size_t kMeansAtOnce = 16;
// Until some predictor has moved this far, the old information is within 10% of the new, and
// usually within 0.1%.
constexpr double kStaleMove = 0.05;
// A risk set whose rows all have weight 0 has no events either.
constexpr double kLeastRisk = 1e-150;

VectorXd first_lane(const std::vector<double>& sums, std::size_t size) {
  return Eigen::Map<const VectorXd, 0, Eigen::InnerStride<kLanes>>(sums.data(), size);
}

bool is_tied(const RiskCell& cell) { return cell.last_node - cell.first_node > 1; }

}  // namespace

PartialLikelihood::PartialLikelihood(const RiskSets& sets, std::size_t size, const double* weights)
    : sets_(sets),
      size_(size),
      stride_(sets.stride),
      weights_(weights),
      risks_(sets.source.size() * kLanes),
      observed_(stride_ * kLanes),
      information_(stride_ * stride_ * kLanes),
      at_risk_(stride_ * kLanes),
      dying_(stride_ * kLanes),
      means_(kMeansAtOnce * stride_ * kLanes),
      mean_weights_(kMeansAtOnce * kLanes),
      events_(sets.cells.size(), Lanes::Zero()),
      cumulative_(sets.cells.size() + 1, Lanes::Zero()),
      spared_(sets.cells.size()) {
  for (std::size_t c = 0; c < sets.cells.size(); ++c) {
    for (std::size_t i = sets.cells[c].first; i < sets.cells[c].last; ++i) {
      const Eigen::Map<const VectorXd> row(sets.tile(i, 1).values, size);
      longest_row_ = std::max(longest_row_, row.squaredNorm());
      if (i < sets.cells[c].first_event) continue;
      events_[c] += lanes_at(weights, sets.source[i]);
      add_moments(weights + sets.source[i] * kLanes, i, 1, observed_);
    }
  }
  longest_row_ = std::sqrt(longest_row_);
}

void PartialLikelihood::add_moments(const double* risks, std::size_t first, std::size_t rows,
                                    std::vector<double>& to) const {
  const double one = 1;
  routines().add_products(risks, &one, 0, sets_.tile(first, rows), size_, to.data());
}

void PartialLikelihood::find_risks(Host& host, const std::vector<double>& coefficients) {
  const Blocks tiles{sets_.source.size(), kRowsInTile};
  for (std::size_t t = 0; t < tiles.count(); ++t) {
    if (t % 256 == 0) host.checkpoint();
    const std::size_t first = tiles.first(t), rows = tiles.length(t);
    double* risks = risks_.data() + first * kLanes;
    routines().linear_predictors(sets_.tile(first, rows), size_, sets_.start.data() + first,
                                 coefficients.data(), risks);
    routines().exp(risks, rows * kLanes);
    for (std::size_t i = 0; i < rows; ++i) {
      lanes_at(risks, i) *= lanes_at(weights_, sets_.source[first + i]);
    }
  }
}

template <typename Visit>
void PartialLikelihood::sweep(Host& host, bool moments, const Visit& visit) {
  const double* risks = risks_.data();
  const std::size_t count = sets_.cells.size();
  Lanes risk = Lanes::Zero();
  for (std::size_t c = 0; c < count; ++c) {
    if (c % 256 == 0) host.checkpoint();
    const RiskCell& cell = sets_.cells[c];
    if (cell.fresh) {
      risk.setZero();
      std::fill(at_risk_.begin(), at_risk_.end(), 0.0);
    }
    for (std::size_t k = cell.first_leaver; k < cell.last_leaver && !cell.fresh; ++k) {
      const Lanes less = -lanes_at(risks, sets_.leavers[k]);
      risk += less;
      if (moments) add_moments(less.data(), sets_.leavers[k], 1, at_risk_);
    }
    Lanes dying = Lanes::Zero();
    for (std::size_t i = cell.first; i < cell.first_event; ++i) risk += lanes_at(risks, i);
    for (std::size_t i = cell.first_event; i < cell.last; ++i) dying += lanes_at(risks, i);
    // Rounding in what has left must not make a risk negative.
    risk = risk.max(0) + dying;
    if (moments) {
      add_moments(risks + cell.first * kLanes, cell.first, cell.last - cell.first, at_risk_);
    }
    if (moments && is_tied(cell)) {
      std::fill(dying_.begin(), dying_.end(), 0.0);
      add_moments(risks + cell.first_event * kLanes, cell.first_event, cell.last - cell.first_event,
                  dying_);
    }

    const Lanes zero = Lanes::Zero();
    CellTerms terms{events_[c], {zero, zero}, {zero, zero, zero}};
    for (std::size_t k = cell.first_node; k < cell.last_node; ++k) {
      const TieNode node = sets_.nodes[k];
      const Lanes per_risk = (risk - node.gone * dying).max(kLeastRisk).inverse();
      const Lanes hazard = node.share * terms.events * per_risk, bend = hazard * per_risk;
      terms.hazard[0] += hazard;
      terms.bend[0] += bend;
      if (node.gone == 0) continue;
      terms.hazard[1] += node.gone * hazard;
      terms.bend[1] += node.gone * bend;
      terms.bend[2] += node.gone * node.gone * bend;
    }
    cumulative_[c] = terms.hazard[0];
    spared_[c] = terms.hazard[1];
    visit(c, terms, risk, dying);
  }
  for (std::size_t c = count; c-- > 1;) {
    if (sets_.cells[c - 1].stratum == sets_.cells[c].stratum) cumulative_[c - 1] += cumulative_[c];
  }
}

void PartialLikelihood::subtract_mean(const Lanes& weight, const std::vector<double>& sums) {
  std::copy(sums.begin(), sums.end(), means_.begin() + waiting_ * sums.size());
  lanes_at(mean_weights_.data(), waiting_) = -weight;
  if (++waiting_ == kMeansAtOnce) flush_means();
}

void PartialLikelihood::flush_means() {
  routines().add_lane_products(mean_weights_.data(), means_.data(), waiting_, size_, stride_,
                               information_.data());
  waiting_ = 0;
}

Lanes PartialLikelihood::exposure(std::size_t c, std::size_t row) const {
  const Lanes met = cumulative_[c] - cumulative_[sets_.leaves[row]];
  return row < sets_.cells[c].first_event ? met : Lanes(met - spared_[c]);
}

// Summed over the cells first, each row enters with its expected events, as in a Poisson model.
void PartialLikelihood::add_rows(Host& host, bool with_information) {
  const Blocks tiles{sets_.source.size(), kRowsInTile};
  alignas(64) double expected[kRowsInTile * kLanes];
  const double minus = -1;
  scores_ = observed_;
  for (std::size_t t = 0, c = 0; t < tiles.count(); ++t) {
    if (t % tiles_between_checkpoints(size_) == 0) host.checkpoint();
    const RowTile tile = sets_.tile(tiles.first(t), tiles.length(t));
    for (std::size_t i = 0, row = tiles.first(t); i < tile.rows; ++i, ++row) {
      while (row >= sets_.cells[c].last) ++c;
      lanes_at(expected, i) = lanes_at(risks_.data(), row) * exposure(c, row);
    }
    routines().add_products(expected, &minus, 0, tile, size_, scores_.data());
    for (std::size_t j = 0; j < size_ && with_information; ++j) {
      routines().add_products(expected, tile.values + j, stride_, tile, j + 1,
                              information_.data() + j * stride_ * kLanes);
    }
  }
}

bool PartialLikelihood::information_is_stale(const std::vector<double>& coefficients) const {
  Lanes squares = Lanes::Zero();
  for (std::size_t j = 0; j < size_; ++j) {
    squares += (lanes_at(coefficients.data(), j) - lanes_at(informed_at_.data(), j)).square();
  }
  return !(squares.sqrt() * longest_row_ < kStaleMove).all();
}

void PartialLikelihood::evaluate(Host& host, const std::vector<double>& coefficients, bool moved) {
  const bool afresh = !moved || information_is_stale(coefficients);
  if (afresh) {
    informed_at_ = coefficients;
    std::fill(information_.begin(), information_.end(), 0.0);
  }
  find_risks(host, coefficients);
  sweep(host, afresh, [&](std::size_t c, const CellTerms& terms, const Lanes&, const Lanes&) {
    if (!afresh) return;
    if (!is_tied(sets_.cells[c])) return subtract_mean(terms.bend[0], at_risk_);
    // Completing the square leaves two products, however many nodes there are.
    const Lanes gone = terms.bend[1] / terms.bend[0].max(1e-300);
    subtract_mean(terms.bend[2] - gone * terms.bend[1], dying_);
    for (std::size_t j = 0; j < size_; ++j) {
      lanes_at(dying_.data(), j) = lanes_at(at_risk_.data(), j) - gone * lanes_at(dying_.data(), j);
    }
    subtract_mean(terms.bend[0], dying_);
  });
  if (afresh) flush_means();
  add_rows(host, afresh);
}

void PartialLikelihood::read(std::size_t lane, VectorXd& score, Information& information) const {
  for (std::size_t j = 0; j < size_; ++j) score[j] = scores_[j * kLanes + lane];
  read_triangle(information_, size_, stride_, lane, information.dense);
}

std::vector<double> PartialLikelihood::cumulative_hazards(Host& host,
                                                          const std::vector<double>& coefficients,
                                                          const std::vector<double>& times,
                                                          std::size_t strata) {
  find_risks(host, coefficients);
  sweep(host, false, [](std::size_t, const CellTerms&, const Lanes&, const Lanes&) {});
  const std::vector<RiskCell>& cells = sets_.cells;
  std::vector<double> hazards(strata * times.size() * kLanes);
  for (std::size_t s = 0; s < strata; ++s) {
    for (std::size_t t = 0; t < times.size(); ++t) {
      const auto last = std::partition_point(cells.begin(), cells.end(), [&](const RiskCell& cell) {
        return cell.stratum < s || (cell.stratum == s && cell.time > times[t]);
      });
      if (last == cells.end() || last->stratum != s) continue;
      lanes_at(hazards.data(), s * times.size() + t) = cumulative_[last - cells.begin()];
    }
  }
  return hazards;
}

CoxPieces PartialLikelihood::pieces(Host& host, std::size_t rows) {
  const std::size_t count = sets_.cells.size();
  CoxPieces out;
  evaluate(host, std::vector<double>(size_ * kLanes), false);
  Information information;
  out.score.resize(size_);
  read(0, out.score, information);
  out.information = information.dense.selfadjointView<Eigen::Lower>();

  for (VectorXd* field : {&out.events, &out.hazard, &out.bend, &out.tied_bend}) {
    field->resize(count);
  }
  out.drift.resize(size_, count);
  MatrixXd means(size_, count), spared(size_, count);
  sweep(host, true,
        [&](std::size_t c, const CellTerms& terms, const Lanes& risk, const Lanes& dying) {
          const VectorXd all = first_lane(at_risk_, size_), tied = first_lane(dying_, size_);
          out.events[c] = terms.events[0];
          out.hazard[c] = terms.hazard[0][0];
          out.bend[c] = terms.bend[0][0];
          out.tied_bend[c] = terms.bend[1][0];
          out.drift.col(c) = terms.bend[0][0] * all - terms.bend[1][0] * tied;
          spared.col(c) = terms.bend[1][0] * all - terms.bend[2][0] * tied;
          means.col(c) = (terms.hazard[0][0] * all - terms.hazard[1][0] * tied) / terms.events[0];
          for (std::size_t k = sets_.cells[c].first_node; k < sets_.cells[c].last_node; ++k) {
            const TieNode node = sets_.nodes[k];
            out.log_likelihood -=
                node.share * terms.events[0] * std::log(risk[0] - node.gone * dying[0]);
          }
        });

  MatrixXd drifts = MatrixXd::Zero(size_, count + 1);
  for (std::size_t c = count; c-- > 0;) {
    drifts.col(c) = out.drift.col(c);
    if (c + 1 < count && sets_.cells[c + 1].stratum == sets_.cells[c].stratum) {
      drifts.col(c) += drifts.col(c + 1);
    }
  }
  out.expected.setZero(rows);
  out.scores.setZero(size_, rows);
  out.centred.setZero(size_, rows);
  for (std::size_t c = 0; c < count; ++c) {
    for (std::size_t i = sets_.cells[c].first; i < sets_.cells[c].last; ++i) {
      const std::size_t row = sets_.source[i];
      const Eigen::Map<const VectorXd> x(sets_.tile(i, 1).values, size_);
      const double met = exposure(c, i)[0];
      auto centred = out.centred.col(row);
      centred = drifts.col(c) - drifts.col(sets_.leaves[i]);
      if (i >= sets_.cells[c].first_event) {
        centred -= spared.col(c);
        out.scores.col(row) = x - means.col(c);
        out.log_likelihood += weights_[row * kLanes] * sets_.start[i];
      }
      centred = x - centred / std::max(met, 1e-300);
      out.expected[row] = std::exp(sets_.start[i]) * met;
      out.scores.col(row) -= out.expected[row] * centred;
    }
  }
  return out;
}

}  // namespace bnp
