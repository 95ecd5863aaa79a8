// All that is said of a run. Each format renders this struct.
#pragma once

#include "advisor/decide/conclusion.h"
#include "advisor/policy/policy.h"
#include "advisor/report/network.h"
#include "advisor/report/prospects.h"

namespace sadvise {

struct Report {
  Run run;
  Objective objective = Objective::kTime;
  WallSplit split;
  Conclusion conclusion;
  Prospects prospects;
  std::optional<Communication> communication;
  std::vector<OfferGain> offer_gains;
  std::string borrowed_profile;    // a sentence, if the estimates rest on another machine's
  std::string pricing;             // a sentence on the options' last column
  std::vector<std::string> notes;  // whatever else limits it, the weightiest first
};

// `machine`, if given, stands in for the policy's profiles.
Report MakeReport(Run run, const Policy& policy, const std::optional<Machine>& machine,
                  const Questions& questions = {});

// For the end of a job's output: at most 15 lines.
std::string BriefText(const Report& report);
// In 80 columns.
std::string FullText(const Report& report);
// Either text with its headings in bold, for a terminal.
std::string Emphasised(const std::string& text);
// docs/report.schema.json describes it.
std::string ReportJson(const Report& report);
// One file that needs no other.
std::string ReportHtml(const Report& report);
// The recorded timelines, in the JSON that Perfetto opens.
std::string ReportPerfetto(const Report& report);
// Bytes from rank to rank as Matrix Market, which `sadvise map` reads.
std::string ReportMatrix(const Report& report);

}  // namespace sadvise
