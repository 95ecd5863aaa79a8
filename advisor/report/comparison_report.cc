#include "advisor/report/comparison_report.h"

#include "advisor/assess/comparison.h"
#include "advisor/report/json_parts.h"
#include "advisor/report/section.h"
#include "advisor/report/sentences.h"
#include "advisor/report/text_lines.h"
#include "advisor/report/wrap.h"
#include "common/base/quantities.h"

namespace sadvise::report {
namespace {

using assess::Assessment;

constexpr double kSameSpeed = 1.02;

std::optional<double> SpeedupOf(const Assessment& before, const Assessment& after) {
  if (before.run.WallSeconds() <= 0 || after.run.WallSeconds() <= 0) return std::nullopt;
  return before.run.WallSeconds() / after.run.WallSeconds();
}

std::string DescribeSpeedup(std::optional<double> speedup) {
  if (!speedup) return "one of the two runs took no time.";
  if (*speedup > kSameSpeed) return Format("the second run is {:.2f} times as fast.", *speedup);
  if (*speedup * kSameSpeed < 1)
    return Format("the second run takes {:.2f} times as long.", 1 / *speedup);
  return "the two runs take the same time.";
}

Table SideBySide(const Assessment& before, const Assessment& after) {
  Table table{{{"", 34}, {"before", 10, true}, {"after", 10, true}}, {{{"", "before", "after"}}}};
  table.rows.push_back({{"time", FormatDuration(before.run.WallSeconds()),
                         FormatDuration(after.run.WallSeconds())}});
  if (before.run.observed.span_ns > 0 && after.run.observed.span_ns > 0) {
    for (const auto& [name, part] : kWallParts) {
      if (before.split.*part > 0 || after.split.*part > 0)
        table.rows.push_back(
            {{name, FormatDuration(before.split.*part), FormatDuration(after.split.*part)}, true});
    }
  }
  table.rows.push_back({{"billing-hours", FormatPrice(before.conclusion.record.measured.cost),
                         FormatPrice(after.conclusion.record.measured.cost)}});
  return table;
}

// A run that was hardly seen does not show that a finding has gone.
bool CanShowFindings(const Assessment& run) {
  return run.conclusion.doubt.empty() || run.conclusion.options.batch;
}

struct FindingChanges {
  std::vector<model::Finding> gone;
  std::vector<model::Finding> added;
  std::vector<model::Finding> kept;  // as they are after
};

FindingChanges ChangesBetween(const Assessment& before, const Assessment& after) {
  const std::vector<model::Finding>& old_ones = before.conclusion.findings;
  const std::vector<model::Finding>& new_ones = after.conclusion.findings;
  FindingChanges changes{.added = assess::FindingsOnlyIn(new_ones, old_ones)};
  changes.kept = assess::FindingsOnlyIn(new_ones, changes.added);
  if (CanShowFindings(after)) changes.gone = assess::FindingsOnlyIn(old_ones, new_ones);
  return changes;
}

Json RunJson(const Assessment& assessment) {
  Json document{{"cost", assessment.conclusion.record.measured.cost}};
  for (const Section* section : {&kVerdictSection, &kFindingsSection, &kTimeSplitSection})
    section->add_json(assessment, document);
  return document;
}

}  // namespace

std::string ComparisonText(const Assessment& before, const Assessment& after) {
  Lines lines{"sadvise: " + DescribeSpeedup(SpeedupOf(before, after))};
  Wrap(lines, "  Before: ", DescribeRun(before.run));
  Wrap(lines, "  After:  ", DescribeRun(after.run));
  lines.emplace_back();
  Content content{.blocks = {SideBySide(before, after)}};
  const FindingChanges changes = ChangesBetween(before, after);
  for (const auto& [heading, findings] : {std::pair{"Findings that are gone", &changes.gone},
                                          {"New findings", &changes.added},
                                          {"Findings that remain", &changes.kept}}) {
    if (findings->empty()) continue;
    List list;
    for (const model::Finding& finding : *findings)
      list.items.push_back({DescribeFinding(finding)});
    content.Add(Subheading{heading});
    content.Add(list);
  }
  List notes;
  for (const auto& [which, one] : {std::pair{"first", &before}, {"second", &after}}) {
    const Run& run = one->run;
    if (run.exit_code != 0 || run.usage.told_to_stop || run.running)
      notes.items.push_back(
          {Format("The {} run did not reach its end, so its time is no fair measure.", which)});
    if (!CanShowFindings(*one))
      notes.items.push_back({Format("Of the {} run: {}", which, one->conclusion.doubt)});
  }
  if (before.run.imported || after.run.imported) {
    notes.items.emplace_back().text =
        "A trace holds only its recorded steps. Check that both have the same number.";
  }
  if (!notes.items.empty()) {
    content.Add(Subheading{"Notes"});
    content.Add(notes);
  }
  const Lines body = LinesOf(content);
  lines.insert(lines.end(), body.begin(), body.end());
  return Join(lines);
}

Json ComparisonJson(const Assessment& before, const Assessment& after) {
  const FindingChanges changes = ChangesBetween(before, after);
  const auto kinds = [](const std::vector<model::Finding>& findings) {
    Json names = Json::array();
    for (const model::Finding& finding : findings) names.push_back(finding.kind);
    return names;
  };
  return {{"schema_version", 1},
          {"before", RunJson(before)},
          {"after", RunJson(after)},
          {"speedup", SpeedupOf(before, after)},
          {"findings_gone", kinds(changes.gone)},
          {"findings_new", kinds(changes.added)}};
}

}  // namespace sadvise::report
