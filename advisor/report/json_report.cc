#include "advisor/model/kernel_names.h"
#include "advisor/record/record_json.h"
#include "advisor/report/report.h"

namespace sadvise::report {
namespace {

constexpr int kSchemaVersion = 1;

Json OrNull(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json Timed(const EventTotals& tally) { return {{"count", tally.count}, {"ns", tally.ns}}; }

Json Sized(const EventTotals& tally) {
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

Json EfficiencyJson(const std::optional<model::Efficiency>& shares) {
  if (!shares) return nullptr;
  return {{"delivered", shares->delivered}, {"kernels", shares->kernels}, {"link", shares->link},
          {"network", shares->network},     {"launch", shares->launch},   {"host", shares->host}};
}

Json OptionsJson(const model::Options& options) {
  return {{"gpu", options.gpu}, {"batch", options.batch}, {"cpu", options.cpu}};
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

Json IntervalJson(const Estimate& time) {
  return {{"seconds", time.seconds}, {"low", time.low}, {"high", time.high}, {"basis", time.basis}};
}

Json CommunicationJson(const assess::Assessment& assessment) {
  if (!assessment.communication) return nullptr;
  const model::Communication& seen = *assessment.communication;
  Json offers = Json::array();
  for (const assess::NetworkGain& gain : assessment.network_gains)
    offers.push_back(
        {{"feature", gain.feature}, {"kind", gain.work}, {"saving", IntervalJson(gain.saving)}});
  return {
      {"ranks", seen.matrix.ranks},
      {"nodes", seen.nodes},
      {"pattern", seen.pattern},
      {"bytes", seen.bytes},
      {"messages", seen.messages},
      {"bytes_between_nodes", seen.bytes_between_nodes},
      {"modelled_bytes", seen.modelled_bytes},
      {"dropped_bytes", seen.matrix.dropped_bytes},
      {"port_bytes", seen.port_bytes},
      {"waiting", IntervalJson(seen.waiting)},
      {"share", seen.share},
      {"compute_seconds", seen.compute_seconds},
      {"staged", {{"messages", seen.staged.messages}, {"bytes", seen.staged.bytes}}},
      {"collectives", {{"messages", seen.reductions.operations}, {"bytes", seen.reductions.bytes}}},
      {"offers", offers}};
}

Json Bindings(const Run& run) {
  Json list = Json::array();
  for (const Binding& binding : run.bindings) {
    list.push_back({{"node", binding.node},
                    {"ranks", binding.ranks},
                    {"far_ranks", binding.far_ranks},
                    {"unbound_ranks", binding.unbound_ranks},
                    {"option", OrNull(binding.option)}});
  }
  return list;
}

Json GpuPartJson(const std::optional<assess::GpuPart>& part) {
  return part ? Json{{"gres", part->gres}, {"option", part->estimate}} : Json();
}

}  // namespace

std::string ReportJson(const assess::Assessment& assessment) {
  const Run& run = assessment.run;
  const assess::Conclusion& conclusion = assessment.conclusion;
  const model::WallSplit& split = assessment.split;
  const Json document{{"schema_version", kSchemaVersion},
                      {"job", run.job ? Json(run.job->id) : Json()},
                      {"exit_code", run.exit_code},
                      {"ran_as", conclusion.record.way},
                      {"objective", assessment.objective},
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
                      {"shared_gpu", GpuPartJson(assessment.projections.gpu_part)},
                      {"communication", CommunicationJson(assessment)},
                      {"bindings", Bindings(run)},
                      {"framework", model::FrameworkOf(run.work)},
                      {"efficiency", EfficiencyJson(assessment.projections.efficiency)},
                      {"link_sensitivity", assessment.projections.link_sensitivity},
                      {"what_ifs", WhatIfs(assessment.projections.what_ifs)},
                      {"break_even", BreakEvenJson(assessment.projections.break_even)},
                      {"findings", conclusion.findings},
                      {"borrowed_profile", OrNull(assessment.borrowed_profile)},
                      {"notes", assessment.notes}};
  return Dump(document, 2) + "\n";
}

}  // namespace sadvise::report
