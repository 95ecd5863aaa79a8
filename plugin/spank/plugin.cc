// The SPANK plugin's hooks. Each returns success whatever happens: an error could drain the node.
#include <utility>

#include "plugin/spank/rank_map.h"
#include "plugin/spank/step.h"
#include "plugin/spank/submitter.h"

namespace sadvise::spank {
namespace {

// To the daemon's log only: errors would land in the job's output.
template <typename Work>
int LogAndContinue(const char* hook, Work work) noexcept {
  try {
    if (const Result<> done = work(); !done) {
      slurm_info("sadvise: %s: %s; the job goes on", hook, done.error().message.c_str());
    }
  } catch (...) {
    slurm_info("sadvise: %s: internal error; the job goes on", hook);
  }
  return ESPANK_SUCCESS;
}

bool InSubmitter() { return spank_context() == S_CTX_LOCAL || spank_context() == S_CTX_ALLOCATOR; }

}  // namespace
}  // namespace sadvise::spank

// NOLINTBEGIN(readability-identifier-naming,modernize-avoid-c-arrays): Slurm's names and types
extern "C" {
using namespace sadvise;         // NOLINT(google-build-using-namespace)
using namespace sadvise::spank;  // NOLINT(google-build-using-namespace)

extern const char plugin_name[] = "sadvise";
extern const char plugin_type[] = "spank";
extern const unsigned plugin_version = SLURM_VERSION_NUMBER;
extern const unsigned spank_plugin_version = 1;

int slurm_spank_init(spank_t spank, int /*argc*/, char** /*argv*/) {
  return LogAndContinue("init", [&] {
    return RegisterOptions(spank).and_then(NoteEnclosingJob).and_then(ProposeRankMap);
  });
}

int slurm_spank_init_post_opt(spank_t spank, int /*argc*/, char** /*argv*/) {
  if (spank_context() == S_CTX_REMOTE)
    return LogAndContinue("init_post_opt", [&] { return OpenStep(SpankJob(spank)); });
  if (!InSubmitter()) return ESPANK_SUCCESS;
  return LogAndContinue("init_post_opt", [&] {
    WithdrawRankMap();
    return PrepareSubmission(spank);
  });
}

int slurm_spank_local_user_init(spank_t spank, int /*argc*/, char** /*argv*/) {
  return LogAndContinue("local_user_init", [&] {
    TellOfRankMap();
    return NoteOwnJob(SpankJob(spank));
  });
}

int slurm_spank_user_init(spank_t spank, int /*argc*/, char** /*argv*/) {
  return LogAndContinue("user_init", [&] { return StartStep(SpankJob(spank)); });
}

int slurm_spank_task_init_privileged(spank_t spank, int /*argc*/, char** /*argv*/) {
  return LogAndContinue("task_init_privileged", [&] { return EnterTask(SpankJob(spank)); });
}

int slurm_spank_task_post_fork(spank_t spank, int /*argc*/, char** /*argv*/) {
  return LogAndContinue("task_post_fork", [&] { return StartSampler(SpankJob(spank)); });
}

int slurm_spank_task_init(spank_t spank, int /*argc*/, char** /*argv*/) {
  return LogAndContinue("task_init", [&] { return StartTask(SpankJob(spank)); });
}

int slurm_spank_task_exit(spank_t spank, int /*argc*/, char** /*argv*/) {
  return LogAndContinue("task_exit", [&] { return EndTask(SpankJob(spank)); });
}

int slurm_spank_exit(spank_t /*spank*/, int /*argc*/, char** /*argv*/) {
  return LogAndContinue("exit", InSubmitter() ? ReportOwnJob : EndStep);
}
}
// NOLINTEND(readability-identifier-naming,modernize-avoid-c-arrays)
