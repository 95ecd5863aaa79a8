#include "advisor/record/record.h"

#include "advisor/record/record_json.h"
#include "common/base/json_document.h"

namespace sadvise::model {

SADVISE_JSON(CoreUse, held, wanted, full_seconds, has_thread_pool)
SADVISE_JSON(SpeedupSavings, copy_seconds, pinned_seconds, cores, other_cores, allocation_seconds,
             mps_seconds)

}  // namespace sadvise::model

namespace sadvise::record {

SADVISE_JSON(JobIdentity, key, shape)
SADVISE_JSON(CandidateChange, change, gres, billing, wait_seconds, gpus, gpu_memory_mb, share,
             cores, threads, with)
SADVISE_JSON(Submission, unix_seconds, name, account, partition, qos, application, family, size,
             time_limit_minutes, memory_mb, gpus, on_cpus, array_tasks, applied, trial, settled,
             reason, expected, baseline, max_slowdown, second_start)
SADVISE_JSON(OutputWords, numbers, decimals, classes)
SADVISE_JSON(WorkSigns, counted, output_bytes, words, file_bytes, kind_bytes, task_bytes,
             file_kinds, written_bytes, mapped_bytes, cpu_seconds, programs, gpu_programs,
             failed_steps, task)
SADVISE_JSON(WorkCheck, result, reason)
SADVISE_JSON(GpuCallCounts, launches, copies, copy_bytes, pageable_bytes, waits, allocations,
             managed_bytes, streams)
SADVISE_JSON(OwnRate, value, unit, seconds, log)
SADVISE_JSON(RunEnd, work, array_job, array_task, signs, task_signs, check, rehearsal, stopped,
             overran, rate)
SADVISE_JSON(GpuUse, held, needed, peak_memory_mb, busy_share, copy_share, model)
SADVISE_JSON(NetworkUse, nodes, mappable_ranks, share, compact_saving, offer, offer_saving)
SADVISE_JSON(RunRecord, identity, token, job, end_unix_seconds, way, outcome, failed_steps,
             measured, batch, cpu, findings, batch_size, verdict, agreeing_runs, untraced_runs,
             submission, ending, gpus, requeued, network, habits, cancelled_changes, cores,
             speedups)
SADVISE_JSON(SizedRun, size, way, seconds, cpu_seconds_predicted, batch_seconds_predicted)
SADVISE_JSON(Ticket, identity, token, offload, paths, way, untraced, partition, obstacle,
             cpu_obstacle, earlier, submission, sizes, billing, cpu, cpu_partition, cpu_cores,
             gpu_offers, gpu_obstacle, too_large_to_try, ending, may_map, requeue_obstacle,
             checks_work, shares_output, cores_obstacle, speedups)

namespace {

constexpr DocumentType kRecord{"sadvise-record", 1};
constexpr DocumentType kTicket{"sadvise-ticket", 1};

// Tickets and the index are on the path of a submission, where less text is less time.
constexpr auto kTerse = Json::Defaults::kLeftOut;

template <typename T>
Result<T> ParseList(std::string_view text) {
  auto list = Decode<T>(text, std::nullopt, "");
  if (!list) return Fail("the index is damaged; delete it, and start the service again");
  return list;
}

}  // namespace

std::set<Speedup> CandidateChange::Speedups() const {
  std::set<Speedup> all = with;
  if (const auto own = ParseName<Speedup>(Name(change))) all.insert(*own);
  return all;
}

Change RunRecord::Applied() const {
  if (way == ExecutionPath::kGpu) return submission.applied.change;
  return ParseName<Change>(Name(way)).value();
}

bool RunRecord::RanToLimit() const {
  const double limit_seconds = submission.time_limit_minutes * 60.0;
  return limit_seconds > 0 && measured.seconds >= 0.9 * limit_seconds;
}

bool RunRecord::MayBeConfirmed() const {
  const Proof work = ending.check.result;
  return outcome != Outcome::kStopped && !ending.stopped &&
         (work == Proof::kLess || work == Proof::kUnclear);
}

Json DocumentOf(const RunRecord& record) { return AsDocument(record, kRecord); }
std::string ToJson(const RunRecord& record) { return Dump(DocumentOf(record)); }
std::string ToJson(const Ticket& ticket) { return Encode(Json(ticket, kTerse), kTicket); }

Result<RunRecord> ParseRunRecord(std::string_view text, const std::string& place) {
  return Decode<RunRecord>(text, kRecord, place);
}

Result<Ticket> ParseTicket(std::string_view text, const std::string& place) {
  return Decode<Ticket>(text, kTicket, place);
}

std::string ToJson(const std::vector<RunRecord>& records) { return Dump(Json(records, kTerse)); }
std::string ToJson(const std::vector<SizedRun>& runs) { return Dump(Json(runs, kTerse)); }

Result<std::vector<RunRecord>> ParseRunRecords(std::string_view text) {
  return ParseList<std::vector<RunRecord>>(text);
}

Result<std::vector<SizedRun>> ParseSizedRuns(std::string_view text) {
  return ParseList<std::vector<SizedRun>>(text);
}

}  // namespace sadvise::record
