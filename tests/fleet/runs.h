// Runs of one job, as their records have them. A GPU costs 40 an hour, and the CPUs 16.
#pragma once

#include <ctime>

#include "advisor/decide/record.h"

namespace sadvise {

inline constexpr double kHour = 3600;

inline Estimate Hours(double hours, double billing) {
  return {.seconds = hours * kHour,
          .low = hours * kHour * 0.8,
          .high = hours * kHour * 1.25,
          .cost = hours * billing};
}

// Later jobs ended later.
inline RunRecord RunOn(std::uint32_t job, std::uint32_t gpus, double hours) {
  RunRecord run{.identity = {"key", "shape"},
                .token = std::to_string(job),
                .job = job,
                .end_unix_seconds = std::time(nullptr) - 10'000 + std::int64_t{job} * 10,
                .measured = Hours(hours, gpus > 0 ? 40 * gpus : 16),
                .verdict = Verdict::kGpu,
                .submission = {.name = "heat", .account = "physics"},
                .gpus = {.held = gpus, .needed = gpus}};
  return run;
}

// Of its 10 hours, 6 go to round trips and 2 to launches.
inline RunRecord WastefulRun(std::uint32_t job, std::uint32_t gpus = 1) {
  RunRecord run = RunOn(job, gpus, 10);
  run.verdict = Verdict::kBatch;
  run.batch = Hours(2, 40 * gpus);
  run.cpu = Hours(5, 16);
  run.findings = {{"round_trip", 6 * kHour}, {"launch_bound", 2 * kHour}, {"starved_gpu"}};
  return run;
}

// It was predicted to take 5 hours.
inline RunRecord TrialOnCpus(std::uint32_t job, double hours) {
  RunRecord run = RunOn(job, 0, hours);
  run.way = Way::kCpu;
  run.verdict = Verdict::kCpu;
  run.submission.trial = true;
  run.submission.expected = Hours(5, 16);
  return run;
}

}  // namespace sadvise
