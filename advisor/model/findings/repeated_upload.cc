#include "advisor/model/finding_rules.h"
#include "advisor/model/repeats.h"

namespace sadvise::model {

const Wordings kRepeatedUploadRemedy{
    .cuda = "Upload it once, before the loop.",
    .pytorch = "Call .to(device) on it once, before the loop.",
    .cupy = "Call cupy.asarray on it once, before the loop.",
    .jax = "Call jax.device_put on it once, before the loop.",
    .openmp = "Map it once, with target enter data before the loop.",
    .openacc = "Copy it in once, with enter data before the loop."};

namespace {

std::optional<Finding> DropRepeatedUploads(const FindingContext& context,
                                           RemainingTime& remaining) {
  const auto [seconds, largest] = DropUnchanged(RepeatKind::kRepeatedUpload, context, remaining);
  if (largest == nullptr) return std::nullopt;
  return Finding{.saving_seconds = seconds,
                 .evidence = "The same " + DescribeRepeats(*largest),
                 .place = context.PlaceOf(largest->site),
                 .remedy = kRepeatedUploadRemedy.For(context.framework)};
}

}  // namespace

const FindingRule kRepeatedUpload{.name = "repeated_upload",
                                  .short_name = "the same data uploaded again",
                                  .option = SavingOption::kBatch,
                                  .find = DropRepeatedUploads};

}  // namespace sadvise::model
