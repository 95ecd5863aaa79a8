#include "advisor/report/section.h"
#include "advisor/report/sentences.h"
#include "common/base/quantities.h"

namespace sadvise::report {
namespace {

constexpr std::size_t kPartsOfAnyRun = 5;  // up to the host

Content TimeSplitContent(const assess::Assessment& assessment) {
  const double wall = assessment.run.WallSeconds();
  if (assessment.run.observed.span_ns == 0 || wall <= 0) return {};
  const model::WallSplit& split = assessment.split;
  Chart chart{.title = "The parts of the wall time",
              .x = {0, split.Total()},
              .height = 28,
              .left_margin = 0};
  Table table{{{"part", 32}, {"time", 8, true}, {"share", 8, true}}};
  double start = 0;
  for (const auto& [what, part] : kWallParts) {
    const double seconds = split.*part;
    if (seconds > 0 || chart.legend.size() < kPartsOfAnyRun)
      table.rows.push_back({{what, FormatDuration(seconds), FormatShare(seconds / wall)}});
    const auto colour = static_cast<int>(chart.legend.size());
    if (seconds > 0) chart.Add(Box{{start, 0}, {start + seconds, 1}, colour, what});
    chart.legend.emplace_back(seconds > 0 ? what : "");
    start += seconds;
  }
  if (const double preparing = assessment.advice.preparing_copies_seconds; preparing > 0) {
    const Table::Row row{.cells = {"of that, preparing copies", FormatDuration(preparing),
                                   FormatShare(preparing / wall)},
                         .is_part = true};
    table.rows.insert(table.rows.begin() + kPartsOfAnyRun, row);  // under the host
  }
  return {"Where the time went", {chart, table}};
}

void AddTimeSplitJson(const assess::Assessment& assessment, Json& document) {
  const model::WallSplit& split = assessment.split;
  document["wall_seconds"] = assessment.run.WallSeconds();
  document["split_seconds"] = {{"kernel", split.kernel}, {"copy", split.copy},
                               {"launch", split.launch}, {"setup", split.setup},
                               {"host", split.host},     {"overhead", split.overhead},
                               {"unseen", split.unseen}};
}

}  // namespace

const Section kTimeSplitSection{TimeSplitContent, AddTimeSplitJson};

}  // namespace sadvise::report
