#include "advisor/fleet/gains.h"

namespace sadvise::fleet {
namespace {

// Assumed: runs whose counts of work differ by more did different things.
constexpr double kMostWorkRatio = 1000;

// A job that counts its work is meant to end at its time limit.
bool EndedAsMeant(const record::RunRecord& run) {
  return run.outcome == record::Outcome::kCompleted ||
         (run.outcome == record::Outcome::kStopped && run.RanToLimit() && run.ending.work > 0);
}

}  // namespace

Gains& Gains::operator+=(const Gains& more) {
  for (const auto count : {&Gains::runs, &Gains::failed, &Gains::uncompared, &Gains::predictions,
                           &Gains::within_interval, &Gains::within_factor_two})
    this->*count += more.*count;
  for (const auto amount :
       {&Gains::saved, &Gains::spent_on_failures, &Gains::predicted, &Gains::delivered})
    this->*amount += more.*amount;
  saved_wall_hours += more.saved_wall_hours;
  return *this;
}

void GainsMeter::AddToBaseline(const record::RunRecord& run) {
  const std::uint32_t array_job = run.ending.array_job;
  if (array_job == 0 || array_job != baseline_.array_job) baseline_ = {.array_job = array_job};
  ++baseline_.tasks;
  baseline_.held += HeldBy(run);
  baseline_.seconds += run.measured.seconds;
  baseline_.work += run.ending.work;
  baseline_.failed_steps |= run.failed_steps;
  baseline_.ran_to_limit |= run.RanToLimit();
}

double GainsMeter::ScaleTo(const record::RunRecord& run) const {
  if (baseline_.tasks == 0) return 0;
  if (baseline_.work > 0 && run.ending.work > 0) {
    const double ratio = run.ending.work * baseline_.tasks / baseline_.work;
    if (!(ratio <= kMostWorkRatio && ratio >= 1 / kMostWorkRatio)) return 0;
    return ratio / baseline_.tasks;
  }
  if (baseline_.ran_to_limit || run.RanToLimit()) return 0;
  return 1 / baseline_.tasks;
}

std::optional<Gains> GainsMeter::Measure(const record::RunRecord& run) {
  const record::Submission& submission = run.submission;
  if (run.Applied() == record::Change::kNone && EndedAsMeant(run)) AddToBaseline(run);
  if (run.Applied() == record::Change::kNone || !(submission.trial || submission.settled))
    return std::nullopt;

  Gains gains{.runs = 1};
  const ResourceHours held = HeldBy(run);
  const double seconds = run.measured.seconds;
  const bool completed = EndedAsMeant(run);
  const bool new_failures = run.failed_steps && !baseline_.failed_steps && !run.RanToLimit();
  const bool failed =
      completed ? new_failures : run.outcome == record::Outcome::kFailed || run.RanToLimit();
  const double scale = completed ? ScaleTo(run) : 0;
  if (failed) {
    gains.failed = 1;
    gains.spent_on_failures = held;
    gains.saved = ResourceHours{} - held;
    gains.saved_wall_hours = -seconds / 3600;
  } else if (scale > 0) {
    gains.saved = baseline_.held * scale - held;
    gains.saved_wall_hours = (baseline_.seconds * scale - seconds) / 3600;
  } else {
    gains.uncompared = 1;
    return gains;
  }

  // The prediction for an array is that of its worst task, and says little of any other.
  if (!submission.trial || !submission.expected || run.ending.array_job != 0 ||
      baseline_.tasks != 1)
    return gains;
  const Estimate& expected = *submission.expected;
  const double work = scale > 0 ? scale : 1;
  const auto between = [&](double low, double high) {
    return !failed && seconds >= low * work && seconds <= high * work ? 1 : 0;
  };
  gains.predictions = 1;
  gains.within_interval = between(expected.low, expected.high);
  gains.within_factor_two = between(expected.seconds / 2, expected.seconds * 2);
  gains.predicted =
      (baseline_.held - ResourceHours{GpusOf(run) * expected.seconds / 3600, expected.cost}) * work;
  gains.delivered = gains.saved;
  return gains;
}

}  // namespace sadvise::fleet
