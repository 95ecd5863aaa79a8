#include "advisor/fleet/wording.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "common/base/quantities.h"

namespace sadvise::fleet {
namespace {

std::string DescribePart(double part, double whole) {
  return whole > 0 ? FormatShare(part / whole) : "";
}

std::string DescribeAmount(const ResourceHours& amount) {
  return Format("{} GPU-hours and {} billing-hours", FormatHours(amount.gpu_hours),
                FormatHours(amount.billing_hours));
}

std::string DescribeGrouping(std::string_view by) {
  if (by == "qos") return "QOS";
  return std::string(by == "gpu_type" ? "GPU type" : by);
}

FleetTable DaysTable(const Fleet& fleet) {
  constexpr std::size_t kMostDays = 31;
  FleetTable table{"By the day on which runs ended (UTC)",
                   {{"day", ">runs", ">GPU-h held", ">utilisation", ">GPU-h lost"}}};
  for (const auto& [day, totals] :
       std::span(fleet.days).last(std::min(fleet.days.size(), kMostDays))) {
    table.rows.push_back({day, FormatCount(totals.runs), FormatHours(totals.held.gpu_hours),
                          DescribePart(totals.busy_gpu_hours, totals.read_gpu_hours),
                          FormatHours(totals.lost.gpu_hours)});
  }
  return table;
}

FleetTable BreakdownTable(const Breakdown& breakdown) {
  const bool by_cause = breakdown.by == "cause";
  const std::string by = DescribeGrouping(breakdown.by);
  FleetTable table{"By " + by};
  table.rows.push_back({by, ">runs", ">GPU-h held", ">GPU-h lost", ">billing lost"});
  if (!by_cause) table.rows.back().emplace_back(">GPU-h saved");
  const auto add = [&](const std::string& name, const FleetTotals& totals) {
    table.rows.push_back({name, FormatCount(totals.runs), FormatHours(totals.held.gpu_hours),
                          FormatHours(totals.lost.gpu_hours),
                          FormatHours(totals.lost.billing_hours)});
    if (!by_cause) table.rows.back().push_back(FormatHours(totals.saved.gpu_hours));
  };
  for (const auto& [name, totals] : breakdown.groups)
    add(by_cause ? std::string(DescribeCause(name)) : name.empty() ? "(none)" : name, totals);
  if (breakdown.other_groups > 0)
    add(Format("({} more)", FormatCount(breakdown.other_groups)), breakdown.others);
  return table;
}

FleetTable JobsTable(const Fleet& fleet) {
  FleetTable table{"Jobs most worth a conversation; sadvise report JOB has the details",
                   {{"user", "name", ">job", ">runs", ">GPU-h lost", "mostly because"}}};
  for (const CostlyJob& job : fleet.jobs) {
    table.rows.push_back({job.user, job.name, std::to_string(job.last_job),
                          FormatCount(job.totals.runs), FormatHours(job.totals.lost.gpu_hours),
                          std::string(DescribeCause(job.cause))});
  }
  return table;
}

FleetTable SavingsTable(const Fleet& fleet) {
  FleetTable table{
      "What auto saved: measured, less what its failures cost",
      {{"change", ">runs", ">failed", ">not compared", ">GPU-h", ">billing", ">wall hours"}}};
  for (const auto& [change, gains] : fleet.changes) {
    table.rows.push_back(
        {std::string(Name(change)), FormatCount(gains.runs), FormatCount(gains.failed),
         FormatCount(gains.uncompared), FormatHours(gains.saved.gpu_hours),
         FormatHours(gains.saved.billing_hours), FormatHours(gains.saved_wall_hours)});
  }
  return table;
}

FleetTable PredictionsTable(const Fleet& fleet) {
  FleetTable table{"How the predictions held in their trials",
                   {{"change", ">trials", ">in interval", ">within 2x", ">billing predicted",
                     ">billing saved"}}};
  for (const auto& [change, gains] : fleet.changes) {
    if (gains.predictions == 0) continue;
    table.rows.push_back({std::string(Name(change)), FormatCount(gains.predictions),
                          DescribePart(gains.within_interval, gains.predictions),
                          DescribePart(gains.within_factor_two, gains.predictions),
                          FormatHours(gains.predicted.billing_hours),
                          FormatHours(gains.delivered.billing_hours)});
  }
  return table;
}

FleetTable AccountingTable(const Accounting& accounting) {
  FleetTable table{"By user, from Slurm's accounting: all GPU jobs, watched or not",
                   {{"user", ">runs", ">GPU-h held", ">GPU-h never used", ">peak GPU memory"}}};
  for (const auto& [name, totals] : accounting.users) {
    table.rows.push_back(
        {name, FormatCount(totals.jobs), FormatHours(totals.gpu_hours),
         totals.read_gpu_hours > 0 ? FormatHours(totals.unused_gpu_hours) : "",
         totals.peak_gpu_memory_bytes > 0 ? FormatBytes(totals.peak_gpu_memory_bytes) : ""});
  }
  return table;
}

std::vector<std::string> DescribeAccounting(const Fleet& fleet) {
  if (!fleet.accounting) return {};
  const Accounting& slurm = *fleet.accounting;
  const bool whole =
      slurm.since_unix_seconds <= std::max<std::int64_t>(fleet.period.SinceUnixSeconds(), 0);
  std::vector<std::string> sentences{Format(
      "Slurm's accounting has {} GPU-hours in {} run{}{}{}.", FormatHours(slurm.total.gpu_hours),
      FormatCount(slurm.total.jobs), slurm.total.jobs == 1 ? "" : "s",
      whole ? ""
            : Format(" since {} (for more, raise --accounting-seconds)",
                     FormatUtc(slurm.since_unix_seconds + 1, "%F")),
      slurm.seen_share && !fleet.gaps.no_index
          ? Format(", of which sadvise saw {}", FormatShare(*slurm.seen_share))
          : "")};
  if (slurm.total.read_gpu_hours > 0) {
    sentences.push_back(
        Format("By its gres/gpuutil, {} of those GPU-hours went to jobs that never used a GPU.",
               FormatHours(slurm.total.unused_gpu_hours)));
  }
  return sentences;
}

}  // namespace

std::string FormatHours(double hours) {
  if (hours < 0) return hours > -0.0001 ? "0" : "-" + FormatHours(-hours);
  if (hours < 99) return hours > 0 && hours < 0.0001 ? "0" : FormatPrice(hours + 0.0);
  return hours < 1e15 ? FormatCount(std::llround(hours)) : Format("{:.1e}", hours);
}

std::string DescribePeriod(Period period) {
  return Format("the {} to {}", period.days == 1 ? "day" : Format("{} days", period.days),
                FormatUtc(period.until_unix_seconds, "%F %R UTC"));
}

std::vector<std::string> DescribeTotals(const Fleet& fleet) {
  const FleetTotals& total = fleet.total;
  std::string chosen;
  for (const auto& [dimension, value] : fleet.filter)
    chosen += Format("{}{} {}", chosen.empty() ? "" : ", ", DescribeGrouping(Name(dimension)),
                     Printable(value));
  std::vector<std::string> sentences = DescribeAccounting(fleet);
  if (fleet.gaps.no_index) return sentences;
  if (total.runs == 0) {
    sentences.push_back(chosen.empty()
                            ? "No run is on record. A job leaves one if it has --offload."
                            : Format("No run on record has {}.", chosen));
    return sentences;
  }
  sentences.insert(sentences.end(),
                   {Format("Held, measured: {}, in {} run{}.", DescribeAmount(total.held),
                           FormatCount(total.runs), total.runs == 1 ? "" : "s"),
                    Format("Lost, modelled: {}, which following the advice would free.",
                           DescribeAmount(total.lost)),
                    Format("Saved by auto, measured: {}.", DescribeAmount(total.saved))});
  if (total.read_gpu_hours > 0) {
    sentences.insert(
        sentences.begin(),
        Format("GPU utilisation, measured: {}, over the {} of the GPU-hours for which it was read.",
               DescribePart(total.busy_gpu_hours, total.read_gpu_hours),
               DescribePart(total.read_gpu_hours, total.held.gpu_hours)));
  }
  if (!chosen.empty()) sentences.insert(sentences.begin(), Format("Only runs with {}.", chosen));
  if (fleet.unjudged.runs > 0) {
    sentences.push_back(Format("Seen too little for a verdict: {} of the GPU-hours.",
                               DescribePart(fleet.unjudged.held.gpu_hours, total.held.gpu_hours)));
  }
  return sentences;
}

std::vector<std::string> DescribeGaps(const Gaps& gaps) {
  std::vector<std::string> sentences;
  for (const auto& [count, what, remedy] :
       {std::tuple{gaps.unindexed, "Records in the spool that are not counted",
                   "Let `sadvise serve` catch up; its log names any that it refuses."},
        {gaps.withdrawn, "Runs that are counted, but gone from the spool",
         "Let `sadvise serve` catch up, and see that the spool is mounted and its packs are "
         "whole."},
        {gaps.implausible, "Records left out for impossible figures",
         "Their owners can see them with `sadvise history`."},
        {gaps.unlisted_users, "Users whose folder cannot be listed", "Run `sadvise doctor`."},
        {gaps.thinned_users, "Users whose oldest runs went to keep_jobs",
         "Raise that, or give fewer --days."}}) {
    if (count > 0) sentences.push_back(Format("{}: {}. {}", what, FormatCount(count), remedy));
  }
  if (gaps.no_index) {
    sentences.emplace_back(
        "This host has no index of sadvise's own records. For causes and savings, run this on the "
        "controller once the service has started, or give --mine.");
  }
  if (gaps.past_retention)
    sentences.emplace_back("The period is longer than keep_days. Give fewer --days.");
  return sentences;
}

std::vector<FleetTable> FleetTables(const Fleet& fleet) {
  std::vector<FleetTable> tables;
  tables.push_back(DaysTable(fleet));
  for (const Breakdown& breakdown : fleet.breakdowns) {
    const auto is_named = [](const FleetGroup& group) { return !group.name.empty(); };
    if (std::ranges::any_of(breakdown.groups, is_named))
      tables.push_back(BreakdownTable(breakdown));
    if (&breakdown == &fleet.breakdowns.front()) tables.push_back(JobsTable(fleet));
  }
  tables.insert(tables.end(), {SavingsTable(fleet), PredictionsTable(fleet)});
  if (fleet.accounting) tables.push_back(AccountingTable(*fleet.accounting));
  std::erase_if(tables, [](const FleetTable& table) { return table.rows.size() < 2; });
  return tables;
}

}  // namespace sadvise::fleet
