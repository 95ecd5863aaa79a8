#include "profiler/node/cpu_affinity.h"

#include <algorithm>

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
                    std::vector<ProcessAffinity>& affinities) {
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
    const ProcessAffinity affinity{
        RankOf(pid), ProcEntry(pid, "status", '\n', "Cpus_allowed_list:"), held.gpu->BusId()};
    if (affinity.cpus.empty() || affinity.gpu.empty()) continue;  // it has just ended
    std::erase_if(affinities,
                  [&](const ProcessAffinity& old) { return old.rank == affinity.rank; });
    if (held.most >= kMostMemory * held.all && affinities.size() < kMaxAffinities)
      affinities.push_back(affinity);
  }
  std::ranges::sort(affinities, {}, &ProcessAffinity::rank);
}

}  // namespace sadvise::node
