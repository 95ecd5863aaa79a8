// Runs commands as a user would, in a scratch folder, with the build's programs on the PATH.
#pragma once

#include <chrono>
#include <functional>
#include <ostream>
#include <string>
#include <string_view>

#include "common/base/files.h"

namespace sadvise {

Path BuildFolder();
Path SourceFolder();
Path Fixture(std::string_view name);

// As one word of a shell command.
std::string Quoted(const std::string& text);

// Empty if the file cannot be read.
std::string TextOf(const Path& file);

// Asks again and again, for up to a minute.
bool Eventually(const std::function<bool()>& condition);

struct Ran {
  int exit_code = 0;  // 128 + the signal, if one ended it
  std::string out;
  std::string err;
};
std::ostream& operator<<(std::ostream& stream, const Ran& ran);

// A folder that goes with this object.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  const Path& path() const { return path_; }
  Path Write(const std::string& name, std::string_view content) const;

  // In bash. A command that hangs is killed after `patience`. Thread-safe.
  Ran Shell(const std::string& command,
            std::chrono::seconds patience = std::chrono::minutes(2)) const;

 private:
  Path path_;
};

}  // namespace sadvise
