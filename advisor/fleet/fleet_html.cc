#include <algorithm>

#include "advisor/fleet/wording.h"
#include "advisor/report/html/plot.h"

namespace sadvise::fleet {
namespace {

constexpr int kBarPixels = 22;
constexpr int kCauseLabelPixels = 210;
constexpr int kLostColour = 1;

report::Html CausesChart(const Breakdown& causes) {
  std::vector<FleetGroup> groups = causes.groups;
  std::erase_if(groups, [](const FleetGroup& group) { return group.totals.lost.gpu_hours <= 0; });
  if (groups.empty()) return {};
  double y = static_cast<double>(groups.size());
  report::Plot plot({0, groups.front().totals.lost.gpu_hours, FormatHours}, {0, y},
                    static_cast<int>(groups.size()) * kBarPixels, kCauseLabelPixels);
  for (const auto& [cause, totals] : groups) {
    plot.Label(--y + 0.5, DescribeCause(cause));
    plot.Box({0, y + 0.15}, {totals.lost.gpu_hours, y + 0.85}, kLostColour,
             FormatHours(totals.lost.gpu_hours) + " GPU-hours");
  }
  return plot.Draw("GPU-hours lost to each cause");
}

}  // namespace

std::string FleetHtml(const Fleet& fleet) {
  const std::string title = "sadvise fleet: " + DescribePeriod(fleet.period);
  report::Html body = report::Tag("p class=soft", title);
  body +=
      report::Tag("h1", Format("{} of {} GPU-hours lost", FormatHours(fleet.total.lost.gpu_hours),
                               FormatHours(fleet.total.held.gpu_hours)));
  report::Html items;
  for (const std::string& sentence : DescribeTotals(fleet)) items += report::Tag("li", sentence);
  for (const std::string& gap : DescribeGaps(fleet.gaps))
    items += report::Tag("li", report::Tag("b class=c5", "Incomplete. ") += report::Text(gap));
  body += report::Tag("ul", items);
  body += report::Section("Where the GPU-hours were lost", CausesChart(fleet.breakdowns.front()));
  for (const FleetTable& table : FleetTables(fleet))
    body += report::Section(table.title, report::Table(table.rows));
  return report::Page(title, body);
}

}  // namespace sadvise::fleet
