// The job_submit plugin. It runs under slurmctld's locks, so it only asks the service and applies
// the answer. With no answer by the deadline the job goes in unchanged.
#include <slurm/slurm_errno.h>
#include <slurm/slurm_version.h>

#include <memory>

#include "plugin/job_submit/job_description.h"
#include "plugin/protocol/channel.h"
#include "plugin/protocol/site_config.h"

extern "C" {
#include <slurm/spank.h>  // for slurm_error
}

namespace sadvise {
namespace {

std::unique_ptr<ServiceClient> client;

template <typename Work>
int LogAndContinue(Work work) noexcept {
  try {
    if (const Result<> done = work(); !done) {
      slurm_error("sadvise: %s; jobs go in unchanged", done.error().message.c_str());
    }
  } catch (...) {
    slurm_error("sadvise: internal error; the job goes in unchanged");
  }
  return SLURM_SUCCESS;
}

Result<> Configure() {
  return LoadSiteConfig(SiteConfigPath()).map([](const SiteConfig& config) {
    client = std::make_unique<ServiceClient>(config.socket, config.deadline);
  });
}

Result<> Submit(job_desc_msg_t& job, std::uint32_t submit_uid, char** message) {
  ClearDecision(job);
  if (!client || ReadOptions(job).empty()) return {};
  const Request request = ReadRequest(job, submit_uid);
  const auto answer = client->Ask(request);
  const Edit edit = answer ? *answer : Unanswered(request);
  const bool follows = message != nullptr && *message != nullptr;  // an earlier plugin's
  const std::string text = follows ? Format("{}\n{}", *message, edit.message) : edit.message;
  Apply(edit, job);
  if (message != nullptr && !edit.message.empty()) Assign(*message, text);
  if (!answer) return Pass(answer);
  return {};
}

}  // namespace
}  // namespace sadvise

// NOLINTBEGIN(readability-identifier-naming,modernize-avoid-c-arrays): Slurm's names and types
extern "C" {

extern const char plugin_name[] = "sadvise";
extern const char plugin_type[] = "job_submit/sadvise";
extern const std::uint32_t plugin_version = SLURM_VERSION_NUMBER;

int init() noexcept { return sadvise::LogAndContinue(sadvise::Configure); }

int fini() noexcept { return SLURM_SUCCESS; }

int job_submit(job_desc_msg_t* job, std::uint32_t submit_uid, char** message) noexcept {
  return sadvise::LogAndContinue([&] { return sadvise::Submit(*job, submit_uid, message); });
}

// Its parameters differ between versions of Slurm, and we use none.
int job_modify() noexcept { return SLURM_SUCCESS; }
}
// NOLINTEND(readability-identifier-naming,modernize-avoid-c-arrays)
