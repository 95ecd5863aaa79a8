#include "common/protocol/options.h"

#include <gmock/gmock.h>

#include "tests/support/errors.h"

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
  EXPECT_EQ(ErrorOf(ParseJobOptions({{"offload-paths", "cpu,fpga"}})),
            "--offload-paths: 'fpga' is unknown; use gpu, batch, cpu or shared");
  for (const char* size : {"0", "-1", "nan", "inf", "4k", ""}) {
    EXPECT_THAT(ErrorOf(ParseJobOptions({{"offload-size", size}})), HasSubstr("is no size"));
  }
  EXPECT_THAT(ErrorOf(ParseJobOptions({{"offload-tag", std::string(129, 'x')}})),
              HasSubstr("use 1 to 128"));
  EXPECT_THAT(ErrorOf(ParseJobOptions({{"offload", "\x1b[2J"}})), HasSubstr("'?[2J'"));
}

}  // namespace
}  // namespace sadvise
