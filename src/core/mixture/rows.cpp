#include "rows.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <string>
#include <utility>

namespace bnp {

ChainRows::ChainRows(const Rows& data, bool sorted) : data_(data), places_(data.size()) {
  std::iota(places_.begin(), places_.end(), 0);
  if (!sorted) return;
  const std::vector<std::size_t> order = order_of(data);
  for (std::size_t place = 0; place < order.size(); ++place) places_[order[place]] = place;
  sorted_.emplace(data, order);
}

std::vector<std::size_t> order_of(const Rows& rows) {
  std::vector<std::pair<double, std::size_t>> keyed(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i)
    keyed[i] = {rows.is_open(i, 0) ? HUGE_VAL : rows.values(i, 0), i};
  std::sort(keyed.begin(), keyed.end());
  std::vector<std::size_t> order(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) order[i] = keyed[i].second;
  return order;
}

std::vector<RowGroup> group_rows(const std::vector<const Rows*>& tables, std::size_t longest,
                                 const std::vector<int>& kinds) {
  std::vector<RowGroup> groups;
  std::map<std::pair<int, std::string>, std::size_t> latest;
  std::pair<int, std::string> pattern;
  for (std::size_t i = 0; i < tables[0]->size(); ++i) {
    pattern.first = kinds.empty() ? 0 : kinds[i];
    pattern.second.clear();
    for (const Rows* rows : tables) {
      for (std::size_t j = 0; j < rows->lower.columns; ++j)
        pattern.second.push_back(rows->is_open(i, j) + rows->is_missing(i, j));
    }
    std::size_t& group = latest.try_emplace(pattern, groups.size()).first->second;
    if (group < groups.size() && groups[group].size() == longest) group = groups.size();
    if (group == groups.size()) groups.emplace_back();
    groups[group].push_back(i);
  }
  return groups;
}

}  // namespace bnp
