#include "advisor/job_end/node.h"

#include <sys/utsname.h>

#include "advisor/fabric/gpu_affinity.h"
#include "advisor/job_end/symbols.h"
#include "common/profile/traffic_recording.h"
#include "common/protocol/speedups.h"

namespace sadvise::job_end {
namespace {

constexpr std::chrono::seconds kLayoutPatience{2};

Result<Binding> CheckBinding(const std::string& node, const std::vector<ProcessAffinity>& seats) {
  Binding binding{node};
  std::vector<fabric::RankAffinity> ranks;
  for (const ProcessAffinity& seat : seats) {
    const auto cpus = fabric::ReadCpuList(seat.cpus);
    if (!cpus) return Pass(cpus);
    ranks.push_back({seat.rank, *cpus, seat.gpu});
    binding.ranks.push_back(seat.rank);
  }
  return Child::Start({ThisInstallation().Program("sadvise-node"), "layout"}, CurrentEnvironment())
      .and_then([](Child child) { return std::move(child).Finish(kLayoutPatience); })
      .and_then(ParseNodeLayout)
      .and_then([&](const NodeLayout& layout) { return fabric::CheckGpuAffinity(layout, ranks); })
      .map([&](const fabric::AffinityAdvice& advice) {
        return Binding{node, binding.ranks, advice.far_ranks, advice.unbound_ranks, advice.option};
      });
}

}  // namespace

Installation ThisInstallation() {
  std::error_code ignored;
  return {std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path().parent_path()};
}

std::string HostName() {
  utsname system{};
  uname(&system);
  return system.nodename;
}

void EmptyStagingFolder(const Path& staging, NodeSummary& summary) {
  StopMps(staging);
  CollectStagingFolder(staging, summary);
  CollectSpeedups(staging, summary);
  Symbolise(summary);
  std::error_code ignored;
  std::string node = std::filesystem::read_symlink(staging / kNodeNameLink, ignored);
  if (node.empty()) node = summary.host;
  GatherTraffic(ThisInstallation(), staging, node, summary);
  if (!summary.usage.seats.empty()) {  // without hwloc, a report says that nothing was checked
    if (auto binding = CheckBinding(node, summary.usage.seats))
      summary.binding = *std::move(binding);
  }
  for (const Path& file : ListFolder(staging)) std::filesystem::remove_all(file, ignored);
}

}  // namespace sadvise::job_end
