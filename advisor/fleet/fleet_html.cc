#include <algorithm>

#include "advisor/fleet/wording.h"
#include "advisor/report/html/plot.h"

namespace sadvise {
namespace {

constexpr int kBarPixels = 22;
constexpr int kCauseLabelPixels = 210;
constexpr int kLostColour = 1;

Html CausesChart(const Breakdown& causes) {
  std::vector<FleetGroup> groups = causes.groups;
  std::erase_if(groups, [](const FleetGroup& group) { return group.totals.lost.gpu_hours <= 0; });
  if (groups.empty()) return {};
  double y = static_cast<double>(groups.size());
  Plot plot({0, groups.front().totals.lost.gpu_hours, SayHours}, {0, y},
            static_cast<int>(groups.size()) * kBarPixels, kCauseLabelPixels);
  for (const auto& [cause, totals] : groups) {
    plot.Label(--y + 0.5, SayCause(cause));
    plot.Box({0, y + 0.15}, {totals.lost.gpu_hours, y + 0.85}, kLostColour,
             SayHours(totals.lost.gpu_hours) + " GPU-hours");
  }
  return plot.Draw("GPU-hours lost to each cause");
}

}  // namespace

std::string FleetHtml(const Fleet& fleet) {
  const std::string title = "sadvise fleet: " + SayPeriod(fleet.period);
  Html body = Tag("p class=soft", title);
  body += Tag("h1", Format("{} of {} GPU-hours lost", SayHours(fleet.total.lost.gpu_hours),
                           SayHours(fleet.total.held.gpu_hours)));
  Html items;
  for (const std::string& sentence : SayTotals(fleet)) items += Tag("li", sentence);
  for (const std::string& gap : SayGaps(fleet.gaps))
    items += Tag("li", Tag("b class=c5", "Incomplete. ") += Text(gap));
  body += Tag("ul", items);
  body += Section("Where the GPU-hours were lost", CausesChart(fleet.breakdowns.front()));
  for (const FleetTable& table : FleetTables(fleet))
    body += Section(table.title, Table(table.rows));
  return Page(title, body);
}

}  // namespace sadvise
