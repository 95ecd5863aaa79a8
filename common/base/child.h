// A helper program, run with a deadline. Safe to use inside a threaded daemon that is not ours.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "common/base/files.h"

namespace sadvise::inline base {

struct Identity {
  uid_t uid = 0;
  gid_t gid = 0;
  std::vector<gid_t> groups;
};

// It learns how the helper ended even if this process ignores SIGCHLD or reaps every child.
//
// Only the process that started it can use it. In a forked copy Finish fails at once, and neither
// that nor the destructor touches the helper or a descriptor.
class Child {
 public:
  // `arguments[0]` is a path, or a name on our PATH. The child gets none of our descriptors, signal
  // settings or shelter from the OOM killer. If we are root, it becomes `user` for good. Before
  // that it enters `mount_namespace`, if that is a descriptor, and starts in its root folder; if it
  // cannot, it does not run, and Finish says so.
  static Result<Child> Start(const std::vector<std::string>& arguments,
                             const std::vector<std::string>& environment,
                             const std::optional<Identity>& user = std::nullopt,
                             int mount_namespace = -1);

  // Hands the running helper over as two descriptors, with which any process can go on.
  std::vector<Descriptor> Release() &&;
  static Child Adopt(std::string name, std::vector<Descriptor> descriptors);

  Child(Child&& other) noexcept { *this = std::move(other); }
  Child& operator=(Child&& other) noexcept;
  // Without Finish, the helper loses its standard streams and is left to end by itself.
  ~Child();

  // Ends the child's standard input, after `input`, and returns its standard output (up to 16 MiB)
  // once it has exited with 0. Kills it, and its process group, after `patience`. An error ends
  // with the last of its standard error.
  Result<std::string> Finish(std::chrono::milliseconds patience, std::string_view input = "") &&;

 private:
  Child() = default;

  std::string name_;
  pid_t owner_ = 0;
  pid_t supervisor_ = 0;  // see supervisor.h
  Descriptor streams_;
  Descriptor control_;
};

// Of our own environment; "" if it is not set.
std::string Variable(const char* name);

// Our own, as NAME=value.
std::vector<std::string> CurrentEnvironment();

// `words` as exec wants them. Valid while `words` is.
std::vector<char*> NullTerminated(const std::vector<std::string>& words);

// As a shell reports a status from wait().
int ExitCodeOf(int wait_status);

}  // namespace sadvise::inline base
