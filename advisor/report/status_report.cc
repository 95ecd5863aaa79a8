#include "advisor/report/status_report.h"

#include "advisor/report/json_parts.h"
#include "advisor/report/report.h"
#include "advisor/report/sentences.h"
#include "advisor/report/text_lines.h"
#include "advisor/report/wrap.h"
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

}  // namespace sadvise::report
