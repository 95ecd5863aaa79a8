// What a run means, taken together with the job's earlier ones.
#pragma once

#include "advisor/model/analysis.h"
#include "advisor/record/evidence.h"

namespace sadvise::assess {

enum class Placement : std::uint8_t { kUnchanged, kGpu, kCpu, kSharedGpu };
constexpr auto NamesOf(Placement /*tag*/) { return Names("unchanged", "gpu", "cpu", "shared_gpu"); }

struct Conclusion {
  record::RunRecord record;
  std::optional<record::RunRecord>
      cleared_trial;  // of a second start: the first one's record, put right
  model::Options options;
  std::vector<model::Finding> findings;  // they add up to gpu less `improved`
  std::optional<Estimate> improved;      // on a GPU, with every finding mended
  std::uint32_t evidence_job = 0;        // the run as submitted, if that is an earlier one
  model::Verdict verdict = model::Verdict::kUnknown;
  std::string doubt;           // why the verdict is unknown, if it is
  std::string speedup_result;  // of a run that had speed-ups, as a sentence
  Placement placement = Placement::kUnchanged;
  std::string next;                     // what becomes of the job's next run, as a sentence
  std::optional<double> size;           // from --offload-size
  std::vector<record::SizedRun> sizes;  // of the same job, at up to 12 other sizes
};

// A run outside Slurm, or one of which the service never heard, has no ticket.
Conclusion Conclude(const Run& run, const model::Analysis& analysis,
                    const std::optional<record::Ticket>& ticket, const policy::Policy& policy,
                    const std::optional<record::NetworkUse>& network = {});

}  // namespace sadvise::assess
