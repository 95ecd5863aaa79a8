// What a job is written in, so that advice can be given in its terms.
#pragma once

#include "common/profile/run.h"

namespace sadvise::model {

enum class Framework : std::uint8_t { kCuda, kPytorch, kCupy, kJax, kOpenmp, kOpenacc };
constexpr auto NamesOf(Framework /*tag*/) {
  return Names("cuda", "pytorch", "cupy", "jax", "openmp", "openacc");
}

// From the libraries that made its calls, and the marks that compilers leave in kernels' names.
Framework FrameworkOf(const Trace& trace);
// Where those tell nothing, from the stacks of its threads.
Framework FrameworkOf(const Run& run);

constexpr bool IsInterpreted(Framework framework) {
  return framework == Framework::kPytorch || framework == Framework::kCupy ||
         framework == Framework::kJax;
}

// The share of the listed kernels' time that is in tuned libraries such as cuBLAS and cuDNN.
double LibraryShare(const Trace& trace);

// One sentence for each framework.
struct Wordings {
  const char* cuda;
  const char* pytorch;
  const char* cupy;
  const char* jax;
  const char* openmp;
  const char* openacc;

  const char* For(Framework framework) const {
    return std::array{cuda, pytorch, cupy, jax, openmp, openacc}.at(
        static_cast<std::size_t>(framework));
  }
};

}  // namespace sadvise::model
