// How many of the job's cores have nothing to do.
#pragma once

#include <chrono>
#include <map>
#include <string_view>

namespace sadvise::remedies {

// Seconds of idling since the node started, by CPU, from the text of /proc/stat.
std::map<unsigned, double> IdleSecondsIn(std::string_view stat);

class IdleCores {
 public:
  IdleCores();

  // Of the calling thread's cores, those that were idle of late or busy only with our own helpers,
  // which have worked for `helper_seconds` in all. Where Slurm does not bind the job, it still gets
  // no more than the cores that it was given.
  unsigned Count(double helper_seconds);

 private:
  std::chrono::steady_clock::time_point read_at_ = std::chrono::steady_clock::now();
  std::map<unsigned, double> idle_seconds_;
  double helper_seconds_ = 0;
  unsigned most_;
  unsigned count_ = 0;
};

}  // namespace sadvise::remedies
