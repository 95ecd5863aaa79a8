#include <algorithm>

#include "advisor/model/kernel_names.h"
#include "advisor/report/sentences.h"
#include "advisor/report/wrap.h"
#include "common/base/quantities.h"
#include "common/base/units.h"

namespace sadvise::report {
namespace {

constexpr std::size_t kMostListed = 5;

void AddTable(Lines& lines, const Lines& table) {
  for (const std::string& line : table)
    line.size() > kColumns ? Wrap(lines, "  ", line) : lines.push_back(line);
}

void Section(Lines& lines, const std::string& title, const Lines& body) {
  if (body.empty()) return;
  lines.insert(lines.end(), {"", title});
  lines.insert(lines.end(), body.begin(), body.end());
}

std::string Bytes(std::uint64_t bytes) { return FormatBytes(static_cast<double>(bytes)); }

Lines WhereTimeWent(const assess::Assessment& assessment) {
  const double wall = assessment.run.WallSeconds();
  if (assessment.run.observed.span_ns == 0 || wall <= 0) return {};
  const model::WallSplit& split = assessment.split;
  Lines lines;
  for (const auto& [what, seconds] : {std::pair{"kernels (the GPU at work)", split.kernel},
                                      {"copies, with no kernel running", split.copy},
                                      {"launching kernels", split.launch},
                                      {"contexts and allocations", split.setup},
                                      {"host (the CPU alone)", split.host},
                                      {"sadvise itself", split.overhead}}) {
    lines.push_back(
        Format("  {:<32}{:>8}{:>8}", what, FormatDuration(seconds), FormatShare(seconds / wall)));
  }
  if (assessment.run.imported) lines.pop_back();
  return lines;
}

Lines Findings(const assess::Conclusion& conclusion) {
  Lines lines;
  int number = 0;
  for (const model::Finding& finding : conclusion.findings) {
    Wrap(lines, Format("  {}. ", ++number), DescribeFinding(finding) + " " + finding.remedy);
  }
  return lines;
}

Lines WhatIfLines(const assess::Assessment& assessment) {
  const assess::Projections& projections = assessment.projections;
  Lines lines;
  Wrap(lines, "  ", DescribeLinkSensitivity(assessment));
  Wrap(lines, "  ", DescribeBreakEven(assessment));
  for (const model::WhatIf& what_if : projections.what_ifs) {
    if (!lines.empty()) lines.emplace_back();
    Wrap(lines, "  ", Format("On {}:", what_if.name));
    AddTable(lines,
             DescribeOptions(what_if.verdict, what_if.options, "as it is", assessment.objective));
  }
  return lines;
}

Lines Work(const Trace& trace) {
  Lines lines;
  const auto add = [&](std::string_view what, const EventTotals& tally) {
    if (tally.count == 0) return;
    lines.push_back(Format("  {:<44.43}{:>14}{:>10}{:>10}", what, FormatCount(tally.count),
                           tally.bytes > 0 ? Bytes(tally.bytes) : "",
                           FormatDuration(Seconds(tally.ns))));
  };
  add("kernels", trace.kernels);
  for (std::size_t i = 0; i < std::min(trace.top_kernels.size(), kMostListed); ++i) {
    add("  " + model::FunctionName(trace.top_kernels[i].name), trace.top_kernels[i].tally);
  }
  add("copies to the device", CopyTotal(trace, Direction::kH2d));
  add("copies from the device", CopyTotal(trace, Direction::kD2h));
  add("copies within a device", CopyTotal(trace, Direction::kD2d));
  add("copies between devices", CopyTotal(trace, Direction::kP2p));
  add("managed memory moved to the device", trace.unified.h2d);
  add("managed memory moved from the device", trace.unified.d2h);
  add("memsets", trace.memsets);
  add("calls that copy, with their waits", CallTotal(trace, CallKind::kCopy));
  add("calls that allocate or free", CallTotal(trace, CallKind::kAllocation));
  add("calls that wait", CallTotal(trace, CallKind::kWait));
  return lines;
}

Lines Usage(const NodeUsage& usage) {
  Lines lines{Format("  CPU time {}, peak memory {}", FormatDuration(usage.cpu_seconds),
                     Bytes(usage.peak_memory_bytes))};
  for (std::size_t i = 0; i < std::min(usage.gpus.size(), kMostListed); ++i) {
    const GpuReading& gpu = usage.gpus[i];
    std::string text = Format("{}: peak memory {}", gpu.name, Bytes(gpu.peak_memory_bytes));
    if (gpu.busy_share) text += Format(", busy {}", FormatShare(*gpu.busy_share));
    if (gpu.energy_joules) text += Format(", {:.0f} J", *gpu.energy_joules);
    if (gpu.link) text += Format(", PCIe {} x{}", gpu.link->generation, gpu.link->width);
    Wrap(lines, "  ", text);
    if (const auto& counters = gpu.counters) {
      Wrap(lines, "    ",
           Format("of peak: memory {}, FP32 {}, FP64 {}, tensor cores {}",
                  FormatShare(counters->memory), FormatShare(counters->fp32),
                  FormatShare(counters->fp64), FormatShare(counters->tensor)));
    }
  }
  return lines;
}

}  // namespace

std::string FullText(const assess::Assessment& assessment) {
  const assess::Conclusion& conclusion = assessment.conclusion;
  Lines lines;
  Wrap(lines, "sadvise: ", DescribeRun(assessment.run));
  lines.emplace_back();
  AddTable(lines, DescribeVerdict(assessment));
  Wrap(lines, "  ", DescribeWhatToDo(assessment));
  Wrap(lines, "  ",
       Format("Objective: {}. Placement: {}. {}", Name(assessment.objective),
              Name(conclusion.placement), conclusion.next));
  Section(lines, "What would save time", Findings(conclusion));
  Section(lines, "What if", WhatIfLines(assessment));
  Section(lines, "Where the time went", WhereTimeWent(assessment));
  Lines network;
  for (const std::string& line :
       assess::DescribeNetwork(assessment.run, assessment.communication, assessment.network_gains))
    Wrap(network, "  ", line);
  Section(lines, "Communication", network);
  Lines efficiency;
  Wrap(efficiency, "  ", DescribeEfficiency(assessment));
  Section(lines, "Efficiency", efficiency);
  Section(lines,
          assessment.run.work.span_ns > assessment.run.observed.span_ns
              ? "Work, estimated from the traced part"
              : "Work",
          Work(assessment.run.work));
  if (!assessment.run.imported) Section(lines, "Resources", Usage(assessment.run.usage));
  Lines notes;
  Wrap(notes, "  - ", DescribeCoverage(assessment));
  for (const std::string& caveat : Caveats(assessment)) Wrap(notes, "  - ", caveat);
  Wrap(notes, "  - ", assessment.pricing);
  Section(lines, "Notes", notes);
  return Join(lines);
}

std::string Emphasised(const std::string& text) {
  std::string bold;
  for (std::size_t start = 0, end = 0; (end = text.find('\n', start)) != text.npos;
       start = end + 1) {
    const std::string line = text.substr(start, end - start);
    const bool heading =
        start > 0 && !line.empty() && (line[0] != ' ' || line.starts_with("  Verdict"));
    bold += heading ? Format("\x1b[1m{}\x1b[0m\n", line) : line + '\n';
  }
  return bold;
}

}  // namespace sadvise::report
