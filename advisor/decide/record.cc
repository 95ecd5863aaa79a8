#include "advisor/decide/record.h"

#include "advisor/decide/record_json.h"

namespace sadvise {

SADVISE_JSON(JobIdentity, key, shape)
SADVISE_JSON(ChangeOffer, change, gres, billing, wait_seconds, gpus, gpu_memory_mb, share)
SADVISE_JSON(Submission, unix_seconds, name, account, partition, application, family, size,
             time_limit_minutes, memory_mb, gpus, on_cpus, array_tasks, applied, trial, settled,
             reason, expected, baseline)
SADVISE_JSON(RunEnd, work, array_job, array_task)
SADVISE_JSON(GpuUse, held, needed, peak_memory_mb, busy_share, copy_share)
SADVISE_JSON(RunRecord, identity, token, job, end_unix_seconds, way, outcome, failed_steps,
             measured, batch, cpu, findings, batch_size, verdict, agreeing_runs, untraced_runs,
             submission, ending, gpus, requeued)
SADVISE_JSON(SizedRun, size, way, seconds, cpu_seconds_predicted, batch_seconds_predicted)
SADVISE_JSON(Ticket, identity, token, offload, paths, way, untraced, partition, obstacle,
             cpu_obstacle, earlier, submission, sizes, billing, cpu, cpu_partition, cpu_cores,
             gpu_offers, gpu_obstacle, too_large_to_try, ending)

namespace {

constexpr DocumentType kRecord{"sadvise-record", 1};
constexpr DocumentType kTicket{"sadvise-ticket", 1};

void DropDefaults(Json& value, const Json& defaults) {
  for (const auto& [name, plain] : defaults.items()) {
    if (value[name] == plain) {
      value.erase(name);
    } else if (plain.is_object()) {
      DropDefaults(value[name], plain);
    }
  }
}

template <typename T>
Result<T> ParseList(std::string_view text) {
  try {
    return Json::parse(text).get<T>();
  } catch (const std::exception& error) {
    return Fail("the index is damaged: {}; delete it, and start the service again", error.what());
  }
}

}  // namespace

Change RunRecord::Applied() const {
  if (way == Way::kGpu) return submission.applied.change;
  return ParseName<Change>(Name(way)).value();
}

bool RunRecord::RanToLimit() const {
  const double limit_seconds = submission.time_limit_minutes * 60.0;
  return limit_seconds > 0 && measured.seconds >= 0.9 * limit_seconds;
}

std::string ToJson(const RunRecord& record) { return Encode(record, kRecord); }
std::string ToJson(const Ticket& ticket) { return Encode(ticket, kTicket); }

std::string ToShortJson(const Ticket& ticket) {
  Json document = ticket;
  DropDefaults(document, Ticket{});
  return Encode(document, kTicket);
}

Result<RunRecord> ParseRunRecord(std::string_view text, const std::string& place) {
  return Decode<RunRecord>(text, kRecord, place);
}

Result<Ticket> ParseTicket(std::string_view text, const std::string& place) {
  return Decode<Ticket>(text, kTicket, place);
}

std::string ToJson(const std::vector<RunRecord>& records) { return Dump(records); }
std::string ToJson(const std::vector<SizedRun>& runs) { return Dump(runs); }

Result<std::vector<RunRecord>> ParseRunRecords(std::string_view text) {
  return ParseList<std::vector<RunRecord>>(text);
}

Result<std::vector<SizedRun>> ParseSizedRuns(std::string_view text) {
  return ParseList<std::vector<SizedRun>>(text);
}

}  // namespace sadvise
