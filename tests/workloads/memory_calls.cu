// memory_calls SCENE: prints what the driver makes of copies and allocations, legal or not. The
// output must be the same with sadvise's remedies as without. `random SEED` is a seeded sequence of
// calls.
#include <cuda.h>
#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <map>
#include <random>
#include <string>
#include <thread>
#include <vector>

#include "cuda_calls.h"

namespace {

using Bytes = std::vector<unsigned char>;
constexpr std::size_t kLarge = 24 << 20;

__global__ void Stir(unsigned char* bytes, std::size_t count, unsigned salt) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < count) bytes[i] = bytes[i] * 5 + salt + i;
}

// Gives up after so many cycles.
__global__ void Await(const volatile unsigned char* flag, std::int64_t cycles) {
  const auto start = clock64();
  while (*flag == 0 && clock64() - start < cycles) {
  }
}

std::size_t Digest(const unsigned char* bytes, std::size_t count) {
  return std::hash<std::string_view>()({reinterpret_cast<const char*>(bytes), count});
}

void Say(const char* what, std::size_t value) {
  std::printf("%s %zu\n", what, value);
  cudaGetLastError();
}

std::size_t DigestOnDevice(const unsigned char* device, std::size_t count) {
  Bytes host(count);
  Check(cudaMemcpy(host.data(), device, count, cudaMemcpyDeviceToHost));
  return Digest(host.data(), count);
}

// Returns an address that has just been freed, and that a cache would now hold.
unsigned char* Churn(std::size_t bytes = kLarge) {
  unsigned char* block = nullptr;
  for (int round = 0; round < 4; ++round) {
    block = OnDevice<unsigned char>(bytes);
    Check(cudaMemset(block, 7, bytes));
    Check(cudaFree(block));
  }
  return block;
}

std::size_t RandomCalls(unsigned seed) {
  std::mt19937 random(seed);
  constexpr std::array<std::size_t, 5> kSizes{4096, 1 << 20, (3 << 20) + 17, 9 << 20,
                                              (37 << 20) + 1};
  cudaStream_t blocking = nullptr;
  Check(cudaStreamCreate(&blocking));
  const std::array<cudaStream_t, 4> streams{nullptr, cudaStreamPerThread, blocking, NewStream()};
  Bytes host(kSizes.back());
  for (std::size_t at = 0; at < host.size(); at += 61) host[at] = random();
  struct Buffer {
    unsigned char* device = nullptr;
    std::size_t size = 0;
    cudaStream_t stream = nullptr;  // on which all its work is ordered
  };
  std::array<Buffer, 4> buffers;
  std::size_t digest = 0;
  for (int step = 0; step < 150; ++step) {
    auto& [device, size, stream] = buffers.at(random() % buffers.size());
    if (device == nullptr || random() % 6 == 0) {
      Check(cudaFree(device));
      size = kSizes.at(random() % kSizes.size());
      device = OnDevice<unsigned char>(size);
      stream = streams.at(random() % streams.size());
      Check(cudaMemsetAsync(device, step, size, stream));
    }
    const std::size_t skip = random() % 2 * (random() % (size / 2));
    const std::size_t bytes = size - skip - random() % 2 * (random() % (size / 4));
    unsigned char* at = host.data() + random() % (host.size() - bytes + 1);
    const unsigned action = random() % 7;
    const bool uploads = action % 2 == 0;
    void* to = uploads ? device + skip : at;
    const void* from = uploads ? at : device + skip;
    const cudaMemcpyKind kind = action >= 2 ? cudaMemcpyDefault
                                : uploads   ? cudaMemcpyHostToDevice
                                            : cudaMemcpyDeviceToHost;
    if (action == 6) {
      Launch(Stir, size, stream, device, size, static_cast<unsigned>(random()));
    } else if (action >= 4) {
      Check(cudaMemcpy2DAsync(to, 512, from, 512, 500, bytes / 512, kind, stream));
    } else if (stream == streams.back() || random() % 2 == 0) {
      Check(cudaMemcpyAsync(to, from, bytes, kind, stream));
    } else {
      Check(cudaMemcpy(to, from, bytes, kind));  // the legacy stream orders it among the others
    }
    if (!uploads) digest = digest * 31 + Digest(at, bytes);
    at[bytes - 1] ^= step;  // a pageable buffer is the job's again as soon as the call returns
  }
  return digest;
}

