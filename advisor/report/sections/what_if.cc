#include <algorithm>

#include "advisor/report/json_parts.h"
#include "advisor/report/section.h"
#include "advisor/report/sentences.h"
#include "common/base/quantities.h"

namespace sadvise::report {
namespace {

std::optional<Chart> SizesChart(const assess::Assessment& assessment) {
  if (!assessment.projections.break_even) return std::nullopt;
  std::vector<model::SizePoint> points = assessment.projections.sizes;
  std::ranges::sort(points, {}, &model::SizePoint::size);
  std::vector<double> sizes;
  std::vector<double> times;
  for (const model::SizePoint& point : points) {
    sizes.push_back(point.size);
    times.insert(times.end(),
                 {point.gpu.value_or(0), point.cpu.value_or(0), point.cpu_predicted.value_or(0)});
  }
  Chart chart{.title = "Time against problem size",
              .x = LogAxis(sizes, [](double size) { return Format("{:g}", size); }),
              .y = LogAxis(times, FormatDuration),
              .height = 180,
              .legend = {"GPU, measured", "CPUs, measured", "CPUs, modelled"}};
  int colour = 0;
  for (const auto series :
       {&model::SizePoint::gpu, &model::SizePoint::cpu, &model::SizePoint::cpu_predicted}) {
    std::vector<Point> line;
    for (const model::SizePoint& point : points) {
      if (!(point.*series)) continue;
      line.push_back({point.size, *(point.*series)});
      chart.Add(Dot{line.back(), 4, colour, FormatDuration(line.back().y)});
    }
    chart.Add(Line{line, colour++, series == &model::SizePoint::cpu_predicted});
  }
  return chart;
}

Content WhatIfContent(const assess::Assessment& assessment) {
  const assess::Projections& projections = assessment.projections;
  Content content{"What if"};
  if (assessment.advice.link_speed_matters) {
    content.Add(Paragraph{Format("A link 10 % slower would make the run {} longer (modelled).",
                                 FormatShare(projections.link_sensitivity.value_or(0) / 10))});
  }
  content.Add(Paragraph{DescribeBreakEven(assessment)});
  content.Add(SizesChart(assessment));
  for (const model::WhatIf& what_if : projections.what_ifs) {
    content.Add(Subheading{"On " + what_if.name});
    content.Add(OptionsTable(what_if.verdict, what_if.options, "as it is", assessment.objective));
  }
  return content;
}

Json WhatIfs(const std::vector<model::WhatIf>& what_ifs) {
  Json list = Json::array();
  for (const model::WhatIf& what_if : what_ifs) {
    list.push_back({{"name", what_if.name},
                    {"verdict", what_if.verdict},
                    {"options", OptionsJson(what_if.options)}});
  }
  return list;
}

Json BreakEvenJson(const std::optional<model::BreakEven>& found) {
  if (!found) return nullptr;
  return {{"size", found->size},
          {"least", found->least},
          {"most", found->most},
          {"faster_at_most", found->gpu_wins_large ? "gpu" : "cpu"},
          {"basis", found->basis}};
}

void AddWhatIfJson(const assess::Assessment& assessment, Json& document) {
  document["link_sensitivity"] = assessment.projections.link_sensitivity;
  document["what_ifs"] = WhatIfs(assessment.projections.what_ifs);
  document["break_even"] = BreakEvenJson(assessment.projections.break_even);
}

}  // namespace

const Section kWhatIfSection{WhatIfContent, AddWhatIfJson};

}  // namespace sadvise::report
