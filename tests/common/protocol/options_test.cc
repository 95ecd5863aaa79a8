#include "common/protocol/options.h"

#include <gmock/gmock.h>

#include "tests/support/errors.h"
#include "tests/support/golden.h"

namespace sadvise {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Options, AreReadInAnyCaseAndSpacing) {
  const JobOptions options = ParseJobOptions({{"offload", " Auto"},
                                              {"offload-paths", "CPU, batch,"},
                                              {"offload-size", "1e6"},
                                              {"offload-trace", "Full"}})
                                 .value();
  EXPECT_EQ(options.offload, Offload::kAuto);
  EXPECT_THAT(options.paths, ElementsAre(ExecutionPath::kBatch, ExecutionPath::kCpu));
  EXPECT_EQ(options.size, 1e6);
  EXPECT_EQ(options.trace, TraceMode::kFull);
}

TEST(Options, NamingAChoiceDeclaresItsPath) {
  EXPECT_THAT(ParseJobOptions({{"offload", "cpu"}})->paths, ElementsAre(ExecutionPath::kCpu));
  EXPECT_THAT(ParseJobOptions({{"offload", "auto"}})->paths, ElementsAre());
}

TEST(Options, AMistakeNamesTheOptionAndWhatWouldDo) {
  EXPECT_THAT(ErrorOf(ParseJobOptions({{"offload-paths", "cpu,fpga"}})),
              IsGolden("options/unknown path"));
  EXPECT_THAT(ErrorOf(ParseJobOptions({{"offload", "fast"}})), IsGolden("options/unknown choice"));
  for (const char* size : {"0", "-1", "nan", "inf", "4k", ""}) {
    EXPECT_THAT(ErrorOf(ParseJobOptions({{"offload-size", size}})),
                IsGolden(Format("options/size '{}'", size)));
  }
  EXPECT_THAT(ErrorOf(ParseJobOptions({{"offload-tag", std::string(129, 'x')}})),
              IsGolden("options/long tag"));
  EXPECT_THAT(ErrorOf(ParseJobOptions({{"offload", "\x1b[2J"}})), HasSubstr("'?[2J'"));
}

}  // namespace
}  // namespace sadvise
