#include "advisor/model/finding.h"

#include "common/base/result.h"

namespace sadvise::model {

std::string DescribePlace(const CallSite& site) {
  if (site.range.empty()) return site.place;
  return Format("{}{}range {}", site.place, site.place.empty() ? "" : ", ", site.range);
}

std::string FindingContext::PlaceOf(CallKind kind) const {
  for (const SiteGroup& group : trace.sites) {
    if (group.kind == kind) return DescribePlace(group.site);
  }
  return "";
}

}  // namespace sadvise::model
