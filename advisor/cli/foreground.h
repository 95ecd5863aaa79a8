// Runs the user's command so that nobody could tell that we stand in between.
#pragma once

#include <sys/resource.h>

#include <string>
#include <vector>

namespace sadvise {

struct Ending {
  int wait_status = 0;
  rusage usage{};
  bool started = true;  // if not, the status is a shell's: 127 or 126
};

// Passes on the signals that are sent to us, and leaves them blocked.
Ending RunInForeground(const std::vector<std::string>& command);

[[noreturn]] void EndLikewise(const Ending& ending);

}  // namespace sadvise
