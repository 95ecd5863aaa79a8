#include "profiler/node/process_choice.h"

#include <algorithm>
#include <limits>

namespace sadvise::node {
namespace {

constexpr double kBusyCores = 0.05;
constexpr double kFarBusier = 4;

}  // namespace

std::vector<const BusyProcess*> LeadingProcesses(const std::vector<BusyProcess>& processes,
                                                 pid_t current) {
  std::vector<const BusyProcess*> leading;
  const BusyProcess* busiest = nullptr;
  bool runs_srun = false;
  const auto weight = [&](const BusyProcess& one) {
    const bool stays = one.process.pid == current && !one.process.program.ends_with("sh");
    return std::pair(one.cores < kBusyCores ? 0 : one.cores * (stays ? kFarBusier : 1),
                     stays ? std::numeric_limits<pid_t>::max() : one.process.pid);
  };
  for (const BusyProcess& one : processes) {
    if (one.uses_cuda) leading.push_back(&one);
    runs_srun |= one.process.program == "srun";
    if (one.process.program == "srun" || one.process.program.starts_with("sadvise")) continue;
    if (busiest == nullptr || weight(one) > weight(*busiest)) busiest = &one;
  }
  if (leading.empty() && busiest != nullptr && (!runs_srun || busiest->cores >= kBusyCores))
    leading.push_back(busiest);
  return leading;
}

const BusyProcess* BusiestWorker(const std::vector<BusyProcess>& processes) {
  std::set<pid_t> family;
  const BusyProcess* busiest = nullptr;
  for (const BusyProcess& one : processes) {
    if (!one.uses_cuda && !family.contains(one.process.parent)) continue;
    family.insert(one.process.pid);
    if (!one.uses_cuda && one.cores > (busiest != nullptr ? busiest->cores : kBusyCores))
      busiest = &one;
  }
  return busiest;
}

}  // namespace sadvise::node
