// The stored record of a run: one NodeSummary for each job step on each node. docs/formats.md
// describes the files and how they may change.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "common/profile/host_profile.h"
#include "common/profile/timeline.h"
#include "common/profile/trace.h"
#include "common/profile/traffic.h"

namespace sadvise::inline profile {

enum class TraceMode : std::uint8_t { kSampled, kFull, kNone };
constexpr auto NamesOf(TraceMode /*tag*/) { return Names("sampled", "full", "none"); }

struct Device {
  std::uint32_t id = 0;  // the process's own numbering
  std::string name;
  std::uint32_t multiprocessors = 0;
  std::uint64_t memory_bytes = 0;
  std::string uuid;  // empty in an imported trace
};

struct TracedSpan {
  std::uint64_t start_unix_ns = 0;
  std::uint64_t end_unix_ns = 0;
};

// The stretches between windows in which a process made like calls at a like pace.
struct Phase {
  std::uint64_t start_unix_ns = 0;  // of the first stretch
  std::uint64_t end_unix_ns = 0;    // of the last
  std::uint64_t untraced_ns = 0;
  std::uint64_t calls = 0;               // launches, copies and memsets, as counted
  std::optional<std::uint64_t> busy_ns;  // of the device, as NVML read it
  std::uint64_t traced_ns = 0;           // in the windows that explain it
  std::uint64_t kernel_ns = 0;           // as estimated
};

// One process that initialised CUDA. Written by the injected library.
struct ProcessSummary {
  std::uint32_t pid = 0;
  std::string program;
  std::uint64_t start_unix_ns = 0;
  std::uint64_t end_unix_ns = 0;
  bool complete = false;                 // false: the last checkpoint of a process that was killed
  bool replayed = false;                 // recorded elsewhere, and played back in place of a GPU
  std::uint64_t windows = 0;             // stretches of time that were traced
  std::vector<TracedSpan> last_windows;  // up to 32
  std::vector<Phase> phases;             // up to 32, by start
  std::uint64_t blind_ns = 0;            // of work that no window explains
  std::uint64_t overhead_ns = 0;         // what tracing cost the process: part timed, part modelled
  std::uint64_t own_write_bytes = 0;     // what the library wrote before this summary
  std::vector<std::string> notes;        // why something was not seen, or cost more than planned
  std::vector<Device> devices;
  Trace observed;
  std::optional<Trace> estimated;  // the whole life of the process, if windows cover only part
  Timeline timeline;
  std::optional<std::uint32_t> rank;  // if a launcher gave it one
};

// Means over the run of a device's own counters, as shares of their peak.
struct GpuCounters {
  double multiprocessors = 0;
  double memory = 0;
  double fp64 = 0;
  double fp32 = 0;
  double tensor = 0;
  double tensor_fp64 = 0;  // part of `tensor`
  double integer = 0;
};

struct PcieLink {
  std::uint32_t generation = 0;
  std::uint32_t width = 0;
};

// A device's busy share over the run, in at most 128 equal steps.
struct BusySeries {
  double step_seconds = 0.1;
  std::vector<std::uint8_t> percent;
};

// NVML's view of a whole device, whoever used it.
struct GpuReading {
  std::string uuid;
  std::string name;
  std::uint64_t peak_memory_bytes = 0;
  std::optional<double> busy_share;
  std::optional<double> energy_joules;
  std::optional<GpuCounters> counters;
  std::optional<PcieLink> link;  // the best seen while the device was busy: idle links slow down
  PcieLink link_limit;
  BusySeries busy;
  std::optional<double> recent_busy_share;  // of about the last minute
  double idle_seconds = 0;                  // for which it has read 0 % at the end
};

// Where a process that worked on one GPU was allowed to run.
struct ProcessAffinity {
  std::uint32_t rank = 0;
  std::string cpus;  // "0-3,8"
  std::string gpu;   // its PCI bus id
};

// What hwloc's layout of a node made of those.
struct Binding {
  std::string node;
  std::vector<std::uint32_t> ranks;          // all that were checked, in order
  std::vector<std::uint32_t> far_ranks;      // with no core near their GPU
  std::vector<std::uint32_t> unbound_ranks;  // with some near and some far
  std::string option;                        // for srun; empty if nothing needs mending
};

// Written by the node sampler.
struct NodeUsage {
  double cpu_seconds = 0;
  std::uint64_t peak_memory_bytes = 0;
  std::vector<GpuReading> gpus;
  bool told_to_stop = false;           // Slurm sent SIGTERM, whatever the job made of it
  std::vector<ProcessAffinity> seats;  // by rank
  // The names of the executables that were seen running, sorted; up to 32.
  std::vector<std::string> programs;
};

struct Resources {
  std::uint32_t nodes = 1;
  std::uint32_t cores = 0;  // over all nodes
  std::uint32_t gpus = 0;   // over all nodes
  std::uint32_t tasks = 0;  // 0 if the job did not say
};

struct JobStep {
  std::uint32_t id = 0;
  std::uint32_t restart = 0;
  std::string step;        // "batch", or the step's number
  std::uint32_t node = 0;  // its place among the step's nodes, several of which may share a host
  std::string partition;
  Resources resources;
  std::string ticket;  // the service's word on this job; opaque here
};

// Another profiler's trace, read in place of one of ours. Never stored.
struct Import {
  bool copy_bytes_recorded = true;
};

struct NodeSummary {
  std::string host;
  std::optional<JobStep> job;  // none outside Slurm
  TraceMode trace_mode = TraceMode::kSampled;
  std::uint64_t start_unix_ns = 0;
  std::uint64_t end_unix_ns = 0;
  std::uint64_t suspended_ns = 0;  // between those two, while Slurm had the job suspended
  int exit_code = 0;               // 128 + the signal, if one ended the command
  std::uint32_t cores = 0;
  std::vector<std::string> notes;
  NodeUsage usage;
  std::vector<ProcessSummary> processes;
  std::optional<Import> imported;
  std::optional<Traffic> traffic;  // none if no port was busy and no rank recorded any
  std::optional<Binding> binding;
  std::optional<HostProfile> host_profile;
};

}  // namespace sadvise::inline profile
