// What the job_submit plugin and the service say to each other: one Request, one Edit.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "plugin/protocol/options.h"

namespace sadvise {

inline constexpr std::size_t kMaxMessageBytes = std::size_t{1} << 20;

inline constexpr const char* kComponentsTie = "several components";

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
};

// Takes every GPU from a one-node job.
struct CpuMove {
  std::string partition;
  std::uint32_t tasks = 0;
  std::uint32_t cpus_per_task = 0;
  std::uint32_t time_limit_minutes = 0;  // 0: as it is
  std::uint64_t memory_per_node_mb = 0;  // at most one of these two; with neither, as it is
  std::uint64_t memory_per_cpu_mb = 0;
};

struct Edit {
  CpuMove move;  // none if its partition is empty
  std::map<std::string, std::string> environment;
  std::string token;
  std::string message;  // for the user
};

// `text` as a message to the user who made `request`. Empty where it could break a script that
// reads the job id, and where the user asked for no change.
std::string MessageFor(const Request& request, std::string_view text);

// What to do when the service gives no answer: nothing, and say so.
Edit Unanswered(const Request& request);

std::string Serialise(const Request& request);
std::string Serialise(const Edit& edit);
Result<Request> ParseRequest(std::string_view message);
Result<Edit> ParseEdit(std::string_view message);

}  // namespace sadvise
