#include <algorithm>

#include "advisor/model/kernel_names.h"
#include "advisor/report/json_parts.h"
#include "advisor/report/section.h"
#include "common/base/quantities.h"
#include "common/base/units.h"

namespace sadvise::report {
namespace {

constexpr std::size_t kMostKernels = 10;
constexpr std::size_t kMostKernelsInText = 5;

std::vector<std::string> Cells(const std::string& what, const EventTotals& totals,
                               const std::string& share = "") {
  return {what, FormatCount(totals.count),
          totals.bytes > 0 ? FormatBytes(static_cast<double>(totals.bytes)) : "",
          FormatDuration(Seconds(totals.ns)), share};
}

Table WorkTable(const Trace& trace) {
  Table table{{{"what", 44},
               {"count", 14, true},
               {"size", 10, true},
               {"time", 10, true},
               {"of kernels", 0, true}}};
  const auto add = [&](const char* what, const EventTotals& totals) {
    if (totals.count > 0) table.rows.push_back({Cells(what, totals)});
  };
  add("kernels", trace.kernels);
  for (std::size_t i = 0; i < std::min(trace.top_kernels.size(), kMostKernels); ++i) {
    const KernelGroup& kernel = trace.top_kernels[i];
    if (kernel.tally.count == 0) continue;
    const std::string share =
        trace.kernels.ns > 0 ? FormatShare(Seconds(kernel.tally.ns) / Seconds(trace.kernels.ns))
                             : "";
    table.rows.push_back({.cells = Cells(model::FunctionName(kernel.name), kernel.tally, share),
                          .is_part = true,
                          .is_detail = i >= kMostKernelsInText});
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
  return table;
}

Content WorkContent(const assess::Assessment& assessment) {
  const Run& run = assessment.run;
  const bool estimated = run.work.span_ns > run.observed.span_ns;
  return {estimated ? "Work, estimated from the traced part" : "Work", {WorkTable(run.work)}};
}

Json Timed(const EventTotals& totals) { return {{"count", totals.count}, {"ns", totals.ns}}; }

Json Sized(const EventTotals& totals) {
  return {{"count", totals.count}, {"bytes", totals.bytes}, {"ns", totals.ns}};
}

Json Totals(const Trace& trace, bool copy_bytes_recorded) {
  Json totals{{"kernels", Timed(trace.kernels)},
              {"graph_kernels", Timed(trace.graph_kernels)},
              {"memsets", Sized(trace.memsets)},
              {"unified_memory",
               {{"h2d", Sized(trace.unified.h2d)},
                {"d2h", Sized(trace.unified.d2h)},
                {"gpu_faults", trace.unified.gpu_faults}}},
              {"devices", trace.devices.size()},
              {"streams", trace.streams},
              {"threads", trace.threads}};
  for (const Direction direction : Enumerators<Direction>()) {
    Json& copies = totals["copies"][std::string(Name(direction))];
    const EventTotals total = CopyTotal(trace, direction);
    copies = Sized(total);
    if (!copy_bytes_recorded && total.count != 0) copies["bytes"] = nullptr;
  }
  for (const CallKind kind : Enumerators<CallKind>()) {
    totals["calls"][std::string(Name(kind))] = Timed(CallTotal(trace, kind));
  }
  return totals;
}

Json Kernels(const Trace& trace) {
  Json list = Json::array();
  for (const KernelGroup& kernel : trace.top_kernels) {
    list.push_back(Timed(kernel.tally));
    list.back()["name"] = model::Demangled(kernel.name);
  }
  return list;
}

Json Repeats(const Trace& trace) {
  Json list = Json::array();
  for (const RepeatGroup& group : trace.repeats) {
    list.push_back({{"kind", group.kind},
                    {"content", group.content},
                    {"bytes", group.buffer_bytes},
                    {"count", group.count},
                    {"place", OrNull(group.site.place)},
                    {"range", OrNull(group.site.range)}});
  }
  return list;
}

void AddWorkJson(const assess::Assessment& assessment, Json& document) {
  const Run& run = assessment.run;
  document["totals"] = Totals(run.observed, run.copy_bytes_recorded);
  document["estimated_totals"] = Totals(run.work, run.copy_bytes_recorded);
  document["top_kernels"] = Kernels(run.work);
  document["repeats"] = Repeats(run.work);
}

}  // namespace

const Section kWorkSection{WorkContent, AddWorkJson};

}  // namespace sadvise::report
