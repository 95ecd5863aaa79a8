// Runs the user's command so that nobody could tell that we stand in between.
#pragma once

#include <sys/resource.h>

#include <chrono>
#include <string>
#include <vector>

namespace sadvise::cli {

struct Ending {
  int wait_status = 0;
  rusage usage{};
  std::chrono::nanoseconds span{};  // by a clock that nobody can set
  // The part of that in which it was stopped, as by Ctrl-Z. Up to 50 ms short for each stop.
  std::chrono::nanoseconds stopped{};
  bool started = true;  // if not, the status is a shell's: 127 or 126
};

// Passes on the signals that are sent to us, and leaves them blocked.
Ending RunInForeground(const std::vector<std::string>& command);

[[noreturn]] void EndLikewise(const Ending& ending);

}  // namespace sadvise::cli
