// Whether a changed run did the work of the run as submitted. Its time says nothing about that: an
// honest run on CPUs can be ten times as fast as predicted.
#pragma once

#include <string>
#include <vector>

#include "profiler/format/names.h"
#include "profiler/format/trace.h"

namespace sadvise {

// What a job's first node can see of its work.
struct WorkSigns {
  std::uint64_t output_bytes = 0;    // standard output and error
  std::vector<std::uint32_t> words;  // of that output: see CountWords
  // Of the files in its working folder that changed while it ran, whoever changed them. Files whose
  // names differ only in numbers are of one kind, such as the results of an array's tasks.
  std::uint64_t file_bytes = 0;
  std::uint64_t kind_bytes = 0;  // the largest file of each kind
  std::uint32_t file_kinds = 0;
  std::uint64_t written_bytes = 0;  // by its own processes, to any file or pipe
  double cpu_seconds = 0;
  std::vector<std::string> programs;      // sorted, without shells and launchers
  std::vector<std::string> gpu_programs;  // those that started CUDA
  bool failed_steps = false;
};

// What batching would change of a run's use of the GPU.
struct GpuHabits {
  std::uint64_t launches = 0;
  std::uint64_t copies = 0;
  std::uint64_t copy_bytes = 0;
  std::uint64_t pageable_bytes = 0;
  std::uint64_t waits = 0;
  std::uint64_t allocations = 0;
  std::uint64_t managed_bytes = 0;
  std::uint64_t streams = 0;
};

// Ignored: a batch run used the GPU as before. Confirmed: by the job's owner.
enum class Proof : std::uint8_t { kUnchecked, kSame, kUnclear, kLess, kIgnored, kConfirmed };
constexpr auto NamesOf(Proof /*tag*/) {
  return Names("unchecked", "same", "unclear", "less", "ignored", "confirmed");
}

struct WorkCheck {
  Proof result = Proof::kUnchecked;
  std::string reason;  // a clause, such as "it wrote 17 B of output, against 2 KiB"
};

struct WorkDone {
  double counted = 0;  // by the job itself; 0: it counts none
  const WorkSigns& signs;
};

// The job's own count decides where the run as submitted had one. Else the sign that speaks most
// against the run does, and a job that leaves no sign at all is unclear.
WorkCheck CompareWork(const WorkDone& before, const WorkDone& now);

// How often words fall into each of 64 classes, by a hash. All numbers are one word.
std::vector<std::uint32_t> CountWords(std::string_view text);

// Whether a program only starts others.
bool IsLauncher(std::string_view program);

// The least of each sign, as a bar that any task of an array should clear.
WorkSigns LeastOf(WorkSigns one, const WorkSigns& other);

GpuHabits HabitsOf(const Trace& trace);
// Whether something that batching saves fell by a third or more, which sampling's errors do not.
bool HasBatched(const GpuHabits& before, const GpuHabits& now);

}  // namespace sadvise
