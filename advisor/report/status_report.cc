#include "advisor/report/status_report.h"

#include "advisor/report/json_parts.h"
#include "advisor/report/report.h"
#include "advisor/report/sentences.h"
#include "advisor/report/text_lines.h"
#include "advisor/report/wrap.h"
#include "common/base/prometheus.h"
#include "common/base/quantities.h"

namespace sadvise::report {
namespace {

constexpr double kNotableIdleSeconds = 60;

std::string StatusRow(const std::array<std::string, 9>& cells) {
  return Format("{:<14} {:<20.20} {:>8} {:>5} {:>8} {:>8} {:>11} {:>9} {:>8}", cells[0], cells[1],
                cells[2], cells[3], cells[4], cells[5], cells[6], cells[7], cells[8]);
}

template <typename Number>
std::string OrDash(const std::optional<Number>& number, std::string (*format)(double)) {
  return number ? format(static_cast<double>(*number)) : "-";
}

}  // namespace

std::string StatusText(const std::vector<assess::JobStatus>& jobs, bool with_users) {
  Lines lines{StatusRow({"job", with_users ? "user and name" : "name", "time", "GPUs", "GPU use",
                         "of late", "GPU memory", "memory", "age"})};
  bool any_unread = false;
  for (const assess::JobStatus& status : jobs) {
    const slurm::RunningJob& job = status.job;
    any_unread |= !status.age_seconds;
    lines.push_back(StatusRow(
        {job.shown_id, Printable(with_users ? job.user + " " + job.name : job.name),
         FormatDuration(status.elapsed_seconds),
         status.age_seconds ? std::to_string(status.gpus) : "-",
         OrDash(status.busy_share, FormatShare), OrDash(status.recent_busy_share, FormatShare),
         OrDash(status.gpu_memory_bytes, FormatBytes), OrDash(status.memory_bytes, FormatBytes),
         OrDash(status.age_seconds, FormatDuration)}));
    if (const double idle = status.idle_seconds.value_or(0); idle >= kNotableIdleSeconds)
      lines.push_back(Format("    No GPU has worked for {}.", FormatDuration(idle)));
    if (status.finding) Wrap(lines, "    ", DescribeFinding(*status.finding), {kBriefColumns});
  }
  if (any_unread)
    lines.emplace_back(
        "A job has no figures in its first seconds, nor if it runs without --offload.");
  return Join(lines);
}

Json StatusJson(const std::vector<assess::JobStatus>& jobs) {
  Json list = Json::array();
  for (const assess::JobStatus& status : jobs) {
    list.push_back({{"job", status.job.id},
                    {"shown_id", status.job.shown_id},
                    {"name", status.job.name},
                    {"user", status.job.user},
                    {"elapsed_seconds", status.elapsed_seconds},
                    {"age_seconds", status.age_seconds},
                    {"gpus", status.age_seconds ? Json(status.gpus) : Json()},
                    {"busy_share", status.busy_share},
                    {"recent_busy_share", status.recent_busy_share},
                    {"idle_seconds", status.idle_seconds},
                    {"gpu_memory_bytes", status.gpu_memory_bytes},
                    {"memory_bytes", status.memory_bytes},
                    {"finding", status.finding}});
  }
  return {{"schema_version", 1}, {"jobs", list}};
}

std::string StatusPrometheus(const std::vector<assess::JobStatus>& jobs,
                             std::chrono::seconds stale_age, std::int64_t now_unix_seconds) {
  Metrics metrics;
  metrics.Add("sadvise_status_timestamp_seconds", "When these figures were gathered",
              now_unix_seconds);
  const auto count = [&](const char* figures, double number) {
    metrics.Add("sadvise_running_jobs", "Running jobs, by the state of their figures", number,
                {{"figures", figures}});
  };
  for (const char* figures : {"fresh", "stale", "none"}) count(figures, 0);
  for (const assess::JobStatus& status : jobs) {
    const bool fresh = status.age_seconds && *status.age_seconds <= stale_age.count();
    count(fresh ? "fresh" : status.age_seconds ? "stale" : "none", 1);
    if (!fresh) continue;
    // Prometheus gives `job` a meaning of its own.
    const Metrics::Labels labels{{"jobid", status.job.shown_id},
                                 {"user", status.job.user},
                                 {"account", status.job.account},
                                 {"partition", status.job.partition}};
    const auto add = [&](const char* name, const char* meaning, std::optional<double> value) {
      if (value) metrics.Add(Format("sadvise_job_{}", name), meaning, *value, labels);
    };
    add("gpus", "GPUs that the job holds", status.gpus);
    add("elapsed_seconds", "How long it has run", status.elapsed_seconds);
    add("gpu_busy_ratio", "Utilisation of its GPUs so far", status.busy_share);
    add("gpu_recent_busy_ratio", "Their utilisation in about the last minute",
        status.recent_busy_share);
    add("gpu_idle_seconds", "For how long none of them has worked", status.idle_seconds);
    add("gpu_memory_bytes", "Peak memory of its fullest GPU", status.gpu_memory_bytes);
    add("memory_bytes", "Peak memory on the host", status.memory_bytes);
    if (!status.finding) continue;
    Metrics::Labels of_finding = labels;
    of_finding["finding"] = status.finding->kind.name();
    metrics.Add("sadvise_job_saving_seconds",
                "What its largest finding would have saved so far, modelled",
                status.finding->saving_seconds, of_finding);
  }
  return metrics.Text();
}

}  // namespace sadvise::report
