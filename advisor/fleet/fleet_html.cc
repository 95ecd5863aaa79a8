#include <algorithm>

#include "advisor/fleet/wording.h"
#include "advisor/report/html/blocks.h"

namespace sadvise::fleet {
namespace {

constexpr int kBarPixels = 22;
constexpr int kCauseLabelPixels = 210;
constexpr int kLostColour = 1;

report::Content CausesContent(const Breakdown& causes) {
  std::vector<FleetGroup> groups = causes.groups;
  std::erase_if(groups, [](const FleetGroup& group) { return group.totals.lost.gpu_hours <= 0; });
  if (groups.empty()) return {};
  auto y = static_cast<double>(groups.size());
  report::Chart chart{.title = "GPU-hours lost to each cause",
                      .x = {0, groups.front().totals.lost.gpu_hours, FormatHours},
                      .y = {0, y},
                      .height = static_cast<int>(groups.size()) * kBarPixels,
                      .left_margin = kCauseLabelPixels};
  for (const auto& [cause, totals] : groups) {
    chart.Add(report::LeftLabel{--y + 0.5, std::string(DescribeCause(cause))});
    chart.Add(report::Box{{0, y + 0.15},
                          {totals.lost.gpu_hours, y + 0.85},
                          kLostColour,
                          FormatHours(totals.lost.gpu_hours) + " GPU-hours"});
  }
  return {"Where the GPU-hours were lost", {chart}};
}

report::Content TableContent(const FleetTable& given) {
  report::Table table;
  for (const std::string& heading : given.rows.front()) {
    const bool is_figure = heading.starts_with('>');
    table.columns.push_back({.heading = heading.substr(is_figure ? 1 : 0), .is_figure = is_figure});
  }
  for (std::size_t row = 1; row < given.rows.size(); ++row) table.rows.push_back({given.rows[row]});
  return {given.title, {table}};
}

}  // namespace

std::string FleetHtml(const Fleet& fleet) {
  const std::string title = "sadvise fleet: " + DescribePeriod(fleet.period);
  report::Html body = report::Tag("p class=soft", title);
  if (!fleet.gaps.no_index)
    body +=
        report::Tag("h1", Format("{} of {} GPU-hours lost", FormatHours(fleet.total.lost.gpu_hours),
                                 FormatHours(fleet.total.held.gpu_hours)));
  report::Html items;
  for (const std::string& sentence : DescribeTotals(fleet)) items += report::Tag("li", sentence);
  for (const std::string& gap : DescribeGaps(fleet.gaps))
    items += report::Tag("li", report::Tag("b class=c5", "Incomplete. ") += report::Text(gap));
  body += report::Tag("ul", items);
  body += report::HtmlOf(CausesContent(fleet.breakdowns.front()));
  for (const FleetTable& table : FleetTables(fleet)) body += report::HtmlOf(TableContent(table));
  return report::Page(title, body);
}

}  // namespace sadvise::fleet
