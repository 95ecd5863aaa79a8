// Whether a changed run did the work of the run as submitted. Its time says nothing about that: an
// honest run on CPUs can be ten times as fast as predicted.
#pragma once

#include "advisor/record/output_words.h"
#include "common/base/names.h"

namespace sadvise::record {

// What a job's first node can see of its work.
struct WorkSigns {
  double counted = 0;              // by the job itself; 0: it counts none
  std::uint64_t output_bytes = 0;  // of standard output and error: see WithoutDeviceLines
  OutputWords words;
  // Of the files in its working folder that changed while it ran, whoever changed them. Files whose
  // names differ only in numbers are of one kind, such as the results of an array's tasks.
  std::uint64_t file_bytes = 0;
  std::uint64_t kind_bytes = 0;  // the largest file of each kind
  std::uint64_t task_bytes = 0;  // the same, of files that bear the number of this task of an array
  std::uint32_t file_kinds = 0;
  std::uint64_t written_bytes = 0;  // by its own processes, to any file or pipe but its output
  std::uint64_t mapped_bytes = 0;   // about so much more through mmap
  double cpu_seconds = 0;
  std::vector<std::string> programs;      // sorted; see DoesNoWork
  std::vector<std::string> gpu_programs;  // those that started CUDA
  bool failed_steps = false;
  std::uint32_t task = 0;  // of an array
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

// The job's own count decides where the run as submitted had one. Else any sign that falls short
// does, and a job that leaves no sign at all is unclear. docs/placement.md has the rules.
WorkCheck CompareWork(const WorkSigns& before, const WorkSigns& now);

// Whether a program only starts others, or waits.
bool DoesNoWork(std::string_view program);

}  // namespace sadvise::record
