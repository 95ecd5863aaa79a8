#include "common/profile/summary_io.h"

#include "common/profile/traffic_json.h"

namespace sadvise::inline profile {

SADVISE_JSON(EventTotals, count, bytes, ns)
SADVISE_JSON(CopyGroup, direction, host_memory, size_class, tally)
SADVISE_JSON(GridGroup, size_class, blocks, tally, threads)
SADVISE_JSON(KernelGroup, name, tally, blocks)
SADVISE_JSON(DeviceGroup, device, tally)
SADVISE_JSON(CallGroup, kind, tally)
SADVISE_JSON(Frame, module, offset, build_id)
SADVISE_JSON(CallSite, frames, range, place)
SADVISE_JSON(PauseGroup, before, after, length, tally)
SADVISE_JSON(SiteGroup, kind, site, tally)
SADVISE_JSON(RepeatGroup, kind, content, buffer_bytes, buffers, count, site)
SADVISE_JSON(TimeSplit, kernel_ns, copy_ns, launch_ns, allocation_ns, setup_ns)
SADVISE_JSON(UnifiedMemory, h2d, d2h, gpu_faults, fault_ns)
SADVISE_JSON(Trace, span_ns, dropped, streams, threads, kernels, graph_kernels, collectives,
             memsets, reallocations, split, unified, copies, grids, devices, calls, pauses, sites,
             top_kernels, repeats, narrow_ns, loading_ns)

namespace {
struct StoredTimeline {
  std::uint64_t start_unix_ns = 0;
  std::vector<std::string> names;
  std::vector<std::uint64_t> events;  // four numbers each, which is quick to read
};
SADVISE_JSON(StoredTimeline, start_unix_ns, names, events)
}  // namespace

Json JsonOf(const Timeline& timeline) {
  StoredTimeline stored{timeline.start_unix_ns, timeline.names};
  for (const TimelineEvent& event : timeline.events) {
    stored.events.insert(stored.events.end(), {event.lane, event.name, event.start_ns, event.ns});
  }
  return stored;
}

void ReadJson(JsonReader& json, Timeline& timeline) {
  StoredTimeline stored;
  json.Read(stored);
  timeline = {.start_unix_ns = stored.start_unix_ns, .names = std::move(stored.names)};
  const std::vector<std::uint64_t>& numbers = stored.events;
  for (std::size_t i = 0; i + 3 < numbers.size(); i += 4) {
    if (std::max(numbers[i], numbers[i + 1]) >= timeline.names.size())
      json.Reject("an event of the timeline has no name");
    timeline.events.push_back({static_cast<std::uint32_t>(numbers[i]),
                               static_cast<std::uint32_t>(numbers[i + 1]), numbers[i + 2],
                               numbers[i + 3]});
  }
}

SADVISE_JSON(BusySeries, step_seconds, percent)
SADVISE_JSON(Device, id, name, multiprocessors, memory_bytes, uuid)
SADVISE_JSON(TracedSpan, start_unix_ns, end_unix_ns)
SADVISE_JSON(Phase, start_unix_ns, end_unix_ns, untraced_ns, calls, busy_ns, traced_ns, kernel_ns)
SADVISE_JSON(ProcessSummary, pid, program, start_unix_ns, end_unix_ns, complete, replayed, windows,
             last_windows, phases, blind_ns, overhead_ns, own_write_bytes, notes, devices, observed,
             estimated, timeline, rank)
SADVISE_JSON(GpuCounters, multiprocessors, memory, fp64, fp32, tensor, tensor_fp64, integer)
SADVISE_JSON(PcieLink, generation, width)
SADVISE_JSON(GpuReading, uuid, name, peak_memory_bytes, busy_share, energy_joules, counters, link,
             link_limit, busy, recent_busy_share, idle_seconds)
SADVISE_JSON(ProcessAffinity, rank, cpus, gpu)
SADVISE_JSON(Binding, node, ranks, far_ranks, unbound_ranks, option)
SADVISE_JSON(NodeUsage, cpu_seconds, peak_memory_bytes, gpus, told_to_stop, seats, programs)
SADVISE_JSON(Resources, nodes, cores, gpus, tasks)
SADVISE_JSON(JobStep, id, restart, step, node, partition, resources, ticket)
SADVISE_JSON(StackFrame, function, file, line, module, offset, calls_gpu, build_id)
SADVISE_JSON(StackTime, ns, gpu_idle_ns, gpu_unused_ns, cpu_ns, own_cpu_ns, queued_ns, steps)
SADVISE_JSON(StackGroup, frames, pid, worker, state, time)
SADVISE_JSON(HostStep, cores, memory_bytes)
SADVISE_JSON(HostProfile, start_unix_ns, step_seconds, steps, frames, stacks, samples, notes)
SADVISE_JSON(NodeSummary, host, job, trace_mode, start_unix_ns, end_unix_ns, suspended_ns,
             exit_code, cores, notes, usage, processes, traffic, binding, host_profile)
SADVISE_JSON(SummedLists, lists, split_ns)
SADVISE_JSON(CondensedParts, parts, observed, work, stacks)

namespace {
constexpr DocumentType kProcess{"sadvise-process", 1};
constexpr DocumentType kUsage{"sadvise-usage", 1};
constexpr DocumentType kNode{"sadvise-node", 1};
constexpr DocumentType kHost{"sadvise-host", 1};
constexpr DocumentType kCondensed{"sadvise-condensed", 1};

Result<> CheckStacks(const HostProfile& profile, const std::string& place) {
  for (const StackGroup& stack : profile.stacks) {
    for (const std::uint32_t frame : stack.frames) {
      if (frame >= profile.frames.size())
        return Fail("{}: a stack has a frame that is not listed; profile the job again", place);
    }
  }
  return {};
}

Result<> CheckPart(const NodeSummary& part, const std::string& place) {
  if (part.start_unix_ns == 0 || part.end_unix_ns < part.start_unix_ns) {
    return Fail("{}: start_unix_ns and end_unix_ns are no span of time; profile the job again",
                place);
  }
  if (part.traffic) {
    if (auto checked = CheckRanks(*part.traffic, place); !checked) return checked;
  }
  return part.host_profile ? CheckStacks(*part.host_profile, place) : Result<>();
}

}  // namespace

std::string ToJson(const ProcessSummary& summary) { return Encode(summary, kProcess); }
std::string ToJson(const NodeUsage& usage) { return Encode(usage, kUsage); }
std::string ToJson(const NodeSummary& summary) { return Encode(summary, kNode); }
std::string ToJson(const HostProfile& profile) { return Encode(profile, kHost); }
std::string ToJson(const CondensedParts& condensed) {
  return Encode(Json(condensed, Json::Defaults::kLeftOut), kCondensed);
}

Result<HostProfile> ParseHostProfile(std::string_view text, const std::string& place) {
  auto profile = Decode<HostProfile>(text, kHost, place);
  if (!profile) return profile;
  return CheckStacks(*profile, place).map([&] { return *std::move(profile); });
}

Result<ProcessSummary> ParseProcessSummary(std::string_view text, const std::string& place) {
  return Decode<ProcessSummary>(text, kProcess, place);
}

Result<NodeUsage> ParseNodeUsage(std::string_view text, const std::string& place) {
  return Decode<NodeUsage>(text, kUsage, place);
}

Result<NodeSummary> ParseNodeSummary(std::string_view text, const std::string& place) {
  auto summary = Decode<NodeSummary>(text, kNode, place);
  if (!summary) return summary;
  return CheckPart(*summary, place).map([&] { return *std::move(summary); });
}

Result<CondensedParts> ParseCondensedParts(std::string_view text, const std::string& place) {
  auto condensed = Decode<CondensedParts>(text, kCondensed, place);
  if (!condensed) return condensed;
  for (const NodeSummary& part : condensed->parts) {
    if (const auto checked = CheckPart(part, place); !checked) return Pass(checked);
  }
  return CheckStacks(condensed->stacks, place).map([&] { return *std::move(condensed); });
}

}  // namespace sadvise::inline profile
