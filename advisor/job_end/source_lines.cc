#include "advisor/job_end/source_lines.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "advisor/model/stack_frames.h"
#include "common/base/files.h"
#include "common/base/text.h"

namespace sadvise::job_end {
namespace {

constexpr std::size_t kMostFiles = 32;
constexpr std::size_t kMostFileBytes = 1 << 20;
constexpr std::int64_t kGraceSeconds = 60;  // a job script may write its program first

// A profile is its owner's word, and an administrator's report must not show any file that it
// names.
constexpr auto kSourceExtensions =
    Names(".py", ".c", ".cc", ".cpp", ".cxx", ".cu", ".h", ".hpp", ".f", ".f90");
constexpr auto kGpuCalls = Names(".item()", ".cpu()", ".cuda(", ".to(", ".tolist()", "asnumpy(",
                                 "synchronize(", "block_until_ready(", "copy_to_host(");
constexpr auto kCupyCalls = Names(".get()", "cupy.", "cp.");

class SourceFiles {
 public:
  explicit SourceFiles(std::uint64_t start_unix_ns)
      : newest_(static_cast<std::int64_t>(start_unix_ns / 1'000'000'000) + kGraceSeconds) {}

  // Empty if it cannot be read.
  std::string_view LineOf(const StackFrame& frame) {
    if (!model::IsOwnLine(frame) || (texts_.size() == kMostFiles && !texts_.contains(frame.file)))
      return "";
    const auto [entry, is_new] = texts_.try_emplace(frame.file);
    if (is_new) entry->second = Read(frame.file);
    std::string_view rest = entry->second;
    for (std::uint32_t line = 1; line < frame.line; ++line) {
      const std::size_t end = rest.find('\n');
      if (end == rest.npos) return "";
      rest.remove_prefix(end + 1);
    }
    return Trim(rest.substr(0, rest.find('\n')));
  }

 private:
  std::string Read(const Path& file) const {
    struct stat status {};
    if (!file.is_absolute() ||
        std::ranges::count(kSourceExtensions, Lowercase(file.extension().string())) == 0 ||
        stat(file.c_str(), &status) != 0 || status.st_mtime > newest_)
      return "";
    return ReadFile(file, kMostFileBytes, getuid()).value_or("");
  }

  std::int64_t newest_;
  std::map<std::string, std::string> texts_;
};

}  // namespace

void MarkGpuCalls(HostProfile& profile) {
  SourceFiles files(profile.start_unix_ns);
  const bool uses_cupy = std::ranges::any_of(profile.frames, [](const StackFrame& frame) {
    return model::FrameMark{"cupy/"}.Matches(frame);
  });
  for (StackFrame& frame : profile.frames) {
    if (!frame.module.empty()) continue;
    const std::string_view line = files.LineOf(frame);
    const auto is_called = [&](std::string_view call) { return Contains(line, call); };
    frame.calls_gpu = std::ranges::any_of(kGpuCalls, is_called) ||
                      (uses_cupy && std::ranges::any_of(kCupyCalls, is_called));
  }
}

void QuoteSourceLines(assess::Assessment& assessment) {
  SourceFiles files(assessment.run.start_unix_ns);
  for (const model::Finding& finding : assessment.conclusion.findings) {
    std::set<std::string_view> lines;
    for (const StackFrame& frame : assessment.run.host_profile.frames) {
      if (model::IsOwnLine(frame) && model::DescribeFrame(frame) == finding.place)
        lines.insert(files.LineOf(frame));
    }
    // Two files may have one name.
    if (lines.size() == 1) assessment.source_lines[finding.place] = *lines.begin();
  }
}

}  // namespace sadvise::job_end
