// What is remembered of a run, and what a job is told of earlier ones.
#pragma once

#include <set>

#include "advisor/model/batch_estimate.h"
#include "advisor/model/core_use.h"
#include "advisor/model/speedup_savings.h"
#include "advisor/model/verdict.h"
#include "advisor/record/change.h"
#include "advisor/record/gpu_call_counts.h"
#include "advisor/record/identity.h"
#include "advisor/record/same_work.h"

namespace sadvise::record {

// Failed: also a changed run that fell short of its work, or took far too long.
// Stopped: by Slurm, or it was a second start, which may have gone on from a checkpoint.
// Unproven: a changed run that ended well, but did not show that the change works.
enum class Outcome : std::uint8_t { kCompleted, kFailed, kStopped, kUnproven };
constexpr auto NamesOf(Outcome /*tag*/) {
  return Names("completed", "failed", "stopped", "unproven");
}

// What a script says of its number of threads: nothing, as many as it has cores, or a number.
enum class ScriptThreads : std::uint8_t { kUnsaid, kAsCores, kFixed };
constexpr auto NamesOf(ScriptThreads /*tag*/) { return Names("unsaid", "as_cores", "fixed"); }

// A change that Slurm would accept.
struct CandidateChange {
  Change change = Change::kNone;
  std::string gres;               // the GPUs, or the part of one, that the job would get
  std::optional<double> billing;  // for each hour; nothing: as the analysis prices it
  double wait_seconds = 0;        // longer than as submitted
  std::uint32_t gpus = 0;
  std::uint64_t gpu_memory_mb = 0;  // of a part
  double share = 0;                 // of a part
  std::uint32_t cores = 0;          // if it would get more of them, on the same GPUs
  ScriptThreads threads = ScriptThreads::kUnsaid;
  std::set<Speedup> with;  // others that come with it

  // Those, and its own if it is one.
  std::set<Speedup> Speedups() const;
  // Tells it from the other candidates of its kind.
  std::string Variant() const { return cores > 0 ? std::to_string(cores) : gres; }
};

// What was known of a run before it started.
struct Submission {
  std::int64_t unix_seconds = 0;
  std::string name;
  std::string account;
  std::string partition;  // as submitted
  std::string qos;
  std::string application;  // the policy's entry
  std::string family;       // see Identification
  std::optional<double> size;
  std::uint32_t time_limit_minutes = 0;  // 0: none
  std::uint64_t memory_mb = 0;           // 0: no limit
  std::uint32_t gpus = 0;                // as submitted
  bool on_cpus = false;                  // as submitted
  std::uint64_t array_tasks = 0;
  CandidateChange applied;
  bool trial = false;    // it rests on a prediction
  bool settled = false;  // it rests on a measurement
  std::string reason;
  std::optional<Estimate> expected;  // of the change
  std::optional<Estimate> baseline;  // as submitted, against which that was weighed
  double max_slowdown = model::Criteria{}.max_slowdown;  // the policy's
  bool second_start = false;                             // after a change went wrong
};

// An application's own account of its speed.
struct OwnRate {
  double value = 0;    // 0: it gave none
  std::string unit;    // such as "ns/day"
  double seconds = 0;  // for which it ran at that rate
  std::string log;     // where it was found, if not in the job's output

