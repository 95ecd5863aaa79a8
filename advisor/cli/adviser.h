// Makes and renders reports as the command line and the site say.
#pragma once

#include "advisor/cli/command.h"
#include "advisor/job_end/assessor.h"
#include "advisor/report/report.h"

namespace sadvise::cli {

enum class ReportFormat : std::uint8_t { kText, kJson, kHtml, kPerfetto, kMtx };
constexpr auto NamesOf(ReportFormat /*tag*/) {
  return Names("text", "json", "html", "perfetto", "mtx");
}

struct AdviceArguments {
  std::string policy;  // empty: the site's
  std::string machine;
  std::optional<model::Objective> objective;
  std::vector<model::LinkSpeed> links;
  std::vector<std::string> other_machines;
  std::string fabric;
  ReportFormat format = ReportFormat::kText;
  bool brief = false;
};

void AddAdviceOptions(Command& command, AdviceArguments& advice);

class Adviser {
 public:
  // A broken file that the user named is an error. A broken file of the site's becomes a note.
  static Result<Adviser> Load(const AdviceArguments& arguments);

  assess::Assessment Advise(Run run) const { return assessor_.Assess(std::move(run)); }
  // Text for a terminal has bold headings, unless NO_COLOR is set. A matrix needs traffic.
  Result<std::string> Render(const assess::Assessment& report, int descriptor) const;

 private:
  AdviceArguments arguments_;
  job_end::Assessor assessor_;
};

}  // namespace sadvise::cli
