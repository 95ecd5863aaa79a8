#include "profiler/nvml/gpu_choice.h"

#include <algorithm>

#include "common/base/text.h"

namespace sadvise::nvml {
namespace {

// Nothing unless each number has a GPU for which `number_of` gives it.
template <typename NumberOf>
std::optional<std::vector<std::size_t>> FindAll(const std::vector<unsigned>& numbers,
                                                const std::vector<SeenGpu>& seen,
                                                NumberOf number_of) {
  std::vector<std::size_t> positions;
  for (const unsigned number : numbers) {
    const auto found = std::ranges::find(seen, std::optional(number), number_of);
    if (found == seen.end()) return std::nullopt;
    positions.push_back(found - seen.begin());
  }
  return positions;
}

// NVML writes "00000000:3B:00.0" for the kernel's "0000:3b:00.0".
std::optional<unsigned> PlaceOnBus(const SeenGpu& gpu, const std::vector<std::string>& bus_ids) {
  const std::string own = Lowercase(gpu.bus_id);
  for (unsigned i = 0; i < bus_ids.size(); ++i) {
    if (own.ends_with(bus_ids[i])) return i;
  }
  return std::nullopt;
}

bool CountsFromZero(const std::vector<unsigned>& indices) {
  for (std::size_t i = 0; i < indices.size(); ++i) {
    if (indices[i] != i) return false;
  }
  return true;
}

}  // namespace

GpuChoice ChooseGpus(const std::vector<unsigned>& indices,
                     const std::vector<unsigned>& slurm_numbers, const NodeGpus& node) {
  const std::vector<SeenGpu>& seen = node.seen;
  GpuChoice choice;
  for (const unsigned index : indices) {
    if (index >= seen.size()) break;  // CUDA stops there too
    if (std::ranges::count(choice.likely, index) == 0) choice.likely.push_back(index);
  }
  if (choice.likely.empty() || choice.likely.size() == seen.size()) return choice;

  bool certain =
      std::ranges::all_of(seen, [&](const SeenGpu& gpu) { return gpu.name == seen[0].name; });
  if (slurm_numbers.size() == indices.size() && CountsFromZero(indices)) {
    certain &= slurm_numbers == indices && std::ranges::is_sorted(seen, {}, &SeenGpu::minor);
    const auto by_bus = FindAll(slurm_numbers, seen,
                                [&](const SeenGpu& gpu) { return PlaceOnBus(gpu, node.bus_ids); });
    const auto by_file = FindAll(slurm_numbers, seen, &SeenGpu::minor);
    choice.likely = by_bus.value_or(by_file.value_or(choice.likely));
  }
  for (std::size_t i = 0; i < seen.size() && !certain; ++i) {
    if (std::ranges::count(choice.likely, i) == 0) choice.possible.push_back(i);
  }
  return choice;
}

}  // namespace sadvise::nvml
