#include <algorithm>

#include "advisor/model/kernel_names.h"
#include "advisor/model/quantities.h"
#include "advisor/report/sentences.h"
#include "advisor/report/wrap.h"
#include "profiler/format/units.h"

namespace sadvise {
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

std::string Bytes(std::uint64_t bytes) { return SayBytes(static_cast<double>(bytes)); }

Lines WhereTimeWent(const Report& report) {
  const double wall = report.run.WallSeconds();
  if (report.run.observed.span_ns == 0 || wall <= 0) return {};
  const WallSplit& split = report.split;
  Lines lines;
  for (const auto& [what, seconds] : {std::pair{"kernels (the GPU at work)", split.kernel},
                                      {"copies, with no kernel running", split.copy},
                                      {"launching kernels", split.launch},
                                      {"contexts and allocations", split.setup},
                                      {"host (the CPU alone)", split.host},
                                      {"sadvise itself", split.overhead}}) {
    lines.push_back(
        Format("  {:<32}{:>8}{:>8}", what, SayDuration(seconds), SayShare(seconds / wall)));
  }
  if (report.run.imported) lines.pop_back();
  return lines;
}

Lines Findings(const Conclusion& conclusion) {
  Lines lines;
  int number = 0;
  for (const Finding& finding : conclusion.findings) {
    Wrap(lines, Format("  {}. ", ++number), SayFinding(finding) + " " + finding.remedy);
  }
  return lines;
}

Lines WhatIfLines(const Report& report) {
  const Prospects& prospects = report.prospects;
  Lines lines;
  Wrap(lines, "  ", SayLinkSensitivity(report));
  Wrap(lines, "  ", SayBreakEven(report));
  for (const WhatIf& what_if : prospects.what_ifs) {
    if (!lines.empty()) lines.emplace_back();
    Wrap(lines, "  ", Format("On {}:", what_if.name));
    AddTable(lines, SayOptions(what_if.verdict, what_if.options, "as it is", report.objective));
  }
  return lines;
}

Lines Work(const Trace& trace) {
  Lines lines;
  const auto add = [&](std::string_view what, const Tally& tally) {
    if (tally.count == 0) return;
    lines.push_back(Format("  {:<44.43}{:>14}{:>10}{:>10}", what, SayCount(tally.count),
                           tally.bytes > 0 ? Bytes(tally.bytes) : "",
                           SayDuration(Seconds(tally.ns))));
  };
  add("kernels", trace.kernels);
  for (std::size_t i = 0; i < std::min(trace.top_kernels.size(), kMostListed); ++i) {
    add("  " + FunctionName(trace.top_kernels[i].name), trace.top_kernels[i].tally);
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
  Lines lines{Format("  CPU time {}, peak memory {}", SayDuration(usage.cpu_seconds),
                     Bytes(usage.peak_memory_bytes))};
  for (std::size_t i = 0; i < std::min(usage.gpus.size(), kMostListed); ++i) {
    const GpuReading& gpu = usage.gpus[i];
    std::string text = Format("{}: peak memory {}", gpu.name, Bytes(gpu.peak_memory_bytes));
    if (gpu.busy_share) text += Format(", busy {}", SayShare(*gpu.busy_share));
    if (gpu.energy_joules) text += Format(", {:.0f} J", *gpu.energy_joules);
    if (gpu.link) text += Format(", PCIe {} x{}", gpu.link->generation, gpu.link->width);
    Wrap(lines, "  ", text);
    if (const auto& counters = gpu.counters) {
      Wrap(lines, "    ",
           Format("of peak: memory {}, FP32 {}, FP64 {}, tensor cores {}",
                  SayShare(counters->memory), SayShare(counters->fp32), SayShare(counters->fp64),
                  SayShare(counters->tensor)));
    }
  }
  return lines;
}

}  // namespace

std::string FullText(const Report& report) {
  const Conclusion& conclusion = report.conclusion;
  Lines lines;
  Wrap(lines, "sadvise: ", SayRun(report.run));
  lines.emplace_back();
  AddTable(lines, SayVerdict(report));
  Wrap(lines, "  ", SayWhatToDo(report));
  Wrap(lines, "  ",
       Format("Objective: {}. Placement: {}. {}", Name(report.objective),
              Name(conclusion.placement), conclusion.next));
  Section(lines, "What would save time", Findings(conclusion));
  Section(lines, "What if", WhatIfLines(report));
  Section(lines, "Where the time went", WhereTimeWent(report));
  Lines network;
  for (const std::string& line : SayNetwork(report.run, report.communication, report.offer_gains))
    Wrap(network, "  ", line);
  Section(lines, "Communication", network);
  Lines efficiency;
  Wrap(efficiency, "  ", SayEfficiency(report));
  Section(lines, "Efficiency", efficiency);
  Section(lines,
          report.run.work.span_ns > report.run.observed.span_ns
              ? "Work, estimated from the traced part"
              : "Work",
          Work(report.run.work));
  if (!report.run.imported) Section(lines, "Resources", Usage(report.run.usage));
  Lines notes;
  Wrap(notes, "  - ", SayCoverage(report));
  for (const std::string& caveat : Caveats(report)) Wrap(notes, "  - ", caveat);
  Wrap(notes, "  - ", report.pricing);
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

}  // namespace sadvise
