// A program that works beside the sampler, which never waits for it.
#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

namespace sadvise::node {

// It has no standard streams, and dies with this object or this process. Of the signals that the
// job gets, it takes only SIGINT, so that it outlives a cancellation.
class Helper {
 public:
  // `descriptor` stays open in it, if it is one.
  Helper(const std::vector<std::string>& command, const std::vector<std::string>& environment,
         int descriptor = -1);
  Helper(const Helper&) = delete;
  Helper& operator=(const Helper&) = delete;
  ~Helper();

  void Interrupt() const;
  bool HasEnded();

 private:
  pid_t pid_ = 0;
};

}  // namespace sadvise::node
