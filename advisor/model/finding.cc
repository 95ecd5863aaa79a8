#include "advisor/model/finding.h"

#include "advisor/model/finding_rules.h"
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

bool IsAboutRanks(const Finding& finding) {
  const FindingRule* rule = finding.kind.Rule();
  return rule != nullptr && rule->needs == Signal::kRanks;
}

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
