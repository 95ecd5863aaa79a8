#include <algorithm>

#include "advisor/report/section.h"
#include "common/base/quantities.h"

namespace sadvise::report {
namespace {

constexpr std::size_t kMostGpus = 5;

std::string Bytes(std::uint64_t bytes) { return FormatBytes(static_cast<double>(bytes)); }

Content ResourcesContent(const assess::Assessment& assessment) {
  if (assessment.run.imported) return {};
  const NodeUsage& usage = assessment.run.usage;
  Content content{"Resources"};
  content.Add(Paragraph{Format("CPU time {}, peak memory {}", FormatDuration(usage.cpu_seconds),
                               Bytes(usage.peak_memory_bytes))});
  for (std::size_t i = 0; i < std::min(usage.gpus.size(), kMostGpus); ++i) {
    const GpuReading& gpu = usage.gpus[i];
    std::string text = Format("{}: peak memory {}", gpu.name, Bytes(gpu.peak_memory_bytes));
    if (gpu.busy_share) text += Format(", busy {}", FormatShare(*gpu.busy_share));
    if (gpu.energy_joules) text += Format(", {:.0f} J", *gpu.energy_joules);
    if (gpu.link) text += Format(", PCIe {} x{}", gpu.link->generation, gpu.link->width);
    content.Add(Paragraph{text});
    if (const auto& counters = gpu.counters) {
      text = Format("of peak: memory {}, FP32 {}, FP64 {}, tensor cores {}",
                    FormatShare(counters->memory), FormatShare(counters->fp32),
                    FormatShare(counters->fp64), FormatShare(counters->tensor));
      content.Add(Paragraph{.text = text, .is_aside = true});
    }
  }
  return content;
}

Json Gpus(const NodeUsage& usage) {
  Json list = Json::array();
  for (const GpuReading& gpu : usage.gpus) {
    list.push_back({{"name", gpu.name},
                    {"peak_memory_bytes", gpu.peak_memory_bytes},
                    {"busy_share", gpu.busy_share},
                    {"energy_joules", gpu.energy_joules}});
  }
  return list;
}

void AddResourcesJson(const assess::Assessment& assessment, Json& document) {
  const NodeUsage& usage = assessment.run.usage;
  document["usage"] = {{"cpu_seconds", usage.cpu_seconds},
                       {"peak_memory_bytes", usage.peak_memory_bytes},
                       {"gpus", Gpus(usage)}};
}

}  // namespace

const Section kResourcesSection{ResourcesContent, AddResourcesJson};

}  // namespace sadvise::report
