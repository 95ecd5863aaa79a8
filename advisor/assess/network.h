// What a report makes of a run's communication, and of where its ranks sat.
#pragma once

#include "advisor/model/communication.h"
#include "advisor/model/finding.h"

namespace sadvise::assess {

enum class NetworkWork : std::uint8_t { kDirect, kInSwitch };
constexpr auto NamesOf(NetworkWork /*tag*/) { return Names("direct", "in_switch"); }

struct NetworkGain {
  std::string feature;
  NetworkWork work = NetworkWork::kDirect;
  Estimate saving;  // negative if it would be slower
};

// Of each offer that could hold the job and has something to take over. Ranks are taken to sit on
// neighbouring nodes. The gains remove the same copies, so they do not add up.
std::vector<NetworkGain> GainsOfNetworkOptions(const model::Communication& communication,
                                               const std::vector<fabric::NetworkOption>& offers);

// Staged transfers, reductions on hosts, and ranks far from their GPU. Batching wins none of these
// back, so they claim no saving.
std::vector<model::Finding> NetworkFindings(
    const Run& run, const std::optional<model::Communication>& communication,
    const std::vector<NetworkGain>& gains, const GpuProfile& gpu);
bool IsNetworkFinding(const model::Finding& finding);

// "9 ranks on 3 nodes sent 180 KiB, in a stencil pattern. Waiting took ..."
std::string DescribeCommunication(const model::Communication& communication);
// The same, and the rest that is known, a sentence each.
std::vector<std::string> DescribeNetwork(const Run& run,
                                         const std::optional<model::Communication>& communication,
                                         const std::vector<NetworkGain>& gains);
// "0-3, 7", cut short after a few.
std::string FormatRanks(const std::vector<std::uint32_t>& ranks);

}  // namespace sadvise::assess
