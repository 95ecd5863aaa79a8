#include "advisor/model/finding.h"

#include "advisor/model/finding_rules.h"
#include "advisor/model/stack_frames.h"
#include "common/base/result.h"

namespace sadvise::model {

FindingKind::FindingKind(const FindingRule& rule) : name_(rule.name) {}

const FindingRule* FindingKind::Rule() const {
  for (const FindingRule* rule : kFindingRules) {
    if (rule->name == name_) return rule;
  }
  return nullptr;
}

double BatchSavingSeconds(const Finding& finding) {
  const FindingRule* rule = finding.saving_seconds > 0 ? finding.kind.Rule() : nullptr;
  return rule != nullptr && rule->option > SavingOption::kBatch ? 0 : finding.saving_seconds;
}

double GpuSavingSeconds(const Finding& finding) {
  const FindingRule* rule = finding.kind.Rule();
  return rule != nullptr && rule->option == SavingOption::kGpu ? finding.saving_seconds : 0;
}

bool IsAboutRanks(const Finding& finding) {
  const FindingRule* rule = finding.kind.Rule();
  return rule != nullptr && rule->needs == Signal::kRanks;
}

std::string DescribePlace(const CallSite& site) {
  std::string place = site.place;  // stored as "step(), heat.cu:88"
  if (const std::size_t end = place.find("(), "); end != place.npos)
    place = Format("{} in {}()", place.substr(end + 4), place.substr(0, end));
  if (site.range.empty()) return place;
  return Format("{}{}range {}", place, place.empty() ? "" : ", ", site.range);
}

std::string FindingContext::PlaceOf(const CallSite& site) const {
  const std::string place = DescribePlace(site);
  return BeginsWithLine(place) || gpu_line.empty() ? place : gpu_line;
}

std::string FindingContext::PlaceOf(CallKind kind) const {
  for (const SiteGroup& group : trace.sites) {
    if (group.kind == kind) return PlaceOf(group.site);
  }
  return gpu_line;
}

}  // namespace sadvise::model
