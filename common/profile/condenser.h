#pragma once

#include "common/profile/condensed.h"
#include "common/profile/host_merger.h"

namespace sadvise::inline profile {

// Makes CondensedParts, one part at a time.
class Condenser {
 public:
  void Add(NodeSummary part);
  // With more, writing it as JSON would take tens of MB of the job's memory.
  bool IsFull() const;
  CondensedParts Finish() &&;

 private:
  void TakeListsOf(ProcessSummary& process);

  CondensedParts condensed_;
  HostMerger hosts_;
  std::size_t timelines_ = 0;
  std::size_t phased_processes_ = 0;
  std::size_t bytes_ = 0;  // roughly, as JSON
};

}  // namespace sadvise::inline profile
