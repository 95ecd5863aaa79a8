#include "common/profile/condenser.h"

#include <utility>

namespace sadvise::inline profile {
namespace {

// `calls` and `devices` stay, since a run keeps those of each rank.
Trace TakeLists(Trace& trace) {
  return {.copies = std::exchange(trace.copies, {}),
          .grids = std::exchange(trace.grids, {}),
          .pauses = std::exchange(trace.pauses, {}),
          .sites = std::exchange(trace.sites, {}),
          .top_kernels = std::exchange(trace.top_kernels, {}),
          .repeats = std::exchange(trace.repeats, {})};
}

}  // namespace

void Condenser::Add(NodeSummary part) {
  merger_.Add(part);
  if (part.job) part.job->ticket.clear();
  if (const auto host = std::exchange(part.host_profile, std::nullopt))
    part.notes.insert(part.notes.end(), host->notes.begin(), host->notes.end());
  part.usage.seats = {};
  part.usage.programs = {};
  for (ProcessSummary& process : part.processes) {
    TakeLists(process.observed);
    if (process.estimated) TakeLists(*process.estimated);
    process.timeline = {};
    process.phases = {};
    process.last_windows = {};
  }
  parts_.push_back(std::move(part));
}

CondensedParts Condenser::Finish() && {
  Run run = std::move(merger_).Finish();
  return {.parts = std::move(parts_),
          .observed = TakeLists(run.observed),
          .work = TakeLists(run.work),
          .critical = TakeLists(run.critical),
          .critical_ns = run.critical.split.TotalNs(),
          .stacks = std::move(run.host_profile)};
}

}  // namespace sadvise::inline profile
