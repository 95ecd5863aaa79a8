#include "advisor/model/quantities.h"
#include "advisor/report/sentences.h"

namespace sadvise {
namespace {

constexpr std::size_t kMostLines = 15;
constexpr std::size_t kMostFindings = 2;

std::string SaySplit(const Report& report) {
  const double wall = report.run.WallSeconds();
  if (report.run.observed.kernels.count == 0 || wall <= 0) return "";
  const WallSplit& split = report.split;
  return Format(" Kernels {}, copies {}, launches {}, host {}.", SayShare(split.kernel / wall),
                SayShare(split.copy / wall), SayShare(split.launch / wall),
                SayShare((split.host + split.setup + split.overhead) / wall));
}

}  // namespace

std::string BriefText(const Report& report) {
  const Conclusion& conclusion = report.conclusion;
  Lines lines = SayVerdict(report);
  lines.insert(lines.begin(), "sadvise: " + SayRun(report.run) + SaySplit(report));
  for (std::size_t i = 0; i < std::min(conclusion.findings.size(), kMostFindings); ++i) {
    lines.push_back(Format("  {}. {}", i + 1, SayFinding(conclusion.findings[i])));
    lines.push_back("     " + conclusion.findings[i].remedy);
  }
  if (report.prospects.break_even) lines.push_back("  " + SayBreakEven(report));
  if (const std::string coverage = SayCoverage(report); !coverage.empty())
    lines.push_back("  " + coverage);
  for (const std::string& caveat : Caveats(report)) {
    if (lines.size() + 1 < kMostLines) lines.push_back("  " + caveat);
  }
  if (report.run.job) {
    lines.push_back(Format("  {}{}Details: sadvise report {}", conclusion.next,
                           conclusion.next.empty() ? "" : " ", report.run.job->id));
  }
  return Join(lines);
}

}  // namespace sadvise
