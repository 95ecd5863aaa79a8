#include "advisor/report/section.h"
#include "common/base/quantities.h"
#include "common/base/units.h"

namespace sadvise::report {
namespace {

Content CallSitesContent(const assess::Assessment& assessment) {
  Table table{{{"place"}, {"kind of call", 0, true}, {"time, sampled", 0, true}}};
  for (const SiteGroup& group : assessment.run.work.sites) {
    const std::string place = model::DescribePlace(group.site);
    if (place.empty()) continue;
    table.rows.push_back(
        {{place, std::string(Name(group.kind)), FormatDuration(Seconds(group.tally.ns))}});
  }
  return {.heading = "Call sites", .blocks = {table}, .is_detail = true};
}

}  // namespace

const Section kCallSitesSection{CallSitesContent};

}  // namespace sadvise::report
