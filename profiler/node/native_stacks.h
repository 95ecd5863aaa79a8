// Unwinds snapshots of one process's threads with libdw, by the tables in its own binaries.
#pragma once

#include <map>

#include "common/profile/host_profile.h"
#include "profiler/node/thread_snapshots.h"

struct Dwfl;
struct Dwfl_Module;

namespace sadvise::node {

class NativeStacks {
 public:
  // How much of a stack to keep. Naming a function costs a pass over its library's symbols, once.
  enum class Detail : std::uint8_t {
    kLibraries,  // the innermost few that it passes through
    kInnermost,  // the same, with the name of the innermost function
    kAll,        // every function, and its place if it is in the program itself
  };

  explicit NativeStacks(pid_t pid);
  NativeStacks(const NativeStacks&) = delete;  // libdw holds our address
  NativeStacks& operator=(const NativeStacks&) = delete;

  pid_t pid() const { return unwinding_.pid; }
  // Lets the next address in no known library read the process's map again.
  void ExpectNewLibraries() { map_is_stale_ = true; }

  // Outermost first.
  std::vector<StackFrame> Unwind(const ThreadSnapshot& snapshot, Detail detail);

  struct Unwinding {  // what libdw's callbacks see
    pid_t pid = 0;
    const ThreadSnapshot* snapshot = nullptr;
    std::size_t most = 0;
    std::vector<std::uint64_t> addresses;
  };

 private:
  struct Symbol {
    std::uint64_t start = 0;
    std::uint32_t size = 0;
    int index = 0;
  };

  void ReadMap();
  std::string FunctionAt(Dwfl_Module* module, std::uint64_t address);

  Unwinding unwinding_;
  std::shared_ptr<Dwfl> session_;
  std::string program_;
  bool attached_ = false;
  bool map_is_stale_ = true;
  std::map<std::pair<std::string, std::uint64_t>, std::vector<Symbol>>
      symbols_;  // by file and base
};

}  // namespace sadvise::node
