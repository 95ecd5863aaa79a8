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

// A loss with no price belongs to the option that the run took.
const char* OptionOf(const model::Finding& finding, const Run& run) {
  if (model::BatchSavingSeconds(finding) > 0) return "batch";
  return run.resources.gpus > 0 || model::GpuSavingSeconds(finding) > 0 ? "gpu" : "cpu";
}

void AddFindingsJson(const assess::Assessment& assessment, Json& document) {
  Json findings = Json::array();
  for (const model::Finding& finding : assessment.conclusion.findings) {
    Json one = finding;
    one["option"] = OptionOf(finding, assessment.run);
    findings.push_back(std::move(one));
  }
  document["findings"] = std::move(findings);
  document["framework"] = assessment.framework;
}

}  // namespace

const Section kFindingsSection{FindingsContent, AddFindingsJson};

}  // namespace sadvise::report
