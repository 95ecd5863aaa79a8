#include <algorithm>
#include <cmath>

#include "advisor/report/section.h"
#include "common/base/quantities.h"

namespace sadvise::report {
namespace {

constexpr std::size_t kMostGpus = 5;

std::string Bytes(std::uint64_t bytes) { return FormatBytes(static_cast<double>(bytes)); }

std::string FormatNumber(double number) { return Format("{:g}", std::round(100 * number) / 100); }

Table UseTable(const assess::Assessment& assessment) {
  const assess::NextRequest& next = assessment.next_request;
  Table table{{{"resource", 24}, {"used", 10, true}, {"of", 14, true}, {"share", 8, true}}};
  const auto add = [&](const char* name, const assess::ResourceUse& use,
                       std::string (*format)(double)) {
    const bool limited = use.asked > 0;
    table.rows.push_back({{name, format(use.used), limited ? "of " + format(use.asked) : "",
                           limited ? FormatShare(use.used / use.asked) : ""}});
  };
  const Run& run = assessment.run;
  const auto is_read = [](const GpuReading& gpu) { return gpu.busy_share.has_value(); };
  // Outside Slurm, NVML also sees GPUs that are not the command's.
  if (run.resources.gpus > 0 && run.usage.gpus.size() == run.resources.gpus &&
      std::ranges::all_of(run.usage.gpus, is_read))
    add("GPUs busy, on average", next.gpus, FormatNumber);
  if (run.resources.gpus > 0 && !run.usage.gpus.empty())
    add("GPU memory, at most", next.gpu_memory_bytes, FormatBytes);
  add("cores busy, on average", next.cores, FormatNumber);
  add("memory, at most", next.memory_bytes, FormatBytes);
  add("time", next.seconds, FormatDuration);
  return table;
}

Content ResourcesContent(const assess::Assessment& assessment) {
  if (assessment.run.imported) return {};
  const NodeUsage& usage = assessment.run.usage;
  Content content{"Resources"};
  content.Add(UseTable(assessment));
  for (std::size_t i = 0; i < std::min(usage.gpus.size(), kMostGpus); ++i) {
    const GpuReading& gpu = usage.gpus[i];
    std::string text = Format("{}: peak memory {}", gpu.name.empty() ? "GPU" : gpu.name,
                              Bytes(gpu.peak_memory_bytes));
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
  if (!assessment.next_request.options.empty())
    content.Add(Subheading{"For a run like this, these would do in place of its requests"});
  for (const std::string& option : assessment.next_request.options)
    content.Add(Paragraph{.text = "#SBATCH " + option, .is_aside = true});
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
  const assess::NextRequest& next = assessment.next_request;
  const auto limit = [](const assess::ResourceUse& use) {
    return use.asked > 0 ? Json(use.asked) : Json();
  };
  document["requested"] = {{"gpus", assessment.run.resources.gpus},
                           {"cores", assessment.run.resources.cores},
                           {"memory_bytes", limit(next.memory_bytes)},
                           {"seconds", limit(next.seconds)}};
  document["next_request"] = next.options;
}

}  // namespace

const Section kResourcesSection{ResourcesContent, AddResourcesJson};

}  // namespace sadvise::report
