#include "advisor/fabric/in_network.h"

#include <algorithm>

#include "common/base/units.h"

namespace sadvise::fabric {
namespace {

EventTotals CopiesOf(const Trace& trace, Direction direction, std::uint32_t size_class) {
  EventTotals sum;
  for (const CopyGroup& group : trace.copies) {
    if (group.direction == direction && group.size_class == size_class) sum += group.tally;
  }
  return sum;
}

}  // namespace

StagedTransfers FindStagedTransfers(const Trace& trace, const Sender& sender) {
  StagedTransfers staged;
  if (sender.group != kMpiWorld) return staged;  // NCCL's own copies are not in a trace
  for (std::uint32_t bits = 1; bits < sender.messages_by_size.size(); ++bits) {
    const EventTotals down = CopiesOf(trace, Direction::kD2h, bits);
    const EventTotals up = CopiesOf(trace, Direction::kH2d, bits);
    const double count = std::min({down.count, up.count, sender.messages_by_size[bits]});
    if (count == 0) continue;
    staged.messages += count;
    staged.bytes += count * down.bytes / down.count;
    staged.copy_seconds += count * (Seconds(down.ns) / down.count + Seconds(up.ns) / up.count);
  }
  double sent = 0;
  for (const PeerTraffic& peer : sender.peers) sent += peer.bytes;
  if (sent > 0) staged.collective_share = sender.collective_bytes / sent;
  return staged;
}

Estimate DirectTransferGain(const StagedTransfers& staged, const DirectTransfer& direct,
                            double network_bytes_per_second, double mean_hops) {
  const double through_hosts =
      std::max(staged.copy_seconds, staged.messages * direct.staged_latency_seconds) +
      staged.bytes / network_bytes_per_second;
  const auto gain = [&](double hop_seconds, double bytes_per_second) {
    const double latency = direct.latency_seconds + std::max(0.0, mean_hops - 1) * hop_seconds;
    return through_hosts - staged.messages * latency - staged.bytes / bytes_per_second;
  };
  return {gain(direct.hop_seconds.Middle(), direct.bytes_per_second.Middle()),
          gain(direct.hop_seconds.high, direct.bytes_per_second.low),
          gain(direct.hop_seconds.low, direct.bytes_per_second.high), Basis::kModelled};
}

HostWork HostReductions(const StagedTransfers& staged, double network_bytes_per_second,
                        double memory_bytes_per_second) {
  const double share = staged.collective_share;
  const double bytes = share * staged.bytes;
  return {share * staged.messages, bytes, 3 * bytes / memory_bytes_per_second,
          share * staged.copy_seconds + bytes / network_bytes_per_second};
}

Estimate SwitchComputeGain(const HostWork& work, const SwitchCompute& compute) {
  const double spare =
      work.compute_seconds + work.transfer_seconds - work.operations * compute.latency_seconds;
  const double streaming = work.bytes / compute.bytes_per_second;
  const double computing = work.compute_seconds / compute.speedup;
  const double pipelined = spare - std::max(streaming, computing);
  return {pipelined, spare - streaming - computing, pipelined, Basis::kModelled};
}

std::optional<ChosenNetworkOption> ChooseNetworkOption(const std::vector<NetworkOption>& options,
                                                       const JobOnNetwork& job,
                                                       double least_share) {
  std::optional<ChosenNetworkOption> best;
  const auto consider = [&](const NetworkOption& option, const Estimate& gain) {
    if (gain.low > least_share * job.wall_seconds && (!best || gain.seconds > best->gain.seconds)) {
      best = {option.feature, gain};
    }
  };
  // The two gains remove the same copies, so they do not add up.
  for (const NetworkOption& option : options) {
    if (job.nodes < 2 || job.nodes > option.max_nodes) continue;
    if (option.direct) {
      consider(option, DirectTransferGain(job.staged, *option.direct, job.network_bytes_per_second,
                                          job.mean_hops));
    }
    if (option.in_switch) consider(option, SwitchComputeGain(job.work, *option.in_switch));
  }
  return best;
}

}  // namespace sadvise::fabric
