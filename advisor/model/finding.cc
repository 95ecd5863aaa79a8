#include "advisor/model/finding.h"

#include "profiler/format/result.h"

namespace sadvise {

std::string SayPlace(const CallSite& site) {
  if (site.range.empty()) return site.place;
  return Format("{}{}range {}", site.place, site.place.empty() ? "" : ", ", site.range);
}

std::string Situation::PlaceOf(CallKind kind) const {
  for (const SiteGroup& group : trace.sites) {
    if (group.kind == kind) return SayPlace(group.site);
  }
  return "";
}

}  // namespace sadvise
