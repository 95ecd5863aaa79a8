// A recorded GPU run, with made-up ranks around it.
#pragma once

#include <bit>

#include "common/profile/run.h"
#include "common/profile/summary_io.h"
#include "tests/support/shell.h"

namespace sadvise {

// The stencil `heat`, which downloads and uploads 16 MiB 500 times, on each of `side` x `side`
// ranks, with a row of them on each node. Each sends 500 such messages, evenly to its four
// neighbours.
inline std::vector<NodeSummary> StagedStencil(std::uint32_t side) {
  constexpr std::uint64_t kBytes = 16 << 20;
  NodeSummary one = ParseNodeSummary(TextOf(Fixture("suite/heat.json")), "").value();
  one.processes.resize(side, ProcessSummary(one.processes.at(0)));
  std::vector<NodeSummary> nodes(side, one);
  for (std::uint32_t y = 0; y < side; ++y) {
    nodes[y].host = Format("node{}", y);
    Traffic& traffic = nodes[y].traffic.emplace();
    for (std::uint32_t x = 0; x < side; ++x) {
      Sender sender{"0", "mpi", y * side + x, y * side + x, nodes[y].host};
      for (const std::uint32_t step : {1U, side - 1}) {
        sender.peers.push_back({y * side + (x + step) % side, 125 * kBytes, 125});
        sender.peers.push_back({(y + step) % side * side + x, 125 * kBytes, 125});
      }
      sender.messages_by_size.resize(std::bit_width(kBytes));
      sender.messages_by_size.push_back(500);
      traffic.senders.push_back(sender);
    }
  }
  return nodes;
}

inline Run MergedRun(const std::vector<NodeSummary>& nodes) {
  RunMerger merger;
  for (const NodeSummary& node : nodes) merger.Add(node);
  return std::move(merger).Finish();
}

// As the folder `run`.
inline void WriteParts(const Scratch& scratch, const std::vector<NodeSummary>& nodes) {
  for (const NodeSummary& node : nodes)
    scratch.Write(Format("run/node.0.0.{}.json", &node - nodes.data()), ToJson(node));
}

}  // namespace sadvise