void Threads() {
  std::array<std::size_t, 4> digests{};
  std::vector<std::thread> threads;
  for (unsigned i = 0; i < digests.size(); ++i)
    threads.emplace_back([&, i] { digests.at(i) = RandomCalls(100 + i); });
  for (std::thread& thread : threads) thread.join();
  for (const std::size_t digest : digests) Say("digest", digest);
}

void Errors() {
  Bytes host(2 * kLarge, 1);
  auto* device = OnDevice<unsigned char>(kLarge);
  Check(cudaMemcpy(device, host.data(), kLarge, cudaMemcpyHostToDevice));
  host.assign(2 * kLarge, 2);
  Say("too long", cudaMemcpy(device, host.data(), 2 * kLarge, cudaMemcpyHostToDevice));
  Say("untouched", DigestOnDevice(device, kLarge));
  Say("null", cudaMemcpy(device, nullptr, kLarge, cudaMemcpyHostToDevice));
  Say("freed twice", cudaFree(Churn()));
  Say("freed inside", cudaFree(device + 4096));
  Say("copy to freed", cudaMemcpy(Churn(), host.data(), kLarge, cudaMemcpyHostToDevice));
  Say("fill of freed", cudaMemset(Churn(), 0, kLarge));
  cudaPointerAttributes attributes{};
  Check(cudaPointerGetAttributes(&attributes, Churn()));
  Say("type of freed", attributes.type);
  Churn();
  Say("fresh", DigestOnDevice(OnDevice<unsigned char>(kLarge), kLarge));
  Churn();
  Launch(Stir, 1, nullptr, static_cast<unsigned char*>(nullptr), std::size_t{1}, 0U);
  Say("fault", cudaDeviceSynchronize());
  Say("copy after it", cudaMemcpy(device, host.data(), kLarge, cudaMemcpyHostToDevice));
  Say("allocation after it", cudaMalloc(&device, kLarge));
}

// Other processes must leave the GPU alone meanwhile.
void FreeMemory() {
  constexpr std::size_t kGiB = 1 << 30;
  std::size_t before = 0;
  std::size_t after = 0;
  std::size_t total = 0;
  Churn(kGiB);
  Check(cudaMemGetInfo(&before, &total));
  Churn(kGiB);
  Check(cudaMemGetInfo(&after, &total));
  Say("missing", before - after);
  void* all = nullptr;
  Churn(kGiB);
  Say("all of it", cudaMalloc(&all, before - kGiB / 2));
  Check(cudaFree(all));
  Churn(kGiB);
  std::size_t pitch = 0;
  Say("in rows", cudaMallocPitch(&all, &pitch, 1 << 20, (before - kGiB / 2) >> 20));
  Say("more", cudaMalloc(&all, kGiB));
}

