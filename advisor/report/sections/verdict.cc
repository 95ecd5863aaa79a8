#include "advisor/report/json_parts.h"
#include "advisor/report/section.h"
#include "advisor/report/sentences.h"

namespace sadvise::report {
namespace {

Content VerdictContent(const assess::Assessment& assessment) {
  const assess::Conclusion& conclusion = assessment.conclusion;
  const std::string objective =
      conclusion.verdict == model::Verdict::kUnknown
          ? ""
          : Format("The options are compared by their {}{}. ", Name(assessment.objective),
                   assessment.objective == model::Objective::kTime
                       ? ", and if that is close, by cost"
                       : "");
  return {.blocks = {VerdictTableOf(assessment), Paragraph{DescribeWhatToDo(assessment)},
                     Paragraph{objective + conclusion.next}}};
}

Json GpuPartJson(const std::optional<assess::GpuPart>& part) {
  return part ? Json{{"gres", part->gres}, {"option", part->estimate}} : Json();
}

void AddVerdictJson(const assess::Assessment& assessment, Json& document) {
  const Run& run = assessment.run;
  const assess::Conclusion& conclusion = assessment.conclusion;
  document["job"] = run.job ? Json(run.job->id) : Json();
  document["exit_code"] = run.exit_code;
  document["ran_as"] = conclusion.record.way;
  document["objective"] = assessment.objective;
  document["verdict"] = conclusion.verdict;
  document["doubt"] = OrNull(conclusion.doubt);
  document["placement"] = conclusion.placement;
  document["next"] = OrNull(conclusion.next);
  document["options"] = OptionsJson(conclusion.options);
  document["options"]["improved"] = conclusion.improved;
  document["shared_gpu"] = GpuPartJson(assessment.projections.gpu_part);
}

}  // namespace

const Section kVerdictSection{VerdictContent, AddVerdictJson};

}  // namespace sadvise::report