  // A log may be another job's, so it counts for nothing.
  double Work() const { return log.empty() ? value * seconds : 0; }
};

// What only the node knows of a run, beside its profile.
struct RunEnd {
  double work = 0;  // in the job's own units; 0: unknown
  std::uint32_t array_job = 0;
  std::uint32_t array_task = 0;
  std::optional<WorkSigns> signs;
  std::vector<WorkSigns> task_signs;  // of its first tasks, where this stands for a whole array
  WorkCheck check;                    // of a changed run
  DryRun rehearsal = DryRun::kNone;
  bool stopped = false;  // Slurm cancelled, preempted or timed out the job
  bool overran = false;  // a changed run that we ended, as it took far too long
  OwnRate rate;
};

struct GpuUse {
  std::uint32_t held = 0;
  std::uint32_t needed = 0;          // 0: not every one was observed
  std::uint64_t peak_memory_mb = 0;  // of the fullest; 0: not observed
  double busy_share = 1;             // of the busiest
  double copy_share = 1;             // of the wall time
  std::string model;                 // as NVML names it
};

// Of a run on several nodes that was seen to communicate.
struct NetworkUse {
  std::uint32_t nodes = 0;
  std::uint32_t mappable_ranks = 0;  // of the matrix in its folder; 0: there is none
  double share = 0;                  // of its time, had it been scattered
  Estimate compact_saving;
  std::string offer;  // the feature of the nodes whose network would save it most, if any
  Estimate offer_saving;
};

struct RunRecord {
  JobIdentity identity;
  std::string token;
  std::uint32_t job = 0;
  std::int64_t end_unix_seconds = 0;
  ExecutionPath way = ExecutionPath::kGpu;  // gpu: as submitted, or on other whole GPUs
  Outcome outcome = Outcome::kCompleted;
  bool failed_steps = false;
  Estimate measured;
  // Predicted, by a run on whole GPUs.
  std::optional<Estimate> batch;
  std::optional<Estimate> cpu;
  std::vector<model::Finding> findings;
  std::uint32_t batch_size = model::kDefaultBatchSize;
  model::Verdict verdict = model::Verdict::kUnknown;
  std::uint32_t agreeing_runs = 0;  // traced runs on this path, in a row, that had this verdict
  std::uint32_t untraced_runs = 0;  // since the last of those, this one included
  Submission submission;
  RunEnd ending;
  GpuUse gpus;
  bool requeued = false;  // a changed run that is to start again as submitted
  std::optional<NetworkUse> network;
  std::optional<GpuCallCounts> habits;  // if it was traced
  // Of a run as submitted: the changed runs since then that were cancelled, one after the other.
  std::uint32_t cancelled_changes = 0;
  std::optional<model::CoreUse> cores;  // if its GPU waited while they were all at work
  std::optional<model::SpeedupSavings> speedups;

  Change Applied() const;
  // It used nine tenths of its time limit, as a program does that stops itself in time.
  bool RanToLimit() const;
  // A changed run that ended well, and of which only the signs of work are in doubt.
  bool MayBeConfirmed() const;
};

// The last completed run on one path, at another --offload-size.
struct SizedRun {
  double size = 0;
  // Where it ran: cpu also for a job that was submitted to CPUs.
  ExecutionPath way = ExecutionPath::kGpu;
  double seconds = 0;
  std::optional<double> cpu_seconds_predicted;
  std::optional<double> batch_seconds_predicted;
};

// Travels in the job's environment, so that its report needs neither the service nor its index.
struct Ticket {
  JobIdentity identity;
  std::string token;
  Offload offload = Offload::kAdvise;
  std::set<ExecutionPath> paths;
  ExecutionPath way = ExecutionPath::kGpu;
  bool untraced = false;     // its verdict is settled
  std::string partition;     // as submitted
  std::string obstacle;      // why nothing can be applied to this job, if so
  std::string cpu_obstacle;  // why it cannot move to CPUs, if so
  std::vector<RunRecord> earlier;
  Submission submission;  // with the job's own size
  std::vector<SizedRun> sizes;
  std::optional<double> billing;  // for each hour as submitted, by the site's weights
  CandidateChange cpu;            // priced even where there is an obstacle
  std::string cpu_partition;      // of its route
  std::uint32_t cpu_cores = 0;
  std::vector<CandidateChange> gpu_offers;  // of other GPUs, or parts of one
  std::string gpu_obstacle;                 // why there are none on a path that it declares, if so
  std::string cores_obstacle;               // why it cannot get more cores, if so
  std::set<Speedup> speedups;               // those open to it that leave its request as it is
  bool too_large_to_try = false;            // an array
  RunEnd ending;                            // filled in on the node
  bool may_map = false;
  std::string requeue_obstacle;  // why it could not start a second time, if so
  bool checks_work = false;      // its node gathers the signs of its work
  bool shares_output = false;  // with the other tasks of its array, so that is no sign of its work
};

inline constexpr std::size_t kMaxRecordBytes = std::size_t{32} << 10;
inline constexpr std::size_t kMaxTicketBytes = std::size_t{30} << 10;

std::string ToJson(const RunRecord& record);
std::string ToJson(const Ticket& ticket);  // without the members that have their defaults
Result<RunRecord> ParseRunRecord(std::string_view text, const std::string& place);
Result<Ticket> ParseTicket(std::string_view text, const std::string& place);

// For the index.
std::string ToJson(const std::vector<RunRecord>& records);
std::string ToJson(const std::vector<SizedRun>& runs);
Result<std::vector<RunRecord>> ParseRunRecords(std::string_view text);
Result<std::vector<SizedRun>> ParseSizedRuns(std::string_view text);

}  // namespace sadvise::record
