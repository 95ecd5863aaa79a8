#include "common/profile/ranks.h"

#include <algorithm>
#include <tuple>

namespace sadvise::inline profile {
namespace {

auto SortKey(const RankUse& use) {
  return std::tie(use.step, use.rank, use.host, use.start_unix_ns, use.pid);
}

std::string UuidOf(const ProcessSummary& process, std::uint32_t number) {
  const auto device = std::ranges::find(process.devices, number, &Device::id);
  return device != process.devices.end() ? device->uuid : "";
}

}  // namespace

void RankCollector::Add(const NodeSummary& node) {
  for (const GpuReading& gpu : node.usage.gpus) {
    if (!gpu.uuid.empty()) DeviceOf(gpu.uuid, node.host, 0);
  }
  for (const ProcessSummary& process : node.processes) AddProcess(process, node);
}

// Each rank may call its own GPU number 0, so a number tells devices apart only if no UUID does.
DeviceUse& RankCollector::DeviceOf(const std::string& uuid, const std::string& host,
                                   std::uint32_t number) {
  const std::string key = uuid.empty() ? Format(" {} {:010}", host, number) : uuid;
  DeviceUse& device =
      devices_.try_emplace(key, DeviceUse{uuid, host, uuid.empty() ? number : 0}).first->second;
  device.host = std::min(device.host, host);  // a container may give its host another name
  return device;
}

void RankCollector::AddProcess(const ProcessSummary& process, const NodeSummary& node) {
  const Trace& whole = process.estimated ? *process.estimated : process.observed;
  RankUse use{
      .step = node.job ? node.job->step : "",
      .host = node.host,
      .rank = process.rank,
      .pid = process.pid,
      .start_unix_ns = process.start_unix_ns,
      .life_ns = std::max(process.start_unix_ns, process.end_unix_ns) - process.start_unix_ns,
      .split = whole.split,
      .kernels = whole.kernels.count,
      .collective_ns = whole.collectives.ns,
      .wait_ns = CallTotal(whole, CallKind::kWait).ns,
      .blind_ns = process.blind_ns};
  std::uint64_t longest_ns = 0;
  for (const DeviceGroup& seen : process.observed.devices) {
    const auto estimated = std::ranges::find(whole.devices, seen.device, &DeviceGroup::device);
    const EventTotals& kernels = estimated != whole.devices.end() ? estimated->tally : seen.tally;
    DeviceUse& device = DeviceOf(UuidOf(process, seen.device), node.host, seen.device);
    ++device.processes;
    device.kernels += kernels;
    if (kernels.ns >= longest_ns) use.gpu_uuid = device.uuid;
    longest_ns = std::max(longest_ns, kernels.ns);
  }
  ranks_.push_back(std::move(use));
  if (ranks_.size() >= kMaxRanksInRun + kMaxRanksInRun / 4) KeepLongestLived();
}

void RankCollector::KeepLongestLived() {
  if (ranks_.size() <= kMaxRanksInRun) return;
  std::ranges::nth_element(
      ranks_, ranks_.begin() + kMaxRanksInRun, [](const RankUse& a, const RankUse& b) {
        return a.life_ns != b.life_ns ? a.life_ns > b.life_ns : SortKey(a) < SortKey(b);
      });
  ranks_.resize(kMaxRanksInRun);
}

std::vector<RankUse> RankCollector::TakeRanks() {
  KeepLongestLived();
  std::ranges::sort(ranks_, {}, SortKey);
  return std::move(ranks_);
}

std::vector<DeviceUse> RankCollector::TakeDevices() {
  std::vector<DeviceUse> devices;
  devices.reserve(devices_.size());
  for (auto& [key, device] : devices_) devices.push_back(std::move(device));
  devices_.clear();
  return devices;
}

}  // namespace sadvise::inline profile
