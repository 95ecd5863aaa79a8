#include "advisor/fabric/gpu_affinity.h"

#include <algorithm>

#include "common/base/text.h"

namespace sadvise::fabric {
namespace {

// NVML writes a bus id in capitals, and with a longer domain than hwloc's.
Result<CpuSet> CpusNearGpu(const NodeLayout& layout, const RankAffinity& rank) {
  const std::string lower = Lowercase(rank.gpu);
  for (const GpuSite& gpu : layout.gpus) {
    if (lower == gpu.bus_id || lower == "0000" + gpu.bus_id) return ReadCpuList(gpu.near_cpus);
  }
  return Fail("rank {}: hwloc finds no GPU {} on the node; check it with lstopo", rank.rank,
              Printable(rank.gpu));
}

std::string Hexadecimal(const CpuSet& cpus) {
  std::string digits;
  for (std::size_t bit = cpus.size(); bit > 0; bit -= 4) {
    const int digit = 8 * cpus[bit - 1] + 4 * cpus[bit - 2] + 2 * cpus[bit - 3] + cpus[bit - 4];
    if (digit > 0 || !digits.empty()) digits += "0123456789abcdef"[digit];
  }
  return "0x" + digits;
}

// Ranks whose GPUs are near the same cores share those equally, a whole core at a time.
std::optional<std::string> Masks(const std::vector<CpuSet>& node_cores,
                                 const std::vector<CpuSet>& near, const CpuSet& held) {
  std::string masks;
  for (auto rank = near.begin(); rank != near.end(); ++rank) {
    std::vector<CpuSet> cores;
    for (const CpuSet& core : node_cores) {
      if ((core & held & *rank).any()) cores.push_back(core & held);
    }
    const std::size_t each = cores.size() / std::ranges::count(near, *rank);
    if (each == 0) return std::nullopt;
    const std::size_t first = each * std::count(near.begin(), rank, *rank);
    CpuSet mask;
    for (std::size_t core = first; core < first + each; ++core) mask |= cores[core];
    masks += (masks.empty() ? "" : ",") + Hexadecimal(mask);
  }
  return masks;
}

}  // namespace

Result<CpuSet> ReadCpuList(std::string_view list) {
  CpuSet cpus;
  for (const std::string_view range : Split(list, ",")) {
    const auto first = ParseNumber<std::size_t>(range.substr(0, range.find('-')));
    const auto last = ParseNumber<std::size_t>(range.substr(range.find('-') + 1));
    if (!first || !last || *first > *last || *last >= cpus.size()) {
      return Fail("'{}' is no range of CPUs below {}; write it like 0-3,8", Printable(range),
                  cpus.size());
    }
    for (std::size_t cpu = *first; cpu <= *last; ++cpu) cpus.set(cpu);
  }
  return cpus;
}

Result<AffinityAdvice> CheckGpuAffinity(const NodeLayout& layout,
                                        const std::vector<RankAffinity>& ranks) {
  AffinityAdvice advice;
  std::vector<CpuSet> near;
  CpuSet held;
  for (const RankAffinity& rank : ranks) {
    const auto near_gpu = CpusNearGpu(layout, rank);
    if (!near_gpu) return Pass(near_gpu);
    near.push_back(*near_gpu);
    held |= rank.cpus;
    if ((rank.cpus & ~*near_gpu).none()) continue;
    ((rank.cpus & *near_gpu).none() ? advice.far_ranks : advice.unbound_ranks).push_back(rank.rank);
  }
  if (advice.far_ranks.empty() && advice.unbound_ranks.empty()) return advice;
  std::vector<CpuSet> cores;
  for (const std::string& list : layout.cores) {
    const auto core = ReadCpuList(list);
    if (!core) return Pass(core);
    cores.push_back(*core);
  }
  const auto masks = Masks(cores, near, held);
  advice.option = masks ? "--cpu-bind=mask_cpu:" + *masks : "--gres-flags=enforce-binding";
  return advice;
}

}  // namespace sadvise::fabric
