#include "advisor/slurm/accounted_jobs.h"

#include <algorithm>

#include "advisor/slurm/slurm_text.h"
#include "advisor/slurm/tres.h"
#include "common/base/text.h"

namespace sadvise::slurm {
namespace {

constexpr std::string_view kTypedGpus = "gres/gpu:";

AccountedJob JobOf(const SlurmFields& row) {
  const Tres held = ParseTres(row.Text("AllocTRES"));
  AccountedJob job{.user = row.String("User"),
                   .account = row.String("Account"),
                   .partition = row.String("Partition"),
                   .qos = row.String("QOS"),
                   .end_unix_seconds = row.Number("End"),
                   .seconds = static_cast<double>(row.Number("ElapsedRaw"))};
  for (const auto& [name, amount] : held) {
    if (!name.starts_with(kTypedGpus)) continue;
    job.gpu_type = name.substr(kTypedGpus.size());
    job.gpus += amount;
  }
  job.gpus = std::max(job.gpus, AmountOf(held, "gres/gpu"));
  return job;
}

void AddStep(const SlurmFields& row, AccountedJob& job) {
  const Tres peaks = ParseTres(row.Text("TRESUsageInMax"));
  for (const auto& [name, peak] : {std::pair{"gres/gpuutil", &job.peak_busy_percent},
                                   {"gres/gpumem", &job.peak_gpu_memory_bytes}}) {
    if (peaks.contains(name)) *peak = std::max(peak->value_or(0), AmountOf(peaks, name));
  }
}

}  // namespace

std::vector<AccountedJob> ParseAccountedJobs(std::string_view text) {
  std::vector<AccountedJob> jobs;
  bool is_kept = false;
  for (const SlurmFields& row : SlurmFields::Rows(text, kAccountingColumns)) {
    if (!Contains(row.Text("JobIDRaw"), ".")) {
      AccountedJob job = JobOf(row);
      is_kept = job.gpus > 0 && job.end_unix_seconds > 0;
      if (is_kept) jobs.push_back(std::move(job));
    } else if (is_kept) {
      AddStep(row, jobs.back());
    }
  }
  return jobs;
}

}  // namespace sadvise::slurm
