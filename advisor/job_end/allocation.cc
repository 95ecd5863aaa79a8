#include "advisor/job_end/allocation.h"

#include "common/base/text.h"

namespace sadvise::job_end {

Resources JobResources(const EnvironmentLookup& variable) {
  const auto number = [](std::string_view text, std::uint32_t otherwise = 0) {
    return ParseNumber<std::uint32_t>(text).value_or(otherwise);
  };
  Resources resources{.nodes = number(variable("SLURM_JOB_NUM_NODES"), 1),
                      .tasks = number(variable("SLURM_NTASKS"))};
  const std::string cores = variable("SLURM_JOB_CPUS_PER_NODE");  // such as "16(x3),8"
  for (const std::string_view run : Split(cores, ",")) {
    const auto figures = Split(run, "(x)");
    if (figures.empty()) continue;
    resources.cores += number(figures.front()) * (figures.size() > 1 ? number(figures.back()) : 1);
  }
  // What --gpus asked for, as "4" or "a100:2,v100:2". A job with whole nodes holds more.
  const std::string list = variable("SLURM_GPUS");
  std::uint32_t asked = 0;
  for (const std::string_view entry : Split(list, ","))
    asked += number(entry.substr(entry.rfind(':') + 1));
  const std::uint32_t here = number(variable("SLURM_GPUS_ON_NODE"));
  // Each of the other nodes has at least one.
  resources.gpus =
      here + resources.nodes - 1 <= asked ? asked : std::max(asked, here * resources.nodes);
  return resources;
}

}  // namespace sadvise::job_end
