// Which system headers a folder may use. The build itself checks the arrows between our folders.
#include <gtest/gtest.h>

#include <algorithm>

#include "common/base/text.h"
#include "tests/support/shell.h"

namespace sadvise {
namespace {

using Prefixes = std::vector<std::string_view>;

// Calls `check` with the file and the header, quotes or brackets included, of each #include.
void ForEachInclude(const char* folder,
                    const std::function<void(const Path&, std::string_view)>& check) {
  for (const auto& entry : std::filesystem::recursive_directory_iterator(SourceFolder() / folder)) {
    const std::string text = TextOf(entry.path());
    for (const std::string_view line : Split(text, "\n")) {
      if (line.starts_with("#include ")) check(entry.path(), Split(line, " ").at(1));
    }
  }
}

bool StartsWithAny(std::string_view text, const Prefixes& prefixes) {
  return std::ranges::any_of(prefixes,
                             [&](std::string_view prefix) { return text.starts_with(prefix); });
}

void ExpectNone(const char* folder, const Prefixes& forbidden) {
  ForEachInclude(folder, [&](const Path& file, std::string_view header) {
    EXPECT_FALSE(StartsWithAny(header.substr(1), forbidden)) << file << " includes " << header;
  });
}

TEST(Includes, OnlyThePartsThatNeedThemSeeSlurmOrCuda) {
  for (const char* folder : {"advisor", "common", "profiler"}) ExpectNone(folder, {"slurm/"});
  for (const char* folder :
       {"advisor", "plugin", "common", "profiler/node", "profiler/nvml", "profiler/inject/core"}) {
    ExpectNone(folder, {"cuda", "cupti"});
  }
}

TEST(Includes, TheModelsAndDecisionsTouchNoFileOrClock) {
  for (const char* folder : {"advisor/model", "advisor/placement", "advisor/record",
                             "advisor/assess", "advisor/fabric"}) {
    if (std::string_view(folder) != "advisor/fabric")
      ExpectNone(folder, {"cstdio"});  // for scotch.h
    ExpectNone(folder, {"chrono", "ctime", "filesystem", "fstream", "iostream", "random", "sys/",
                        "thread", "unistd", "common/protocol/channel",
                        "common/protocol/site_config", "common/base/child", "common/base/clock",
                        "common/base/files", "common/profile/staging_folder"});
  }
}

}  // namespace
}  // namespace sadvise
