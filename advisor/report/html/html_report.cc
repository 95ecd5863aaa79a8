#include "advisor/model/kernel_names.h"
#include "advisor/report/html/charts.h"
#include "advisor/report/sentences.h"
#include "common/base/quantities.h"
#include "common/base/units.h"

namespace sadvise::report {
namespace {

constexpr std::size_t kMostKernels = 10;

// A browser would break a line after an option's dashes.
Html Prose(std::string_view text) {
  Html prose;
  for (const std::string_view word : Split(text, " ")) {
    if (!prose.markup.empty()) prose += Text(" ");
    prose += word.starts_with("--") ? Tag("span class=whole", word) : Text(word);
  }
  return prose;
}

Html Paragraph(const std::string& text) { return text.empty() ? Html{} : Tag("p", Prose(text)); }

Html OptionsPart(const model::Options& options, const std::string& on_gpu,
                 model::Objective objective, const std::optional<assess::GpuPart>& part = {}) {
  std::vector<std::vector<std::string>> rows{{"option", "", ">time", ">90 % interval", "basis",
                                              Format(">{}", DescribePriceUnit(objective))}};
  const auto add = [&](const char* way, const std::string& what,
                       const std::optional<Estimate>& option) {
    if (!option) return;
    const bool measured = option->basis == Basis::kMeasured;
    rows.push_back(
        {way, what, FormatDuration(option->seconds),
         measured ? ""
                  : Format("{} to {}", FormatDuration(option->low), FormatDuration(option->high)),
         std::string(Name(option->basis)), DescribePriceOf(*option, objective)});
  };
  add("gpu", on_gpu, options.gpu);
  add("batch", "with the remedies", options.batch);
  add("cpu", FormatCores(options.cpu.value_or(Estimate{}).cores), options.cpu);
  if (part) add("shared", part->gres, part->estimate);
  return Table(rows) += OptionsChart(options, part);
}

Html FindingsPart(const std::vector<model::Finding>& findings) {
  Html items;
  for (const model::Finding& finding : findings) {
    items += Tag("li", Text(DescribeFinding(finding) + " ") += Tag("b", Prose(finding.remedy)));
  }
  return findings.empty() ? items : Tag("ol", items);
}

Html WhatIfPart(const assess::Assessment& assessment) {
  Html part = Paragraph(DescribeLinkSensitivity(assessment));
  for (const model::WhatIf& what_if : assessment.projections.what_ifs) {
    part += Tag("p", Tag("b", Format("On {}: {}.", what_if.name, DescribeChoice(what_if.verdict))));
    part += OptionsPart(what_if.options, "as it is", assessment.objective);
  }
  return part;
}

Html KernelsPart(const Trace& trace) {
  std::vector<std::vector<std::string>> rows{{"kernel", ">runs", ">time", ">share"}};
  for (const KernelGroup& kernel : trace.top_kernels) {
    if (rows.size() > kMostKernels || trace.kernels.ns == 0) break;
    rows.push_back({model::FunctionName(kernel.name), FormatCount(kernel.tally.count),
                    FormatDuration(Seconds(kernel.tally.ns)),
                    FormatShare(Seconds(kernel.tally.ns) / Seconds(trace.kernels.ns))});
  }
  return Table(rows);
}

Html SitesPart(const Trace& trace) {
  std::vector<std::vector<std::string>> rows{{"place", ">kind of call", ">time, sampled"}};
  for (const SiteGroup& group : trace.sites) {
    const std::string place = model::DescribePlace(group.site);
    if (!place.empty())
      rows.push_back(
          {place, std::string(Name(group.kind)), FormatDuration(Seconds(group.tally.ns))});
  }
  return Table(rows);
}

Html CommunicationPart(const assess::Assessment& assessment) {
  std::string text;
  for (const std::string& line :
       assess::DescribeNetwork(assessment.run, assessment.communication, assessment.network_gains))
    text += line + " ";
  Html part = Paragraph(text);
  if (assessment.communication) part += HeatMap(*assessment.communication);
  return part;
}

Html PlacementPart(const assess::Assessment& assessment) {
  const std::string& reason = assessment.conclusion.record.submission.reason;
  Html part = Paragraph(reason.empty() ? "" : Format("At submission: {}.", reason));
  if (assessment.communication) part += NodesTable(assessment.run, *assessment.communication);
  return part;
}

Html NotesPart(const assess::Assessment& assessment) {
  Lines notes = Caveats(assessment);
  notes.insert(notes.begin(), DescribeCoverage(assessment));
  notes.push_back(assessment.pricing);
  Html items;
  for (const std::string& note : notes) {
    if (!note.empty()) items += Tag("li", note);
  }
  return items.markup.empty() ? items : Tag("ul class=soft", items);
}

}  // namespace

std::string ReportHtml(const assess::Assessment& assessment) {
  const assess::Conclusion& conclusion = assessment.conclusion;
  const std::string& name = conclusion.record.submission.name;
  const std::string title =
      Format("sadvise: {}{}", name.empty() ? "" : name + ", ", DescribeRun(assessment.run));
  Html body = Tag("p class=soft", title);
  body += Tag("h1", Format("Verdict: {}", DescribeChoice(conclusion.verdict)));
  body += Paragraph(conclusion.doubt);
  body += Paragraph(DescribeWhatToDo(assessment));
  body += Paragraph(conclusion.next);
  if (conclusion.verdict != model::Verdict::kUnknown)
    body += OptionsPart(conclusion.options, DescribeBaseline(conclusion), assessment.objective,
                        assessment.projections.gpu_part);
  body += Section("What would save time", FindingsPart(conclusion.findings));
  body += Section("Where the time went",
                  SplitChart(assessment) += Paragraph(DescribeEfficiency(assessment)));
  body += Section("Timeline", BusyChart(assessment.run) += EventsChart(assessment.run));
  body += Section("Copies and the link", CopiesChart(assessment));
  body += Section("Communication", CommunicationPart(assessment));
  body += Section("Placement", PlacementPart(assessment));
  body += Section("What if", WhatIfPart(assessment));
  body += Section("Top kernels", KernelsPart(assessment.run.work));
  body += Section("Call sites", SitesPart(assessment.run.work));
  body += Section("Runs of this job", HistoryChart(assessment) += SizesChart(assessment));
  body += Section("Notes", NotesPart(assessment));
  return Page(title, body);
}

}  // namespace sadvise::report
