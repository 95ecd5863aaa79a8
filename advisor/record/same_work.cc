#include "advisor/record/same_work.h"

#include <algorithm>
#include <optional>

#include "common/base/quantities.h"
#include "common/base/result.h"

namespace sadvise::record {
namespace {

// Why a run fell short, if it did.
using Shortfall = std::optional<std::string>;

constexpr double kCountedShare = 0.9;
// Assumed: numbers print at other lengths on another processor, and results compress differently.
constexpr double kSameShare = 0.8;
// A result of this size is more than a script's "done".
constexpr std::uint64_t kTellingBytes = 1024;
// Pipes and the CUDA driver make some of any job's writes. So these count only from this size, and
// only if half are missing.
constexpr std::uint64_t kTellingWriteBytes = 4096;
// Below this, what a job's processes wrote cannot tell whose a missing file was.
constexpr double kWriteNoiseBytes = 128;
// A log says which GPU the program found, and what to cite for it.
constexpr double kBannerBytes = 4096;
constexpr std::uint32_t kManyDecimals = 20;
constexpr double kTellingCpuSeconds = 0.2;

Shortfall FewerBytes(double before, double now, const char* where, double share = kSameShare) {
  if (now >= share * before) return std::nullopt;
  return Format("it wrote {} {}, against {}", FormatBytes(now), where, FormatBytes(before));
}

double OwnBytes(const WorkSigns& run) { return run.written_bytes + run.mapped_bytes; }

// Others may write in the same folder, so no more counts than the job's own processes wrote.
double OwnFileBytes(const WorkSigns& run) {
  return std::min<double>(run.kind_bytes, OwnBytes(run));
}

bool PrintedTheSameNumbers(const WorkSigns& before, const WorkSigns& now) {
  return before.words.decimals >= kManyDecimals &&
         now.words.decimals >= kSameShare * before.words.decimals;
}

Shortfall CompareFiles(const WorkSigns& before, const WorkSigns& now) {
  if (auto less = FewerBytes(before.task_bytes, now.task_bytes, "to files", 0.5)) return less;
  const double missing = static_cast<double>(before.file_bytes) - now.file_bytes;
  if (now.file_kinds >= before.file_kinds && missing > 0 && missing <= kBannerBytes &&
      PrintedTheSameNumbers(before, now)) {
    return std::nullopt;
  }
  // What is missing was somebody else's, unless the job's own writes fell too.
  const double unwritten = OwnBytes(before) - OwnBytes(now);
  const double own_missing = OwnFileBytes(before) - OwnFileBytes(now);
  // The CUDA driver alone writes that much, and with the files and the printed results all there,
  // it is no sign.
  const bool of_driver = own_missing < 2 * kWriteNoiseBytes && before.words.numbers > 0 &&
                         now.kind_bytes >= kSameShare * before.kind_bytes;
  if (!of_driver && (unwritten >= own_missing / 2 || own_missing < kWriteNoiseBytes)) {
    if (auto less = FewerBytes(OwnFileBytes(before), OwnFileBytes(now), "to files")) return less;
  }
  if (missing <= 0 || unwritten < missing / 2) return std::nullopt;
  if (auto less = FewerBytes(before.file_bytes, now.file_bytes, "to files")) return less;
  if (now.file_kinds >= before.file_kinds) return std::nullopt;
  return "a file that the run as submitted wrote is missing";
}

// This also sees files outside the working folder.
Shortfall CompareWrites(const WorkSigns& before, const WorkSigns& now) {
  if (before.written_bytes < kTellingWriteBytes) return std::nullopt;
  // What is not in the folder may hide behind what is.
  const auto elsewhere = [](const WorkSigns& run) {
    return run.written_bytes - std::min(run.written_bytes, run.file_bytes);
  };
  const bool mostly_elsewhere = 2 * elsewhere(before) >= before.written_bytes;
  return FewerBytes(before.written_bytes, OwnBytes(now), "in all", mostly_elsewhere ? 0.7 : 0.3);
}

bool RanAnotherProgram(const WorkSigns& before, const WorkSigns& now) {
  return !std::ranges::includes(before.programs, now.programs);
}

// A process calls itself python3, and its executable is python3.11.
bool RanGpuProgram(const WorkSigns& before, const WorkSigns& now) {
  const auto alike = [](const std::string& a, const std::string& b) {
    return a.starts_with(b) || b.starts_with(a);
  };
  return !now.gpu_programs.empty() ||
         std::ranges::find_first_of(before.gpu_programs, now.programs, alike) !=
             before.gpu_programs.end();
}

Shortfall ComparePrograms(const WorkSigns& before, const WorkSigns& now) {
  if (before.gpu_programs
          .empty()) {  // short programs are seen by chance, so their names tell nothing
    const bool idle = before.cpu_seconds >= kTellingCpuSeconds && now.gpu_programs.empty() &&
                      now.cpu_seconds < kTellingCpuSeconds / 4;
    return idle ? Shortfall("it computed nothing") : std::nullopt;
  }
  if (RanAnotherProgram(before, now) || RanGpuProgram(before, now) ||
      now.cpu_seconds >= before.cpu_seconds + kTellingCpuSeconds) {
    return std::nullopt;
  }
  return Format("it ran neither {} nor anything in its place", before.gpu_programs.front());
}

// Results are numbers, if there are any: an error message can be as long, and has few.
Shortfall CompareOutput(const WorkSigns& before, const WorkSigns& now) {
  const auto kind = before.words.decimals > 0 ? &OutputWords::decimals : &OutputWords::numbers;
  if (now.words.*kind < kSameShare * (before.words.*kind)) {
    return Format("it printed {} numbers, against {}", FormatCount(now.words.*kind),
                  FormatCount(before.words.*kind));
  }
  // With the numbers there, or in a line or two, the length says little.
  const bool lenient = before.words.*kind > 0 || before.output_bytes < kTellingBytes;
  if (auto less = FewerBytes(before.output_bytes, now.output_bytes, "of output",
                             lenient ? 0.4 : kSameShare))
    return less;
  // Another program may word its results differently.
  const bool other_worker = RanAnotherProgram(before, now) && !RanGpuProgram(before, now) &&
                            now.cpu_seconds >= kTellingCpuSeconds;
  if (other_worker || SharedWords(before.words, now.words) >= 0.5) return std::nullopt;
  return "its output is not like that of the run as submitted";
}

Shortfall FindShortfall(const WorkSigns& before, const WorkSigns& now) {
  if (auto less = CompareFiles(before, now)) return less;
  if (auto less = CompareWrites(before, now)) return less;
  const Shortfall programs = ComparePrograms(before, now);
  Shortfall output = CompareOutput(before, now);
  const double file_bytes = OwnFileBytes(before);
  // Beside the same results in files, a faster run may well print fewer lines of progress.
  if (file_bytes >= std::max(kTellingBytes, 10 * before.output_bytes)) {
    const bool no_numbers = before.words.decimals > 0 && now.words.numbers == 0;
    return output && (programs || no_numbers) ? output : std::nullopt;
  }
  if (now.failed_steps && !before.failed_steps) return "a step of it failed";
  if (output) return output;
  return std::max<double>(file_bytes, before.output_bytes) < kTellingBytes ? programs
                                                                           : std::nullopt;
}

}  // namespace

WorkCheck CompareWork(const WorkSigns& before, const WorkSigns& now) {
  if (before.counted > 0) {
    if (now.counted >= kCountedShare * before.counted) return {Proof::kSame};
    return {Proof::kLess,
            Format("it counted {:g} of work, against {:g}", now.counted, before.counted)};
  }
  if (Shortfall less = FindShortfall(before, now)) return {Proof::kLess, *std::move(less)};
  if (before.output_bytes == 0 && OwnFileBytes(before) == 0 &&
      before.written_bytes < kTellingWriteBytes) {
    return {Proof::kUnclear, "the job leaves no output or file to compare"};
  }
  // A small result outside the working folder cannot be told from the driver's own writes, and a
  // short output without a number, such as "done", does not vouch for it.
  if (before.words.numbers == 0 && before.output_bytes < kTellingBytes &&
      OwnFileBytes(before) == 0) {
    if (Shortfall less = FewerBytes(before.written_bytes, OwnBytes(now), "in all", 0.7))
      return {Proof::kUnclear, *std::move(less)};
  }
  return {Proof::kSame};
}

bool DoesNoWork(std::string_view program) {
  constexpr std::array<std::string_view, 13> kIdle{
      "sh",  "bash", "dash",  "zsh",  "ksh",        "csh",         "tcsh",
      "env", "time", "sleep", "srun", "slurmstepd", "slurm_script"};
  return std::ranges::count(kIdle, program) > 0 || program.starts_with("sadvise") ||
         program.starts_with("nvidia-cuda-mps");
}

}  // namespace sadvise::record
