#include "advisor/report/json_parts.h"
#include "advisor/report/section.h"
#include "advisor/report/sentences.h"

namespace sadvise::report {
namespace {

Content FindingsContent(const assess::Assessment& assessment) {
  List list{.numbered = true};
  for (const model::Finding& finding : assessment.conclusion.findings)
    list.items.push_back({DescribeFinding(finding), finding.remedy});
  return {"What would save time", {list}};
}

void AddFindingsJson(const assess::Assessment& assessment, Json& document) {
  document["findings"] = assessment.conclusion.findings;
  document["framework"] = assessment.framework;
}

}  // namespace

const Section kFindingsSection{FindingsContent, AddFindingsJson};

}  // namespace sadvise::report
