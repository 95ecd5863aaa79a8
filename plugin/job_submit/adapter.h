// What happens inside slurmctld, whether Slurm or a site's Lua script calls it. It runs under the
// controller's locks, so it only asks the service and applies the answer. With no answer by the
// deadline the job goes in unchanged. Faults go to the controller's log.
#pragma once

#include <slurm/slurm.h>

#include <cstdint>

namespace sadvise::job_submit {

// Reads sadvise.conf. Not thread-safe.
void Configure() noexcept;

// Appends what the user should hear to `*message`, which Slurm owns.
void Submit(job_desc_msg_t& job, std::uint32_t submit_uid, char** message) noexcept;

}  // namespace sadvise::job_submit
