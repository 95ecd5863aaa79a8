#include "advisor/policy/rule_matching.h"

#include <algorithm>

namespace sadvise::policy {

std::optional<bool> Fits(const Selector& match, const Selector& except,
                         const TraitLookup& values_of) {
  bool unsure = false;
  for (const Selector* selector : {&match, &except}) {
    for (const auto& entry : *selector) {
      const auto values = values_of(entry.first);
      unsure |= !values;
      if (!values) continue;
      const bool listed = std::ranges::any_of(
          *values, [&](const std::string& value) { return MatchesAny(entry.second, value); });
      if (listed == (selector == &except)) return false;
    }
  }
  return unsure ? std::nullopt : std::optional(true);
}

Rule RuleFor(const Policy& policy, const TraitLookup& values_of) {
  for (const Rule& rule : policy.rules) {
    const std::optional<bool> takes = Fits(rule.match, rule.except, values_of);
    if (!takes) {
      return {.name = Format("perhaps {}", rule.name),
              .stage = std::min(rule.stage, RolloutStage::kAdvise)};
    }
    if (*takes) return rule;
  }
  return policy.otherwise;
}

}  // namespace sadvise::policy
