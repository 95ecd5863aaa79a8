#include "advisor/report/heat_map.h"

#include <algorithm>
#include <cmath>

#include "common/base/quantities.h"

namespace sadvise::report {
namespace {

constexpr std::uint32_t kMostCells = 36;  // along each side, which keeps the page fit for mail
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

std::optional<Chart> HeatMap(const model::Communication& communication) {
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
  if (cells.empty()) return std::nullopt;
  const std::uint32_t count = (matrix.ranks + each - 1) / each;
  const auto side = static_cast<double>(count);
  Chart chart{
      .title = "Bytes from rank to rank",
      .caption = Format("Bytes from each rank (row) to each rank (column){}. Full colour is {}; it "
                        "fades out towards a thousandth of that.",
                        each > 1 ? Format(", in blocks of {}", each) : "", FormatBytes(most)),
      .x = {0, side},
      .y = {0, side},
      .height = kHeatMapSide,
      .left_margin = kHeatMapMargin,
      .width = kHeatMapSide,
      .legend = {"within a node", communication.bytes_between_nodes > 0 ? "between nodes" : ""}};
  chart.Add(Box{{0, 0}, {side, side}, 4, "nothing sent", 0.1});
  for (std::uint32_t cell = 0; cell < count; cell += (count + 8) / 9) {
    chart.Add(LeftLabel{side - cell - 0.5, Format("from {}", cell * each)});
    chart.Add(BottomLabel{cell + 0.5, std::to_string(cell * each)});
  }
  for (const auto& [at, cell] : cells) {
    const double x = at.second;
    const double y = side - at.first;
    chart.Add(Box{{x + 0.03, y - 0.97},
                  {x + 0.97, y - 0.03},
                  2 * cell.between_nodes > cell.bytes ? 1 : 0,
                  Format("{} to {}: {}", DescribeBlock(at.first, each, matrix.ranks),
                         DescribeBlock(at.second, each, matrix.ranks), FormatBytes(cell.bytes)),
                  Shade(cell.bytes, most)});
  }
  return chart;
}

}  // namespace sadvise::report
