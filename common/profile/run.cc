#include "common/profile/run.h"

#include <algorithm>

#include "common/base/units.h"

namespace sadvise::inline profile {
namespace {

constexpr std::size_t kMaxNotes = 16;
constexpr std::size_t kMaxPeersInRun = std::size_t{1} << 20;

bool IsBatch(const std::optional<JobStep>& job) { return job && job->step == kBatchStep; }

}  // namespace

double Run::WallSeconds() const {
  const std::uint64_t span_ns = end_unix_ns - start_unix_ns;
  return Seconds(span_ns - std::min(span_ns, suspended_ns));
}

void RunMerger::Add(const NodeSummary& part) { AddPart(part, /*condensed=*/false); }

void RunMerger::Add(const CondensedParts& condensed) {
  for (const NodeSummary& part : condensed.parts) AddPart(part, /*condensed=*/true);
  Accumulate(run_.observed, condensed.observed);
  for (const auto& [kind, sum] : condensed.work) {
    Accumulate(condensed_work_[kind].lists, sum.lists);
    condensed_work_[kind].split_ns += sum.split_ns;
  }
  hosts_.AddStacks(condensed.stacks);
}

void RunMerger::AddPart(const NodeSummary& part, bool condensed) {
  if (!seen_.emplace(part.host, part.job ? part.job->step : "", part.start_unix_ns).second) return;
  // The batch step spans the job on one clock, and its exit code is the job's.
  if (IsBatch(part.job) || seen_.size() == 1) {
    run_.job = part.job;
    run_.host = part.host;
    run_.trace_mode = part.trace_mode;
    run_.start_unix_ns = part.start_unix_ns;
    run_.end_unix_ns = part.end_unix_ns;
    run_.suspended_ns = part.suspended_ns;
    run_.exit_code = part.exit_code;
    run_.usage.told_to_stop = part.usage.told_to_stop;
  } else if (!IsBatch(run_.job)) {
    run_.start_unix_ns = std::min(run_.start_unix_ns, part.start_unix_ns);
    run_.end_unix_ns = std::max(run_.end_unix_ns, part.end_unix_ns);
    run_.suspended_ns = std::max(run_.suspended_ns, part.suspended_ns);
    run_.exit_code = std::max(run_.exit_code, part.exit_code);
  }
  run_.imported |= part.imported.has_value();
  run_.copy_bytes_recorded &= part.imported.value_or(Import{}).copy_bytes_recorded;
  run_.failed_steps |= part.exit_code != 0;
  cores_of_host_[part.host] = std::max(cores_of_host_[part.host], part.cores);
  run_.usage.cpu_seconds += part.usage.cpu_seconds;
  run_.usage.peak_memory_bytes =
      std::max(run_.usage.peak_memory_bytes, part.usage.peak_memory_bytes);
  notes_.insert(part.notes.begin(), part.notes.end());
  for (const GpuReading& gpu : part.usage.gpus) AddGpu(gpu, part);
  for (const ProcessSummary& process : part.processes) AddProcess(process, condensed);
  ranks_.Add(part);
  hosts_.Add(part);
  if (part.host_profile)
    notes_.insert(part.host_profile->notes.begin(), part.host_profile->notes.end());
  if (part.traffic) AddTraffic(*part.traffic);
  if (part.binding && bindings_[part.binding->node].first <= part.start_unix_ns)
    bindings_[part.binding->node] = {part.start_unix_ns, *part.binding};
}

void RunMerger::AddTraffic(const Traffic& traffic) {
  notes_.insert(traffic.notes.begin(), traffic.notes.end());
  if (traffic.senders.empty() && traffic.nics.empty()) return;
  Traffic& all = run_.traffic ? *run_.traffic : run_.traffic.emplace();
  all.senders.insert(all.senders.end(), traffic.senders.begin(), traffic.senders.end());
  all.nics.insert(all.nics.end(), traffic.nics.begin(), traffic.nics.end());
  for (const Sender& sender : traffic.senders) peers_since_thinning_ += sender.peers.size();
  if (peers_since_thinning_ < kMaxPeersInRun) return;
  Thin(all, kMaxPeersInRun);
  peers_since_thinning_ = 0;
}

void RunMerger::AddGpu(const GpuReading& gpu, const NodeSummary& part) {
  GpuUse& use = gpus_[gpu.uuid];
  const std::uint64_t peak = std::max(use.reading.peak_memory_bytes, gpu.peak_memory_bytes);
  if (const double seconds = Seconds(part.end_unix_ns - part.start_unix_ns);
      seconds >= use.seconds) {
    use.reading = gpu;
    use.seconds = seconds;
  }
  use.reading.peak_memory_bytes = peak;
  if (!IsBatch(part.job)) use.step_joules += gpu.energy_joules.value_or(0);
}

void RunMerger::AddProcess(const ProcessSummary& process, bool condensed) {
  const Trace& whole = process.estimated ? *process.estimated : process.observed;
  const std::uint64_t end_ns = std::max(process.start_unix_ns, process.end_unix_ns);
  ++run_.processes;
  run_.replayed |= process.replayed;
  process_ns_ += end_ns - process.start_unix_ns;
  blind_ns_ += process.blind_ns;
  if (!run_.device && !process.devices.empty()) run_.device = process.devices.front();
  notes_.insert(process.notes.begin(), process.notes.end());
  if (!process.complete) {
    notes_.insert("A process ended abruptly; its last few seconds may be missing.");
  }
  if (!process.timeline.events.empty() && run_.timelines.size() < kMaxTimelines)
    run_.timelines.push_back(process.timeline);
  if (run_.phases.size() < kMostPhasedProcesses && whole.span_ns > 0) {
    run_.phases.push_back({process.rank,
                           process.pid,
                           {process.start_unix_ns, end_ns},
                           Seconds(whole.split.kernel_ns) / Seconds(whole.span_ns),
                           process.phases});
  }
  Accumulate(run_.observed, process.observed);
  Accumulate(run_.work, whole);

  std::uint64_t start_ns = process.start_unix_ns;
  Stretch joined{end_ns, process.overhead_ns, whole, condensed ? process.program : ""};
  for (auto other = stretches_.upper_bound(end_ns); other != stretches_.begin();) {
    Stretch& stretch = (--other)->second;
    if (stretch.end_unix_ns < process.start_unix_ns) break;
    start_ns = std::min(start_ns, other->first);
    joined.end_unix_ns = std::max(joined.end_unix_ns, stretch.end_unix_ns);
    joined.overhead_ns = std::max(joined.overhead_ns, stretch.overhead_ns);
    if (stretch.busiest.split.TotalNs() > joined.busiest.split.TotalNs()) {
      joined.busiest = std::move(stretch.busiest);
      joined.condensed_as = std::move(stretch.condensed_as);
    }
    other = stretches_.erase(other);
  }
  stretches_.emplace(start_ns, std::move(joined));
}

Run RunMerger::Finish() && {
  std::map<std::string, std::uint64_t> critical_ns;  // by kind of condensed work
  for (const auto& [start_ns, stretch] : stretches_) {
    Accumulate(run_.critical, stretch.busiest);
    run_.overhead_ns += stretch.overhead_ns;
    critical_ns[stretch.condensed_as] += stretch.busiest.split.TotalNs();
  }
  for (const auto& [kind, sum] : condensed_work_) {
    Accumulate(run_.work, sum.lists);
    if (critical_ns[kind] > 0 && sum.split_ns > 0)
      Accumulate(run_.critical, sum.lists, Seconds(critical_ns[kind]) / Seconds(sum.split_ns));
  }
  for (Trace* trace : {&run_.observed, &run_.work, &run_.critical}) KeepTopSites(*trace);
  for (auto& [uuid, use] : gpus_) {
    // The batch step's reading already holds what its steps drew.
    auto& joules = use.reading.energy_joules;
    if (joules) joules = std::max(*joules, use.step_joules);
    run_.usage.gpus.push_back(use.reading);
  }
  run_.ranks = ranks_.TakeRanks();
  run_.devices = ranks_.TakeDevices();
  run_.host_profile = hosts_.Sum();
  run_.node_profiles = hosts_.TakeNodes();
  if (run_.job) {
    run_.resources = run_.job->resources;
  } else {
    run_.resources.nodes = static_cast<std::uint32_t>(cores_of_host_.size());
    for (const auto& [host, cores] : cores_of_host_) run_.resources.cores += cores;
    // Outside Slurm nothing is allocated, so a run is charged for the GPUs that it used.
    for (const DeviceUse& device : run_.devices)
      run_.resources.gpus += device.processes > 0 ? 1 : 0;
    // PyTorch starts the driver even where that has no GPU to give.
    if (run_.processes > 0 && (run_.imported || !run_.observed.calls.empty() || !gpus_.empty()))
      run_.resources.gpus = std::max(run_.resources.gpus, 1U);
  }
  if (process_ns_ > 0) {
    run_.coverage = std::min(1.0, Seconds(run_.observed.span_ns) / Seconds(process_ns_));
    run_.blind_share = std::min(1.0, Seconds(blind_ns_) / Seconds(process_ns_));
  }
  for (auto& [node, latest] : bindings_) run_.bindings.push_back(std::move(latest.second));
  if (run_.traffic) {
    Thin(*run_.traffic, kMaxPeersInRun);
    run_.traffic = Merge({*std::move(run_.traffic)});
  }
  run_.notes.assign(notes_.begin(), notes_.end());
  if (run_.notes.size() > kMaxNotes) run_.notes.resize(kMaxNotes);
  return std::move(run_);
}

}  // namespace sadvise::inline profile
