// late_cupti LIBRARY ROUNDS [heap]: works for ROUNDS, then loads the CUPTI in LIBRARY and prints
// how many of 100 kernels that saw. Fails if its name gives another copy. With `heap`, it launches
// its graph through a pointer that it took before CUDA started.
#include <cupti.h>
#include <dlfcn.h>

#include <atomic>
#include <filesystem>
#include <memory>
#include <string>

#include "tests/workloads/kernels.h"

namespace {

void* cupti = nullptr;
std::atomic<int> seen = 0;

template <typename... Arguments>
int Call(const char* name, Arguments... arguments) {
  return reinterpret_cast<int (*)(Arguments...)>(dlsym(cupti, name))(arguments...);
}

void Expect(bool holds, const char* what) {
  if (holds) return;
  std::printf("failed: %s\n", what);
  std::exit(1);
}

void CUPTIAPI Lend(std::uint8_t** buffer, std::size_t* size, std::size_t* max_records) {
  *size = std::size_t{1} << 20;
  *buffer = static_cast<std::uint8_t*>(std::malloc(*size));
  *max_records = 0;
}

void CUPTIAPI TakeBack(CUcontext /*context*/, std::uint32_t /*stream*/, std::uint8_t* buffer,
                       std::size_t /*size*/, std::size_t used) {
  for (CUpti_Activity* record = nullptr;
       Call("cuptiActivityGetNextRecord", buffer, used, &record) == 0;) {
    if (record->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) ++seen;
  }
  std::free(buffer);
}

void CUPTIAPI Ignore(void* /*self*/, CUpti_CallbackDomain /*domain*/, CUpti_CallbackId /*id*/,
                     const void* /*data*/) {}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 3) return 2;
  const auto launch_graph =
      std::make_unique<void* volatile>(dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuGraphLaunch"));
  cudaStream_t stream = NewStream();
  cudaGraphExec_t graph = Capture(stream, [&] {
    for (int i = 0; i < 10; ++i) Launch(Nothing, 1, stream);
  });
  const auto replay = [&] {
    using GraphLaunch = cudaError_t (*)(cudaGraphExec_t, cudaStream_t);
    Check(
        (argc > 3 ? reinterpret_cast<GraphLaunch>(*launch_graph) : cudaGraphLaunch)(graph, stream));
  };
  for (int round = 0; round < std::stoi(argv[2]); ++round) {
    replay();
    if (round % 1000 == 0) Check(cudaStreamSynchronize(stream));
  }

  Check(cudaStreamSynchronize(stream));

  const std::filesystem::path path = argv[1];
  cupti = dlopen(path.c_str(), RTLD_NOW);
  Expect(cupti != nullptr && cupti == dlopen(path.filename().c_str(), RTLD_NOW), "its own copy");
  CUpti_SubscriberHandle handle = nullptr;
  const int subscribed = Call("cuptiSubscribe", &handle, Ignore, nullptr);
  Expect(subscribed == 0, ("subscribing, error " + std::to_string(subscribed)).c_str());
  Expect(Call("cuptiActivityRegisterCallbacks", Lend, TakeBack) == 0 &&
             Call("cuptiActivityEnable", CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) == 0,
         "enabling");
  for (int i = 0; i < 100; ++i) Launch(Nothing, 1, stream);
  Check(cudaDeviceSynchronize());
  Call("cuptiActivityFlushAll", CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
  std::printf("seen %d\n", seen.load());
  replay();
  Check(cudaStreamSynchronize(stream));
}
