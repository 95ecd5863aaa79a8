// Between Slurm's job_desc_msg_t and our Request and Edit. No decisions are made here.
#pragma once

#include <slurm/slurm.h>

#include "common/protocol/messages.h"

namespace sadvise::job_submit {

Request ReadRequest(const job_desc_msg_t& job, std::uint32_t submit_uid);

// Blanks the ticket, the rollback plan and the token, which a job may have inherited from the one
// that submitted it.
void ClearDecision(job_desc_msg_t& job);

// All or nothing: whatever can throw happens before the first change.
void Apply(const Edit& edit, job_desc_msg_t& job);

// Replaces a string that Slurm owns. An empty `text` gives a null pointer.
void Assign(char*& field, const std::string& text) noexcept;

}  // namespace sadvise::job_submit
