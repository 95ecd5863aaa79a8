#include "advisor/model/framework.h"

#include <algorithm>

#include "advisor/model/stack_frames.h"
#include "common/base/text.h"

namespace sadvise::model {
namespace {

struct Mark {
  std::string_view text;
  Framework framework;
};

constexpr std::array kLibraries = std::to_array<Mark>({{"/libtorch", Framework::kPytorch},
                                                       {"/libc10", Framework::kPytorch},
                                                       {"/cupy", Framework::kCupy},
                                                       {"/xla_cuda", Framework::kJax},
                                                       {"/libomptarget", Framework::kOpenmp},
                                                       {"/libgomp-plugin", Framework::kOpenmp},
                                                       {"/libacc", Framework::kOpenacc}});

// These come first: NVIDIA's compilers run OpenMP on their OpenACC libraries.
constexpr std::array kKernels = std::to_array<Mark>({{"2at6native", Framework::kPytorch},
                                                     {"at::native", Framework::kPytorch},
                                                     {"cupy_", Framework::kCupy},
                                                     {"_fusion", Framework::kJax},
                                                     {"__omp_offloading", Framework::kOpenmp},
                                                     {"nvkernel_", Framework::kOpenmp}});

constexpr std::array kPackages = std::to_array<Mark>(
    {{"torch/", Framework::kPytorch}, {"cupy/", Framework::kCupy}, {"jax/", Framework::kJax}});

constexpr auto kTunedKernels =
    Names("gemm", "cutlass", "xmma", "nvjet", "cublas", "cudnn", "wgrad", "dgrad", "fmha", "flash",
          "syrk", "trsm", "potrf", "getrf", "geqr");

}  // namespace

Framework FrameworkOf(const Trace& trace) {
  for (const KernelGroup& kernel : trace.top_kernels) {
    for (const Mark& mark : kKernels) {
      if (Contains(kernel.name, mark.text)) return mark.framework;
    }
  }
  for (const SiteGroup& group : trace.sites) {
    for (const Frame& frame : group.site.frames) {
      const bool library = Contains(frame.module, ".so");
      for (const Mark& mark : kLibraries) {
        if (library && Contains(frame.module, mark.text)) return mark.framework;
      }
    }
  }
  return Framework::kCuda;
}

Framework FrameworkOf(const Run& run) {
  if (const Framework traced = FrameworkOf(run.critical); traced != Framework::kCuda) return traced;
  for (const Mark& mark : kPackages) {
    const auto marked = [&](const StackFrame& frame) {
      return FrameMark{mark.text}.Matches(frame);
    };
    if (std::ranges::any_of(run.host_profile.frames, marked)) return mark.framework;
  }
  return Framework::kCuda;
}

double LibraryShare(const Trace& trace) {
  double tuned_ns = 0;
  double all_ns = 0;
  for (const KernelGroup& kernel : trace.top_kernels) {
    if (IsCollective(kernel.name)) continue;
    const auto marks = [&](std::string_view mark) { return Contains(kernel.name, mark); };
    all_ns += static_cast<double>(kernel.tally.ns);
    if (std::ranges::any_of(kTunedKernels, marks)) tuned_ns += static_cast<double>(kernel.tally.ns);
  }
  return all_ns > 0 ? tuned_ns / all_ns : 0;
}

}  // namespace sadvise::model
