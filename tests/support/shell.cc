#include "tests/support/shell.h"

#include <sys/stat.h>

#include <atomic>
#include <chrono>
#include <cstdlib>
#include <stdexcept>
#include <thread>

#include "common/base/child.h"
#include "common/profile/staging_folder.h"

namespace sadvise {

Path BuildFolder() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path().parent_path();
}

Path SourceFolder() { return std::filesystem::canonical(BuildFolder() / SADVISE_BUILD_TO_SOURCE); }

Path Fixture(std::string_view name) { return SourceFolder() / "tests/fixtures" / name; }

std::string Quoted(const std::string& text) {
  std::string quoted = "'";
  for (const char letter : text) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  return quoted + "'";
}

std::string TextOf(const Path& file) { return ReadFile(file, std::size_t{64} << 20).value_or(""); }

bool Eventually(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  return true;
}

std::ostream& operator<<(std::ostream& stream, const Ran& ran) {
  return stream << "exit code " << ran.exit_code << "\n" << ran.out << ran.err;
}

Scratch::Scratch() : path_(MakeStagingFolder("/tmp", "test").value()) {
  Write(".conf", "");           // keeps out the sadvise.conf of this machine
  chmod(path_.c_str(), 01777);  // some tests run as a second user
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

Path Scratch::Write(const std::string& name, std::string_view content) const {
  Path file = path_ / name;
  std::filesystem::create_directories(file.parent_path());
  if (!WriteFile(file, content, 0755)) throw std::runtime_error("cannot write " + file.string());
  return file;
}

Ran Scratch::Shell(const std::string& command, std::chrono::seconds patience) const {
  static std::atomic<int> commands = 0;
  const std::string log = path_ / Format(".{}", ++commands);
  const std::string line = Format(
      "cd {0} && PATH={1}/bin:{1}/tests/bin:$PATH SADVISE_CONF={0}/.conf "
      "timeout -k 5 {4} bash -c {2} </dev/null >{3}.out 2>{3}.err",
      path_.string(), Quoted(BuildFolder()), Quoted(command + "\nexit $?"), log, patience.count());
  // NOLINTNEXTLINE(bugprone-command-processor): tests type as a user does
  const int status = std::system(line.c_str());
  return {ExitCodeOf(status), TextOf(log + ".out"), TextOf(log + ".err")};
}

}  // namespace sadvise
