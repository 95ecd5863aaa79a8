#include "common/protocol/messages.h"

#include <gmock/gmock.h>

#include "tests/support/errors.h"
#include "tests/support/golden.h"

namespace sadvise {
namespace {

Request Awkward() {
  return {.uid = 4'000'000'000,
          .options = {{"offload", "auto"}, {"offload-tag", "a=b"}},
          .script = "#!/bin/sh\nend\n\xff\xfe",
          .arguments = {"", "end", "uid=0"},
          .memory_per_node_mb = std::uint64_t{1} << 40};
}

TEST(Messages, CarryAnyTextUnchanged) {
  const Request read = ParseRequest(Serialise(Awkward())).value();
  EXPECT_EQ(read.uid, Awkward().uid);
  EXPECT_EQ(read.options, Awkward().options);
  EXPECT_EQ(read.script, Awkward().script);
  EXPECT_EQ(read.arguments, Awkward().arguments);
  EXPECT_EQ(read.memory_per_node_mb, Awkward().memory_per_node_mb);
}

TEST(Messages, OneThatIsCutAnywhereIsRefused) {
  const std::string whole = Serialise(Edit{.move = {"cpu", 1, 16}, .environment = {{"A", "end"}}});
  EXPECT_EQ(ParseEdit(whole)->move.cpus_per_task, 16);
  for (std::size_t size = 0; size < whole.size(); ++size) {
    EXPECT_FALSE(ParseEdit(whole.substr(0, size))) << size;
  }
}

TEST(Messages, AFieldOfANewerPeerIsSkippedAndABadNumberIsNot) {
  using namespace std::string_literals;
  EXPECT_EQ(ParseEdit("sadvise/1\0future=1\0token=t\0end\0"s)->token, "t");
  EXPECT_THAT(ErrorOf(ParseEdit("sadvise/1\0tasks=-1\0end\0"s)), IsGolden("channel/bad value"));
  EXPECT_THAT(ErrorOf(ParseEdit("sadvise/2\0end\0"s)), IsGolden("channel/other version"));
}

TEST(Messages, NothingIsSaidWhereAScriptReadsTheJobId) {
  Request request = Awkward();
  EXPECT_EQ(MessageFor(request, "moved"), "sadvise: moved");
  request.submit_line = "sbatch --parsable job.sh";
  EXPECT_EQ(MessageFor(request, "moved"), "");
  request.submit_line = "sbatch job.sh";
  request.script = "#SBATCH -n1  --parsa\n";
  EXPECT_EQ(MessageFor(request, "moved"), "");
  EXPECT_EQ(MessageFor({}, "moved"), "");
}

}  // namespace
}  // namespace sadvise
