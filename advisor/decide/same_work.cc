#include "advisor/decide/same_work.h"

#include <algorithm>
#include <numeric>

#include "advisor/model/quantities.h"
#include "profiler/format/result.h"

namespace sadvise {
namespace {

// Assumed shares of the run as submitted: numbers print at other lengths on another processor, and
// results compress differently.
constexpr double kSameShare = 0.9;
constexpr double kLessShare = 0.7;
// A program says which GPU it found. So much may be missing, up to a quarter of the whole.
constexpr double kBannerBytes = 1024;
// A result of this size is more than a script's "done".
constexpr std::uint64_t kTellingBytes = 1024;
// Slurm, the CUDA driver and pipes make a few KiB of any job's writes, and more as it runs longer.
constexpr double kTellingWriteBytes = 64 << 10;
constexpr double kSameWriteShare = 0.75;
constexpr double kLessWriteShare = 0.5;
// A step's output is written by its task, by slurmstepd and by srun.
constexpr double kOutputCopies = 3;
constexpr double kTellingCpuSeconds = 0.2;
constexpr std::size_t kWordClasses = 64;

Proof Grade(double before, double now) {
  const double share = before > 0 ? (now + std::min(kBannerBytes, before / 4)) / before : 1;
  if (share >= kSameShare) return Proof::kSame;
  return share < kLessShare ? Proof::kLess : Proof::kUnclear;
}

WorkCheck CompareBytes(double before, double now, const char* where) {
  return {Grade(before, now),
          Format("it wrote {} {}, against {}", SayBytes(now), where, SayBytes(before))};
}

// Others may write in the same folder, so no more counts than the job's own processes wrote.
WorkCheck CompareFiles(const WorkSigns& before, const WorkSigns& now) {
  const auto own = [](const WorkSigns& run) { return std::min(run.kind_bytes, run.written_bytes); };
  WorkCheck largest = CompareBytes(own(before), own(now), "to files");
  if (largest.result != Proof::kSame) return largest;
  const double missing = static_cast<double>(before.file_bytes) - now.file_bytes;
  if (static_cast<double>(before.written_bytes) - now.written_bytes >= missing / 2) {
    WorkCheck all = CompareBytes(before.file_bytes, now.file_bytes, "to files");
    if (all.result != Proof::kSame) return all;
  }
  if (now.file_kinds >= before.file_kinds) return largest;
  return {Proof::kUnclear,
          Format("it wrote {} kinds of file, against {}", now.file_kinds, before.file_kinds)};
}

// This also sees files outside the working folder.
WorkCheck CompareWrites(const WorkSigns& before, const WorkSigns& now) {
  const double expected = before.written_bytes - kOutputCopies * before.output_bytes;
  const double share = expected >= kTellingWriteBytes ? now.written_bytes / expected : 1;
  if (share >= kSameWriteShare) return {Proof::kSame};
  return {share < kLessWriteShare ? Proof::kLess : Proof::kUnclear,
          Format("it wrote {} in all, against {}", SayBytes(now.written_bytes),
                 SayBytes(before.written_bytes))};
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

WorkCheck ComparePrograms(const WorkSigns& before, const WorkSigns& now) {
  if (RanAnotherProgram(before, now) || RanGpuProgram(before, now) ||
      now.cpu_seconds >= before.cpu_seconds + kTellingCpuSeconds) {
    return {Proof::kSame};
  }
  if (before.gpu_programs.empty()) {  // short programs are seen by chance, so only none tells
    const bool idle = now.programs.empty() && before.cpu_seconds >= kTellingCpuSeconds;
    return {idle ? Proof::kLess : Proof::kSame, "it ran no program"};
  }
  return {Proof::kLess,
          Format("it ran neither {} nor anything in its place", before.gpu_programs.front())};
}

// "no GPU found" is as long as "accuracy 0.9". Another program may word its results differently.
WorkCheck CompareWords(const WorkSigns& before, const WorkSigns& now) {
  double shared = 0;
  for (std::size_t i = 0; i < std::min(before.words.size(), now.words.size()); ++i)
    shared += std::min(before.words[i], now.words[i]);
  const bool alike = 2 * shared >= std::accumulate(before.words.begin(), before.words.end(), 0.0);
  const bool other_worker = RanAnotherProgram(before, now) && !RanGpuProgram(before, now) &&
                            now.cpu_seconds >= kTellingCpuSeconds;
  return {alike || other_worker ? Proof::kSame : Proof::kLess,
          "its output is not like that of the run as submitted"};
}

}  // namespace

WorkCheck CompareWork(const WorkDone& before, const WorkDone& now) {
  const WorkSigns& was = before.signs;
  const WorkSigns& is = now.signs;
  if (is.failed_steps && !was.failed_steps) return {Proof::kLess, "a step of it failed"};
  if (before.counted > 0) {
    if (now.counted >= kSameShare * before.counted) return {Proof::kSame};
    return {Proof::kLess,
            Format("it counted {:g} of work, against {:g}", now.counted, before.counted)};
  }
  std::vector<WorkCheck> checks{CompareFiles(was, is), CompareWrites(was, is),
                                CompareBytes(was.output_bytes, is.output_bytes, "of output")};
  const bool wrote_elsewhere =
      was.written_bytes - kOutputCopies * was.output_bytes >= kTellingWriteBytes;
  if (std::max(was.kind_bytes, was.output_bytes) < kTellingBytes)
    checks.push_back(ComparePrograms(was, is));
  if (was.kind_bytes < was.output_bytes) checks.push_back(CompareWords(was, is));
  if (was.output_bytes == 0 && was.kind_bytes == 0 && !wrote_elsewhere)
    checks.push_back({Proof::kUnclear, "the job writes nothing by which to tell"});
  const WorkCheck worst = std::ranges::max(checks, {}, &WorkCheck::result);
  return worst.result == Proof::kSame ? WorkCheck{Proof::kSame} : worst;
}

std::vector<std::uint32_t> CountWords(std::string_view text) {
  std::vector<std::uint32_t> counts(kWordClasses);
  const auto is_letter = [](unsigned char c) { return std::isalpha(c) != 0 || c >= 0x80; };
  const auto in_number = [](unsigned char c) { return std::isdigit(c) != 0 || c == '.'; };
  for (const auto* at = text.begin(); at != text.end();) {
    if (std::isdigit(static_cast<unsigned char>(*at)) != 0) {
      at = std::find_if_not(at, text.end(), in_number);
      ++counts[0];
    } else if (is_letter(*at)) {
      std::uint32_t hash = 2166136261;  // FNV-1a: the counts are stored, so it must not change
      for (; at != text.end() && is_letter(*at); ++at)
        hash = (hash ^ static_cast<unsigned char>(*at)) * 16777619;
      ++counts[1 + hash % (kWordClasses - 1)];
    } else {
      ++at;
    }
  }
  return counts;
}

bool IsLauncher(std::string_view program) {
  constexpr std::array<std::string_view, 12> kLaunchers{
      "sh",   "bash", "dash", "zsh",  "ksh",        "csh",
      "tcsh", "env",  "time", "srun", "slurmstepd", "slurm_script"};
  return std::ranges::count(kLaunchers, program) > 0 || program.starts_with("sadvise");
}

WorkSigns LeastOf(WorkSigns one, const WorkSigns& other) {
  for (const auto member : {&WorkSigns::output_bytes, &WorkSigns::file_bytes,
                            &WorkSigns::kind_bytes, &WorkSigns::written_bytes})
    one.*member = std::min(one.*member, other.*member);
  one.file_kinds = std::min(one.file_kinds, other.file_kinds);
  one.cpu_seconds = std::min(one.cpu_seconds, other.cpu_seconds);
  one.words.resize(std::min(one.words.size(), other.words.size()));
  for (std::size_t i = 0; i < one.words.size(); ++i)
    one.words[i] = std::min(one.words[i], other.words[i]);
  one.failed_steps |= other.failed_steps;
  return one;
}

GpuHabits HabitsOf(const Trace& trace) {
  GpuHabits habits{.launches = trace.kernels.count - trace.graph_kernels.count,
                   .waits = CallTotal(trace, CallKind::kWait).count,
                   .allocations = CallTotal(trace, CallKind::kAllocation).count,
                   .managed_bytes = trace.unified.h2d.bytes + trace.unified.d2h.bytes,
                   .streams = trace.streams};
  for (const CopyGroup& group : trace.copies) {
    habits.copies += group.tally.count;
    habits.copy_bytes += group.tally.bytes;
    if (group.host_memory == HostMemory::kPageable) habits.pageable_bytes += group.tally.bytes;
  }
  return habits;
}

bool HasBatched(const GpuHabits& before, const GpuHabits& now) {
  const auto fell = [&](std::uint64_t GpuHabits::*member) {
    return before.*member > 0 && 1.5 * now.*member <= before.*member;
  };
  constexpr std::array kSaved{&GpuHabits::launches,     &GpuHabits::copies,
                              &GpuHabits::copy_bytes,   &GpuHabits::pageable_bytes,
                              &GpuHabits::waits,        &GpuHabits::allocations,
                              &GpuHabits::managed_bytes};
  // Copies that overlap with kernels need more streams.
  return std::ranges::any_of(kSaved, fell) ||
         now.streams >= 2 * std::max<double>(before.streams, 1);
}

}  // namespace sadvise
