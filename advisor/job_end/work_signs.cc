#include "advisor/job_end/work_signs.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <deque>
#include <fstream>
#include <map>
#include <set>

#include "common/base/text.h"
#include "common/base/units.h"
#include "common/profile/staging_folder.h"
#include "common/protocol/batch_staging.h"

namespace sadvise::job_end {
namespace {

constexpr std::size_t kMostPrograms = 32;
constexpr std::size_t kMostProgramBytes = 64;
constexpr std::size_t kWordsReadBytes = std::size_t{256} << 10;
constexpr std::size_t kMostEntries = 20'000;
// So that a data set does not use them all up. A folder that has gained a file is read to its end.
constexpr std::size_t kMostEntriesOfOldFolder = 1'000;
constexpr std::chrono::seconds kFolderPatience{2};
// What a file system dirties beside the data: for a step, for a CUDA process (up to 240 KiB on an
// H100), and for each second in which the injected library rewrites its summary.
constexpr double kPageSlackBytes = 64 << 10;
constexpr double kPageSlackBytesOfCuda = 256 << 10;
constexpr double kPageSlackBytesPerSecond = 32 << 10;

void NoteProgram(std::string_view program, std::vector<std::string>& programs) {
  const std::string name = Printable(program.substr(0, kMostProgramBytes));
  const auto place = std::ranges::lower_bound(programs, name);
  if (!name.empty() && !record::DoesNoWork(name) && programs.size() < kMostPrograms &&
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

void Deduct(std::uint64_t bytes, std::uint64_t& from) { from -= std::min(from, bytes); }

bool HasNumber(std::string name, const std::vector<std::uint32_t>& numbers) {
  std::ranges::replace_if(
      name, [](char letter) { return letter < '0' || letter > '9'; }, ' ');
  return std::ranges::any_of(Split(name, " "), [&](std::string_view digits) {
    const auto number = ParseNumber<std::uint32_t>(digits);
    return number && std::ranges::count(numbers, *number) > 0;
  });
}

}  // namespace

// Links are followed: `results` often leads to scratch.
std::map<std::string, std::uint64_t> ChangedFiles(const FileSearch& search) {
  std::vector<std::string> output_kinds;
  output_kinds.reserve(search.outputs.size());
  for (const OutputFile& output : search.outputs)
    output_kinds.push_back(KindOf(output.path.filename()));
  const auto deadline = std::chrono::steady_clock::now() + kFolderPatience;
  std::size_t budget = kMostEntries;
  std::map<std::string, std::uint64_t> files;
  std::set<std::pair<dev_t, ino_t>> seen;
  struct stat status {};
  if (stat(search.folder.c_str(), &status) == 0) seen.emplace(status.st_dev, status.st_ino);
  std::deque<std::pair<Path, std::size_t>> folders{{search.folder, kMostEntries / 2}};
  for (; !folders.empty() && budget > 0; folders.pop_front()) {
    const auto [next, most] = folders.front();
    for (const Path& entry : ListFolder(next, "", std::min(most, budget))) {
      budget = std::chrono::steady_clock::now() < deadline ? budget - 1 : 0;
      if (budget == 0) break;
      if (IsNoResult(entry.filename(), output_kinds) || stat(entry.c_str(), &status) != 0 ||
          !seen.emplace(status.st_dev, status.st_ino).second)
        continue;
      const bool changed = ChangedAt(status) >= search.since_unix_ns;
      if (S_ISDIR(status.st_mode) && changed) {  // results are likeliest there
        folders.emplace(folders.begin() + 1, entry, kMostEntries / 2);
      } else if (S_ISDIR(status.st_mode)) {
        folders.emplace_back(entry, kMostEntriesOfOldFolder);
      } else if (S_ISREG(status.st_mode) && changed && status.st_uid == geteuid()) {
        files[entry.lexically_relative(search.folder)] = status.st_size;
      }
    }
  }
  return files;
}

std::uint64_t BytesOfProfiles(const Path& staging) {
  std::uint64_t bytes = 0;
  for (const Path& file : ListFolder(staging, kProcessFilePrefix)) {
    std::error_code error;
    const std::uint64_t size = std::filesystem::file_size(file, error);
    bytes += error ? 0 : size;
  }
  return bytes;
}

record::WorkSigns SignsOfStep(const NodeSummary& step, const StepWrites& writes,
                              const std::string& program) {
  record::WorkSigns signs{.cpu_seconds = step.usage.cpu_seconds,
                          .failed_steps = step.exit_code != 0};
  std::uint64_t own_bytes = writes.profile_bytes;
  double mapped =
      static_cast<double>(writes.dirtied_bytes) - writes.written_bytes - kPageSlackBytes;
  for (const ProcessSummary& process : step.processes) {
    own_bytes += process.own_write_bytes;
    mapped -= kPageSlackBytesOfCuda +
              kPageSlackBytesPerSecond * Seconds(process.end_unix_ns - process.start_unix_ns);
    NoteProgram(process.program, signs.gpu_programs);
  }
  signs.written_bytes = writes.written_bytes;
  Deduct(own_bytes, signs.written_bytes);
  signs.mapped_bytes = static_cast<std::uint64_t>(std::max(mapped, 0.0));
  NoteProgram(program, signs.programs);
  for (const std::string& name : step.usage.programs) NoteProgram(name, signs.programs);
  return signs;
}

// A name of a program holds no slash.
void LeaveSigns(const record::WorkSigns& signs, const Path& batch_staging) {
  std::string line = Format("{} {} {} {:d}", signs.written_bytes, signs.mapped_bytes,
                            signs.cpu_seconds, signs.failed_steps);
  for (const auto* programs : {&signs.programs, &signs.gpu_programs}) {
    line += "\t/";
    for (const std::string& name : *programs) line += name + "/";
  }
  AppendLine(batch_staging / kStepsFile, line);
}

void AddSignsOfSteps(const Path& batch_staging, record::WorkSigns& signs) {
  std::ifstream lines(batch_staging / kStepsFile);
  for (std::string line; std::getline(lines, line);) {
    const auto parts = Split(line, "\t");
    const auto numbers = Split(parts.empty() ? "" : parts[0], " ");
    if (parts.size() != 3 || numbers.size() != 4) continue;
    signs.written_bytes += ParseNumber<std::uint64_t>(numbers[0]).value_or(0);
    signs.mapped_bytes += ParseNumber<std::uint64_t>(numbers[1]).value_or(0);
    signs.cpu_seconds += ParseNumber<double>(numbers[2]).value_or(0);
    signs.failed_steps |= numbers[3] == "1";
    for (const std::string_view name : Split(parts[1], "/")) NoteProgram(name, signs.programs);
    for (const std::string_view name : Split(parts[2], "/")) NoteProgram(name, signs.gpu_programs);
  }
  std::ifstream launchers(batch_staging / kLaunchersFile);
  for (std::uint64_t bytes = 0; launchers >> bytes;) Deduct(bytes, signs.written_bytes);
}

void AddOutput(const std::vector<OutputFile>& outputs, record::WorkSigns& signs) {
  std::string text;
  for (const OutputFile& output : outputs) {
    std::error_code error;
    const std::uint64_t size = std::filesystem::file_size(output.path, error);
    if (error) continue;
    signs.output_bytes += size - std::min(size, output.start);
    text += PartOf(output, kWordsReadBytes, false);
  }
  Deduct(signs.output_bytes, signs.written_bytes);
  if (text.empty()) return;
  const double unread = static_cast<double>(signs.output_bytes) / text.size();
  const std::string kept = record::WithoutDeviceLines(text);
  Deduct(text.size() - kept.size(), signs.output_bytes);
  signs.words = record::CountWords(kept);
  for (std::uint32_t* count : {&signs.words.numbers, &signs.words.decimals})
    *count = static_cast<std::uint32_t>(std::min(*count * unread, 4e9));
}

void AddFiles(const FileSearch& search, record::WorkSigns& signs) {
  std::map<std::string, std::pair<std::uint64_t, std::uint64_t>>
      largest;  // of all, and of the task
  for (const auto& [name, size] : ChangedFiles(search)) {
    signs.file_bytes += size;
    auto& [of_all, of_task] = largest[KindOf(name)];
    of_all = std::max(of_all, size);
    if (HasNumber(name, search.task_numbers)) of_task = std::max(of_task, size);
  }
  for (const auto& [kind, sizes] : largest) {
    signs.kind_bytes += sizes.first;
    signs.task_bytes += sizes.second;
    signs.file_kinds +=
        record::SpeaksOfTheDevice(Path(kind).filename().string()) ? 0 : 1;  // gpu.log
  }
}

}  // namespace sadvise::job_end
