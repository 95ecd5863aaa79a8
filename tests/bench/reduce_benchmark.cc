// Prints how many events a second of CPU time the reducer takes. The target is 3 million.
#include <cstdio>
#include <ctime>

#include "common/reduce/reducer.h"

namespace sadvise {
namespace {

constexpr std::uint64_t kBuffers = 1000;
constexpr std::uint64_t kStepsInBuffer = 2500;
constexpr std::uint64_t kStepNs = 10'000;

// As CUPTI hands them over: a buffer's calls, and then its work on the device.
std::uint64_t Feed(reduce::Reducer& reducer, const std::vector<std::string>& names) {
  for (std::uint64_t first = 1; first < kBuffers * kStepsInBuffer; first += kStepsInBuffer) {
    for (std::uint64_t step = first; step < first + kStepsInBuffer; ++step) {
      const std::uint64_t ns = step * kStepNs;
      reducer.Add(reduce::CallEvent{.time = {ns, ns + 2000}, .kind = CallKind::kCopy});
      reducer.Add(reduce::CallEvent{.time = {ns + 3000, ns + 5000}, .kind = CallKind::kLaunch});
    }
    for (std::uint64_t step = first; step < first + kStepsInBuffer; ++step) {
      const std::uint64_t ns = step * kStepNs;
      reducer.Add(reduce::CopyEvent{.time = {ns + 1000, ns + 2500}, .bytes = 64U << (step % 16)});
      reducer.Add(reduce::KernelEvent{.time = {ns + 4000, ns + 6000 + step * 7919 % 6000},
                                      .queue = {.stream = static_cast<std::uint32_t>(step % 4)},
                                      .name = names[step % names.size()],
                                      .blocks = 1U << (step % 12)});
    }
  }
  return 4 * kBuffers * kStepsInBuffer;
}

}  // namespace
}  // namespace sadvise

int main() {
  std::vector<std::string> names(200, std::string(120, 'k'));
  for (std::size_t i = 0; i < names.size(); ++i) names[i] += std::to_string(i);
  sadvise::reduce::Reducer reducer;
  const std::clock_t start = std::clock();
  const auto events = static_cast<double>(sadvise::Feed(reducer, names));
  const sadvise::Trace trace = reducer.Snapshot(std::uint64_t{1} << 60);
  const double rate = events * CLOCKS_PER_SEC / static_cast<double>(std::clock() - start);
  std::printf("%.1f million events a second\n", rate / 1e6);
  return rate >= 3e6 && trace.dropped == 0 ? 0 : 1;
}
