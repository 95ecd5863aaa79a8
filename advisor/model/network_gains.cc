#include "advisor/model/network_gains.h"

#include "advisor/model/communication.h"
#include "common/base/quantities.h"
#include "common/base/result.h"

namespace sadvise::model {

std::vector<NetworkGain> GainsOfNetworkOptions(const Communication& communication,
                                               const std::vector<fabric::NetworkOption>& options) {
  std::vector<NetworkGain> gains;
  for (const fabric::NetworkOption& option : options) {
    if (communication.nodes > option.max_nodes) continue;
    if (option.direct && communication.staged.messages >= kFewestMessages) {
      gains.push_back({option.feature, NetworkWork::kDirect,
                       fabric::DirectTransferGain(communication.staged, *option.direct,
                                                  communication.network_bytes_per_second, 1)});
    }
    if (option.in_switch && communication.reductions.operations >= kFewestMessages) {
      gains.push_back({option.feature, NetworkWork::kInSwitch,
                       fabric::SwitchComputeGain(communication.reductions, *option.in_switch)});
    }
  }
  return gains;
}

std::string DescribeBestGain(std::span<const NetworkGain> gains, NetworkWork work) {
  const NetworkGain* best = nullptr;
  for (const NetworkGain& gain : gains) {
    if (gain.work == work && gain.saving.seconds > (best != nullptr ? best->saving.seconds : 0))
      best = &gain;
  }
  if (best == nullptr) return "";
  return Format(" On nodes with the feature {} that saves about {} (modelled).", best->feature,
                FormatDuration(best->saving.seconds));
}

}  // namespace sadvise::model
