// The kinds of change: the enumerator, its name in stored records and reports, and its definition
// in advisor/placement/changes.
SADVISE_CHANGE(kBatch, "batch", kBatchChange)
SADVISE_CHANGE(kCpu, "cpu", kCpuChange)
SADVISE_CHANGE(kShared, "shared", kSharedGpuChange)
SADVISE_CHANGE(kToGpu, "to_gpu", kToGpuChange)
SADVISE_CHANGE(kFewerGpus, "fewer_gpus", kFewerGpusChange)
SADVISE_CHANGE(kMapped, "mapped", kRankMapChange)
SADVISE_CHANGE(kMoreCores, "more_cores", kMoreCoresChange)
SADVISE_CHANGE(kCopies, "copies", kCopiesChange)
SADVISE_CHANGE(kAllocations, "allocations", kAllocationsChange)
SADVISE_CHANGE(kMps, "mps", kMpsChange)
