#include <algorithm>
#include <cmath>

#include "advisor/report/html/charts.h"
#include "advisor/report/html/plot.h"
#include "common/base/quantities.h"

namespace sadvise::report {
namespace {

constexpr std::uint32_t kMostCells = 36;  // along each side, which keeps the page fit for mail
constexpr std::size_t kMostNodeRows = 16;
constexpr int kHeatMapSide = 400;
constexpr int kHeatMapMargin = 165;

// Each factor of ten below the most is a step paler.
double Shade(double bytes, double most) {
  return std::max(0.12, 1 - 0.3 * std::log10(most / bytes));
}

std::string DescribeBlock(std::uint32_t cell, std::uint32_t each, std::uint32_t ranks) {
  const std::uint32_t last = std::min((cell + 1) * each, ranks) - 1;
  return cell * each == last ? std::to_string(last) : Format("{}-{}", cell * each, last);
}

}  // namespace

Html HeatMap(const model::Communication& communication) {
  const TrafficMatrix& matrix = communication.matrix;
  const std::uint32_t each = std::max(1U, (matrix.ranks + kMostCells - 1) / kMostCells);
  struct Cell {
    double bytes = 0;
    double between_nodes = 0;
  };
  std::map<std::pair<std::uint32_t, std::uint32_t>, Cell> cells;
  double most = 0;
  for (const Flow& flow : matrix.flows) {
    if (flow.bytes <= 0) continue;
    Cell& cell = cells[{flow.from / each, flow.to / each}];
    cell.bytes += flow.bytes;
    most = std::max(most, cell.bytes);
    if (communication.node_of_rank[flow.from] != communication.node_of_rank[flow.to])
      cell.between_nodes += flow.bytes;
  }
  if (cells.empty()) return {};
  const std::uint32_t count = (matrix.ranks + each - 1) / each;
  const auto side = static_cast<double>(count);
  Plot plot({0, side}, {0, side}, kHeatMapSide, kHeatMapMargin, kHeatMapSide);
  plot.Box({0, 0}, {side, side}, 4, "nothing sent", 0.1);
  for (std::uint32_t cell = 0; cell < count; cell += (count + 8) / 9) {
    plot.Label(side - cell - 0.5, Format("from {}", cell * each));
    plot.Foot(cell + 0.5, std::to_string(cell * each));
  }
  for (const auto& [at, cell] : cells) {
    const double x = at.second;
    const double y = side - at.first;
    plot.Box({x + 0.03, y - 0.97}, {x + 0.97, y - 0.03},
             2 * cell.between_nodes > cell.bytes ? 1 : 0,
             Format("{} to {}: {}", DescribeBlock(at.first, each, matrix.ranks),
                    DescribeBlock(at.second, each, matrix.ranks), FormatBytes(cell.bytes)),
             Shade(cell.bytes, most));
  }
  Html chart = Tag("p class=soft",
                   Format("Bytes from each rank (row) to each rank (column){}. Full colour is {}; "
                          "it fades out towards a thousandth of that.",
                          each > 1 ? Format(", in blocks of {}", each) : "", FormatBytes(most)));
  return (chart += plot.Draw("Bytes from rank to rank")) +=
         Legend({"within a node", communication.bytes_between_nodes > 0 ? "between nodes" : ""});
}

Html NodesTable(const Run& run, const model::Communication& communication) {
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
  std::vector<std::vector<std::string>> rows{
      {"node", "ranks", ">sent within it", ">sent to others", ">far from their GPU"}};
  for (const auto& [name, node] : sorted) {
    if (rows.size() > kMostNodeRows) {
      rows.push_back({Format("{} more", FormatCount(sorted.size() - kMostNodeRows))});
      break;
    }
    const auto binding = std::ranges::find(run.bindings, name, &Binding::node);
    std::string far = "not checked";
    if (binding != run.bindings.end())
      far = binding->far_ranks.empty() ? "none" : assess::FormatRanks(binding->far_ranks);
    rows.push_back({name.empty() ? "not on record" : name, assess::FormatRanks(node.ranks),
                    FormatBytes(node.bytes[0]), FormatBytes(node.bytes[1]), far});
  }
  for (auto& row : rows) row.resize(run.bindings.empty() ? 4 : 5);
  return Table(rows);
}

}  // namespace sadvise::report
