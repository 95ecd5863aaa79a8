// A whole run, merged from node summaries.
#pragma once

#include <map>
#include <set>
#include <tuple>

#include "common/profile/condensed.h"
#include "common/profile/host_merger.h"
#include "common/profile/ranks.h"

namespace sadvise::inline profile {

inline constexpr std::size_t kMostPhasedProcesses = 12;

struct ProcessPhases {
  std::optional<std::uint32_t> rank;
  std::uint32_t pid = 0;
  TracedSpan life;
  double kernel_share = 0;  // of its life
  std::vector<Phase> phases;
};

struct Run {
  std::optional<JobStep> job;  // of the batch step, if it has ended
  std::string host;
  TraceMode trace_mode = TraceMode::kSampled;
  std::uint64_t start_unix_ns = 0;
  std::uint64_t end_unix_ns = 0;
  std::uint64_t suspended_ns = 0;
  int exit_code = 0;
  bool running = false;       // it had not ended at `end_unix_ns`
  bool failed_steps = false;  // whatever the batch script made of that
  Resources resources;
  NodeUsage usage;  // CPU time of all nodes, memory of the fullest, each GPU once
  std::uint64_t processes = 0;
  bool replayed = false;
  bool imported = false;
  bool copy_bytes_recorded = true;
  double coverage = 0;     // traced share of the time that processes used CUDA
  double blind_share = 0;  // of that time, the share of work that no window explains
  std::uint64_t overhead_ns = 0;
  std::optional<Device> device;
  std::vector<std::string> notes;
  Trace observed;  // summed over processes
  Trace work;      // the same, with the gaps between windows filled in
  // What the wall time waited for: of processes that ran side by side, the busiest alone.
  Trace critical;
  std::vector<RankUse> ranks;  // all `processes`, up to kMaxRanksInRun
  std::vector<DeviceUse> devices;
  std::vector<Timeline> timelines;    // of the first processes that have one
  std::vector<ProcessPhases> phases;  // of the first processes
  std::optional<Traffic> traffic;     // its notes are among `notes`
  std::vector<Binding> bindings;      // by node: that of the last step that had one
  HostProfile host_profile;           // these two as HostMerger gives them
  std::vector<NodeProfile> node_profiles;

  double WallSeconds() const;  // without the time for which it was suspended
};

// Takes parts in any order. A part given twice counts once.
class RunMerger {
 public:
  void Add(const NodeSummary& part);
  // None of its parts may have been added.
  void Add(const CondensedParts& condensed);
  void Note(const std::string& note) { notes_.insert(note); }
  void MarkRunning() { run_.running = true; }
  Run Finish() &&;

 private:
  struct Stretch {  // processes that overlap in time
    std::uint64_t end_unix_ns = 0;
    std::uint64_t overhead_ns = 0;
    Trace busiest;
    std::string condensed_as;  // the kind of work that has the lists of `busiest`, if it lacks them
  };
  struct GpuUse {
    GpuReading reading;      // of the longest part
    double seconds = 0;      // of that part
    double step_joules = 0;  // summed over the parts other than the batch step
  };

  void AddPart(const NodeSummary& part, bool condensed);
  void AddProcess(const ProcessSummary& process, bool condensed);
  void AddTraffic(const Traffic& traffic);
  void AddGpu(const GpuReading& gpu, const NodeSummary& part);

  Run run_;
  std::set<std::tuple<std::string, std::string, std::uint64_t>> seen_;
  std::map<std::string, std::uint32_t> cores_of_host_;
  std::map<std::string, GpuUse> gpus_;
  RankCollector ranks_;
  HostMerger hosts_;
  std::map<std::uint64_t, Stretch> stretches_;  // by start
  std::map<std::string, SummedLists> condensed_work_;
  std::set<std::string> notes_;
  std::map<std::string, std::pair<std::uint64_t, Binding>> bindings_;  // with the start of its step
  std::size_t peers_since_thinning_ = 0;
  std::uint64_t process_ns_ = 0;
  std::uint64_t blind_ns_ = 0;
};

inline constexpr std::string_view kBatchStep = "batch";

}  // namespace sadvise::inline profile
