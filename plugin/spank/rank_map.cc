#include "plugin/spank/rank_map.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <numeric>

#include "common/profile/staging_folder.h"
#include "common/protocol/step_layout.h"
#include "plugin/spank/spank_job.h"

namespace sadvise::spank {
namespace {

constexpr const char* kHostfileVariable = "SLURM_HOSTFILE";
constexpr std::chrono::seconds kMapPatience{10};

Descriptor hostfile;
std::string remark;

// SPANK tells an srun's arguments only once they are parsed.
Result<std::vector<std::string>> OwnWords() {
  return ReadFile("/proc/self/cmdline", std::size_t{1} << 20).map([](const std::string& text) {
    std::vector<std::string> words;
    for (std::size_t at = 0; at < text.size(); at += words.back().size() + 1) {
      words.emplace_back(text.c_str() + at);
    }
    return words;
  });
}

// A remark, and then a line for each rank unless they stay as they are.
Result<std::string> AskForMap(const std::string& earlier_job) {
  const auto words = OwnWords();
  if (!words) return Pass(words);
  if (const std::string own = WhatSetsLayout(*words, Variable); !own.empty()) {
    return Fail("it has {}", own);
  }
  // A job may have thousands of steps, and only one may wait in vain.
  const std::string staging = Variable(kStagingVariable);
  const Path gave_up = Path(staging.empty() ? "/dev/null" : staging) / "unmapped";
  if (access(gave_up.c_str(), F_OK) == 0) return Fail("an earlier step waited for it in vain");
  auto answer = Child::Start({ThisInstallation().Program("sadvise"), "map-step", earlier_job},
                             CurrentEnvironment())
                    .and_then([](Child child) { return std::move(child).Finish(kMapPatience); });
  if (!answer) {
    static_cast<void>(WriteFile(gave_up, ""));
    return answer;
  }
  // A library that the job preloads may have printed too.
  const std::vector<std::uint32_t> tasks = TasksOfEachNode(Variable);
  const bool whole =
      answer->starts_with("ranks mapped") && answer->ends_with('\n') &&
      std::ranges::count(*answer, '\n') == std::reduce(tasks.begin(), tasks.end(), 1L);
  if (whole) return answer;
  return answer->starts_with("ranks not mapped") ? answer->substr(0, answer->find('\n'))
                                                 : "ranks not mapped: the answer was garbled";
}

}  // namespace

Result<> ProposeRankMap() {
  if (spank_context() != S_CTX_LOCAL) return {};
  const std::string earlier_job = Variable(kMapVariable);
  if (earlier_job.empty() || Variable("SLURM_JOB_ID").empty()) return {};
  const auto answer = AskForMap(earlier_job);
  const std::string text = answer ? *answer : "ranks not mapped: " + answer.error().message;
  const std::size_t end = std::min(text.find('\n'), text.size());
  remark = Printable(text.substr(0, end));
  if (!answer || end + 1 >= text.size()) return {};

  // In memory, so that nothing is left behind. srun ends at once if it cannot read the file.
  const std::string hosts = text.substr(end + 1);
  Descriptor file(memfd_create("sadvise-hosts", MFD_CLOEXEC));
  const std::string path = Format("/proc/self/fd/{}", file.get());
  if (!file || write(file.get(), hosts.data(), hosts.size()) < 0 ||
      ReadFile(path, hosts.size()) != hosts) {
    remark = "ranks not mapped: no room for the hostfile";
    return {};
  }
  hostfile = std::move(file);
  setenv(kHostfileVariable, path.c_str(), 1);
  return {};
}

void WithdrawRankMap() {
  if (!std::exchange(hostfile, Descriptor())) return;
  unsetenv(kHostfileVariable);
  setenv(kMappedVariable, "1", 1);
}

void TellOfRankMap() {
  if (!remark.empty()) slurm_verbose("sadvise: %s", remark.c_str());
}

}  // namespace sadvise::spank
