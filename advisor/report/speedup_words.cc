#include "advisor/report/speedup_words.h"

#include "common/base/quantities.h"

namespace sadvise::report {

std::string DescribeSpeedupSavings(const assess::Assessment& assessment) {
  std::string list;
  double seconds = 0;
  for (const assess::SpeedupSaving& saving : assessment.projections.speedups) {
    list += Format("{}{}", list.empty() ? "" : ",", Name(saving.speedup));
    seconds += saving.seconds;
  }
  if (list.empty()) return "";
  return Format("With no change to the program, `sadvise run --apply {}` would save about {}.",
                list, FormatDuration(seconds));
}

std::string DescribePacking(const assess::Assessment& assessment) {
  const std::optional<model::Packing>& packing = assessment.projections.packing;
  if (!packing) return "";
  return Format(
      "If you have many such runs, {0} can share one GPU and do about {1:.1f} times the work. "
      "Submit them as one job, with --cpus-per-task={2} --offload=auto and the line "
      "`for i in $(seq {0}); do COMMAND $i & done; wait`.",
      packing->copies, packing->throughput, packing->cores);
}

}  // namespace sadvise::report
