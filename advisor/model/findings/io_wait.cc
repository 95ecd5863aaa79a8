#include <algorithm>

#include "advisor/model/finding_rules.h"
#include "common/base/quantities.h"
#include "common/base/result.h"

namespace sadvise::model {
namespace {

// Assumed: what a local disk, or writing in the background, takes away.
constexpr double kSavedShare = 0.8;
// Every job reads its input once.
constexpr double kLeastOneOffShare = 0.25;

constexpr const char* kWritingRemedy =
    "Write less often, or from another thread while the GPU goes on.";
constexpr Wordings kCheckpointRemedy{
    .cuda = kWritingRemedy,
    .pytorch =
        "Save less often, or in the background with torch.distributed.checkpoint.async_save.",
    .cupy = kWritingRemedy,
    .jax = "Save less often, or in the background with Orbax's AsyncCheckpointer.",
    .openmp = kWritingRemedy,
    .openacc = kWritingRemedy};
constexpr const char* kReadingRemedy =
    "Copy the input to the node's own disk first, keep it in a binary format, and read ahead on "
    "another thread.";
constexpr const char* kEitherRemedy =
    "Use the node's own disk, write less often, and read or write on another thread while the GPU "
    "works.";

bool HasVerb(const std::string& function, std::initializer_list<std::string_view> verbs) {
  return std::ranges::any_of(verbs,
                             [&](auto verb) { return function.find(verb) != function.npos; });
}

std::optional<Finding> FindFileWaits(const FindingContext& context, RemainingTime& remaining) {
  const CauseTotal files = remaining.TotalOf(HostActivity::kFiles);
  if (!files.recurs && files.seconds < kLeastOneOffShare * context.run.WallSeconds())
    return std::nullopt;
  const bool writes = HasVerb(files.largest.called, {"save", "write", "dump", "to_"});
  const bool reads = !writes && HasVerb(files.largest.called, {"load", "read"});
  return Finding{.saving_seconds = remaining.TakeFromHost(kSavedShare * files.seconds),
                 .evidence = Format("The GPU waits {} for files{}", FormatDuration(files.seconds),
                                    writes  ? " to be written"
                                    : reads ? " to be read"
                                            : ""),
                 .place = files.largest.place,
                 .remedy = writes  ? kCheckpointRemedy.For(context.framework)
                           : reads ? kReadingRemedy
                                   : kEitherRemedy};
}

}  // namespace

const FindingRule kIoWait{.name = "io_wait",
                          .short_name = "the GPU waits for files",
                          .needs = Signal::kSampler,
                          .option = SavingOption::kGpu,
                          .find = FindFileWaits};

}  // namespace sadvise::model
