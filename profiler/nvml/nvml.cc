#include "profiler/nvml/nvml.h"

#include <array>

#include "common/base/dynamic_symbol.h"

namespace sadvise::nvml {
namespace {

constexpr int kInvalidArgument = 2;
constexpr unsigned kMostDevices = 64;

struct Utilization {
  unsigned gpu, memory;
};
struct MemoryV2 {
  unsigned version = sizeof(MemoryV2) | 2U << 24;
  unsigned long long total = 0, reserved = 0, free = 0, used = 0;  // NOLINT(google-runtime-int)
};
struct PciInfo {
  std::array<char, 16> short_bus_id;
  std::array<unsigned, 5> numbers;
  std::array<char, 32> bus_id;
};
struct ProcessInfoV2 {
  unsigned pid;
  std::uint64_t used_bytes;
  std::array<unsigned, 2> instances;
};
struct GpmMetric {
  unsigned id;
  int result;
  double value;
  std::array<char*, 3> descriptions;
};
struct GpmQuery {
  unsigned version;
  unsigned count;
  void* first;
  void* last;
  std::array<GpmMetric, 512> metrics;  // more than any driver declares
};

void* Library() {
  static void* const library = []() -> void* {
    void* opened = dlopen("libnvidia-ml.so.1", RTLD_NOW);
    int (*initialise)() = nullptr;
    return Bind(opened, "nvmlInit_v2", initialise) && initialise() == 0 ? opened : nullptr;
  }();
  return library;
}

template <typename... Arguments>
int Status(const char* name, Arguments... arguments) {
  int (*function)(Arguments...) = nullptr;
  return Bind(Library(), name, function) ? function(arguments...) : kInvalidArgument;
}

template <typename... Arguments>
bool Call(const char* name, Arguments... arguments) {
  return Status(name, arguments...) == 0;
}

template <typename Value>
std::optional<Value> Read(const char* name, void* device) {
  Value value{};
  return Call(name, device, &value) ? std::optional(value) : std::nullopt;
}

std::string ReadText(const char* name, void* device) {
  std::array<char, 128> text{};
  Call(name, device, text.data(), unsigned{text.size() - 1});
  return text.data();
}

std::shared_ptr<void> SampleCounters(void* device) {
  void* raw = nullptr;
  if (!Call("nvmlGpmSampleAlloc", &raw)) return nullptr;
  std::shared_ptr<void> sample(raw, [](void* old) { Call("nvmlGpmSampleFree", old); });
  return Call("nvmlGpmSampleGet", device, raw) ? sample : nullptr;
}

}  // namespace

NvmlDevice::NvmlDevice(void* handle)
    : handle_(handle),
      card_(Read<void*>("nvmlDeviceGetDeviceHandleFromMigDeviceHandle", handle).value_or(handle)) {}

std::optional<NvmlDevice> NvmlDevice::Open(const std::string& id) {
  if (const auto index = ParseNumber<unsigned>(id)) {
    const std::vector<NvmlDevice> all = All();
    return *index < all.size() ? std::optional(all[*index]) : std::nullopt;
  }
  if (!id.starts_with("GPU-") && !id.starts_with("MIG-")) return std::nullopt;
  // CUDA tells a UUID without saying whether it is that of a MIG instance.
  const std::string digits = id.substr(4);
  for (const std::string& uuid : {id, "MIG-" + digits}) {
    void* handle = nullptr;
    if (Call("nvmlDeviceGetHandleByUUID", uuid.c_str(), &handle)) return NvmlDevice(handle);
  }
  std::vector<NvmlDevice> all = All();
  std::erase_if(all, [&](const NvmlDevice& device) { return !device.Uuid().starts_with(id); });
  return all.size() == 1 ? std::optional(all[0]) : std::nullopt;
}

std::vector<NvmlDevice> NvmlDevice::All() {
  std::vector<NvmlDevice> all;
  for (unsigned index = 0; index < kMostDevices; ++index) {
    void* card = nullptr;
    const int status = Status("nvmlDeviceGetHandleByIndex_v2", index, &card);
    if (status == kInvalidArgument) break;
    if (status != 0) continue;  // forbidden or lost
    const std::size_t before = all.size();
    const unsigned places = Read<unsigned>("nvmlDeviceGetMaxMigDeviceCount", card).value_or(0);
    for (unsigned place = 0; place < std::min(places, kMostDevices); ++place) {
      void* instance = nullptr;
      if (Call("nvmlDeviceGetMigDeviceHandleByIndex", card, place, &instance))
        all.push_back(NvmlDevice(instance));
    }
    if (all.size() == before) all.push_back(NvmlDevice(card));
  }
  return all;
}

std::string NvmlDevice::Name() const { return ReadText("nvmlDeviceGetName", handle_); }
std::string NvmlDevice::Uuid() const { return ReadText("nvmlDeviceGetUUID", handle_); }

std::optional<unsigned> NvmlDevice::BusyPercent() const {
  const auto rates = Read<Utilization>("nvmlDeviceGetUtilizationRates", handle_);
  return rates ? std::optional(rates->gpu) : std::nullopt;
}

std::optional<std::uint64_t> NvmlDevice::UsedMemoryBytes() const {
  const auto memory = Read<MemoryV2>("nvmlDeviceGetMemoryInfo_v2", handle_);
  return memory ? std::optional<std::uint64_t>(memory->used) : std::nullopt;
}

std::optional<std::uint64_t> NvmlDevice::EnergyMillijoules() const {
  return Read<std::uint64_t>("nvmlDeviceGetTotalEnergyConsumption", handle_);
}

PcieLink NvmlDevice::Link() const {
  return {Read<unsigned>("nvmlDeviceGetCurrPcieLinkGeneration", card_).value_or(0),
          Read<unsigned>("nvmlDeviceGetCurrPcieLinkWidth", card_).value_or(0)};
}

PcieLink NvmlDevice::LinkLimit() const {
  return {Read<unsigned>("nvmlDeviceGetMaxPcieLinkGeneration", card_).value_or(0),
          Read<unsigned>("nvmlDeviceGetMaxPcieLinkWidth", card_).value_or(0)};
}

std::string NvmlDevice::BusId() const {
  PciInfo info = Read<PciInfo>("nvmlDeviceGetPciInfo_v3", card_).value_or(PciInfo{});
  info.bus_id.back() = '\0';
  return info.bus_id.data();
}

std::optional<unsigned> NvmlDevice::MinorNumber() const {
  return Read<unsigned>("nvmlDeviceGetMinorNumber", card_);
}

std::map<unsigned, std::uint64_t> NvmlDevice::BytesOfProcesses() const {
  std::array<ProcessInfoV2, 256> list{};
  unsigned count = list.size() / 2;  // some drivers write longer entries
  std::map<unsigned, std::uint64_t> bytes;
  if (!Call("nvmlDeviceGetComputeRunningProcesses_v2", handle_, &count, list.data())) return bytes;
  for (std::size_t i = 0; i < std::min<std::size_t>(count, list.size()); ++i)
    bytes[list[i].pid] = list[i].used_bytes == UINT64_MAX ? 1 : list[i].used_bytes;
  return bytes;
}

std::optional<GpuCounters> NvmlDevice::Counters() {
  const std::shared_ptr<void> sample = SampleCounters(handle_);
  if (!sample) return std::nullopt;
  if (!first_sample_) {
    first_sample_ = sample;
    return std::nullopt;
  }
  constexpr std::array<std::pair<unsigned, double GpuCounters::*>, 7> kMetrics{
      {{2, &GpuCounters::multiprocessors},
       {4, &GpuCounters::integer},
       {5, &GpuCounters::tensor},
       {6, &GpuCounters::tensor_fp64},
       {10, &GpuCounters::memory},
       {11, &GpuCounters::fp64},
       {12, &GpuCounters::fp32}}};
  GpmQuery query{1, kMetrics.size(), first_sample_.get(), sample.get(), {}};
  for (std::size_t i = 0; i < kMetrics.size(); ++i) query.metrics[i].id = kMetrics[i].first;
  if (!Call("nvmlGpmMetricsGet", &query)) return std::nullopt;
  GpuCounters counters;
  for (std::size_t i = 0; i < kMetrics.size(); ++i) {
    const GpmMetric& metric = query.metrics[i];
    if (metric.result != 0 || !(metric.value >= 0 && metric.value <= 100)) return std::nullopt;
    counters.*kMetrics[i].second = metric.value / 100;
  }
  return counters;
}

}  // namespace sadvise::nvml
