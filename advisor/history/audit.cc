#include "advisor/history/audit.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>
#include <fstream>

#include "common/base/json_document.h"

namespace sadvise::inline protocol {

SADVISE_JSON(Request, uid, options, script, arguments, submit_line, partition, account, qos,
             tres_per_job, tres_per_node, tres_per_socket, tres_per_task, cpus_per_tres,
             mem_per_tres, nodes, tasks, cpus_per_task, time_limit_minutes, memory_per_node_mb,
             memory_per_cpu_mb, array, ties, client, name, comment, folder, constraint,
             tasks_per_node, tasks_per_gpu, switches, exclusive, no_requeue, layout, deferred,
             requeue, open_mode, variables, input, outputs)
SADVISE_JSON(Move, partition, tasks, cpus_per_task, time_limit_minutes, memory_per_node_mb,
             memory_per_cpu_mb, gres, constraint, account, qos)

}  // namespace sadvise::inline protocol

namespace sadvise::history {

SADVISE_JSON(AuditedDecision, key, shape, basis, application, rule, stage, offload, change,
             shadowed, trial, move, reason, hint, traffic)
SADVISE_JSON(AuditEntry, unix_seconds, token, request, script_cut, ruling)

namespace {

constexpr DocumentType kEntry{"sadvise-audit", 1};
constexpr DocumentType kDecision{"sadvise-ruling", 1};
constexpr std::string_view kFilePrefix = "audit.";
constexpr std::size_t kTextStartBytes = 256;

// These sort by day.
Path FileOf(const Path& folder, std::time_t unix_seconds) {
  std::tm day{};
  gmtime_r(&unix_seconds, &day);
  return folder / Format("{}{:04}-{:02}-{:02}.jsonl", kFilePrefix, day.tm_year + 1900,
                         day.tm_mon + 1, day.tm_mday);
}

}  // namespace

AuditedDecision AuditedDecisionOf(const placement::JobContext& job,
                                  const placement::Decision& decision) {
  return {.key = job.identification.identity.key,
          .shape = job.identification.identity.shape,
          .basis = job.identification.basis,
          .application = job.application != nullptr ? job.application->name : "",
          .rule = job.rule.name,
          .stage = job.rule.stage,
          .offload = job.options.offload,
          .change = decision.change,
          .shadowed = decision.shadowed,
          .trial = decision.starts_trial,
          .move = decision.edit.move,
          .reason = decision.explanation,
          .hint = decision.hint.AsOption(),
          .traffic = job.watched ? job.rule.traffic : ""};
}

std::string ToJson(const AuditedDecision& decision, unsigned indent) {
  return Dump(AsDocument(decision, kDecision), indent);
}

Result<AuditedDecision> ParseAuditedDecision(std::string_view text) {
  return Decode<AuditedDecision>(text, kDecision, "the service's answer");
}

AuditEntry AuditAllowance::Fit(AuditEntry entry) {
  const std::int64_t today = entry.unix_seconds / 86'400;
  if (std::exchange(day_, today) != today) spent_bytes_.clear();
  const auto cut = [&](auto& sequence, std::size_t most) {
    entry.script_cut |= sequence.size() > most;
    sequence.resize(std::min(sequence.size(), most));
  };
  Request& request = entry.request;
  cut(request.script, kMaxAuditedScriptBytes);
  std::size_t& spent = spent_bytes_[request.uid];
  // The submit line repeats the arguments, and the script of --wrap.
  for (std::string* text :
       {&request.script, &request.submit_line, &request.name, &request.comment, &request.folder}) {
    spent += text->size();
    if (spent > kDailyAuditedTextBytes) cut(*text, kTextStartBytes);
  }
  for (const std::string& argument : request.arguments) spent += argument.size() + 1;
  if (spent > kDailyAuditedTextBytes) cut(request.arguments, 0);
  return entry;
}

Result<> AppendToAudit(const Path& folder, const AuditEntry& entry, std::uint64_t most_bytes) {
  const std::string line = Encode(entry, kEntry) + "\n";
  const Path path = FileOf(folder, entry.unix_seconds);
  constexpr int kFlags = O_WRONLY | O_APPEND | O_CLOEXEC | O_NONBLOCK;
  Descriptor file(open(path.c_str(), kFlags));
  if (!file) {
    mkdir(folder.c_str(), 0700);
    file = Descriptor(open(path.c_str(), kFlags | O_CREAT, 0600));
  }
  if (file && std::cmp_greater(lseek(file.get(), 0, SEEK_END), most_bytes))
    return Fail("{}: full for today; raise audit_limit_mb in sadvise.conf", path.string());
  if (file && write(file.get(), line.data(), line.size()) == static_cast<ssize_t>(line.size())) {
    return {};
  }
  return Fail("{}: cannot write it: {}; check `audit` in sadvise.conf, and the free space",
              path.string(), LastSystemError());
}

Result<std::size_t> ReadAudit(const Path& folder, std::int64_t since_unix_seconds,
                              const std::function<void(AuditEntry)>& take) {
  if (access(folder.c_str(), R_OK | X_OK) != 0) {
    return Fail("{}: {}; read the audit log on the controller, as the service's user",
                folder.string(), LastSystemError());
  }
  std::size_t unread = 0;
  for (const Path& file : ListFolder(folder, kFilePrefix)) {
    if (file < FileOf(folder, since_unix_seconds) || file.extension() != ".jsonl") continue;
    std::ifstream stream(file);
    if (!stream) return Fail("{}: {}; check its permissions", file.string(), LastSystemError());
    for (std::string line; std::getline(stream, line);) {
      auto entry = Decode<AuditEntry>(line, kEntry, "");
      unread += entry ? 0 : 1;
      if (entry && entry->unix_seconds >= since_unix_seconds) take(std::move(*entry));
    }
  }
  return unread;
}

void PruneAudit(const Path& folder, std::int64_t before_unix_seconds, std::uint64_t most_bytes) {
  const std::vector<Path> files = ListFolder(folder, kFilePrefix);
  std::uint64_t bytes = 0;
  for (auto file = files.rbegin(); file != files.rend(); ++file) {
    std::error_code error;
    const std::uint64_t own = std::filesystem::file_size(*file, error);
    bytes += error ? 0 : own;
    if (*file < FileOf(folder, before_unix_seconds) ||
        (bytes > most_bytes && file != files.rbegin()))
      unlink(file->c_str());
  }
}

}  // namespace sadvise::history
