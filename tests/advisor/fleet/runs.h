// Runs of one job, as their records have them. A GPU costs 40 an hour, and the CPUs 16.
#pragma once

#include <ctime>

#include "advisor/model/finding_rules.h"
#include "advisor/record/record.h"

namespace sadvise {

inline constexpr double kHour = 3600;

inline Estimate Hours(double hours, double billing) {
  return {.seconds = hours * kHour,
          .low = hours * kHour * 0.8,
          .high = hours * kHour * 1.25,
          .cost = hours * billing};
}

// Later jobs ended later.
inline record::RunRecord RunOn(std::uint32_t job, std::uint32_t gpus, double hours) {
  record::RunRecord run{.identity = {"key", "shape"},
                        .token = std::to_string(job),
                        .job = job,
                        .end_unix_seconds = std::time(nullptr) - 10'000 + std::int64_t{job} * 10,
                        .measured = Hours(hours, gpus > 0 ? 40 * gpus : 16),
                        .verdict = model::Verdict::kGpu,
                        .submission = {.name = "heat", .account = "physics"},
                        .gpus = {.held = gpus, .needed = gpus}};
  return run;
}

// Of its 10 hours, 6 go to round trips and 2 to launches.
inline record::RunRecord WastefulRun(std::uint32_t job, std::uint32_t gpus = 1) {
  record::RunRecord run = RunOn(job, gpus, 10);
  run.verdict = model::Verdict::kBatch;
  run.batch = Hours(2, 40 * gpus);
  run.cpu = Hours(5, 16);
  run.findings = {
      {model::kRoundTrip, 6 * kHour}, {model::kLaunchBound, 2 * kHour}, {model::kStarvedGpu}};
  return run;
}

// It was predicted to take 5 hours.
inline record::RunRecord TrialOnCpus(std::uint32_t job, double hours) {
  record::RunRecord run = RunOn(job, 0, hours);
  run.way = ExecutionPath::kCpu;
  run.verdict = model::Verdict::kCpu;
  run.submission.trial = true;
  run.submission.expected = Hours(5, 16);
  return run;
}

}  // namespace sadvise
