#include "profiler/node/cpu_affinity.h"

#include <algorithm>
#include <cstdlib>

#include "common/base/dynamic_symbol.h"

namespace sadvise::node {
namespace {

constexpr std::size_t kMaxAffinities = 256;
constexpr double kMostMemory = 2.0 / 3;

std::uint32_t RankOf(pid_t pid) {
  for (const char* name : kRankVariables) {
    const std::string value = ProcEntry(pid, "environ", '\0', Format("{}=", name));
    if (const auto rank = ParseNumber<std::uint32_t>(value)) return *rank;
  }
  return 0;
}

}  // namespace

void NoteAffinities(const std::vector<GpuMonitor>& gpus, const std::set<pid_t>& pids,
                    std::vector<ProcessAffinity>& seats) {
  struct Holdings {
    double all = 0;
    double most = 0;
    const nvml::NvmlDevice* gpu = nullptr;
  };
  std::map<pid_t, Holdings> processes;
  for (const GpuMonitor& gpu : gpus) {
    for (const auto& [pid, used] : gpu.device().BytesOfProcesses()) {
      if (!pids.contains(static_cast<pid_t>(pid))) continue;
      Holdings& held = processes[static_cast<pid_t>(pid)];
      const auto bytes = static_cast<double>(used);
      held.all += bytes;
      if (bytes >= held.most) held = {held.all, bytes, &gpu.device()};
    }
  }
  for (const auto& [pid, held] : processes) {
    const ProcessAffinity seat{RankOf(pid), ProcEntry(pid, "status", '\n', "Cpus_allowed_list:"),
                               held.gpu->BusId()};
    if (seat.cpus.empty() || seat.gpu.empty()) continue;  // it has just ended
    std::erase_if(seats, [&](const ProcessAffinity& old) { return old.rank == seat.rank; });
    if (held.most >= kMostMemory * held.all && seats.size() < kMaxAffinities) seats.push_back(seat);
  }
  std::ranges::sort(seats, {}, &ProcessAffinity::rank);
}

Result<std::string> HwlocXml() {
  constexpr int kKeepImportant = 3;
  constexpr std::size_t kIncludeDisallowed = 1;
  // sysfs alone, or HWLOC_XMLFILE: hwloc's other components open GPUs and displays.
  setenv("HWLOC_COMPONENTS", "xml,linux,stop", 1);
  void* library = dlopen("libhwloc.so.15", RTLD_NOW);
  const auto call = [&]<typename... Arguments>(const char* name, Arguments... arguments) {
    int (*function)(Arguments...) = nullptr;
    return Bind(library, name, function) && function(arguments...) == 0;
  };
  void* topology = nullptr;
  char* xml = nullptr;
  int length = 0;
  if (call("hwloc_topology_init", &topology) &&
      call("hwloc_topology_set_io_types_filter", topology, kKeepImportant) &&
      call("hwloc_topology_set_flags", topology, kIncludeDisallowed) &&
      call("hwloc_topology_load", topology) &&
      call("hwloc_topology_export_xmlbuffer", topology, &xml, &length, std::size_t{0}))
    return xml;
  return Fail("libhwloc.so.15: it is missing, or cannot read this node; install hwloc 2");
}

}  // namespace sadvise::node
