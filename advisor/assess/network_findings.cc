#include <algorithm>
#include <cmath>

#include "advisor/assess/network.h"
#include "advisor/model/curves.h"
#include "common/base/quantities.h"
#include "common/base/units.h"

namespace sadvise::assess {
namespace {

constexpr const char* kStagedTransfers = "staged_transfers";
constexpr const char* kHostReductions = "host_reductions";
constexpr const char* kFarFromGpu = "far_from_gpu";

constexpr double kLeastNetworkShare = 0.01;
constexpr double kLeastRepeats = 10;  // fewer may match in size by chance
// A rank that may run anywhere is near its GPU part of the time.
constexpr double kLeastCopyShareIfUnbound = 0.1;

std::string DescribeBestGain(const std::vector<NetworkGain>& gains, NetworkWork work) {
  const NetworkGain* best = nullptr;
  for (const NetworkGain& gain : gains) {
    if (gain.work == work && gain.saving.seconds > (best != nullptr ? best->saving.seconds : 0))
      best = &gain;
  }
  if (best == nullptr) return "";
  return Format(" On nodes with the feature {} that saves about {} (modelled).", best->feature,
                FormatDuration(best->saving.seconds));
}

std::optional<model::Finding> FindStaging(const Run& run, const fabric::StagedTransfers& staged,
                                          const std::vector<NetworkGain>& gains,
                                          const GpuProfile& gpu) {
  // The device's time for a small copy leaves out most of what the call takes.
  const double seconds = std::min(
      run.WallSeconds(), staged.copy_seconds + 2 * staged.messages * model::LatencySeconds(gpu));
  if (staged.messages < kLeastRepeats || seconds < kLeastNetworkShare * run.WallSeconds())
    return std::nullopt;
  return model::Finding{
      .kind = kStagedTransfers,
      .evidence = Format("{} messages a rank, of about {}, seem to go GPU, host, network, host, "
                         "GPU; their copies take about {}",
                         FormatCount(std::llround(staged.messages)),
                         FormatBytes(staged.bytes / staged.messages), FormatDuration(seconds)),
      .remedy = "Hand the GPU's buffers straight to a CUDA-aware MPI, or to NCCL." +
                DescribeBestGain(gains, NetworkWork::kDirect)};
}

std::optional<model::Finding> FindHostReductions(const Run& run, const model::Communication& seen,
                                                 const std::vector<NetworkGain>& gains) {
  const fabric::HostWork& work = seen.reductions;
  const double seconds = std::min(run.WallSeconds(), work.compute_seconds + work.transfer_seconds);
  const bool from_gpus = seen.staged.messages >= kLeastRepeats;
  if (work.operations < kLeastRepeats || seconds < kLeastNetworkShare * run.WallSeconds() ||
      (seen.nodes < 2 && !from_gpus))
    return std::nullopt;
  return model::Finding{
      .kind = kHostReductions,
      .evidence = Format("The hosts handle {} a rank for MPI's collectives, such as sums over "
                         "ranks, in about {} (modelled)",
                         FormatBytes(work.bytes), FormatDuration(seconds)),
      .remedy = Format("Where they are reductions, {}have the switches do them.{}",
                       from_gpus ? "use NCCL on the GPU's buffers, or " : "",
                       DescribeBestGain(gains, NetworkWork::kInSwitch))};
}

std::optional<model::Finding> FindFarRanks(const Run& run) {
  const auto any_far = [](const Binding& binding) { return !binding.far_ranks.empty(); };
  const bool far = std::ranges::any_of(run.bindings, any_far);
  if (!far && Seconds(run.critical.split.copy_ns) < kLeastCopyShareIfUnbound * run.WallSeconds())
    return std::nullopt;
  std::vector<std::uint32_t> ranks;
  const Binding* first = nullptr;
  for (const Binding& binding : run.bindings) {
    const auto& faulty = far ? binding.far_ranks : binding.unbound_ranks;
    ranks.insert(ranks.end(), faulty.begin(), faulty.end());
    if (first == nullptr && !faulty.empty()) first = &binding;
  }
  if (first == nullptr) return std::nullopt;
  const bool one = ranks.size() == 1;
  const bool masks = first->option.starts_with("--cpu-bind");
  return model::Finding{
      .kind = kFarFromGpu,
      .evidence = Format("Rank{} {} {} on cores far from {} GPU, which slows copies and launches",
                         one ? "" : "s", FormatRanks(ranks), far ? "ran" : "could run",
                         one ? "its" : "their"),
      .remedy = masks ? Format("Give srun {} (for ranks {} on {}).", first->option,
                               FormatRanks(first->ranks), first->node)
                      : Format("Ask Slurm for cores near the GPUs: {}.", first->option)};
}

}  // namespace

std::vector<NetworkGain> GainsOfNetworkOptions(const model::Communication& communication,
                                               const std::vector<fabric::NetworkOption>& offers) {
  std::vector<NetworkGain> gains;
  for (const fabric::NetworkOption& offer : offers) {
    if (communication.nodes > offer.max_nodes) continue;
    if (offer.direct && communication.staged.messages >= kLeastRepeats) {
      gains.push_back({offer.feature, NetworkWork::kDirect,
                       fabric::DirectTransferGain(communication.staged, *offer.direct,
                                                  communication.network_bytes_per_second, 1)});
    }
    if (offer.in_switch && communication.reductions.operations >= kLeastRepeats) {
      gains.push_back({offer.feature, NetworkWork::kInSwitch,
                       fabric::SwitchComputeGain(communication.reductions, *offer.in_switch)});
    }
  }
  return gains;
}

std::vector<model::Finding> NetworkFindings(
    const Run& run, const std::optional<model::Communication>& communication,
    const std::vector<NetworkGain>& gains, const GpuProfile& gpu) {
  std::vector<model::Finding> findings;
  const auto add = [&](const std::optional<model::Finding>& found) {
    if (found) findings.push_back(*found);
  };
  if (communication) add(FindStaging(run, communication->staged, gains, gpu));
  add(FindFarRanks(run));
  if (communication) add(FindHostReductions(run, *communication, gains));
  return findings;
}

bool IsNetworkFinding(const model::Finding& finding) {
  return finding.kind == kStagedTransfers || finding.kind == kHostReductions ||
         finding.kind == kFarFromGpu;
}

}  // namespace sadvise::assess
