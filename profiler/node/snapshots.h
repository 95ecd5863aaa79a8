// Has `sadvise snapshot` copy a running step's figures to the spool now and then.
#pragma once

#include <optional>

#include "profiler/node/helper.h"

namespace sadvise::node {

struct SnapshotPlan {
  double period_seconds = 0;  // 0: none is taken
  std::vector<std::string> command;
};

class Snapshots {
 public:
  explicit Snapshots(SnapshotPlan plan);

  // A helper that the spool keeps waiting is killed, and none follows it for ten minutes.
  void Advance(double seconds);

 private:
  SnapshotPlan plan_;
  std::optional<Helper> helper_;
  double started_at_ = 0;
  double due_at_;
};

}  // namespace sadvise::node
