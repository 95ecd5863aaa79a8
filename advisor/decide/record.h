// What is remembered of a run, and what a job is told of earlier ones.
#pragma once

#include <set>

#include "advisor/decide/identity.h"
#include "advisor/model/batch_estimate.h"
#include "advisor/model/verdict.h"

namespace sadvise {

enum class Outcome : std::uint8_t { kCompleted, kFailed, kStopped };  // stopped: by SIGTERM
constexpr auto NamesOf(Outcome /*tag*/) { return Names("completed", "failed", "stopped"); }

struct RunRecord {
  JobIdentity identity;
  std::string token;
  std::uint32_t job = 0;
  std::int64_t end_unix_seconds = 0;
  Way way = Way::kGpu;  // gpu: as submitted
  Outcome outcome = Outcome::kCompleted;
  bool failed_steps = false;
  Estimate measured;
  // Predicted, by a run as submitted.
  std::optional<Estimate> batch;
  std::optional<Estimate> cpu;
  std::vector<Finding> findings;
  std::uint32_t batch_size = kDefaultBatchSize;
  Verdict verdict = Verdict::kUnknown;
  std::uint32_t agreeing_runs = 0;  // traced runs of this way, in a row, that had this verdict
  std::uint32_t untraced_runs = 0;  // since the last of those, this one included
};

// Travels in the job's environment, so that its report needs neither the service nor its index.
struct Ticket {
  JobIdentity identity;
  std::string token;
  Offload offload = Offload::kAdvise;
  std::set<Way> paths;
  Way way = Way::kGpu;
  bool untraced = false;     // its verdict is settled
  std::string partition;     // as submitted
  std::string obstacle;      // why nothing can be applied to this job, if so
  std::string cpu_obstacle;  // why it cannot move to CPUs, if so
  std::vector<RunRecord> earlier;
};

inline constexpr std::size_t kMaxRecordBytes = std::size_t{8} << 10;

std::string ToJson(const RunRecord& record);
std::string ToJson(const Ticket& ticket);
Result<RunRecord> ParseRunRecord(std::string_view text, const std::string& place);
Result<Ticket> ParseTicket(std::string_view text, const std::string& place);

}  // namespace sadvise
