// replay_profile SUMMARY: stands in for a GPU program where there is no GPU, or no CUDA toolkit. It
// takes as long as the recorded run took, and leaves that run's profile, marked as replayed, where
// the injected library would have left its own.
#include <unistd.h>

#include <cstdio>
#include <thread>

#include "common/base/clock.h"
#include "common/profile/staging_folder.h"
#include "common/profile/summary_io.h"

namespace sadvise {
namespace {

Result<> Replay(const NodeSummary& recorded) {
  const std::uint64_t shift_ns = UnixNs() - recorded.start_unix_ns;
  std::this_thread::sleep_for(
      std::chrono::nanoseconds(recorded.end_unix_ns - recorded.start_unix_ns));
  const char* staging = std::getenv(kStagingVariable);
  const char* trace = std::getenv(kTraceVariable);
  if (staging == nullptr || (trace != nullptr && trace == Name(TraceMode::kNone))) return {};
  for (ProcessSummary process : recorded.processes) {
    process.replayed = true;
    process.start_unix_ns += shift_ns;
    process.end_unix_ns += shift_ns;
    process.last_windows.clear();
    const std::string name =
        Format("{}{}.{}.json", kProcessFilePrefix, getpid(), process.start_unix_ns);
    if (auto written = WriteFile(Path(staging) / name, ToJson(process)); !written) return written;
  }
  return {};
}

}  // namespace
}  // namespace sadvise

int main(int argc, char** argv) {
  using namespace sadvise;  // NOLINT(google-build-using-namespace)
  if (argc != 2) return 2;
  const auto replayed =
      ReadFile(argv[1], kMaxSummaryBytes)
          .and_then([&](const std::string& text) { return ParseNodeSummary(text, argv[1]); })
          .and_then(Replay);
  if (!replayed) std::fprintf(stderr, "replay_profile: %s\n", replayed.error().message.c_str());
  return replayed ? 0 : 1;
}
