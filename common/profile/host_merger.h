// The host profiles of a run's steps and nodes, in bounded memory.
#pragma once

#include <optional>

#include "common/profile/stack_table.h"
#include "common/profile/summary.h"

namespace sadvise::inline profile {

struct NodeProfile {
  std::string host;
  HostProfile profile;
};

bool IsFirstNode(const NodeSummary& part);

// The least share of its life that one of the part's ranks spent waiting for others. The rank with
// the least of all is the slow one. None if no rank exchanged data.
std::optional<double> LeastWaitingShare(const NodeSummary& part);

// Of this many steps' first nodes, a run keeps the whole profile.
inline constexpr std::size_t kLongestHostProfiles = 8;

class HostMerger {
 public:
  void Add(const NodeSummary& part);
  void AddStacks(const HostProfile& profile);

  // The stacks of each step's first node, which stands for the others. It has no steps.
  HostProfile Sum() const;
  // The longest few, and that of the rank which waited least for the others.
  std::vector<NodeProfile> TakeNodes();

 private:
  StackTable table_;
  std::uint64_t samples_ = 0;
  std::vector<NodeProfile> longest_;
  std::optional<NodeProfile> least_waiting_;
  double least_waiting_share_ = 0;
};

}  // namespace sadvise::inline profile
