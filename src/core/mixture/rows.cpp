#include "rows.h"

#include <map>
#include <string>

namespace bnp {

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
