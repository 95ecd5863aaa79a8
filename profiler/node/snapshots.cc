#include "profiler/node/snapshots.h"

#include <algorithm>

#include "common/base/child.h"

namespace sadvise::node {
namespace {

constexpr double kFirstSnapshotSeconds = 10;  // a shorter step is over before anyone asks
constexpr double kSpoolPatienceSeconds = 10;
constexpr double kSpoolRestSeconds = 600;

}  // namespace

Snapshots::Snapshots(SnapshotPlan plan)
    : plan_(std::move(plan)), due_at_(std::min(plan_.period_seconds, kFirstSnapshotSeconds)) {}

void Snapshots::Advance(double seconds) {
  if (helper_ && helper_->HasEnded()) helper_.reset();
  if (helper_ && seconds > started_at_ + kSpoolPatienceSeconds) {
    helper_.reset();
    due_at_ = std::max(due_at_, seconds + kSpoolRestSeconds);
  }
  if (helper_ || plan_.period_seconds <= 0 || seconds < due_at_) return;
  helper_.emplace(plan_.command, CurrentEnvironment());
  started_at_ = seconds;
  due_at_ = seconds + plan_.period_seconds;
}

}  // namespace sadvise::node
