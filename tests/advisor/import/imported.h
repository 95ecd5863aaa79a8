// Small traces, and what comes of importing them.
#pragma once

#include <gmock/gmock.h>

#include "common/profile/run.h"
#include "tests/support/shell.h"

namespace sadvise {

// An event of process 9, or of device 0. Times are in microseconds.
std::string Event(std::string_view category, std::string_view name, std::int64_t start,
                  std::int64_t duration, std::string_view arguments = "");
std::string Kernel(std::int64_t start, std::int64_t duration, std::string_view name = "k");
std::string Launch(std::int64_t start, std::int64_t duration);
std::string Upload(std::int64_t start, std::int64_t duration, std::uint64_t bytes);
std::string Download(std::int64_t start, std::int64_t duration, std::uint64_t bytes);

// The first event is on line 2, and each has a line. `members` ends with a comma.
std::string TraceOf(const std::vector<std::string>& events, std::string_view members = "");

struct Imported {
  Run run;
  std::string notes;     // joined
  std::string warnings;  // joined
  std::string error;
};
Imported ImportFiles(const std::vector<Path>& paths);
// From a file named "t".
Imported ImportText(std::string_view text);

}  // namespace sadvise
