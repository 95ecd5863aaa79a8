#include "tests/support/profiled.h"

#include <gmock/gmock.h>

#include "advisor/history/parts.h"
#include "common/profile/summary_io.h"
#include "tests/workloads/known_counts.h"

namespace sadvise {

Profiled Profile(const std::string& command, const std::string& options) {
  const Scratch scratch;
  const Ran ran = scratch.Shell(Format("sadvise run -o profile {} -- {}", options, command));
  const std::vector<Path> parts = history::PartsIn(scratch.path() / "profile");
  if (parts.empty()) throw std::runtime_error("no profile: " + testing::PrintToString(ran));
  return {ran, ParseNodeSummary(TextOf(parts.front()), "profile").value(),
          Json::parse(scratch.Shell("sadvise report --format json profile").out)};
}

std::optional<std::string> ApptainerCommand(const Scratch& scratch) {
  const std::string command = Format(
      "apptainer --silent exec --userns --cleanenv --pwd / --bind /usr,/etc --bind {} "
      "--bind {} {}/box ",
      Quoted(BuildFolder() / "tests"), Quoted(Fixture("")), scratch.path().string());
  const Ran ran = scratch.Shell("mkdir -p box/{usr,etc} && ln -s usr/{bin,lib,lib64} box && " +
                                command + "/bin/true");
  return ran.exit_code == 0 ? std::optional(command) : std::nullopt;
}

void ExpectKnownCounts(const Json& report, double event_ns) {
  using namespace known;  // NOLINT(google-build-using-namespace)
  const Json& totals = report.at("totals");
  const auto expect = [](const Json& tally, std::uint64_t count, std::uint64_t bytes_each) {
    EXPECT_EQ(tally.at("count"), count);
    EXPECT_EQ(tally.at("bytes"), count * bytes_each);
  };
  EXPECT_EQ(totals.at("kernels").at("count"), kLongKernels + kGraphNodes * kGraphReplays);
  EXPECT_EQ(totals.at("graph_kernels").at("count"), kGraphNodes * kGraphReplays);
  expect(totals.at("copies").at("h2d"), kUploadsOfEach * std::uint64_t{2}, kPageableBytes);
  expect(totals.at("copies").at("d2h"), kDownloads, kPinnedBytes);
  expect(totals.at("copies").at("d2d"), kDeviceCopies, kPageableBytes);
  expect(totals.at("memsets"), kDeviceCopies, kPageableBytes);
  EXPECT_EQ(totals.at("streams"), 3);
  EXPECT_EQ(report.at("dropped"), 0);
  EXPECT_NEAR(totals.at("kernels").at("ns").get<double>(), event_ns, event_ns * 0.02);

  std::vector<std::string> repeats;
  for (const Json& repeat : report.at("repeats")) {
    repeats.push_back(Format("{} {}", repeat.at("content").dump(), repeat.at("count").dump()));
  }
  EXPECT_THAT(repeats,
              testing::UnorderedElementsAre(Format("\"identical\" {}", kUploadsOfEach - 1),
                                            Format("\"host_modified\" {}", kUploadsOfEach - 1)));
}

double NumberAfter(const std::string& label, const std::string& output) {
  const std::size_t start = output.find(label);
  if (start == std::string::npos) throw std::runtime_error(Format("no {} in: {}", label, output));
  return std::stod(output.substr(start + label.size()));
}

}  // namespace sadvise
