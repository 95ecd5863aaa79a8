#include <cmath>

#include "advisor/report/heat_map.h"
#include "advisor/report/section.h"
#include "advisor/report/sentences.h"
#include "common/base/quantities.h"

namespace sadvise::report {
namespace {

std::string DescribeSaving(double seconds) {
  return (seconds < 0 ? "-" : "") + FormatDuration(std::abs(seconds));
}

std::string DescribeGain(const model::NetworkGain& gain, std::uint32_t nodes) {
  const Estimate& saving = gain.saving;
  const std::string effect =
      saving.seconds < 0 ? Format("take {} longer (modelled)", FormatDuration(-saving.seconds))
                         : Format("save {} (modelled, {} to {})", FormatDuration(saving.seconds),
                                  DescribeSaving(saving.low), DescribeSaving(saving.high));
  return Format("On {}, {} would {}{}.", gain.feature,
                gain.work == model::NetworkWork::kDirect ? "sending straight from GPU to GPU"
                                                         : "reducing in the switch",
                effect, nodes < 2 ? ", against the same ranks on a node each" : "");
}

Content CommunicationContent(const assess::Assessment& assessment) {
  if (!assessment.communication) return {};
  const Run& run = assessment.run;
  const model::Communication& seen = *assessment.communication;
  Content content{"Communication", {Paragraph{DescribeCommunication(seen)}}};
  content.Add(Paragraph{
      Format("Computing took {}, and waiting {}{}.", FormatDuration(seen.compute_seconds),
             seen.waiting.low < seen.waiting.high ? FormatDuration(seen.waiting.low) + " to " : "",
             FormatDuration(seen.waiting.high))});
  for (const auto& [bytes, what] :
       {std::pair{seen.bytes_between_nodes, "went from node to node"},
        {seen.modelled_bytes, "went in NCCL's collectives, whose route is taken to be a ring"},
        {seen.matrix.dropped_bytes, "went to receivers that are not on record"},
        {seen.port_bytes, "left by the nodes' network ports, files and other jobs included"}}) {
    if (bytes > 0) content.Add(Paragraph{Format("{} {}.", FormatBytes(bytes), what)});
  }
  if (seen.bytes == 0 && !run.imported)
    content.Add(Paragraph{"SADVISE_TRAFFIC=mpi,nccl in the job records who sends to whom."});
  for (const model::NetworkGain& gain : assessment.network_gains)
    content.Add(Paragraph{DescribeGain(gain, seen.nodes)});
  if (assessment.advice.ranks_are_near_gpus)
    content.Add(Paragraph{"Each rank that was seen on a GPU ran on cores near it."});
  content.Add(HeatMap(seen));
  return content;
}

Json IntervalJson(const Estimate& time) {
  return {{"seconds", time.seconds}, {"low", time.low}, {"high", time.high}, {"basis", time.basis}};
}

Json CommunicationJson(const assess::Assessment& assessment) {
  if (!assessment.communication) return nullptr;
  const model::Communication& seen = *assessment.communication;
  Json offers = Json::array();
  for (const model::NetworkGain& gain : assessment.network_gains)
    offers.push_back(
        {{"feature", gain.feature}, {"kind", gain.work}, {"saving", IntervalJson(gain.saving)}});
  return {
      {"ranks", seen.matrix.ranks},
      {"nodes", seen.nodes},
      {"pattern", seen.pattern},
      {"bytes", seen.bytes},
      {"messages", seen.messages},
      {"bytes_between_nodes", seen.bytes_between_nodes},
      {"modelled_bytes", seen.modelled_bytes},
      {"dropped_bytes", seen.matrix.dropped_bytes},
      {"port_bytes", seen.port_bytes},
      {"waiting", IntervalJson(seen.waiting)},
      {"share", seen.share},
      {"compute_seconds", seen.compute_seconds},
      {"staged", {{"messages", seen.staged.messages}, {"bytes", seen.staged.bytes}}},
      {"collectives", {{"messages", seen.reductions.operations}, {"bytes", seen.reductions.bytes}}},
      {"offers", offers}};
}

void AddCommunicationJson(const assess::Assessment& assessment, Json& document) {
  document["communication"] = CommunicationJson(assessment);
}

}  // namespace

const Section kCommunicationSection{CommunicationContent, AddCommunicationJson};

}  // namespace sadvise::report
