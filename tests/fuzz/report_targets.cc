// Traces and summaries. What is read is also reported on, in every format.
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

#include "advisor/import/traces.h"
#include "advisor/report/report.h"
#include "common/profile/summary_io.h"
#include "tests/fuzz/targets.h"
#include "tests/support/json.h"

namespace sadvise {
namespace {

void ReportOn(const std::vector<NodeSummary>& nodes) {
  RunMerger merger;
  for (const NodeSummary& node : nodes) merger.Add(node);
  const assess::Assessment report = assess::Assess(std::move(merger).Finish(), {}, std::nullopt);
  Require(std::ranges::count(report::BriefText(report), '\n') <= 24);
  Require(report::FullText(report).find('\x1b') == std::string::npos);
  Require(Json::accept(report::ReportJson(report)) && Json::accept(report::ReportPerfetto(report)));
  Require(report::ReportHtml(report).find("<script") == std::string::npos);
}

bool TraceFile(const std::string& input) {
  const Descriptor file(memfd_create("trace", 0));
  Require(write(file.get(), input.data(), input.size()) == std::ssize(input));
  const auto run = importer::ImportTraces({Format("/proc/self/fd/{}", file.get())});
  if (run) ReportOn(run->nodes);
  return run.has_value();
}

bool SummaryFile(const std::string& input) {
  const auto node = ParseNodeSummary(input, "node.json");
  if (node) ReportOn({*node});
  return node.has_value();
}

}  // namespace

FuzzTargetList ReportTargets() { return {{"trace", TraceFile}, {"summary", SummaryFile}}; }

}  // namespace sadvise
