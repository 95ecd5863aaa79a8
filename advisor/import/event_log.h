// Takes one file's events in any order, in bounded memory, and gives the summary of its node.
#pragma once

#include <map>
#include <set>

#include "advisor/import/event_sorter.h"
#include "common/profile/summary.h"

namespace sadvise::importer {

inline constexpr std::size_t kMaxDevices = 1024;  // in one file

// A stretch of one process's time on the trace's own clock, which may run below zero.
struct When {
  std::uint64_t process = 0;  // its low 24 bits are the pid
  std::int64_t start_ns = 0;
  std::int64_t end_ns = 0;
};

class EventLog {
 public:
  struct Facts {
    std::int64_t epoch_unix_ns = 0;  // of the clock's zero; 0 if not known
    std::vector<Device> devices;
    // The file ends early, so nothing is known of the time after its last work on a device.
    bool cut = false;
    std::uint32_t main_thread = 0;  // whose spans tell what the host did
  };

  explicit EventLog(Path file) : file_(std::move(file)) {}

  // Widens the process's span, for an event that is otherwise of no interest.
  Result<> Cover(const When& when);
  // `event.time` is not read. An event whose time is impossible is counted as dropped.
  // `id` is PlacedEvent's.
  Result<> Add(const When& when, GpuEvent event, std::uint32_t id = 0);
  void CountDropped(std::uint64_t events) { dropped_ += events; }

  bool empty() const { return processes_.empty(); }

  // Only processes with a CUDA event are listed. All count towards the span.
  Result<NodeSummary> Finish(const Facts& facts) &&;

 private:
  struct Extent {
    std::optional<std::int64_t> first_ns;  // other than 0
    std::int64_t last_ns = std::numeric_limits<std::int64_t>::min();
    std::optional<std::int64_t> last_work_ns;  // on a device
    bool has_zero = false;
    bool uses_cuda = false;

    std::int64_t StartNs() const;
  };

  Path file_;
  EventSorter sorter_;
  std::map<std::uint64_t, Extent> processes_;
  std::set<std::uint32_t> devices_;
  std::set<std::string, std::less<>> kernel_names_;
  std::set<std::string, std::less<>> span_names_;
  std::uint64_t dropped_ = 0;
};

// A node that ran for `ns` and showed no event.
NodeSummary SilentNode(std::int64_t start_unix_ns, std::int64_t ns);

// 126 years either way: two such times can be added.
inline constexpr std::int64_t kMaxTraceTimeNs = 4'000'000'000'000'000'000;

}  // namespace sadvise::importer
