#include "advisor/fleet/figures.h"

namespace sadvise::fleet {
namespace {

FleetFigure Counted(std::string_view name, std::uint64_t count, std::string_view meaning) {
  return {name, static_cast<double>(count), meaning};
}

}  // namespace

FleetFigures FiguresOf(const FleetTotals& totals) {
  return {Counted("runs", totals.runs, "Runs on record"),
          {"held_gpu_hours", totals.held.gpu_hours, "GPU time held, measured"},
          {"held_billing_hours", totals.held.billing_hours, "Billing held, measured"},
          {"lost_gpu_hours", totals.lost.gpu_hours, "GPU time lost, modelled"},
          {"lost_billing_hours", totals.lost.billing_hours, "Billing lost, modelled"},
          {"saved_gpu_hours", totals.saved.gpu_hours, "GPU time saved by auto, measured"},
          {"saved_billing_hours", totals.saved.billing_hours, "Billing saved by auto, measured"},
          {"read_gpu_hours", totals.read_gpu_hours, "GPU time whose utilisation was read"},
          {"busy_gpu_hours", totals.busy_gpu_hours, "Of that, GPU time at work, measured"}};
}

FleetFigures FiguresOf(const Gains& gains) {
  return {
      Counted("runs", gains.runs, "Runs with a change that sadvise chose"),
      Counted("failed_runs", gains.failed, "Changed runs that failed"),
      Counted("uncompared_runs", gains.uncompared, "Changed runs that cannot be compared"),
      {"saved_gpu_hours", gains.saved.gpu_hours, "GPU time saved, measured, less failures"},
      {"saved_billing_hours", gains.saved.billing_hours, "Billing saved, measured, less failures"},
      {"saved_wall_hours", gains.saved_wall_hours, "Wall time saved, measured, less failures"},
      {"failed_gpu_hours", gains.spent_on_failures.gpu_hours, "GPU time of failed changed runs"},
      {"failed_billing_hours", gains.spent_on_failures.billing_hours,
       "Billing of failed changed runs"},
      Counted("trials", gains.predictions, "Trials that put a prediction to the test"),
      Counted("trials_in_interval", gains.within_interval, "Trials within the predicted interval"),
      Counted("trials_within_2x", gains.within_factor_two, "Trials within a factor of two"),
      {"trials_predicted_gpu_hours", gains.predicted.gpu_hours,
       "GPU time that trials were to save"},
      {"trials_predicted_billing_hours", gains.predicted.billing_hours,
       "Billing that trials were to save"},
      {"trials_saved_gpu_hours", gains.delivered.gpu_hours, "GPU time that trials saved"},
      {"trials_saved_billing_hours", gains.delivered.billing_hours, "Billing that trials saved"}};
}

FleetFigures FiguresOf(const Gaps& gaps) {
  return {Counted("unindexed_records", gaps.unindexed, "Records that only the spool has"),
          Counted("withdrawn_records", gaps.withdrawn, "Records that only the index has"),
          Counted("implausible_records", gaps.implausible, "Records with impossible figures"),
          Counted("unlisted_users", gaps.unlisted_users, "Users whose folder cannot be listed"),
          Counted("thinned_users", gaps.thinned_users, "Users with more runs than keep_jobs"),
          Counted("past_retention", gaps.past_retention ? 1 : 0, "1 if longer than keep_days")};
}

FleetFigures FiguresOf(const AccountedTotals& totals) {
  return {
      Counted("runs", totals.jobs, "Runs on GPUs in Slurm's accounting"),
      {"held_gpu_hours", totals.gpu_hours, "GPU time held, by Slurm's accounting"},
      {"read_gpu_hours", totals.read_gpu_hours, "Of that, GPU time for which Slurm read the use"},
      {"unused_gpu_hours", totals.unused_gpu_hours, "Of that, in jobs that never used a GPU"}};
}

}  // namespace sadvise::fleet
