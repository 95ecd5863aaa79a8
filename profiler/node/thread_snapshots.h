// Copies of a running thread's registers and stack, which the kernel makes for us in a timer
// interrupt (perf_event_open). The thread is not stopped, gets no signal, and pays nothing between
// two copies.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <memory>

#include "common/base/files.h"

namespace sadvise::node {

struct ThreadSnapshot {
  std::vector<std::uint64_t> registers;  // as DWARF numbers them
  std::uint64_t program_counter = 0;
  std::uint64_t stack_pointer = 0;
  std::string stack;  // from there up
};

class ThreadSnapshots {
 public:
  explicit ThreadSnapshots(pid_t thread);

  // By the kernel, as under kernel.perf_event_paranoid=3.
  bool forbidden() const { return forbidden_; }

  // One is made as soon as the thread has run its own code for a moment.
  void Request();
  std::optional<ThreadSnapshot> Take();

 private:
  Descriptor event_;
  std::shared_ptr<void> ring_;
  bool forbidden_ = false;
  bool requested_ = false;
};

}  // namespace sadvise::node
