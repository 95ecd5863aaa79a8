// The libraries that are loaded into other people's processes.
#include <gmock/gmock.h>

#include "common/base/text.h"
#include "tests/support/shell.h"

namespace sadvise {
namespace {

using testing::AnyOf;
using testing::StartsWith;

struct Guest {
  const char* library;
  const char* folder;
};

void PrintTo(const Guest& guest, std::ostream* stream) { *stream << guest.library; }

class GuestLibrary : public testing::TestWithParam<Guest> {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(library_)) GTEST_SKIP() << library_ << " was not built";
  }

  std::string Ask(const std::string& tool, const std::string& filter) const {
    return Scratch().Shell(Format("{} {} | {}", tool, Quoted(library_), filter)).out;
  }

  Path library_ = BuildFolder() / "lib" / GetParam().library;
};

TEST_P(GuestLibrary, ExportsItsEntryPointsAndNothingElse) {
  const std::string map = TextOf(SourceFolder() / GetParam().folder / "exports.map");
  auto listed = Split(map, " \n;{}");
  std::erase_if(listed, [](std::string_view word) { return word == "*" || word.ends_with(':'); });
  const std::string exported = Ask("nm -D --defined-only", "cut -d' ' -f3");
  EXPECT_THAT(Split(exported, "\n"), testing::UnorderedElementsAreArray(listed));
}

TEST_P(GuestLibrary, NeedsOnlyGlibc) {
  const std::string needed = Ask("objdump -p", "awk '$1 == \"NEEDED\" { print $2 }'");
  EXPECT_THAT(needed, testing::HasSubstr("libc.so.6"));
  for (const std::string_view name : Split(needed, "\n")) {
    EXPECT_THAT(std::string(name), AnyOf("libc.so.6", "libm.so.6", StartsWith("ld-linux")));
  }
}

TEST_P(GuestLibrary, BindsEverySymbolAsItLoads) {
  EXPECT_EQ(Ask("readelf -d", "grep -c BIND_NOW"), "1\n");
}

INSTANTIATE_TEST_SUITE_P(Exports, GuestLibrary,
                         testing::Values(Guest{"libsadvise_inject.so", "profiler/inject"},
                                         Guest{"libsadvise_remedies.so", "plugin/remedies"},
                                         Guest{"slurm/sadvise_lua.so", "plugin/lua"},
                                         Guest{"slurm/spank_sadvise.so", "plugin/spank"},
                                         Guest{"slurm/job_submit_sadvise.so",
                                               "plugin/job_submit"}));

}  // namespace
}  // namespace sadvise
