// What a run means, taken together with the job's earlier ones.
#pragma once

#include "advisor/decide/evidence.h"
#include "advisor/model/analysis.h"

namespace sadvise {

enum class Placement : std::uint8_t { kUnchanged, kGpu, kCpu, kSharedGpu };
constexpr auto NamesOf(Placement /*tag*/) { return Names("unchanged", "gpu", "cpu", "shared_gpu"); }

struct Conclusion {
  RunRecord record;
  std::optional<RunRecord> acquitted;  // of a second start: the first one's record, put right
  Options options;
  std::vector<Finding> findings;   // they add up to gpu less batch
  std::uint32_t evidence_job = 0;  // the run as submitted, if that is an earlier one
  Verdict verdict = Verdict::kUnknown;
  std::string doubt;  // why the verdict is unknown, if it is
  Placement placement = Placement::kUnchanged;
  std::string next;             // what becomes of the job's next run, as a sentence
  std::optional<double> size;   // from --offload-size
  std::vector<SizedRun> sizes;  // of the same job, at up to 12 other sizes
};

// A run outside Slurm, or one of which the service never heard, has no ticket.
Conclusion Conclude(const Run& run, const Analysis& analysis, const std::optional<Ticket>& ticket,
                    const Policy& policy, const std::optional<NetworkUse>& network = {});

}  // namespace sadvise
