// Every kind of finding, each defined in the file of its name.

// These claim a saving, each out of the time that those above it left: first drop copies, then
// merge, pin and overlap the rest.
SADVISE_FINDING(kRoundTrip)
SADVISE_FINDING(kRepeatedUpload)
SADVISE_FINDING(kUnifiedMemoryThrashing)
SADVISE_FINDING(kAllocationChurn)
SADVISE_FINDING(kSmallCopies)
SADVISE_FINDING(kPageableCopies)
SADVISE_FINDING(kSmallGrids)
SADVISE_FINDING(kCopyOverlap)
SADVISE_FINDING(kNeedlessWaits)
SADVISE_FINDING(kLaunchBound)

// These only name a loss. A report lists those about ranks first, and otherwise keeps this order.
SADVISE_FINDING(kStagedTransfers)
SADVISE_FINDING(kFarFromGpu)
SADVISE_FINDING(kHostReductions)
SADVISE_FINDING(kUnusedGpus)
SADVISE_FINDING(kDegradedLink)
SADVISE_FINDING(kSuspectedRepeats)
SADVISE_FINDING(kPartialRoundTrip)
SADVISE_FINDING(kStarvedGpu)
SADVISE_FINDING(kLinkBound)
