// What the report should say about the tracing of this process. Each sentence is kept once.
#pragma once

#include <mutex>
#include <set>
#include <string>
#include <vector>

namespace sadvise::inject::core {

inline constexpr const char* kSteppedAside =
    "The job ran a profiler of its own, so sadvise stepped aside and kept what it had.";

// Thread-safe.
class Notes {
 public:
  void Add(const std::string& note) {
    const std::lock_guard lock(mutex_);
    notes_.insert(note);
  }
  void AppendTo(std::vector<std::string>& list) const {
    const std::lock_guard lock(mutex_);
    list.insert(list.end(), notes_.begin(), notes_.end());
  }

 private:
  mutable std::mutex mutex_;
  std::set<std::string> notes_;
};

}  // namespace sadvise::inject::core
