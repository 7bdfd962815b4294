// What makes a sweep cheap on large data: the large clusters are held at drawn parameters while
// the observations choose, so a move among them changes no other observation's chances.
//
// Given one more draw, which each prior makes in its own way, the atoms have independent masses m
// whose density is proportional to exp(-m) / m^(1 + discount): for a Dirichlet process, they are a
// gamma process (Kingman 1975). Given a partition, a cluster's mass is Gamma(size - discount). Each
// atom is held with probability 1 - exp(-rate * m), whatever the labels. That leaves finitely many
// held, and the rest of the same kind again, with masses smaller by the factor 1 + rate. Those stay
// integrated out, so nothing is truncated.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "core/random/random.h"
#include "line_moves.h"

namespace bnp {

template <typename State>
void hold_atoms(State& state, Random& random, double rate) {
  const std::size_t clusters = state.slots;
  std::vector<double> shapes(clusters, 1), masses(clusters);
  for (std::size_t k = 1; k < clusters; ++k) {
    if (state.clusters[k].size > 0) shapes[k] = state.clusters[k].size - state.prior->discount();
  }
  random.raised_gamma(shapes.data(), clusters, masses.data());
  for (std::size_t k = 1; k < clusters; ++k) {
    if (state.clusters[k].size == 0) continue;
    const double mass = masses[k] * (shapes[k] < 1 ? std::pow(random.uniform(), 1 / shapes[k]) : 1);
    if (random.uniform() < std::exp(-rate * mass)) continue;
    state.kernel.draw(random, state.clusters[k], state.hold(k, mass * (1 + rate)));
  }
  state.prior->hold(random, state.occupied, rate, [&](double mass) {
    typename State::Parameters& parameters = state.hold(state.open(), mass * (1 + rate));
    state.kernel.draw(random, state.clusters[0], parameters);
  });
}

// The labels among the held atoms are left meaningless, until a sweep draws them again.
template <typename State>
void move_held_atoms(State& state, Random& random, double rate, LineMoves& moves) {
  std::vector<std::size_t> slots, others;
  LineAtoms atoms;
  for (std::size_t k = 1; k < state.slots; ++k) {
    if (!state.held[k]) continue;
    slots.push_back(k);
    atoms.push_back(
        state.kernel.to_line(state.atoms[k].mass / (1 + rate), state.atoms[k].parameters));
    state.hold(k, 0);
  }
  const auto is_free = [&](std::size_t k) { return !state.held[k]; };
  state.for_rows_from(state.first_slot(is_free), [&](std::size_t i) {
    if (is_free(state.label(i))) others.push_back(i);
  });
  moves.run(random, {state.kernel.line_shape(), state.prior.get(), slots.size(), rate}, others,
            atoms);
  // With the large clusters first, for_rows_from() passes over their rows.
  std::sort(atoms.begin(), atoms.end(),
            [](const LineAtom& a, const LineAtom& b) { return a.mass > b.mass; });
  for (std::size_t k = 0; k < atoms.size(); ++k) {
    const std::size_t slot = k < slots.size() ? slots[k] : state.open();
    state.kernel.from_line(atoms[k], state.hold(slot, atoms[k].mass * (1 + rate)));
  }
  if (atoms.size() > slots.size()) state.prior->add_held_slots(atoms.size() - slots.size());
  state.held_sums_current = false;
}

}  // namespace bnp
