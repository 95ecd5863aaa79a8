// sadvise-mps FOLDER PID: starts a private MPS daemon with its pipes in FOLDER, for as long as the
// process PID lives. It prints nothing, or else why there is no daemon.
//
// sadvise-mps uuids: prints those of the visible GPUs.
//
// sadvise-mps guests STAGING: closes that step's daemon to new jobs, and prints a line if it still
// has any.
#include <unistd.h>

#include <cstdio>

#include "common/base/child.h"
#include "common/protocol/shared_mps.h"
#include "plugin/mps/client_gpus.h"
#include "plugin/mps/daemon.h"

namespace sadvise::mps {
namespace {

constexpr std::chrono::seconds kDriverPatience{10};
constexpr const char* kSiteControl = "/tmp/nvidia-mps/control";

// In a process of its own: one that has started the driver must not fork.
Result<std::string> ClientGpus() {
  if (MeansTheSameUnderMps(Variable(kVisibleGpusVariable))) return kSameGpus;
  std::error_code ignored;
  return Child::Start({std::filesystem::read_symlink("/proc/self/exe", ignored), "uuids"},
                      CurrentEnvironment())
      .and_then([](Child child) { return std::move(child).Finish(kDriverPatience); });
}

Result<> Start(const Path& folder, pid_t owner) {
  if (!Variable(kMpsPipesVariable).empty() || access(kSiteControl, F_OK) == 0)
    return Fail("an MPS daemon is there already");
  return ClientGpus().and_then([&](const std::string& gpus) {
    return StartDaemon(folder, owner).and_then([&] {
      return symlink(gpus.c_str(), (folder / kMpsGpusLink).c_str()) == 0
                 ? Result<>()
                 : Fail("{}: {}", folder.string(), LastSystemError());
    });
  });
}

}  // namespace
}  // namespace sadvise::mps

int main(int argc, char** argv) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words == std::vector<std::string>{"uuids"}) {
    const auto uuids = sadvise::mps::VisibleUuids();
    std::fputs(uuids ? uuids->c_str() : uuids.error().message.c_str(), uuids ? stdout : stderr);
    return uuids ? 0 : 1;
  }
  if (words.size() == 2 && words[0] == "guests") {
    sadvise::TakeNoMoreMpsGuests(words[1]);
    if (sadvise::HasMpsGuests(words[1])) std::puts("some");
    return 0;
  }
  const auto owner = words.size() == 2 ? sadvise::ParseNumber<pid_t>(words[1]) : std::nullopt;
  if (!owner) {
    std::fputs("sadvise-mps is started by sadvise; try `sadvise run --apply mps -- COMMAND`\n",
               stderr);
    return 2;
  }
  if (const auto started = sadvise::mps::Start(words[0], *owner); !started)
    std::fputs(started.error().message.c_str(), stdout);
  return 0;
}
