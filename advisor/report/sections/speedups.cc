#include "advisor/report/section.h"
#include "advisor/report/speedup_words.h"
#include "common/base/json_reader.h"

namespace sadvise::model {
SADVISE_JSON(Packing, copies, cores, throughput)
}

namespace sadvise::report {
namespace {

Content SpeedupsContent(const assess::Assessment& assessment) {
  return {"Without changing the program",
          {Paragraph{assessment.conclusion.speedup_result},
           Paragraph{DescribeSpeedupSavings(assessment)}, Paragraph{DescribePacking(assessment)}}};
}

void AddSpeedupsJson(const assess::Assessment& assessment, Json& document) {
  Json speedups = Json::array();
  for (const assess::SpeedupSaving& saving : assessment.projections.speedups)
    speedups.push_back({{"name", saving.speedup}, {"saving_seconds", saving.seconds}});
  document["speedups"] = std::move(speedups);
  document["packing"] = assessment.projections.packing;
}

}  // namespace

const Section kSpeedupsSection{SpeedupsContent, AddSpeedupsJson};

}  // namespace sadvise::report
