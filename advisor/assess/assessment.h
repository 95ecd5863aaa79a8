// All that sadvise concludes about a run. Each format of the report renders this struct.
#pragma once

#include "advisor/assess/advice.h"
#include "advisor/assess/array_summary.h"
#include "advisor/assess/conclusion.h"
#include "advisor/assess/next_request.h"
#include "advisor/assess/projections.h"
#include "advisor/model/communication.h"
#include "advisor/policy/policy.h"

namespace sadvise::assess {

struct Assessment {
  Run run;
  model::Objective objective = model::Objective::kTime;
  model::WallSplit split;
  model::Framework framework = model::Framework::kCuda;
  std::vector<model::HostCause> host_causes;
  std::vector<double> stack_waits;           // of the GPU, for each stack of the run's host profile
  std::optional<model::GpuEstimate> on_gpu;  // of a job that was submitted without one
  Conclusion conclusion;
  Advice advice;
  NextRequest next_request;
  Projections projections;
  std::optional<ArraySummary> array;  // for a report on a whole array; its caller sets it
  std::optional<model::Communication> communication;
  std::vector<model::NetworkGain> network_gains;
  std::string borrowed_profile;    // a sentence, if the estimates rest on another machine's
  std::string pricing;             // a sentence on the options' last column
  std::vector<std::string> notes;  // whatever else limits it, the weightiest first
  // The text of the findings' lines, by place. It is the owner's, so it is never stored.
  std::map<std::string, std::string> source_lines;

  // The notes, with `borrowed_profile` in its place among them.
  std::vector<std::string> Caveats() const;
};

// `machine`, if given, stands in for the policy's profiles.
Assessment Assess(Run run, const policy::Policy& policy, const std::optional<Machine>& machine,
                  const Questions& questions = {});

}  // namespace sadvise::assess
