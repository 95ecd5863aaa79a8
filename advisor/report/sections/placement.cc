#include <algorithm>

#include "advisor/model/rank_list.h"
#include "advisor/report/json_parts.h"
#include "advisor/report/section.h"
#include "common/base/quantities.h"

namespace sadvise::report {
namespace {

constexpr std::size_t kMostNodeRows = 16;

Table NodesTable(const Run& run, const model::Communication& communication) {
  struct Node {
    std::vector<std::uint32_t> ranks;
    std::array<double, 2> bytes{};  // that stayed, and that left
  };
  std::map<std::string, Node> nodes;
  const std::vector<std::string>& node_of = communication.node_of_rank;
  for (std::uint32_t rank = 0; rank < node_of.size(); ++rank)
    nodes[node_of[rank]].ranks.push_back(rank);
  for (const Flow& flow : communication.matrix.flows)
    nodes[node_of[flow.from]].bytes.at(node_of[flow.from] != node_of[flow.to] ? 1 : 0) +=
        flow.bytes;
  std::vector<std::pair<std::string, Node>> sorted(nodes.begin(), nodes.end());
  std::ranges::sort(sorted, {}, [](const auto& entry) { return entry.second.ranks.front(); });
  Table table{{{"node"}, {"ranks"}, {"sent within it", 0, true}, {"sent to others", 0, true}}};
  if (!run.bindings.empty()) table.columns.push_back({"far from their GPU", 0, true});
  for (const auto& [name, node] : sorted) {
    if (table.rows.size() == kMostNodeRows) {
      table.rows.push_back({{Format("{} more", FormatCount(sorted.size() - kMostNodeRows))}});
      break;
    }
    const auto binding = std::ranges::find(run.bindings, name, &Binding::node);
    std::string far = "not checked";
    if (binding != run.bindings.end())
      far = binding->far_ranks.empty() ? "none" : model::FormatRanks(binding->far_ranks);
    table.rows.push_back({{name.empty() ? "not on record" : name, model::FormatRanks(node.ranks),
                           FormatBytes(node.bytes[0]), FormatBytes(node.bytes[1]), far}});
  }
  for (Table::Row& row : table.rows) row.cells.resize(table.columns.size());
  return table;
}

Content PlacementContent(const assess::Assessment& assessment) {
  Content content{.heading = "Placement", .is_detail = true};
  const std::string& reason = assessment.conclusion.record.submission.reason;
  if (!reason.empty()) content.Add(Paragraph{Format("At submission: {}.", reason)});
  if (assessment.communication) content.Add(NodesTable(assessment.run, *assessment.communication));
  return content;
}

Json Bindings(const Run& run) {
  Json list = Json::array();
  for (const Binding& binding : run.bindings) {
    list.push_back({{"node", binding.node},
                    {"ranks", binding.ranks},
                    {"far_ranks", binding.far_ranks},
                    {"unbound_ranks", binding.unbound_ranks},
                    {"option", OrNull(binding.option)}});
  }
  return list;
}

void AddPlacementJson(const assess::Assessment& assessment, Json& document) {
  document["bindings"] = Bindings(assessment.run);
}

}  // namespace

const Section kPlacementSection{PlacementContent, AddPlacementJson};

}  // namespace sadvise::report
