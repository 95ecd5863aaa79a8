// What a report makes of a run's communication, and of where its ranks sat.
#pragma once

#include "advisor/model/communication.h"
#include "advisor/model/finding.h"

namespace sadvise {

enum class NetworkWork : std::uint8_t { kDirect, kInSwitch };
constexpr auto NamesOf(NetworkWork /*tag*/) { return Names("direct", "in_switch"); }

struct OfferGain {
  std::string feature;
  NetworkWork work = NetworkWork::kDirect;
  Estimate saving;  // negative if it would be slower
};

// Of each offer that could hold the job and has something to take over. Ranks are taken to sit on
// neighbouring nodes. The gains remove the same copies, so they do not add up.
std::vector<OfferGain> GainsOfOffers(const Communication& communication,
                                     const std::vector<NetworkOffer>& offers);

// Staged transfers, reductions on hosts, and ranks far from their GPU. Batching wins none of these
// back, so they claim no saving.
std::vector<Finding> NetworkFindings(const Run& run,
                                     const std::optional<Communication>& communication,
                                     const std::vector<OfferGain>& gains, const GpuProfile& gpu);
bool IsNetworkFinding(const Finding& finding);

// "9 ranks on 3 nodes sent 180 KiB, in a stencil pattern. Waiting took ..."
std::string SayCommunication(const Communication& communication);
// The same, and the rest that is known, a sentence each.
std::vector<std::string> SayNetwork(const Run& run,
                                    const std::optional<Communication>& communication,
                                    const std::vector<OfferGain>& gains);
// "0-3, 7", cut short after a few.
std::string SayRanks(const std::vector<std::uint32_t>& ranks);

}  // namespace sadvise
