#include "advisor/model/communication.h"

#include <algorithm>

#include "advisor/fabric/transfer_time.h"
#include "advisor/fabric/waiting.h"
#include "common/base/units.h"

namespace sadvise::model {
namespace {

// Assumed: round figures for MPI over RDMA and over shared memory, and for one core's copies.
constexpr double kNetworkMessageSeconds = 1.5e-6;
constexpr double kLocalMessageSeconds = 0.4e-6;
constexpr double kCoreBytesPerSecond = 10e9;
constexpr double kWaitingSpread = 4;

struct PortTotals {
  double bytes = 0;
  NicUse busiest;
};

// The batch step's reading already holds what its steps sent from that node.
PortTotals SumPorts(const std::vector<NicUse>& nics) {
  std::map<std::pair<std::string, std::string>, std::array<NicUse, 2>> ports;
  for (const NicUse& nic : nics) {
    NicUse& sum = ports[{nic.host, nic.port}].at(nic.step == kBatchStep ? 1 : 0);
    sum.sent_bytes += nic.sent_bytes;
    sum.bytes_per_second = nic.bytes_per_second;
  }
  PortTotals totals;
  for (const auto& [name, readings] : ports) {
    const NicUse use = std::ranges::max(readings, {}, &NicUse::sent_bytes);
    totals.bytes += static_cast<double>(use.sent_bytes);
    if (use.sent_bytes > totals.busiest.sent_bytes) totals.busiest = use;
  }
  return totals;
}

bool CrossesNodes(const Flow& flow, const std::vector<std::string>& node_of_rank) {
  return node_of_rank[flow.from] != node_of_rank[flow.to];
}

double ModelledWait(const TrafficMatrix& matrix, const Communication& seen) {
  std::map<std::string_view, double> bytes_out;
  std::vector<double> own_seconds(matrix.ranks);
  for (const Flow& flow : matrix.flows) {
    if (CrossesNodes(flow, seen.node_of_rank)) {
      bytes_out[seen.node_of_rank[flow.from]] += flow.bytes;
      own_seconds[flow.from] += flow.messages * kNetworkMessageSeconds;
    } else {
      own_seconds[flow.from] +=
          flow.messages * kLocalMessageSeconds + flow.bytes / kCoreBytesPerSecond;
    }
  }
  double most_bytes = 0;
  for (const auto& [node, bytes] : bytes_out) most_bytes = std::max(most_bytes, bytes);
  most_bytes += matrix.dropped_bytes / seen.nodes;
  return most_bytes / seen.network_bytes_per_second +
         (own_seconds.empty() ? 0 : std::ranges::max(own_seconds));
}

void DescribeRanks(const Traffic& traffic, Communication& seen) {
  seen.matrix = MatrixOf(traffic);
  seen.node_of_rank.resize(seen.matrix.ranks);
  std::set<std::string_view> nodes;
  double unlisted_bytes = 0;
  for (const Sender& sender : traffic.senders) {
    seen.node_of_rank[sender.rank] = sender.host;
    nodes.insert(sender.host);
    seen.modelled_bytes += static_cast<double>(sender.modelled_bytes);
    unlisted_bytes += static_cast<double>(sender.unlisted_bytes);
  }
  if (!nodes.empty()) seen.nodes = static_cast<std::uint32_t>(nodes.size());
  seen.bytes = seen.matrix.dropped_bytes;
  for (const Flow& flow : seen.matrix.flows) {
    seen.bytes += flow.bytes;
    seen.messages += flow.messages;
    if (CrossesNodes(flow, seen.node_of_rank)) seen.bytes_between_nodes += flow.bytes;
  }
  if (seen.bytes == 0) return;
  const fabric::TrafficGraph graph = fabric::GraphOf(seen.matrix);
  // Where each rank's heaviest peers take under half of its bytes, it talks to very many.
  seen.pattern = 2 * unlisted_bytes > seen.bytes
                     ? fabric::TrafficPattern::kAllToAll
                     : fabric::NamePattern(graph, fabric::FindGrid(graph));
}

// A run keeps the sum of its processes' traces, so the senders are summed to match.
void DescribeHostWork(const Run& run, const Traffic& mpi, Communication& seen) {
  Sender all{.group = std::string(kMpiWorld), .peers = {{}}};
  std::set<std::uint32_t> ranks;
  for (const Sender& sender : mpi.senders) {
    ranks.insert(sender.rank);
    all.peers[0].bytes += sender.unlisted_bytes;
    for (const PeerTraffic& peer : sender.peers) all.peers[0].bytes += peer.bytes;
    all.collective_bytes += sender.collective_bytes;
    all.collective_messages += sender.collective_messages;
    auto& sizes = all.messages_by_size;
    sizes.resize(std::max(sizes.size(), sender.messages_by_size.size()));
    std::ranges::transform(sender.messages_by_size, sizes, sizes.begin(), std::plus());
  }
  if (ranks.empty()) return;
  const auto count = static_cast<double>(ranks.size());
  seen.staged = fabric::FindStagedTransfers(run.work, all);
  seen.staged.messages /= count;
  seen.staged.bytes /= count;
  seen.staged.copy_seconds /= count;
  const fabric::StagedTransfers collectives{static_cast<double>(all.collective_messages) / count,
                                            static_cast<double>(all.collective_bytes) / count,
                                            seen.staged.copy_seconds * seen.staged.collective_share,
                                            1};
  seen.reductions =
      fabric::HostReductions(collectives, seen.network_bytes_per_second, kCoreBytesPerSecond);
  seen.reductions.transfer_seconds += collectives.messages * kNetworkMessageSeconds;
}

}  // namespace

std::optional<Communication> CommunicationOf(const Run& run) {
  static const Traffic kSilence;
  const Traffic& traffic = run.traffic ? *run.traffic : kSilence;
  const PortTotals ports = SumPorts(traffic.nics);
  const bool speed_known = ports.busiest.bytes_per_second > 0;
  Communication seen{.nodes = std::max(run.resources.nodes, 1U),
                     .port_bytes = ports.bytes,
                     .network_bytes_per_second = speed_known ? ports.busiest.bytes_per_second
                                                             : fabric::kAssumedLinkBytesPerSecond};
  DescribeRanks(traffic, seen);
  const fabric::KernelTimeSplit kernels = fabric::SplitKernelTime(run.critical);
  const bool timed = kernels.waiting_seconds.high > 0;
  if (seen.bytes == 0 && !timed && (ports.bytes == 0 || seen.nodes < 2)) return std::nullopt;

  Traffic mpi;
  std::ranges::copy_if(traffic.senders, std::back_inserter(mpi.senders),
                       [](const Sender& sender) { return sender.group == kMpiWorld; });
  DescribeHostWork(run, mpi, seen);
  double modelled = ModelledWait(timed ? MatrixOf(mpi) : seen.matrix, seen);
  if (seen.bytes == 0 && !timed)
    modelled = static_cast<double>(ports.busiest.sent_bytes) / seen.network_bytes_per_second;

  const double wall = run.WallSeconds();
  const fabric::LowHigh& measured = kernels.waiting_seconds;
  const Basis otherwise = speed_known ? Basis::kModelled : Basis::kAssumed;
  const double on_host = std::max(0.0, wall - Seconds(run.critical.split.TotalNs()));
  const auto total = [&](double in_kernels, double in_calls) {
    return std::min(wall, in_kernels + std::min(on_host, in_calls));
  };
  seen.host_waiting_seconds = std::min(on_host, modelled);
  seen.waiting = {total(measured.low, modelled), total(measured.low, modelled / kWaitingSpread),
                  total(measured.high, modelled * kWaitingSpread),
                  timed && modelled <= 0.05 * measured.low ? Basis::kMeasured : otherwise};
  seen.share = wall > 0 ? seen.waiting.seconds / wall : 0;
  const double rest = wall - seen.waiting.seconds;
  seen.compute_seconds =
      run.critical.kernels.count > 0 ? std::min(rest, kernels.compute_seconds) : rest;
  return seen;
}

fabric::JobOnNetwork OnNetwork(const Communication& communication, double wall_seconds,
                               double mean_hops) {
  return {communication.nodes,
          wall_seconds,
          mean_hops,
          communication.network_bytes_per_second,
          communication.staged,
          communication.reductions};
}

}  // namespace sadvise::model
