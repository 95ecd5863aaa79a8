// What a run's ranks sent each other, and how long they waited for it.
#pragma once

#include "advisor/fabric/in_network.h"
#include "advisor/fabric/traffic_graph.h"
#include "common/profile/run.h"

namespace sadvise::model {

struct Communication {
  TrafficMatrix matrix;                   // no ranks where only ports or NCCL's kernels were seen
  std::vector<std::string> node_of_rank;  // by Slurm's names; "" for a rank that left no record
  fabric::TrafficPattern pattern = fabric::TrafficPattern::kNone;
  std::uint32_t nodes = 1;
  double bytes = 0;  // between ranks, with those that the matrix drops
  double messages = 0;
  double bytes_between_nodes = 0;
  double modelled_bytes = 0;            // of `bytes`, those whose receiver is assumed
  double port_bytes = 0;                // sent by the nodes' network ports, for whichever job
  double network_bytes_per_second = 0;  // of the busiest port; assumed if it does not tell

  Estimate waiting;                 // seconds in communication, with no work done meanwhile
  double host_waiting_seconds = 0;  // the modelled part of that, which a trace takes for host work
  double share = 0;                 // of the wall time
  double compute_seconds = 0;  // kernels that work; with no kernel seen, the rest of the wall time

  // Of the mean rank.
  fabric::StagedTransfers staged;
  fabric::HostWork
      reductions;  // MPI's collectives, staged or not: it does not say which were reductions
};

// Nothing if the run shows no sign of communication. Ports alone count only on several nodes.
//
// Waiting is measured for NCCL, whose kernels hold the GPU while they wait. MPI's monitoring gives
// no times, so its part is modelled: the busiest node's bytes to others over its port's speed, plus
// the busiest rank's latencies and copies within its node. The interval runs from a quarter of that
// (transfers overlap work) to four times (links are shared). It leaves out load imbalance, and
// is never more than the time in which the GPU had nothing to do.
std::optional<Communication> CommunicationOf(const Run& run);

// For ChooseNetworkOption and the gains of in_network.h.
fabric::JobOnNetwork OnNetwork(const Communication& communication, double wall_seconds,
                               double mean_hops = 1);

}  // namespace sadvise::model
