// What a job would gain from work in the network. All of it is modelled from a network option's
// rates.
#pragma once

#include "advisor/fabric/fabric.h"
#include "common/profile/estimate.h"
#include "common/profile/trace.h"
#include "common/profile/traffic.h"

namespace sadvise::fabric {

// Of one rank: data that went GPU, host, network, host, GPU.
struct StagedTransfers {
  double messages = 0;
  double bytes = 0;
  double copy_seconds = 0;      // down and up again
  double collective_share = 0;  // of the bytes; MPI does not say which collectives were reductions
};

// Matches a rank's downloads, MPI messages and uploads by their size class. That is evidence, not
// proof: the host may have needed the data too. `trace` covers the whole run.
StagedTransfers FindStagedTransfers(const Trace& trace, const Sender& sender);

// Seconds saved; negative if it is slower. Through the hosts a message costs its copies or the
// option's staged latency, whichever is more, and its time on the network. Directly it costs the
// latency, the further hops and its time at the direct rate. No message is taken to overlap work.
Estimate DirectTransferGain(const StagedTransfers& staged, const DirectTransfer& direct,
                            double network_bytes_per_second, double mean_hops);

// Work that a host does on data between receiving and sending it, such as a reduction.
struct HostWork {
  double operations = 0;
  double bytes = 0;
  double compute_seconds = 0;
  double transfer_seconds = 0;  // to the host and away from it
};

// The collectives among staged transfers, taken as reductions that read two values and write one.
HostWork HostReductions(const StagedTransfers& staged, double network_bytes_per_second,
                        double memory_bytes_per_second);

// Seconds saved. On a host, transfer and compute add up. In the switch they are pipelined: the
// slower of the two counts, and one latency for each operation. The low end has no pipelining.
Estimate SwitchComputeGain(const HostWork& work, const SwitchCompute& compute);

struct JobOnNetwork {
  std::uint32_t nodes = 0;
  double wall_seconds = 0;
  double mean_hops = 1;
  double network_bytes_per_second = 0;
  StagedTransfers staged;
  HostWork work;
};

struct ChosenNetworkOption {
  std::string feature;  // for --prefer
  Estimate gain;
};

// The option that saves most, if even its low end saves `least_share` of the run.
std::optional<ChosenNetworkOption> ChooseNetworkOption(const std::vector<NetworkOption>& options,
                                                       const JobOnNetwork& job, double least_share);

}  // namespace sadvise::fabric