void Ordering() {
  Bytes host(kLarge, 1);
  auto* device = OnDevice<unsigned char>(kLarge);
  cudaStream_t waits = NewStream();
  cudaStream_t sends = NewStream();
  unsigned char* flag = device + kLarge - 1;
  Check(cudaMemset(device, 0, kLarge));
  Check(cudaDeviceSynchronize());
  const auto launched = std::chrono::steady_clock::now();
  Launch(Await, 1, waits, flag, std::int64_t{8'000'000'000});
  Check(cudaMemcpyAsync(device, host.data(), kLarge, cudaMemcpyHostToDevice, sends));
  Check(cudaDeviceSynchronize());
  const std::chrono::duration<double> waited = std::chrono::steady_clock::now() - launched;
  Say("the copy waited for a kernel that waited for it", waited.count() > 3 ? 1 : 0);

  const auto fill = [](void* bytes) {
    usleep(50'000);
    static_cast<Bytes*>(bytes)->assign(kLarge, 9);
  };
  cudaStream_t blocking = nullptr;
  Check(cudaStreamCreate(&blocking));
  Check(cudaLaunchHostFunc(blocking, fill, &host));
  Check(cudaMemcpy(device, host.data(), kLarge, cudaMemcpyHostToDevice));
  Say("after a host function", DigestOnDevice(device, kLarge));

  Churn();
  auto* block = OnDevice<unsigned char>(kLarge);
  Check(cudaMemsetAsync(block, 0, 1, waits));
  Launch(Await, 1, waits, block, std::int64_t{200'000'000});
  Check(cudaFree(block));
  Say("a release waits", cudaStreamQuery(waits));
}

void Captures() {
  Bytes host(kLarge, 3);
  auto* device = OnDevice<unsigned char>(kLarge);
  cudaStream_t stream = NewStream();
  Churn();
  auto* block = OnDevice<unsigned char>(kLarge);
  cudaGraph_t graph = nullptr;
  Check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
  Say("captured copy",
      cudaMemcpyAsync(device, host.data(), kLarge, cudaMemcpyHostToDevice, stream));
  Say("release", cudaFree(block));
  Launch(Stir, kLarge, stream, device, kLarge, 1U);
  Say("end", cudaStreamEndCapture(stream, &graph));
  cudaGraphExec_t runnable = nullptr;
  Check(cudaGraphInstantiate(&runnable, graph));
  host.assign(kLarge, 4);
  Check(cudaGraphLaunch(runnable, stream));
  Check(cudaStreamSynchronize(stream));
  Say("replayed", DigestOnDevice(device, kLarge));
  Churn();
  Check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  Say("forbidden allocation", cudaMalloc(&block, kLarge));
  Say("end", cudaStreamEndCapture(stream, &graph));
  Say("afterwards", RandomCalls(1));
}

void Contexts() {
  Say("first", RandomCalls(2));
  Check(cudaDeviceReset());
  Say("after a reset", RandomCalls(3));
  for (int round = 0; round < 2; ++round) {
    CUcontext context = nullptr;
#if CUDA_VERSION >= 13000
    Say("made", cuCtxCreate(&context, nullptr, 0, 0));
#else
    Say("made", cuCtxCreate(&context, 0, 0));
#endif
    Say("in another context", RandomCalls(4));
    Say("destroyed", cuCtxDestroy(context));
  }
}

void Processes() {
  Say("before", RandomCalls(5));
  std::fflush(stdout);
  int status = 0;
  if (fork() == 0) {
    void* block = nullptr;
    _exit(cudaMalloc(&block, kLarge));
  }
  wait(&status);
  Say("child", status);
  auto* shared = OnDevice<unsigned char>(kLarge);
  cudaIpcMemHandle_t handle{};
  Say("handle", cudaIpcGetMemHandle(&handle, shared));
  Say("released", cudaFree(shared));
  Say("handle of freed", cudaIpcGetMemHandle(&handle, Churn()));
  Say("after", RandomCalls(6));
}

}  // namespace

int main(int argc, char** argv) {
  const std::map<std::string, void (*)()> scenes{
      {"threads", Threads},    {"errors", Errors},     {"free_memory", FreeMemory},
      {"ordering", Ordering},  {"captures", Captures}, {"contexts", Contexts},
      {"processes", Processes}};
  // Under compute-sanitizer, which is the one library that the driver loads.
  if (const char* remedies = std::getenv("LOAD_REMEDIES"); remedies != nullptr && cuInit(0) == 0)
    reinterpret_cast<int (*)()>(dlsym(dlopen(remedies, RTLD_NOW), "InitializeInjection"))();
  Check(cudaFree(nullptr));
  usleep(200'000);  // in which the remedies learn how many cores are idle
  if (argc == 2) scenes.at(argv[1])();
  for (int seed = 2; seed < argc; ++seed) Say("digest", RandomCalls(std::stoul(argv[seed])));
}
