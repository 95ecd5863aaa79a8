// When two submissions of one user are the same job.
#pragma once

#include "plugin/protocol/messages.h"

namespace sadvise {

struct JobIdentity {
  // Of the tag; failing that, of the script without comments and spacing, and its arguments.
  std::string key;
  // Of the resources and the problem size. Runs that differ in it say nothing of each other.
  std::string shape;

  auto operator<=>(const JobIdentity&) const = default;
};

JobIdentity Identify(const Request& request, const JobOptions& options);

// The words of a shell script, less its comments, with "\n" after each line that has any.
std::vector<std::string> ScriptWords(std::string_view script);

}  // namespace sadvise
