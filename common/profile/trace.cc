#include "common/profile/trace.h"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace sadvise::inline profile {
namespace {

constexpr std::size_t kMaxListed = 64;
constexpr int kMaxSitesOfAKind = 2;

std::uint64_t Scaled(std::uint64_t value, double weight) {
  if (weight == 1.0) return value;
  return static_cast<std::uint64_t>(std::llround(static_cast<double>(value) * weight));
}

EventTotals Scaled(const EventTotals& tally, double weight) {
  return {Scaled(tally.count, weight), Scaled(tally.bytes, weight), Scaled(tally.ns, weight)};
}

// The members that tell one group from another, as references.
template <typename Group>
auto Key(Group& group) {
  using Plain = std::remove_const_t<Group>;
  if constexpr (std::is_same_v<Plain, CopyGroup>) {
    return std::tie(group.direction, group.host_memory, group.size_class);
  } else if constexpr (std::is_same_v<Plain, GridGroup>) {
    return std::tie(group.size_class);
  } else if constexpr (std::is_same_v<Plain, DeviceGroup>) {
    return std::tie(group.device);
  } else if constexpr (std::is_same_v<Plain, CallGroup>) {
    return std::tie(group.kind);
  } else if constexpr (std::is_same_v<Plain, KernelGroup>) {
    return std::tie(group.name);
  } else if constexpr (std::is_same_v<Plain, PauseGroup>) {
    return std::tie(group.before, group.after, group.length);
  } else if constexpr (std::is_same_v<Plain, SiteGroup>) {
    return std::tie(group.kind, group.site);
  } else {
    return std::tie(group.buffer_bytes, group.kind, group.content, group.site);
  }
}

template <typename Group>
void Add(Group& sum, const Group& part, double weight) {
  sum.tally += Scaled(part.tally, weight);
  if constexpr (requires { part.blocks; }) sum.blocks += Scaled(part.blocks, weight);
  if constexpr (requires { part.threads; }) sum.threads += Scaled(part.threads, weight);
  if constexpr (requires { part.in_every_step; }) sum.in_every_step |= part.in_every_step;
}

void Add(RepeatGroup& sum, const RepeatGroup& part, double weight) {
  sum.count += Scaled(part.count, weight);
  sum.buffers = std::max(sum.buffers, part.buffers);
}

template <typename Group>
void AddGroups(std::vector<Group>& sums, const std::vector<Group>& parts, double weight) {
  for (const Group& part : parts) {
    auto sum = std::find_if(sums.begin(), sums.end(),
                            [&](const Group& group) { return Key(group) == Key(part); });
    if (sum == sums.end()) {
      sum = sums.emplace(sums.end());
      Key(*sum) = Key(part);
    }
    Add(*sum, part, weight);
  }
}

template <typename Group, typename Size>
void KeepLargest(std::vector<Group>& groups, Size size) {
  std::stable_sort(groups.begin(), groups.end(),
                   [&](const Group& a, const Group& b) { return size(a) > size(b); });
  if (groups.size() > kMaxListed) groups.resize(kMaxListed);
}

}  // namespace

bool IsCollective(std::string_view kernel_name) {
  const std::string_view stem = kernel_name.substr(0, 16);  // past the prefix of a mangled name
  return stem.find("nccl") != stem.npos || stem.find("nvshmem") != stem.npos;
}

EventTotals CopyTotal(const Trace& trace, Direction direction) {
  EventTotals total;
  for (const CopyGroup& group : trace.copies) {
    if (group.direction == direction) total += group.tally;
  }
  return total;
}

EventTotals CallTotal(const Trace& trace, CallKind kind) {
  EventTotals total;
  for (const CallGroup& group : trace.calls) {
    if (group.kind == kind) total += group.tally;
  }
  return total;
}

void KeepTop(Trace& trace) {
  KeepLargest(trace.top_kernels, [](const KernelGroup& group) { return group.tally.ns; });
  KeepLargest(trace.repeats,
              [](const RepeatGroup& group) { return group.count * group.buffer_bytes; });
  KeepLargest(trace.sites, [](const SiteGroup& group) { return group.tally.ns; });
}

void KeepTopSites(Trace& trace) {
  std::array<int, NamesOf(CallKind{}).size()> listed{};
  std::erase_if(trace.sites, [&](const SiteGroup& group) {
    return ++listed.at(static_cast<std::size_t>(group.kind)) > kMaxSitesOfAKind;
  });
}

void Accumulate(Trace& sum, const Trace& part, double weight) {
  sum.span_ns += Scaled(part.span_ns, weight);
  sum.dropped += Scaled(part.dropped, weight);
  sum.streams = std::max(sum.streams, part.streams);
  sum.threads = std::max(sum.threads, part.threads);
  sum.kernels += Scaled(part.kernels, weight);
  sum.graph_kernels += Scaled(part.graph_kernels, weight);
  sum.reallocations += Scaled(part.reallocations, weight);
  sum.collectives += Scaled(part.collectives, weight);
  sum.memsets += Scaled(part.memsets, weight);
  for (const auto share : {&TimeSplit::kernel_ns, &TimeSplit::copy_ns, &TimeSplit::launch_ns,
                           &TimeSplit::allocation_ns, &TimeSplit::setup_ns}) {
    sum.split.*share += Scaled(part.split.*share, weight);
  }
  if (part.narrow_ns) sum.narrow_ns = sum.narrow_ns.value_or(0) + Scaled(*part.narrow_ns, weight);
  for (const auto amount :
       {&Trace::loading_ns, &Trace::unseen_ns, &Trace::captured_launches, &Trace::marked_steps}) {
    sum.*amount += Scaled(part.*amount, weight);
  }
  sum.unified.h2d += Scaled(part.unified.h2d, weight);
  sum.unified.d2h += Scaled(part.unified.d2h, weight);
  sum.unified.gpu_faults += Scaled(part.unified.gpu_faults, weight);
  sum.unified.fault_ns += Scaled(part.unified.fault_ns, weight);
  AddGroups(sum.pauses, part.pauses, weight);
  AddGroups(sum.sites, part.sites, weight);
  AddGroups(sum.copies, part.copies, weight);
  AddGroups(sum.grids, part.grids, weight);
  AddGroups(sum.devices, part.devices, weight);
  AddGroups(sum.calls, part.calls, weight);
  AddGroups(sum.top_kernels, part.top_kernels, weight);
  AddGroups(sum.repeats, part.repeats, weight);
  KeepTop(sum);
}

}  // namespace sadvise::inline profile
