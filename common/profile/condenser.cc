#include "common/profile/condenser.h"

#include <bit>
#include <utility>

#include "common/profile/run.h"

namespace sadvise::inline profile {
namespace {

constexpr std::size_t kMostKinds = 16;
constexpr std::size_t kMostBytes = std::size_t{2} << 20;
constexpr std::size_t kBytesOfTotals = 2000;  // of a part, or of a process
constexpr std::size_t kBytesOfSender = 300;
constexpr std::size_t kBytesOfPeer = 25;

// `calls` and `devices` stay, since a run keeps those of each rank.
Trace TakeLists(Trace& trace) {
  return {.copies = std::exchange(trace.copies, {}),
          .grids = std::exchange(trace.grids, {}),
          .pauses = std::exchange(trace.pauses, {}),
          .sites = std::exchange(trace.sites, {}),
          .top_kernels = std::exchange(trace.top_kernels, {}),
          .repeats = std::exchange(trace.repeats, {})};
}

// The same program, with the same longest kernel, for a time within a factor of 4.
std::string KindOfWork(const std::string& program, const Trace& whole) {
  const std::string kernel = whole.top_kernels.empty() ? "" : whole.top_kernels.front().name;
  return Format("{:x} {}", std::hash<std::string>()(program + kernel),
                std::bit_width(whole.split.TotalNs()) / 2);
}

}  // namespace

void Condenser::Add(NodeSummary part) {
  if (const auto host = std::exchange(part.host_profile, std::nullopt)) {
    part.notes.insert(part.notes.end(), host->notes.begin(), host->notes.end());
    if (IsFirstNode(part)) hosts_.AddStacks(*host);
  }
  if (part.job) part.job->ticket.clear();
  part.usage.seats = {};
  part.usage.programs = {};
  for (ProcessSummary& process : part.processes) TakeListsOf(process);
  bytes_ += kBytesOfTotals * (1 + part.processes.size());
  if (part.traffic) {
    for (const Sender& sender : part.traffic->senders)
      bytes_ += kBytesOfSender + kBytesOfPeer * sender.peers.size();
  }
  condensed_.parts.push_back(std::move(part));
}

void Condenser::TakeListsOf(ProcessSummary& process) {
  Trace& whole = process.estimated ? *process.estimated : process.observed;
  process.program = KindOfWork(process.program, whole);
  if (condensed_.work.size() >= kMostKinds && !condensed_.work.contains(process.program))
    process.program = "other";
  SummedLists& sum = condensed_.work[process.program];
  sum.split_ns += whole.split.TotalNs();
  const Trace lists = TakeLists(whole);
  Accumulate(sum.lists, lists);
  Accumulate(condensed_.observed, process.estimated ? TakeLists(process.observed) : lists);
  // A run shows only the first few of these.
  if (!process.timeline.events.empty() && ++timelines_ > kMaxTimelines) process.timeline = {};
  if (whole.span_ns > 0 && ++phased_processes_ > kMostPhasedProcesses) process.phases = {};
  process.last_windows = {};
}

bool Condenser::IsFull() const { return bytes_ >= kMostBytes; }

CondensedParts Condenser::Finish() && {
  condensed_.stacks = hosts_.Sum();
  return std::move(condensed_);
}

}  // namespace sadvise::inline profile
