#include "advisor/history/work_signs.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <deque>
#include <fstream>
#include <map>

#include "plugin/protocol/batch_stage.h"
#include "profiler/format/stage.h"
#include "profiler/format/text.h"

namespace sadvise {
namespace {

constexpr std::size_t kMostPrograms = 32;
constexpr std::size_t kMostProgramBytes = 64;
constexpr std::size_t kWordsReadBytes = std::size_t{256} << 10;
constexpr std::size_t kMostEntries = 20'000;
// So that a data set does not use them all up. A folder that has gained a file is read to its end.
constexpr std::size_t kMostEntriesOfOldFolder = 1'000;
constexpr std::chrono::seconds kFolderPatience{2};

void NoteProgram(std::string_view program, std::vector<std::string>& programs) {
  const std::string name = Printable(program.substr(0, kMostProgramBytes));
  const auto place = std::ranges::lower_bound(programs, name);
  if (!name.empty() && !IsLauncher(name) && programs.size() < kMostPrograms &&
      (place == programs.end() || *place != name))
    programs.insert(place, name);
}

// result-41.txt and result-42.txt are both result-#.txt.
std::string KindOf(const std::string& name) {
  std::string kind;
  for (const char letter : name) {
    const bool digit = letter >= '0' && letter <= '9';
    if (!digit || !kind.ends_with('#')) kind += digit ? '#' : letter;
  }
  return kind;
}

bool IsNoResult(const std::string& name, const std::vector<std::string>& output_kinds) {
  return name.starts_with('.') || name == "__pycache__" || name.ends_with(kFirstStartSuffix) ||
         (name.starts_with("slurm-") && name.ends_with(".out")) ||
         std::ranges::count(output_kinds, KindOf(name)) > 0;
}

std::uint64_t ChangedAt(const struct stat& status) {
  return status.st_mtim.tv_sec * std::uint64_t{1'000'000'000} + status.st_mtim.tv_nsec;
}

}  // namespace

std::uint64_t BytesOfProfiles(const Path& stage) {
  std::uint64_t bytes = 0;
  for (const Path& file : ListFolder(stage, kProcessFilePrefix)) {
    std::error_code error;
    const std::uint64_t size = std::filesystem::file_size(file, error);
    bytes += error ? 0 : size;
  }
  return bytes;
}

WorkSigns SignsOfStep(const NodeSummary& step, std::uint64_t written_bytes,
                      std::uint64_t profile_bytes, const std::string& program) {
  WorkSigns signs{.cpu_seconds = step.usage.cpu_seconds, .failed_steps = step.exit_code != 0};
  std::uint64_t own_bytes = profile_bytes;
  for (const ProcessSummary& process : step.processes) {
    own_bytes += process.own_write_bytes;
    NoteProgram(process.program, signs.gpu_programs);
  }
  signs.written_bytes = written_bytes - std::min(written_bytes, own_bytes);
  NoteProgram(program, signs.programs);
  for (const std::string& name : step.usage.programs) NoteProgram(name, signs.programs);
  return signs;
}

// A name of a program holds no slash.
void LeaveSigns(const WorkSigns& signs, const Path& batch_stage) {
  std::string line = Format("{} {} {:d}", signs.written_bytes, signs.cpu_seconds, signs.failed_steps);
  for (const auto* programs : {&signs.programs, &signs.gpu_programs}) {
    line += "\t/";
    for (const std::string& name : *programs) line += name + "/";
  }
  line += '\n';
  const Descriptor file(
      open((batch_stage / kStepsFile).c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600));
  // Without the line, a changed run looks short of work, which is the safe mistake.
  static_cast<void>(write(file.get(), line.data(), line.size()) > 0);
}

void AddSignsOfSteps(const Path& batch_stage, WorkSigns& signs) {
  std::ifstream lines(batch_stage / kStepsFile);
  for (std::string line; std::getline(lines, line);) {
    const auto parts = Split(line, "\t");
    const auto numbers = Split(parts.empty() ? "" : parts[0], " ");
    if (parts.size() != 3 || numbers.size() != 3) continue;
    signs.written_bytes += ParseNumber<std::uint64_t>(numbers[0]).value_or(0);
    signs.cpu_seconds += ParseNumber<double>(numbers[1]).value_or(0);
    signs.failed_steps |= numbers[2] == "1";
    for (const std::string_view name : Split(parts[1], "/")) NoteProgram(name, signs.programs);
    for (const std::string_view name : Split(parts[2], "/")) NoteProgram(name, signs.gpu_programs);
  }
}

void AddOutput(const std::vector<OutputFile>& outputs, WorkSigns& signs) {
  std::string text;
  for (const OutputFile& output : outputs) {
    std::error_code error;
    const std::uint64_t size = std::filesystem::file_size(output.path, error);
    if (error) continue;
    signs.output_bytes += size - std::min(size, output.start);
    text += PartOf(output, kWordsReadBytes, false) + "\n";
  }
  if (signs.output_bytes > 0) signs.words = CountWords(text);
}

void AddFiles(const Path& folder, std::uint64_t since_unix_ns,
              const std::vector<OutputFile>& outputs, WorkSigns& signs) {
  std::vector<std::string> output_kinds;
  output_kinds.reserve(outputs.size());
  for (const OutputFile& output : outputs) output_kinds.push_back(KindOf(output.path.filename()));
  const auto deadline = std::chrono::steady_clock::now() + kFolderPatience;
  std::size_t budget = kMostEntries;
  std::map<std::string, std::uint64_t> largest;
  std::deque<std::pair<Path, std::size_t>> folders{{folder, kMostEntries / 2}};
  for (; !folders.empty() && budget > 0; folders.pop_front()) {
    const auto [next, most] = folders.front();
    for (const Path& entry : ListFolder(next, "", std::min(most, budget))) {
      budget = std::chrono::steady_clock::now() < deadline ? budget - 1 : 0;
      if (budget == 0) break;
      struct stat status {};
      if (IsNoResult(entry.filename(), output_kinds) || lstat(entry.c_str(), &status) != 0)
        continue;
      const bool changed = ChangedAt(status) >= since_unix_ns;
      if (S_ISDIR(status.st_mode) && changed) {  // results are likeliest there
        folders.emplace(folders.begin() + 1, entry, kMostEntries / 2);
      } else if (S_ISDIR(status.st_mode)) {
        folders.emplace_back(entry, kMostEntriesOfOldFolder);
      } else if (S_ISREG(status.st_mode) && changed && status.st_uid == geteuid()) {
        const auto size = static_cast<std::uint64_t>(status.st_size);
        signs.file_bytes += size;
        std::uint64_t& most_of_kind = largest[KindOf(entry)];
        most_of_kind = std::max(most_of_kind, size);
      }
    }
  }
  signs.file_kinds = largest.size();
  for (const auto& [kind, size] : largest) signs.kind_bytes += size;
}

}  // namespace sadvise
