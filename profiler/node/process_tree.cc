#include "profiler/node/process_tree.h"

#include <unistd.h>

#include "common/base/files.h"
#include "common/base/text.h"

namespace sadvise::node {
namespace {

constexpr std::size_t kMaxProcFileBytes = std::size_t{1} << 20;

// A process may end at any moment, and then reads as empty.
std::string ReadProc(const Path& file) { return ReadFile(file, kMaxProcFileBytes).value_or(""); }

// The link cannot be read of a process that has ended, or that runs with other rights.
std::string Program(pid_t pid, std::string_view stat) {
  std::error_code unreadable;
  std::string name =
      std::filesystem::read_symlink(Format("/proc/{}/exe", pid), unreadable).filename();
  constexpr std::string_view kReplaced = " (deleted)";
  if (name.ends_with(kReplaced)) name.resize(name.size() - kReplaced.size());
  if (!unreadable) return name;
  const std::size_t open = stat.find('(');
  return open == stat.npos ? "" : std::string(stat.substr(open + 1, stat.rfind(')') - open - 1));
}

void AddProcess(pid_t pid, TreeUsage& usage) {
  const std::string stat = ReadProc(Format("/proc/{}/stat", pid));
  // The name before these fields may hold blanks and brackets. proc(5) counts the next as field 3.
  const auto fields = Split(std::string_view(stat).substr(stat.rfind(')') + 1), " ");
  const auto field = [&](std::size_t number) {
    return number - 3 < fields.size() ? ParseNumber<std::uint64_t>(fields[number - 3]).value_or(0)
                                      : 0;
  };
  usage.pids.insert(pid);
  // A zombie has only a short name left, which is not the one that it was seen by.
  const bool lives = !fields.empty() && fields[0] != "Z" && field(23) > 0;
  const auto seconds = [](std::uint64_t ticks) {
    return static_cast<double>(ticks) / static_cast<double>(sysconf(_SC_CLK_TCK));
  };
  if (const std::string name = lives ? Program(pid, stat) : ""; !name.empty()) {
    usage.programs.insert(name);
    usage.living.push_back(
        {pid, static_cast<pid_t>(field(4)), name, seconds(field(14) + field(15))});
  }
  usage.cpu_seconds += seconds(field(14) + field(15) + field(16) + field(17));
  usage.resident_bytes += field(24) * static_cast<std::uint64_t>(getpagesize());
}

}  // namespace

std::string ProcEntry(pid_t pid, const char* file, char separator, const std::string& lead) {
  const std::string text = ReadProc(Format("/proc/{}/{}", pid, file));
  for (const std::string_view entry : Split(text, {&separator, 1})) {
    if (entry.starts_with(lead)) return std::string(Trim(entry.substr(lead.size())));
  }
  return "";
}

TreeUsage MeasureDescendants(pid_t root) {
  TreeUsage usage;
  std::set<pid_t> seen{root, getpid(), getppid()};  // our parent only waits for us
  for (std::vector<pid_t> parents{root}; !parents.empty();) {
    const pid_t parent = parents.back();
    parents.pop_back();
    for (const Path& thread : ListFolder(Format("/proc/{}/task", parent))) {
      const std::string children = ReadProc(thread / "children");
      for (const std::string_view word : Split(children, " ")) {
        const pid_t child = ParseNumber<pid_t>(word).value_or(root);
        if (!seen.insert(child).second) continue;
        AddProcess(child, usage);
        parents.push_back(child);
      }
    }
  }
  return usage;
}

}  // namespace sadvise::node
