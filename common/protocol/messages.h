// What the job_submit plugin and the service say to each other: one Request, one Edit.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "common/protocol/options.h"

namespace sadvise::inline protocol {

inline constexpr std::size_t kMaxMessageBytes = std::size_t{1} << 20;

// The ties that the service knows by name.
inline constexpr const char* kComponentsTie = "several components";
inline constexpr const char* kConstraintTie = "--constraint";
inline constexpr const char* kExclusiveTie = "--exclusive";
inline constexpr const char* kTasksPerGpuTie = "--ntasks-per-gpu";
// The same of a request's layout.
inline constexpr const char* kDistributionLayout = "--distribution";
inline constexpr const char* kRangeLayout = "a range of nodes";

// A job as submitted. A number is 0, and a text empty, where the user gave none.
struct Request {
  std::uint32_t uid = 0;
  OptionTexts options;
  std::string script;  // empty from srun and salloc
  std::vector<std::string> arguments;
  std::string submit_line;
  std::string partition;
  std::string account;
  std::string qos;
  std::string tres_per_job;
  std::string tres_per_node;
  std::string tres_per_socket;
  std::string tres_per_task;
  std::string cpus_per_tres;
  std::string mem_per_tres;
  std::uint32_t nodes = 0;  // the most that it may get
  std::uint32_t tasks = 0;
  std::uint32_t cpus_per_task = 0;
  std::uint32_t time_limit_minutes = 0;
  std::uint64_t memory_per_node_mb = 0;
  std::uint64_t memory_per_cpu_mb = 0;
  std::string array;
  // The options given that tie it to certain nodes, or to other jobs, by name.
  std::vector<std::string> ties;
  std::string client;  // "srun" or "salloc", if it will read its choice from the job's comment
  std::string name;
  std::string comment;
  std::string folder;
  std::string constraint;
  std::uint32_t tasks_per_node = 0;
  std::uint32_t tasks_per_gpu = 0;
  std::uint32_t switches = 0;
  bool exclusive = false;
  bool no_requeue = false;
  bool explain = false;  // it asks what would be decided, and for no change
  // Beside the ties and `switches`: its other options that say where its nodes or tasks lie.
  std::vector<std::string> layout;
  bool deferred = false;                         // by --hold, --begin or --dependency
  bool requeue = false;                          // it gave --requeue
  std::string open_mode;                         // "append" or "truncate", if it gave one
  std::map<std::string, std::string> variables;  // digests, by name: see job_variables.h
  std::string input;                             // --input
  std::vector<std::string> outputs;              // --output and --error, where it gave them
  std::string pad;                               // for its comment: see comment.h

  bool operator==(const Request&) const = default;
};

// Replaces all that a one-node job asks of GPUs, and of other generic resources.
struct Move {
  std::string partition;
  std::uint32_t tasks = 0;
  std::uint32_t cpus_per_task = 0;
  std::uint32_t time_limit_minutes = 0;  // 0: as it is
  std::uint64_t memory_per_node_mb = 0;  // at most one of these two; with neither, as it is
  std::uint64_t memory_per_cpu_mb = 0;
  std::vector<std::string> gres;  // for the node, such as "gpu:a100:1"
  std::string constraint;         // empty: none
  std::string account;            // empty: as it is
  std::string qos;                // empty: as it is

  bool operator==(const Move&) const = default;
};

// What a job's node needs to start it again as it was submitted, without the service.
struct RollbackPlan {
  Move request;                    // as submitted; without a partition, no update is needed
  std::string changed_partition;   // where a change puts it
  std::uint32_t changed_gpus = 0;  // how many it has there
  bool requeues = false;           // as far as the service could tell
  // If not, the job runs as submitted, and only tries out whether the site would allow the update.
  bool changed = false;
  std::uint32_t patience_seconds = 0;  // it goes back once it has run this long
  std::uint32_t margin_seconds = 0;    // or this long before its time limit; 0: never
  bool truncates_output = false;  // as submitted; a changed job appends, to keep its first output
  // A move names both, and Slurm cannot forget them again. 0: the job named none.
  std::uint32_t own_tasks = 0;
  std::uint32_t own_cpus_per_task = 0;
  std::uint32_t changed_cores = 0;  // how many it has, if that is all that the change does
  // It keeps its part of a GPU at a second start, and gives up only the MPS daemon that it shared.
  bool shares_mps = false;

  bool operator==(const RollbackPlan&) const = default;
};

struct Edit {
  Move move;  // none if its partition is empty
  std::map<std::string, std::string> environment;
  std::string token;
  std::string message;         // for the user
  std::string comment;         // empty: as it is
  std::uint32_t switches = 0;  // 0: as it is
  std::uint32_t switch_wait_seconds = 0;
  std::uint32_t segment = 0;  // 0: as it is
  std::string prefer;         // empty: as it is
  bool appends_output = false;
  // Not of this job: the site has no default, so a job without our options needs no question.
  bool no_default = false;

  bool operator==(const Edit&) const = default;
};

// `text` as a message to the user who made `request`. Empty where it could break a script that
// reads the job id, where the user gave none of our options, and where they asked for no change.
std::string MessageFor(const Request& request, std::string_view text);

// What to do when the service gives no answer: nothing, and say so.
Edit Unanswered(const Request& request);

std::string Serialise(const Request& request);
std::string Serialise(const Edit& edit);
// As the value of a variable.
std::string Serialise(const RollbackPlan& rollback_plan);
Result<RollbackPlan> ParseRollbackPlan(std::string value);
Result<Request> ParseRequest(std::string_view message);
Result<Edit> ParseEdit(std::string_view message);

}  // namespace sadvise::inline protocol
