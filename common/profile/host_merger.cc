#include "common/profile/host_merger.h"

#include <algorithm>

#include "common/base/units.h"

namespace sadvise::inline profile {
namespace {

double SecondsOf(const NodeProfile& node) {
  return node.profile.step_seconds * static_cast<double>(node.profile.steps.size());
}

}  // namespace

bool IsFirstNode(const NodeSummary& part) { return !part.job || part.job->node == 0; }

std::optional<double> LeastWaitingShare(const NodeSummary& part) {
  std::optional<double> least;
  for (const ProcessSummary& process : part.processes) {
    const Trace& whole = process.estimated ? *process.estimated : process.observed;
    if (whole.collectives.count == 0 || whole.span_ns == 0) continue;
    const double share = Seconds(whole.collectives.ns) / Seconds(whole.span_ns);
    least = std::min(least.value_or(share), share);
  }
  return least;
}

void HostMerger::Add(const NodeSummary& part) {
  if (!part.host_profile) return;
  const NodeProfile node{part.host, *part.host_profile};
  if (const auto share = LeastWaitingShare(part);
      share && (!least_waiting_ || *share < least_waiting_share_)) {
    least_waiting_ = node;
    least_waiting_share_ = *share;
  }
  if (!IsFirstNode(part)) return;
  AddStacks(node.profile);
  longest_.insert(std::ranges::upper_bound(longest_, SecondsOf(node), std::greater(), SecondsOf),
                  node);
  if (longest_.size() > kLongestHostProfiles) longest_.pop_back();
}

void HostMerger::AddStacks(const HostProfile& profile) {
  table_.Add(profile);
  samples_ += profile.samples;
}

HostProfile HostMerger::Sum() const {
  HostProfile sum{.samples = samples_};
  table_.CopyTo(sum);
  return sum;
}

std::vector<NodeProfile> HostMerger::TakeNodes() {
  const auto same = [&](const NodeProfile& node) {
    return node.host == least_waiting_->host &&
           node.profile.start_unix_ns == least_waiting_->profile.start_unix_ns;
  };
  if (least_waiting_ && std::ranges::none_of(longest_, same)) longest_.push_back(*least_waiting_);
  return std::move(longest_);
}

}  // namespace sadvise::inline profile
