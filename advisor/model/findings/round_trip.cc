#include "advisor/model/finding_rules.h"
#include "advisor/model/repeats.h"

namespace sadvise::model {

const Wordings kRoundTripRemedy{
    .cuda = "Keep it on the GPU between steps, and copy it back only when the host reads it.",
    .pytorch =
        "Keep the tensor on the GPU between steps, and call .cpu() only when the host reads it.",
    .cupy =
        "Keep it a CuPy array between steps, and call cupy.asnumpy only when the host reads it.",
    .jax = "Keep it a JAX array between steps, and turn it into NumPy only when the host reads it.",
    .openmp =
        "Put a target data region around the loop, and use target update only when the host reads "
        "it.",
    .openacc =
        "Put a data region around the loop, and use update self only when the host reads it."};

namespace {

std::optional<Finding> DropRoundTrips(const FindingContext& context, RemainingTime& remaining) {
  const auto [seconds, largest] = DropUnchanged(RepeatKind::kRoundTrip, context, remaining);
  if (largest == nullptr) return std::nullopt;
  return Finding{.saving_seconds = seconds,
                 .evidence = "The same " + DescribeRepeats(*largest),
                 .place = context.PlaceOf(largest->site),
                 .remedy = kRoundTripRemedy.For(context.framework)};
}

}  // namespace

const FindingRule kRoundTrip{.name = "round_trip",
                             .short_name = "data copied back and forth",
                             .option = SavingOption::kBatch,
                             .find = DropRoundTrips};

}  // namespace sadvise::model
