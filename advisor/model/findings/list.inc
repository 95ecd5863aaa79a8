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
SADVISE_FINDING(kSmallBatch)
SADVISE_FINDING(kLaunchBound)

// These go on with what batching leaves: the ranks, the kernels, and then the host, from the most
// specific cause to the least.
SADVISE_FINDING(kStraggler)
SADVISE_FINDING(kUnusedTensorCores)
SADVISE_FINDING(kTooFewCores)
SADVISE_FINDING(kDataLoading)
SADVISE_FINDING(kCompiling)
SADVISE_FINDING(kSlowCalls)
SADVISE_FINDING(kIoWait)
SADVISE_FINDING(kIdleGpu)
SADVISE_FINDING(kHostWork)
SADVISE_FINDING(kOffload)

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
