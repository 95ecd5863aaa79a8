// A command's run under `sadvise run`.
#pragma once

#include <string>

#include "common/profile/summary.h"
#include "tests/support/json.h"
#include "tests/support/shell.h"

namespace sadvise {

struct Profiled {
  Ran ran;
  NodeSummary summary;
  Json report;

  const ProcessSummary& process() const { return summary.processes.at(0); }
  std::string notes() const { return report.at("notes").dump(); }
};

Profiled Profile(const std::string& command, const std::string& options = "");

// The start of a command that runs in a container in `scratch`, with a clean environment. It has
// the host's system and our tests, but not our libraries. Nothing if Apptainer does not run here.
std::optional<std::string> ApptainerCommand(const Scratch& scratch);

// Holds the report on tests/workloads/known_counts to what that program does.
void ExpectKnownCounts(const Json& report, double event_ns);

// The number after `label` in a program's output.
double NumberAfter(const std::string& label, const std::string& output);

}  // namespace sadvise
