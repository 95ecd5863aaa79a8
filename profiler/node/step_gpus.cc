#include "profiler/node/step_gpus.h"

#include <algorithm>

#include "common/base/child.h"
#include "common/base/text.h"
#include "profiler/nvml/gpu_choice.h"

namespace sadvise::node {
namespace {

// Up to the first entry that is no number.
std::vector<unsigned> Numbers(std::string_view list) {
  std::vector<unsigned> numbers;
  for (const std::string_view word : Split(list, ",")) {
    const auto number = ParseNumber<unsigned>(word);
    if (!number) break;
    numbers.push_back(*number);
  }
  return numbers;
}

// A step inherits the batch step's variable, and a batch step that of a step that submitted it.
std::vector<unsigned> SlurmNumbers(const std::vector<unsigned>& indices) {
  const std::vector<unsigned> of_step = Numbers(Variable("SLURM_STEP_GPUS"));
  const std::vector<unsigned> of_job = Numbers(Variable("SLURM_JOB_GPUS"));
  return of_step.empty() || of_job == indices ? of_job : of_step;
}

nvml::NodeGpus Describe(const std::vector<nvml::NvmlDevice>& devices) {
  nvml::NodeGpus node;
  for (const nvml::NvmlDevice& device : devices)
    node.seen.push_back({device.Name(), device.BusId(), device.MinorNumber()});
  for (const Path& folder : ListFolder("/proc/driver/nvidia/gpus"))
    node.bus_ids.push_back(folder.filename());
  return node;
}

}  // namespace

void StepGpus::Confirm(const std::set<pid_t>& pids) {
  if (monitors.size() == given) return;
  for (const GpuMonitor& gpu : monitors) {
    for (const auto& [pid, bytes] : gpu.device().BytesOfProcesses()) {
      if (pids.contains(static_cast<pid_t>(pid))) confirmed_.insert(gpu.device().Uuid());
    }
  }
  std::ranges::stable_partition(
      monitors, [&](const GpuMonitor& gpu) { return confirmed_.contains(gpu.device().Uuid()); });
  if (confirmed_.size() < given) return;
  given = confirmed_.size();
  while (monitors.size() > given) monitors.pop_back();
}

StepGpus OpenGpus(std::string_view list) {
  StepGpus gpus;
  const std::vector<unsigned> indices = Numbers(list);
  if (list == "all") {
    for (const nvml::NvmlDevice& device : nvml::NvmlDevice::All())
      gpus.monitors.emplace_back(device);
  } else if (indices.empty() || list.find("GPU-") != list.npos || list.find("MIG-") != list.npos) {
    for (const std::string_view id : Split(list, ",")) {
      const auto device = nvml::NvmlDevice::Open(std::string(id));
      if (!device) break;  // as CUDA does
      gpus.monitors.emplace_back(*device);
    }
  } else {
    const std::vector<nvml::NvmlDevice> devices = nvml::NvmlDevice::All();
    const nvml::GpuChoice choice =
        nvml::ChooseGpus(indices, SlurmNumbers(indices), Describe(devices));
    for (const std::size_t i : choice.likely) gpus.monitors.emplace_back(devices[i]);
    for (const std::size_t i : choice.possible) gpus.monitors.emplace_back(devices[i]);
    gpus.given = choice.likely.size();
    return gpus;
  }
  gpus.given = gpus.monitors.size();
  return gpus;
}

}  // namespace sadvise::node
