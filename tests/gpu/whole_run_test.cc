// A sampled run must come to what a full trace of the same work does.
#include <gmock/gmock.h>

#include <iostream>

#include "tests/support/profiled.h"

namespace sadvise {
namespace {

double BytesCopied(const Profiled& run) {
  double bytes = 0;
  for (const Json& way : run.report.at("estimated_totals").at("copies"))
    bytes += way.at("bytes").get<double>();
  return bytes;
}

class WholeRun : public testing::TestWithParam<const char*> {};

TEST_P(WholeRun, SampledGivesTheVerdictAndKernelTimeOfFull) {
  const std::string command = Format(
      "python3 {} {} 6", Quoted(SourceFolder() / "tests/workloads/whole_runs.py"), GetParam());
  const Profiled sampled = Profile(command);
  if (sampled.ran.err.find("ModuleNotFoundError") != std::string::npos)
    GTEST_SKIP() << sampled.ran.err;
  const Profiled full = Profile(command, "--trace full");
  ASSERT_EQ(sampled.ran.exit_code, 0) << sampled.ran;
  ASSERT_EQ(full.ran.exit_code, 0) << full.ran;
  const auto kernel_ns = [](const Profiled& run) {
    return run.report.at("estimated_totals").at("kernels").at("ns").get<double>();
  };
  EXPECT_NE(sampled.report.at("verdict"), "unknown");
  EXPECT_EQ(sampled.report.at("verdict"), full.report.at("verdict"))
      << sampled.ran.err << full.ran.err;
  EXPECT_NEAR(kernel_ns(sampled), kernel_ns(full), kernel_ns(full) / 10);
  EXPECT_NEAR(BytesCopied(sampled), BytesCopied(full), BytesCopied(full) / 10 + 1e5);
  std::cout << Format("sampled and full: {:.3f} and {:.3f} s of kernels, {:.0f} and {:.0f} bytes\n",
                      kernel_ns(sampled) / 1e9, kernel_ns(full) / 1e9, BytesCopied(sampled),
                      BytesCopied(full));
}

INSTANTIATE_TEST_SUITE_P(Sight, WholeRun,
                         testing::Values("ddp", "phases", "graphs", "streams", "managed",
                                         "molecules"),
                         [](const auto& program) { return program.param; });

}  // namespace
}  // namespace sadvise
