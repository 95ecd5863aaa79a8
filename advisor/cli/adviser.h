// Makes and renders reports as the command line and the site say.
#pragma once

#include "advisor/cli/command.h"
#include "advisor/report/report.h"

namespace sadvise {

struct AdviceArguments {
  std::string policy;  // empty: the site's
  std::string machine;
  std::optional<Objective> objective;
  OutputFormat format = OutputFormat::kText;
  bool brief = false;
};

void AddAdviceOptions(Command& command, AdviceArguments& advice);

class Adviser {
 public:
  // A broken file that the user named is an error. A broken file of the site's becomes a note.
  static Result<Adviser> Load(const AdviceArguments& arguments);

  Report Advise(Run run) const;
  std::string Render(const Report& report) const;

 private:
  AdviceArguments arguments_;
  Policy policy_;
  std::optional<Machine> machine_;
  std::string note_;
};

}  // namespace sadvise
