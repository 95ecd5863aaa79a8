#include "plugin/job_submit/adapter.h"

#include <memory>

#include "common/protocol/channel.h"
#include "common/protocol/site_config.h"
#include "plugin/job_submit/job_description.h"

extern "C" {
#include <slurm/spank.h>  // for slurm_error
}

namespace sadvise::job_submit {
namespace {

std::unique_ptr<ServiceClient> client;

template <typename Work>
void LogAndContinue(Work work) noexcept {
  try {
    if (const Result<> done = work(); !done) {
      slurm_error("sadvise: %s; jobs go in unchanged", done.error().message.c_str());
    }
  } catch (...) {
    slurm_error("sadvise: internal error; the job goes in unchanged");
  }
}

}  // namespace

void Configure() noexcept {
  LogAndContinue([] {
    return LoadSiteConfig(SiteConfigPath()).map([](const SiteConfig& config) {
      client = std::make_unique<ServiceClient>(config.socket, config.deadline);
    });
  });
}

void Submit(job_desc_msg_t& job, std::uint32_t submit_uid, char** message) noexcept {
  LogAndContinue([&]() -> Result<> {
    ClearDecision(job);
    if (!client) return {};
    const Request request = ReadRequest(job, submit_uid);
    // A job without our options may still get the site's default, but never hears of us.
    const bool asked = !request.options.empty() || request.explain;
    const bool logged_before = client->Resting();
    const auto answer = client->Ask(request);
    const Edit edit = answer ? *answer : Unanswered(request);
    const bool follows = message != nullptr && *message != nullptr;  // an earlier plugin's
    const std::string text = follows ? Format("{}\n{}", *message, edit.message) : edit.message;
    Apply(edit, job);
    if (asked && message != nullptr && !edit.message.empty()) Assign(*message, text);
    if (asked && !answer && !logged_before) return Pass(answer);
    return {};
  });
}

}  // namespace sadvise::job_submit
