// What sadvise's hooks add to a call of the driver, on a real GPU. Run it under `sadvise run`.
//
// Two processes that run the same loop differ by 3 %, which is more than the hooks cost. So one
// process calls the hook and the driver's own function in turns. It keeps the driver's addresses on
// its heap, where sadvise does not replace them.
#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <vector>

#include "common/base/dynamic_symbol.h"

namespace sadvise {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int kCallsInATurn = 50;
constexpr std::chrono::seconds kWarmUp{2};  // outlasts the first window
constexpr std::chrono::seconds kMeasuring{2};
constexpr const char* kEmptyKernel =
    ".version 7.0\n.target sm_75\n.address_size 64\n.visible .entry nothing() { ret; }";

template <typename... Arguments>
using DriverFunction = int (*)(Arguments...);

template <typename... Arguments>
void Call(void* driver, const char* name, Arguments... arguments) {
  DriverFunction<Arguments...> function = nullptr;
  if (Bind(driver, name, function) && function(arguments...) == 0) return;
  std::fprintf(stderr, "%s failed; hook_cost needs a GPU\n", name);
  std::exit(1);
}

struct Functions {
  explicit Functions(void* driver) {
    Bind(driver, "cuLaunchKernel", launch);
    Bind(driver, "cuMemcpyHtoD_v2", upload);
  }
  DriverFunction<void*, int, int, int, int, int, int, int, void*, void**, void**> launch = nullptr;
  DriverFunction<std::uint64_t, const void*, std::size_t> upload = nullptr;
};

double Median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

int Measure() {
  void* driver = dlopen("libcuda.so.1", RTLD_NOW);
  const auto own = std::make_unique<Functions>(driver);
  void* context = nullptr;
  void* module = nullptr;
  void* kernel = nullptr;
  std::uint64_t device = 0;
  const std::vector<char> host(1024);
  Call(driver, "cuInit", 0);
  Call(driver, "cuDevicePrimaryCtxRetain", &context, 0);
  Call(driver, "cuCtxSetCurrent", context);
  Call(driver, "cuModuleLoadData", &module, kEmptyKernel);
  Call(driver, "cuModuleGetFunction", &kernel, module, "nothing");
  Call(driver, "cuMemAlloc_v2", &device, host.size());
  const Functions hooked(driver);

  const auto launch = [&](const Functions& through) {
    return through.launch(kernel, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, nullptr);
  };
  const auto upload = [&](const Functions& through) {
    return through.upload(device, host.data(), host.size());
  };
  const auto turn_ns = [&](const auto& call, const Functions& through) {
    const auto start = Clock::now();
    for (int i = 0; i < kCallsInATurn; ++i) {
      if (call(through) != 0) std::abort();
    }
    const std::chrono::duration<double, std::nano> time = Clock::now() - start;
    Call(driver, "cuCtxSynchronize");
    return time.count() / kCallsInATurn;
  };
  const auto compare = [&](const char* name, const auto& call, bool is_hooked) {
    std::vector<double> bare;
    std::vector<double> added;
    for (const auto end = Clock::now() + kMeasuring; Clock::now() < end;) {
      const double first = turn_ns(call, *own);
      const double middle = turn_ns(call, hooked) + turn_ns(call, hooked);
      bare.push_back((first + turn_ns(call, *own)) / 2);
      added.push_back(middle / 2 - bare.back());
    }
    std::printf("%s, %s: %.0f ns, and %.1f ns more (%.2f %%), in %zu rounds\n", name,
                is_hooked ? "hooked" : "not hooked", Median(bare), Median(added),
                100 * Median(added) / Median(bare), bare.size());
  };
  for (const auto end = Clock::now() + kWarmUp; Clock::now() < end;) {
    turn_ns(launch, hooked);
    turn_ns(upload, hooked);
  }
  compare("an empty launch", launch, own->launch != hooked.launch);
  compare("an upload of 1 KiB", upload, own->upload != hooked.upload);
  return 0;
}

}  // namespace
}  // namespace sadvise

int main() { return sadvise::Measure(); }
