// A helper program, run with a deadline. Safe to use inside a threaded daemon that is not ours.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "profiler/format/files.h"

namespace sadvise {

struct Identity {
  uid_t uid = 0;
  gid_t gid = 0;
  std::vector<gid_t> groups;
};

class Child {
 public:
  // `arguments[0]` is a path, or a name on our PATH. The child gets none of our descriptors, signal
  // settings or shelter from the OOM killer. If we are root, it becomes `user` for good.
  static Result<Child> Start(const std::vector<std::string>& arguments,
                             const std::vector<std::string>& environment,
                             const std::optional<Identity>& user = std::nullopt);

  // Ends the child's standard input, after `input`, and returns its standard output (up to 16 MiB)
  // once it has exited with 0. Kills it after `patience`.
  Result<std::string> Finish(std::chrono::milliseconds patience, std::string_view input = "") &&;

 private:
  Child(std::string name, pid_t pid, Descriptor socket)
      : name_(std::move(name)), pid_(pid), socket_(std::move(socket)) {}

  std::string name_;
  pid_t pid_;
  Descriptor socket_;
};

// Of our own environment; "" if it is not set.
std::string Variable(const char* name);

// Our own, as NAME=value.
std::vector<std::string> CurrentEnvironment();

// `words` as exec wants them. Valid while `words` is.
std::vector<char*> NullTerminated(const std::vector<std::string>& words);

// As a shell reports a status from wait().
int ExitCodeOf(int wait_status);

}  // namespace sadvise
