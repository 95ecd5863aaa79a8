#include "advisor/report/flame_graph.h"
#include "advisor/report/host_words.h"
#include "advisor/report/json_parts.h"
#include "advisor/report/section.h"
#include "common/base/quantities.h"

namespace sadvise::report {
namespace {

constexpr std::size_t kMostCauses = 8;
constexpr double kLeastCauseShare = 0.01;

std::span<const model::HostCause> LargestCauses(const assess::Assessment& assessment) {
  const std::vector<model::HostCause>& causes = assessment.host_causes;
  std::size_t count = 0;
  while (count < std::min(causes.size(), kMostCauses) &&
         causes[count].seconds > kLeastCauseShare * assessment.run.WallSeconds())
    ++count;
  return std::span(causes).first(count);
}

Content HostContent(const assess::Assessment& assessment) {
  const Run& run = assessment.run;
  Table table{{{"activity", 18}, {"place", 44}, {"time", 8, true}, {"share", 8, true}}};
  for (const model::HostCause& cause : LargestCauses(assessment)) {
    table.rows.push_back(
        {{DescribeActivity(cause.activity), cause.place, FormatDuration(cause.seconds),
          FormatShare(cause.seconds / run.WallSeconds())}});
  }
  if (table.rows.empty()) return {};
  Content content{
      run.resources.gpus > 0 ? "What the host did while the GPU waited" : "What the job did",
      {table}};
  if (!run.imported) {
    content.Add(Paragraph{.text = Format("From {} samples.", FormatCount(run.host_profile.samples)),
                          .is_aside = true});
  }
  content.Add(FlameGraph(assessment));
  return content;
}

void AddHostJson(const assess::Assessment& assessment, Json& document) {
  Json causes = Json::array();
  for (const model::HostCause& cause : LargestCauses(assessment))
    causes.push_back(
        {{"activity", cause.activity}, {"place", OrNull(cause.place)}, {"seconds", cause.seconds}});
  document["host"] = {{"samples", assessment.run.host_profile.samples}, {"causes", causes}};
}

}  // namespace

const Section kHostSection{HostContent, AddHostJson};

}  // namespace sadvise::report
