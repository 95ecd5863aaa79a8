#include "advisor/decide/record.h"

#include "advisor/decide/record_json.h"

namespace sadvise {

SADVISE_JSON(JobIdentity, key, shape)
SADVISE_JSON(RunRecord, identity, token, job, end_unix_seconds, way, outcome, failed_steps,
             measured, batch, cpu, findings, batch_size, verdict, agreeing_runs, untraced_runs)
SADVISE_JSON(Ticket, identity, token, offload, paths, way, untraced, partition, obstacle,
             cpu_obstacle, earlier)

namespace {
constexpr DocumentType kRecord{"sadvise-record", 1};
constexpr DocumentType kTicket{"sadvise-ticket", 1};
}  // namespace

std::string ToJson(const RunRecord& record) { return Encode(record, kRecord); }
std::string ToJson(const Ticket& ticket) { return Encode(ticket, kTicket); }

Result<RunRecord> ParseRunRecord(std::string_view text, const std::string& place) {
  return Decode<RunRecord>(text, kRecord, place);
}

Result<Ticket> ParseTicket(std::string_view text, const std::string& place) {
  return Decode<Ticket>(text, kTicket, place);
}

}  // namespace sadvise
