// Who sent how much to whom. Each process or node stores a part; the parts merge in any order.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/result.h"

namespace sadvise::inline profile {

inline constexpr const char* kTrafficVariable = "SADVISE_TRAFFIC";  // a job opts in with it
inline constexpr std::string_view kTrafficFilePrefix = "traffic.";
inline constexpr std::string_view kOpenMpiFilePrefix = "mpi.";
inline constexpr std::string_view kMpiWorld = "mpi";
inline constexpr std::uint32_t kMaxRanks = 1U << 20;

// In which launchers tell a process its rank. torchrun's comes first, since srun may start it.
inline constexpr std::array kRankVariables{"RANK", "OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK",
                                           "SLURM_PROCID"};

// This process's rank, from the first of those variables that holds one.
std::optional<std::uint32_t> OwnRank();

struct PeerTraffic {
  std::uint32_t member = 0;
  std::uint64_t bytes = 0;
  std::uint64_t messages = 0;
};

// What one rank sent within one group: MPI's world, or one NCCL communicator.
struct Sender {
  std::string step;  // ranks and groups are those of one job step
  std::string group;
  std::uint32_t member = 0;  // its number within the group, as its peers know it
  std::uint32_t rank = 0;    // its number within the step
  std::string host;          // under Slurm, the node's name there
  std::vector<PeerTraffic> peers;
  std::uint64_t collective_bytes = 0;  // those of its bytes that were sent for collectives
  std::uint64_t modelled_bytes = 0;    // those whose peer is assumed: NCCL's collectives, as a ring
  std::vector<std::uint64_t> messages_by_size;  // indexed by the bits in the byte count
  std::uint64_t collective_messages = 0;
  std::uint64_t unlisted_bytes = 0;  // sent to the peers that Thin took out
};

// What crossed one port of a node during a step, whoever sent it.
struct NicUse {
  std::string step;
  std::string host;
  std::string port;
  std::uint64_t sent_bytes = 0;
  std::uint64_t received_bytes = 0;
  std::uint64_t sent_packets = 0;
  double bytes_per_second = 0;  // the port's speed; 0 if unknown
};

struct Traffic {
  std::vector<Sender> senders;
  std::vector<NicUse> nics;
  std::vector<std::string> notes;  // why something was not seen
};

// A part given twice counts once, and of two checkpoints of one sender the later counts.
Traffic Merge(std::vector<Traffic> parts);

// Keeps each sender's heaviest peers, so that about `most_peers` are listed in all.
void Thin(Traffic& traffic, std::size_t most_peers);

std::string ToJson(const Traffic& traffic);
Result<Traffic> ParseTraffic(std::string_view text, const std::string& place);
// Fails on a rank of kMaxRanks or more.
Result<> CheckRanks(const Traffic& traffic, const std::string& place);

struct Flow {
  std::uint32_t from = 0;
  std::uint32_t to = 0;
  double bytes = 0;
  double messages = 0;

  bool operator==(const Flow&) const = default;
};

struct TrafficMatrix {
  std::uint32_t ranks = 0;
  std::vector<Flow> flows;
  // Sent to unlisted peers, or to members of a communicator whose own part is missing.
  double dropped_bytes = 0;
};

// Sorts by sender and receiver, and sums the flows of each pair.
void SumPairs(std::vector<Flow>& flows);

// One matrix for the job: all groups and steps, summed rank by rank.
TrafficMatrix MatrixOf(const Traffic& traffic);

}  // namespace sadvise::inline profile
