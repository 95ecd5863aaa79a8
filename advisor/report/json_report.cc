#include "advisor/decide/record_json.h"
#include "advisor/model/kernel_names.h"
#include "advisor/report/report.h"

namespace sadvise {
namespace {

constexpr int kSchemaVersion = 1;

Json OrNull(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json Timed(const Tally& tally) { return {{"count", tally.count}, {"ns", tally.ns}}; }

Json Sized(const Tally& tally) {
  return {{"count", tally.count}, {"bytes", tally.bytes}, {"ns", tally.ns}};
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
    copies = Sized(CopyTotal(trace, direction));
    if (!copy_bytes_recorded && copies["count"] != 0) copies["bytes"] = nullptr;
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
    list.back()["name"] = Demangled(kernel.name);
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

Json EfficiencyJson(const std::optional<Efficiency>& shares) {
  if (!shares) return nullptr;
  return {{"delivered", shares->delivered}, {"kernels", shares->kernels}, {"link", shares->link},
          {"network", shares->network},     {"launch", shares->launch},   {"host", shares->host}};
}

Json OptionsJson(const Options& options) {
  return {{"gpu", options.gpu}, {"batch", options.batch}, {"cpu", options.cpu}};
}

Json WhatIfs(const std::vector<WhatIf>& what_ifs) {
  Json list = Json::array();
  for (const WhatIf& what_if : what_ifs) {
    list.push_back({{"name", what_if.name},
                    {"verdict", what_if.verdict},
                    {"options", OptionsJson(what_if.options)}});
  }
  return list;
}

Json BreakEvenJson(const std::optional<BreakEven>& found) {
  if (!found) return nullptr;
  return {{"size", found->size},
          {"least", found->least},
          {"most", found->most},
          {"faster_at_most", found->gpu_wins_large ? "gpu" : "cpu"},
          {"basis", found->basis}};
}

Json Gpus(const NodeUsage& usage) {
  Json list = Json::array();
  for (const GpuReading& gpu : usage.gpus) {
    list.push_back({{"name", gpu.name},
                    {"peak_memory_bytes", gpu.peak_memory_bytes},
                    {"busy_share", gpu.busy_share},
                    {"energy_joules", gpu.energy_joules}});
  }
  return list;
}

}  // namespace

std::string ReportJson(const Report& report) {
  const Run& run = report.run;
  const Conclusion& conclusion = report.conclusion;
  const WallSplit& split = report.split;
  const Json document{{"schema_version", kSchemaVersion},
                      {"job", run.job ? Json(run.job->id) : Json()},
                      {"exit_code", run.exit_code},
                      {"ran_as", conclusion.record.way},
                      {"objective", report.objective},
                      {"verdict", conclusion.verdict},
                      {"doubt", OrNull(conclusion.doubt)},
                      {"placement", conclusion.placement},
                      {"next", OrNull(conclusion.next)},
                      {"wall_seconds", run.WallSeconds()},
                      {"split_seconds",
                       {{"kernel", split.kernel},
                        {"copy", split.copy},
                        {"launch", split.launch},
                        {"setup", split.setup},
                        {"host", split.host},
                        {"overhead", split.overhead}}},
                      {"coverage", run.coverage},
                      {"dropped", run.observed.dropped},
                      {"replayed", run.replayed},
                      {"imported", run.imported},
                      {"totals", Totals(run.observed, run.copy_bytes_recorded)},
                      {"estimated_totals", Totals(run.work, run.copy_bytes_recorded)},
                      {"top_kernels", Kernels(run.work)},
                      {"repeats", Repeats(run.work)},
                      {"usage",
                       {{"cpu_seconds", run.usage.cpu_seconds},
                        {"peak_memory_bytes", run.usage.peak_memory_bytes},
                        {"gpus", Gpus(run.usage)}}},
                      {"options", OptionsJson(conclusion.options)},
                      {"framework", FrameworkOf(run.work)},
                      {"efficiency", EfficiencyJson(report.prospects.efficiency)},
                      {"link_sensitivity", report.prospects.link_sensitivity},
                      {"what_ifs", WhatIfs(report.prospects.what_ifs)},
                      {"break_even", BreakEvenJson(report.prospects.break_even)},
                      {"findings", conclusion.findings},
                      {"borrowed_profile", OrNull(report.borrowed_profile)},
                      {"notes", report.notes}};
  return Dump(document, 2) + "\n";
}

std::string ReportPerfetto(const Report& report) {
  const std::vector<Timeline>& timelines = report.run.timelines;
  std::uint64_t origin_ns = UINT64_MAX;
  for (const Timeline& timeline : timelines)
    origin_ns = std::min(origin_ns, timeline.start_unix_ns);
  Json events = Json::array();
  std::size_t process = 0;
  for (const Timeline& timeline : timelines) {
    events.push_back({{"ph", "M"},
                      {"pid", ++process},
                      {"name", "process_name"},
                      {"args", {{"name", "CUDA process"}}}});
    std::map<std::uint32_t, std::size_t> lanes;
    for (const TimelineEvent& event : timeline.events) {
      const auto [lane, is_new] = lanes.emplace(event.lane, (process << 16) + lanes.size());
      if (is_new) {
        events.push_back({{"ph", "M"},
                          {"pid", process},
                          {"tid", lane->second},
                          {"name", "thread_name"},
                          {"args", {{"name", timeline.names[event.lane]}}}});
      }
      events.push_back(
          {{"ph", "X"},
           {"pid", process},
           {"tid", lane->second},
           {"name", Demangled(timeline.names[event.name])},
           {"ts", static_cast<double>(timeline.start_unix_ns - origin_ns + event.start_ns) / 1000},
           {"dur", static_cast<double>(event.ns) / 1000}});
    }
  }
  return Dump({{"displayTimeUnit", "ns"}, {"traceEvents", events}}) + "\n";
}

}  // namespace sadvise
