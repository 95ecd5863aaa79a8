// What the site's network options would save a run.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "common/profile/estimate.h"

namespace sadvise::fabric {
struct NetworkOption;
}

namespace sadvise::model {

struct Communication;

// Fewer messages than this may match copies in size by chance.
inline constexpr double kFewestMessages = 10;
// Of the wall time. A smaller loss to the network is not worth a finding.
inline constexpr double kLeastNetworkShare = 0.01;

enum class NetworkWork : std::uint8_t { kDirect, kInSwitch };
constexpr auto NamesOf(NetworkWork /*tag*/) { return Names("direct", "in_switch"); }

struct NetworkGain {
  std::string feature;
  NetworkWork work = NetworkWork::kDirect;
  Estimate saving;  // negative if it would be slower
};

// Of each option that could hold the job and has something to take over. Ranks are taken to sit on
// neighbouring nodes. The gains remove the same copies, so they do not add up.
std::vector<NetworkGain> GainsOfNetworkOptions(const Communication& communication,
                                               const std::vector<fabric::NetworkOption>& options);

// A sentence to append to a remedy, with a space before it. Empty if no option gains by `work`.
std::string DescribeBestGain(std::span<const NetworkGain> gains, NetworkWork work);

}  // namespace sadvise::model
