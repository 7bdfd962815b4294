#include "risk_sets.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

namespace bnp {
namespace {

// The summands have a pole no nearer than 1. A run of them that is 8 times its length from there
// is summed to 9 digits by Gauss's three points, so a million ties take 300 nodes.
void add_nodes(double ties, std::vector<TieNode>& nodes) {
  for (double left = 0; left < ties;) {
    const double run = std::min(std::floor(left / 8), ties - left);
    if (run <= 3) {
      nodes.push_back({(ties - ++left) / ties, 1 / ties});
      continue;
    }
    const double middle = ties - left - (run + 1) / 2, square = (3 * run * run - 7) / 20;
    const double outer = (run * run - 1) / 24 / square;
    for (const int side : {-1, 0, 1}) {
      nodes.push_back({(middle + side * std::sqrt(square)) / ties,
                       (side == 0 ? 1 - 2 * outer : outer) * run / ties});
    }
    left += run;
  }
}

}  // namespace

RiskSets::RiskSets(const DesignRows& rows) : stride(rows.design.rows) {
  std::vector<std::size_t> order(rows.count());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](std::size_t i, std::size_t j) {
    const Spell a = spell_of(rows, i), b = spell_of(rows, j);
    return std::tie(a.stratum, b.exit, a.status) < std::tie(b.stratum, a.exit, b.status);
  });
  for (const std::size_t row : order) {
    const Spell spell = spell_of(rows, row);
    const std::size_t stratum = static_cast<std::size_t>(spell.stratum) - 1;
    if (spell.status > 0 &&
        (cells.empty() || cells.back().time != spell.exit || cells.back().stratum != stratum)) {
      cells.push_back({spell.exit, stratum, 0, 0, 0, 0, 0, 0, 0, false});
    }
  }

  std::size_t next = 0;
  for (std::size_t c = 0; c < cells.size(); ++c) {
    RiskCell& cell = cells[c];
    const double stratum = cell.stratum + 1.0;
    cell.first = cell.first_event = source.size();
    double ties = 0;
    for (; next < order.size(); ++next) {
      const Spell spell = spell_of(rows, order[next]);
      if (spell.stratum > stratum || (spell.stratum == stratum && spell.exit < cell.time)) break;
      if (spell.stratum < stratum || spell.entry >= cell.time) continue;
      const auto out =
          std::partition_point(cells.begin() + c, cells.end(), [&](const RiskCell& other) {
            return other.stratum == cell.stratum && other.time > spell.entry;
          });
      const bool stays = out == cells.end() || out->stratum != cell.stratum;
      if (!stays) leavers.push_back(source.size());
      leaves.push_back(stays ? cells.size() : out - cells.begin());
      source.push_back(order[next]);
      if (spell.status > 0) {
        ties += spell.ties;
      } else {
        cell.first_event = source.size();
      }
    }
    cell.last = source.size();
    cell.first_node = nodes.size();
    add_nodes(std::max(ties, 1.0), nodes);
    cell.last_node = nodes.size();
  }

  std::stable_sort(leavers.begin(), leavers.end(),
                   [&](std::size_t i, std::size_t j) { return leaves[i] < leaves[j]; });
  std::size_t gone = 0, at_risk = 0;
  for (std::size_t c = 0; c < cells.size(); ++c) {
    RiskCell& cell = cells[c];
    cell.first_leaver = gone;
    while (gone < leavers.size() && leaves[leavers[gone]] == c) ++gone;
    cell.last_leaver = gone;
    at_risk =
        c > 0 && cells[c - 1].stratum == cell.stratum ? at_risk - (gone - cell.first_leaver) : 0;
    cell.fresh = at_risk == 0;
    at_risk += cell.last - cell.first;
  }

  design.reserve(source.size() * stride);
  for (const std::size_t row : source) {
    design.insert(design.end(), rows.design.column(row), rows.design.column(row) + stride);
    start.push_back(rows.start[row]);
  }
}

}  // namespace bnp
