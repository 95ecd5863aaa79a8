#include <algorithm>
#include <cmath>

#include "advisor/assess/network.h"
#include "common/base/quantities.h"

namespace sadvise::assess {
namespace {

constexpr std::array kPatternWords{"",
                                   ", in a ring",
                                   ", each to its neighbours (a stencil)",
                                   ", all to all",
                                   ", between a master and workers",
                                   ", in no regular pattern"};

std::string DescribeSaving(double seconds) {
  return (seconds < 0 ? "-" : "") + FormatDuration(std::abs(seconds));
}

std::string DescribeGain(const NetworkGain& gain, std::uint32_t nodes) {
  const Estimate& saving = gain.saving;
  const std::string effect =
      saving.seconds < 0 ? Format("take {} longer (modelled)", FormatDuration(-saving.seconds))
                         : Format("save {} (modelled, {} to {})", FormatDuration(saving.seconds),
                                  DescribeSaving(saving.low), DescribeSaving(saving.high));
  return Format("On {}, {} would {}{}.", gain.feature,
                gain.work == NetworkWork::kDirect ? "sending straight from GPU to GPU"
                                                  : "reducing in the switch",
                effect, nodes < 2 ? ", against the same ranks on a node each" : "");
}

}  // namespace

std::string FormatRanks(const std::vector<std::uint32_t>& ranks) {
  constexpr int kMostRanges = 6;
  std::vector<std::uint32_t> sorted = ranks;
  std::ranges::sort(sorted);
  std::string text;
  int ranges = 0;
  for (std::size_t first = 0, last = 0; first < sorted.size(); first = ++last) {
    if (++ranges > kMostRanges) return Format("{} and {} more", text, sorted.size() - first);
    while (last + 1 < sorted.size() && sorted[last + 1] == sorted[last] + 1) ++last;
    text += Format("{}{}", first > 0 ? ", " : "", sorted[first]);
    if (last > first) text += Format("-{}", sorted[last]);
  }
  return text;
}

std::string DescribeCommunication(const model::Communication& communication) {
  std::string sent;
  if (communication.bytes > 0) {
    sent = Format("{} ranks on {} node{} sent {}{}. ", FormatCount(communication.matrix.ranks),
                  communication.nodes, communication.nodes == 1 ? "" : "s",
                  FormatBytes(communication.bytes),
                  kPatternWords.at(static_cast<std::size_t>(communication.pattern)));
  }
  return Format("{}Waiting for other ranks took {} of the run ({}).", sent,
                FormatShare(communication.share), Name(communication.waiting.basis));
}

std::vector<std::string> DescribeNetwork(const Run& run,
                                         const std::optional<model::Communication>& communication,
                                         const std::vector<NetworkGain>& gains) {
  std::vector<std::string> sentences;
  if (communication) {
    const model::Communication& seen = *communication;
    sentences = {
        DescribeCommunication(seen),
        Format(
            "Computing took {}, and waiting {}{}.", FormatDuration(seen.compute_seconds),
            seen.waiting.low < seen.waiting.high ? FormatDuration(seen.waiting.low) + " to " : "",
            FormatDuration(seen.waiting.high))};
    for (const auto& [bytes, what] :
         {std::pair{seen.bytes_between_nodes, "went from node to node"},
          {seen.modelled_bytes, "went in NCCL's collectives, whose route is taken to be a ring"},
          {seen.matrix.dropped_bytes, "went to receivers that are not on record"},
          {seen.port_bytes, "left by the nodes' network ports, files and other jobs included"}}) {
      if (bytes > 0) sentences.push_back(Format("{} {}.", FormatBytes(bytes), what));
    }
    if (seen.bytes == 0 && !run.imported)
      sentences.emplace_back("SADVISE_TRAFFIC=mpi,nccl in the job records who sends to whom.");
    for (const NetworkGain& gain : gains) sentences.push_back(DescribeGain(gain, seen.nodes));
  }
  const auto sound = [](const Binding& binding) { return binding.option.empty(); };
  if (communication && !run.bindings.empty() && std::ranges::all_of(run.bindings, sound))
    sentences.emplace_back("Each rank that was seen on a GPU ran on cores near it.");
  return sentences;
}

}  // namespace sadvise::assess
