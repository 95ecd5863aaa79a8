// What the changes that sadvise chose have brought, and whether they went as predicted.
#pragma once

#include "advisor/fleet/loss.h"

namespace sadvise::fleet {

struct Gains {
  std::uint64_t runs = 0;
  std::uint64_t failed = 0;      // all that these held counts against `saved`
  std::uint64_t uncompared = 0;  // these count for nothing
  ResourceHours saved;           // measured
  double saved_wall_hours = 0;
  ResourceHours spent_on_failures;

  // Trials that had a prediction, and either completed or failed.
  std::uint64_t predictions = 0;
  std::uint64_t within_interval = 0;
  std::uint64_t within_factor_two = 0;
  ResourceHours predicted;  // what they were to save
  ResourceHours delivered;  // their part of `saved`

  Gains& operator+=(const Gains& more);
};

// Follows the runs of one job, oldest first.
class GainsMeter {
 public:
  // Against the last run as submitted, or the mean task of the last such array. Nothing unless
  // sadvise chose a change for this run.
  std::optional<Gains> Measure(const record::RunRecord& run);

 private:
  struct Baseline {
    std::uint32_t array_job = 0;
    double tasks = 0;
    ResourceHours held;  // this and the next two are sums over the tasks
    double seconds = 0;
    double work = 0;
    bool failed_steps = false;
    bool ran_to_limit = false;
  };

  void AddToBaseline(const record::RunRecord& run);
  // What turns the baseline's sums into the equal of `run`; 0 if they cannot be compared.
  double ScaleTo(const record::RunRecord& run) const;

  Baseline baseline_;
};

}  // namespace sadvise::fleet
