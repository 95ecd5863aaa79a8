// The walls between the parts, as docs/architecture.md draws them.
#include <gtest/gtest.h>

#include <algorithm>

#include "profiler/format/text.h"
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

void ExpectOursOnlyFrom(const char* folder, const Prefixes& allowed) {
  ForEachInclude(folder, [&](const Path& file, std::string_view header) {
    const bool ours = header.starts_with('"') && header.find('/') != std::string_view::npos;
    EXPECT_TRUE(!ours || StartsWithAny(header.substr(1), allowed))
        << file << " includes " << header;
  });
}

void ExpectNone(const char* folder, const Prefixes& forbidden) {
  ForEachInclude(folder, [&](const Path& file, std::string_view header) {
    EXPECT_FALSE(StartsWithAny(header.substr(1), forbidden)) << file << " includes " << header;
  });
}

TEST(Includes, DataMovesOneWay) {
  ExpectOursOnlyFrom("profiler", {"profiler/"});
  ExpectOursOnlyFrom("profiler/format", {"profiler/format/"});
  ExpectOursOnlyFrom("profiler/reduce", {"profiler/format/", "profiler/reduce/"});
  ExpectOursOnlyFrom("plugin", {"plugin/", "profiler/format/"});
  ExpectOursOnlyFrom("advisor",
                     {"advisor/", "profiler/format/", "profiler/reduce/", "plugin/protocol/"});
  ExpectOursOnlyFrom("advisor/model",
                     {"advisor/model/", "advisor/fabric/", "profiler/format/", "profiler/reduce/"});
  ExpectOursOnlyFrom("advisor/decide", {"advisor/decide/", "advisor/model/", "advisor/fabric/",
                                        "advisor/policy/policy.h", "advisor/policy/pattern.h",
                                        "plugin/protocol/", "profiler/format/"});
}

TEST(Includes, OnlyThePartsThatNeedThemSeeSlurmOrCuda) {
  for (const char* folder : {"advisor", "profiler", "plugin/protocol"})
    ExpectNone(folder, {"slurm/"});
  for (const char* folder :
       {"advisor", "plugin", "profiler/format", "profiler/reduce", "profiler/node"}) {
    ExpectNone(folder, {"cuda", "cupti"});
  }
}

TEST(Includes, TheModelsAndDecisionsTouchNoFileOrClock) {
  for (const char* folder : {"advisor/model", "advisor/decide", "advisor/fabric"}) {
    if (std::string_view(folder) != "advisor/fabric")
      ExpectNone(folder, {"cstdio"});  // for scotch.h
    ExpectNone(folder, {"chrono", "ctime", "filesystem", "fstream", "iostream", "random", "sys/",
                        "thread", "unistd", "plugin/protocol/channel",
                        "plugin/protocol/site_config", "profiler/format/child",
                        "profiler/format/clock", "profiler/format/files", "profiler/format/stage"});
  }
}

}  // namespace
}  // namespace sadvise
