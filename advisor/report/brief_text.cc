#include "advisor/report/report.h"
#include "advisor/report/sentences.h"
#include "advisor/report/text_lines.h"
#include "common/base/quantities.h"

namespace sadvise::report {
namespace {

constexpr std::size_t kMostLines = 15;
constexpr std::size_t kMostFindings = 2;

std::string DescribeSplit(const assess::Assessment& assessment) {
  const double wall = assessment.run.WallSeconds();
  if (assessment.run.observed.kernels.count == 0 || wall <= 0) return "";
  const model::WallSplit& split = assessment.split;
  const double preparing = assessment.advice.preparing_copies_seconds;
  return Format(
      " GPU at work {}, copying data {}, {}starting GPU work {}, other CPU work {}.",
      FormatShare(split.kernel / wall), FormatShare(split.copy / wall),
      preparing > 0 ? Format("preparing those copies {}, ", FormatShare(preparing / wall)) : "",
      FormatShare(split.launch / wall),
      FormatShare((split.host - preparing + split.setup + split.overhead) / wall));
}

}  // namespace

std::string BriefText(const assess::Assessment& assessment) {
  const assess::Conclusion& conclusion = assessment.conclusion;
  Lines lines = LinesOf(VerdictTableOf(assessment));
  lines.insert(lines.begin(),
               "sadvise: " + DescribeRun(assessment.run) + DescribeSplit(assessment));
  // The last line is kept for what happens next time.
  const auto add = [&](const std::string& line) {
    if (!line.empty() && lines.size() + 1 < kMostLines) lines.push_back("  " + line);
  };
  add(DescribeWhatToDo(assessment));
  for (std::size_t i = 0; i < std::min(conclusion.findings.size(), kMostFindings); ++i) {
    add(Format("{}. {}", i + 1, DescribeFinding(conclusion.findings[i])));
    add("   " + conclusion.findings[i].remedy);
  }
  const Lines caveats = assessment.Caveats();
  for (const model::WhatIf& what_if : assessment.projections.what_ifs) {
    add(Format("On {}: {} as it is (modelled); {}.", what_if.name,
               FormatDuration(what_if.options.gpu.value_or(Estimate{}).seconds),
               DescribeChoice(what_if.verdict)));
  }
  add(DescribeBreakEven(assessment));
  // The weightiest caveat outranks these.
  const std::size_t reserved = caveats.empty() ? 1 : 2;
  const auto& seen = assessment.communication;
  const bool talks = seen && assessment.advice.communication_matters;
  for (const std::string& line :
       {DescribeCoverage(assessment), talks ? DescribeCommunication(*seen) : ""}) {
    if (lines.size() + reserved < kMostLines) add(line);
  }
  for (const std::string& caveat : caveats) add(caveat);
  if (assessment.run.job) {
    lines.push_back(Format("  {}{}Details: sadvise report {}", conclusion.next,
                           conclusion.next.empty() ? "" : " ", assessment.run.job->id));
  }
  return Join(lines);
}

}  // namespace sadvise::report
