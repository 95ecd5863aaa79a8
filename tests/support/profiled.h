// A command's run under `sadvise run`.
#pragma once

#include <string>

#include "profiler/format/json.h"
#include "profiler/format/summary.h"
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

// Holds the report on tests/workloads/known_counts to what that program does.
void ExpectKnownCounts(const Json& report, double event_ns);

// The number after `label` in a program's output.
double NumberAfter(const std::string& label, const std::string& output);

}  // namespace sadvise
