#include "advisor/policy/hardware.h"

#include <algorithm>

#include "common/profile/machine_io.h"

namespace sadvise::policy {
namespace {

// Without a route to say how many: as many as a GPU is billed for, at most.
constexpr std::uint32_t kMostCores = 32;

const Machine& BuiltInMachine() {
  static const Machine machine = ParseMachine(
#include "built_in_machine.inc"
                                     , "the built-in profile")
                                     .value();
  return machine;
}

}  // namespace

HardwareChoice ChooseHardware(const Run& run, const std::string& partition, const Policy& policy,
                              const std::optional<Machine>& named) {
  const auto profile_of = [&](const std::string& name) -> const Machine* {
    if (named) return &*named;
    const auto found = policy.machines.find(name);
    return found != policy.machines.end() ? &found->second : nullptr;
  };
  const Route* route = policy.RouteFrom(partition);
  const Machine* source = profile_of(partition);
  const Machine* target = route != nullptr ? profile_of(route->to) : source;
  const bool own_gpu = source != nullptr && source->gpu;

  HardwareChoice choice;
  model::Hardware& hardware = choice.hardware;
  hardware.gpu = (own_gpu ? *source : BuiltInMachine()).gpu.value();
  hardware.cpu = (target != nullptr ? *target : BuiltInMachine()).cpu;
  hardware.cpu_cores =
      route != nullptr ? route->cores : std::min(hardware.cpu.scaling.back().cores, kMostCores);
  const std::uint32_t own_cores =
      run.job ? run.resources.cores / std::max(run.resources.nodes, 1U) : 1;
  hardware.cpu_cores = std::max(hardware.cpu_cores, own_cores);
  hardware.least_cpu_cores = route != nullptr ? hardware.cpu_cores : own_cores;

  std::string borrowed;
  if (!own_gpu || (run.device && run.device->name != hardware.gpu.name))
    borrowed = hardware.gpu.name;
  if (target == nullptr) borrowed += (borrowed.empty() ? "" : ", ") + hardware.cpu.name;
  if (!borrowed.empty()) {
    choice.caveat = Format(
        "The estimates rest on another machine's profile ({}); `sadvise calibrate` measures yours.",
        borrowed);
  }
  return choice;
}

}  // namespace sadvise::policy
