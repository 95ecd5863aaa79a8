// Gathers what a step's ranks left on one node.
#pragma once

#include "common/base/files.h"
#include "common/profile/traffic.h"

namespace sadvise::traffic {

// One rank's file from Open MPI's monitoring. Counts point-to-point messages, those that carry
// collectives, and one-sided puts and gets: a get counts for the rank that asked. Open MPI 4.1
// leaves out persistent sends.
Result<Sender> ReadOpenMpiFile(std::string_view text, std::uint32_t rank, const std::string& place);

// Open MPI's files, the NCCL plugin's and the sampler's, stamped with `step` and `host` and thinned
// to a bounded size. Whatever cannot be read becomes a note.
Traffic CollectTraffic(const Path& staging, const std::string& step, const std::string& host);

}  // namespace sadvise::traffic
