// The job_submit plugin. Slurm loads it only into the very version that it was built for.
#include <slurm/slurm_errno.h>
#include <slurm/slurm_version.h>

#include "plugin/job_submit/adapter.h"

// NOLINTBEGIN(readability-identifier-naming,modernize-avoid-c-arrays): Slurm's names and types
extern "C" {

extern const char plugin_name[] = "sadvise";
extern const char plugin_type[] = "job_submit/sadvise";
extern const std::uint32_t plugin_version = SLURM_VERSION_NUMBER;

int init() noexcept {
  sadvise::job_submit::Configure();
  return SLURM_SUCCESS;
}

int fini() noexcept { return SLURM_SUCCESS; }

int job_submit(job_desc_msg_t* job, std::uint32_t submit_uid, char** message) noexcept {
  sadvise::job_submit::Submit(*job, submit_uid, message);
  return SLURM_SUCCESS;
}

// Its parameters differ between versions of Slurm, and we use none.
int job_modify() noexcept { return SLURM_SUCCESS; }
}
// NOLINTEND(readability-identifier-naming,modernize-avoid-c-arrays)
