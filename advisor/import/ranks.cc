#include "advisor/import/ranks.h"

#include <algorithm>
#include <map>
#include <set>

#include "common/profile/stack_table.h"

namespace sadvise::importer {
namespace {

using Notes = std::set<std::string>;

void Append(ProcessSummary& process, const ProcessSummary& next) {
  if (process.estimated || next.estimated) {
    if (!process.estimated) process.estimated = process.observed;
    Accumulate(*process.estimated, next.estimated.value_or(next.observed));
  }
  Accumulate(process.observed, next.observed);
  process.end_unix_ns += next.end_unix_ns - next.start_unix_ns;
  process.blind_ns += next.blind_ns;
  process.windows += next.windows;
}

void Append(std::optional<HostProfile>& stacks, const std::optional<HostProfile>& next) {
  if (!next) return;
  StackTable table;
  table.Add(*next);
  if (stacks) table.Add(*stacks);
  table.CopyTo(stacks ? *stacks : stacks.emplace(*next));
}

// The rank that waits least for the others sets the pace.
void KeepOneRanksStacks(std::vector<NodeSummary>& ranks) {
  const auto kept = std::ranges::min_element(ranks, {}, [](const NodeSummary& rank) {
    return std::pair(!rank.host_profile,
                     rank.processes.empty() ? 0 : rank.processes.front().observed.collectives.ns);
  });
  std::optional<HostProfile> stacks = kept->host_profile;
  if (!stacks) return;
  for (StackGroup& stack : stacks->stacks) stack.pid = kept->processes.front().pid;
  for (NodeSummary& rank : ranks) rank.host_profile.reset();
  std::ranges::find(ranks, kept->host, &NodeSummary::host)->host_profile = std::move(stacks);
}

// A profiler on a schedule writes a file for each of its cycles.
std::vector<NodeSummary> JoinCycles(std::vector<ImportedTrace>& traces, Notes& notes) {
  struct Last {
    std::size_t index = 0;
    std::uint64_t end_unix_ns = 0;
  };
  std::map<std::tuple<std::string, std::optional<std::uint64_t>, std::uint32_t>, Last> seen;
  std::vector<NodeSummary> ranks;
  for (auto& [node, rank, run_size, warnings] : traces) {
    for (ProcessSummary& process : node.processes) {
      if (rank && *rank < kMaxRanks) process.rank = static_cast<std::uint32_t>(*rank);
    }
    if (node.processes.size() == 1 && node.processes.front().pid != 0) {
      const auto [entry, is_new] = seen.try_emplace({node.host, rank, node.processes.front().pid});
      Last& last = entry->second;
      if (!is_new && node.start_unix_ns >= last.end_unix_ns) {
        NodeSummary& earlier = ranks[last.index];
        Append(earlier.processes.front(), node.processes.front());
        Append(earlier.host_profile, node.host_profile);
        earlier.end_unix_ns += node.end_unix_ns - node.start_unix_ns;
        earlier.imported->copy_bytes_recorded &= node.imported->copy_bytes_recorded;
        last.end_unix_ns = node.end_unix_ns;
        notes.insert("Successive traces of one process are joined, less the time between them.");
        continue;
      }
      last = {ranks.size(), node.end_unix_ns};
    }
    ranks.push_back(std::move(node));
  }
  return ranks;
}

void AlignClocks(std::vector<NodeSummary>& ranks, Notes& notes) {
  std::uint64_t end_ns = ranks.front().end_unix_ns;
  for (NodeSummary& rank : ranks) {
    if (rank.start_unix_ns > end_ns) {
      const std::uint64_t late_ns = rank.start_unix_ns - ranks.front().start_unix_ns;
      const auto move = [&](auto& span) {
        span.start_unix_ns -= late_ns;
        span.end_unix_ns -= late_ns;
      };
      move(rank);
      std::ranges::for_each(rank.processes, move);
      notes.insert(
          "Some traces do not overlap in time. They are taken for ranks that started "
          "together: check that they are of one run.");
    }
    end_ns = std::max(end_ns, rank.end_unix_ns);
  }
}

// Numbers the GPUs that ran the rank's kernels from `gpus` on, and counts them there.
void RenumberGpus(NodeSummary& rank, std::uint32_t& gpus) {
  std::map<std::uint32_t, std::uint32_t> ids;
  const auto renumber = [&](std::uint32_t& id) {
    id = ids.try_emplace(id, gpus + ids.size()).first->second;
  };
  for (ProcessSummary& process : rank.processes) {
    for (DeviceGroup& group : process.observed.devices) renumber(group.device);
    if (!process.estimated) continue;
    for (DeviceGroup& group : process.estimated->devices) renumber(group.device);
  }
  gpus += static_cast<std::uint32_t>(ids.size());
  for (ProcessSummary& process : rank.processes) {
    for (Device& device : process.devices) renumber(device.id);
  }
}

}  // namespace

std::vector<NodeSummary> JoinRanks(std::vector<ImportedTrace> traces) {
  if (traces.empty()) return {};
  std::ranges::stable_sort(traces, {}, [](const auto& trace) { return trace.node.start_unix_ns; });
  Notes notes;
  std::uint64_t run_size = 0;
  for (const ImportedTrace& trace : traces) {
    notes.insert(trace.node.notes.begin(), trace.node.notes.end());
    run_size = std::max(run_size, trace.ranks);
    if (trace.node.processes.empty()) continue;
    notes.insert(
        "Not in a trace: what the copies held, the lines that made them, the job's cores, "
        "CPU time, memory and energy.");
  }
  std::vector<NodeSummary> ranks = JoinCycles(traces, notes);
  AlignClocks(ranks, notes);
  KeepOneRanksStacks(ranks);
  if (run_size > ranks.size()) {
    notes.insert(
        Format("Only {} of the run's {} ranks {} read; totals and costs leave out the rest.",
               ranks.size(), run_size, ranks.size() == 1 ? "was" : "were"));
  }

  std::map<std::string, std::uint32_t> gpus_of_host;
  std::vector<NodeSummary> hosts;
  for (NodeSummary& rank : ranks) {
    RenumberGpus(rank, gpus_of_host[rank.host]);
    rank.cores = std::max<std::uint32_t>(rank.processes.size(), 1);
    rank.notes.clear();
    const auto host = std::ranges::find(hosts, rank.host, &NodeSummary::host);
    if (host == hosts.end()) {
      hosts.push_back(std::move(rank));
      continue;
    }
    host->start_unix_ns = std::min(host->start_unix_ns, rank.start_unix_ns);
    host->end_unix_ns = std::max(host->end_unix_ns, rank.end_unix_ns);
    host->cores += rank.cores;
    host->imported->copy_bytes_recorded &= rank.imported->copy_bytes_recorded;
    std::ranges::move(rank.processes, std::back_inserter(host->processes));
  }
  hosts.front().notes.assign(notes.begin(), notes.end());
  return hosts;
}

}  // namespace sadvise::importer
