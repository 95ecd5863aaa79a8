#include "advisor/model/parallel_work.h"

#include <algorithm>

#include "advisor/model/kernel_names.h"
#include "advisor/model/stack_frames.h"
#include "common/base/text.h"
#include "common/base/units.h"

namespace sadvise::model {
namespace {

// On small arrays, the interpreter takes two to three times as long as NumPy does to prepare calls.
constexpr double kCallingForInterpreter = 0.4;

constexpr FrameMark kNumpy{"_multiarray_umath", ""};
constexpr FrameMark kGeneratedCode{"[generated code]", ""};
constexpr auto kInterpreters = std::to_array<FrameMark>({{"/python", ""}, {"/libpython", ""}});
constexpr auto kCLibraries = std::to_array<FrameMark>(
    {{"/libc.so", ""}, {"/libc-2", ""}, {"/libm.so", ""}, {"/libm-2", ""}, {"/libmvec", ""}});

constexpr auto kTensorMarks = std::to_array<FrameMark>({{"/libtorch_cpu", ""},
                                                        {"torch/nn/", ""},
                                                        {"torch/autograd/", ""},
                                                        {"jaxlib/", ""},
                                                        {"/libtensorflow", ""},
                                                        {"onnxruntime", ""},
                                                        {"/libdnnl", ""}});
constexpr auto kFactorisationMarks = std::to_array<FrameMark>({{"numpy/linalg/", ""},
                                                               {"scipy/linalg/", ""},
                                                               {"/liblapack", ""},
                                                               {"", "getrf"},
                                                               {"", "potrf"},
                                                               {"", "geqrf"},
                                                               {"", "syev"},
                                                               {"", "heev"},
                                                               {"", "gesdd"},
                                                               {"", "gesvd"}});
constexpr auto kFftMarks = std::to_array<FrameMark>(
    {{"numpy/fft/", ""}, {"scipy/fft/", ""}, {"pocketfft", ""}, {"/libfftw3", ""}, {"", "fftw_"}});
constexpr auto kProductMarks = std::to_array<FrameMark>(
    {{"openblas", ""}, {"/libmkl", ""}, {"/libblas", ""}, {"/libblis", ""}, {"", "gemm"}});
// These run their loops on threads of their own.
constexpr auto kThreadPoolMarks =
    std::to_array<FrameMark>({{"/libOpenMMCPU", ""}, {"/libOpenMMPME", ""}});

// Where the libraries of tensors, factorisations and FFTs compute. The rest of their time goes on
// calls, which a GPU makes no faster.
constexpr auto kKernelMarks = std::to_array<FrameMark>({kGeneratedCode,
                                                        {"/libdnnl", ""},
                                                        {"/liblapack", ""},
                                                        {"jaxlib/", ""},
                                                        {"/libtensorflow", ""},
                                                        {"onnxruntime", ""},
                                                        {"fft", ""},
                                                        {"", "dnnl"},
                                                        {"", "mkl_"},
                                                        {"", "AVX"},
                                                        {"", "vectorized"},
                                                        {"", "Sleef"},
                                                        {"", "_kernel"}});

// The compiled parts of NumPy and SciPy that work on whole arrays, and that CuPy has too.
constexpr auto kArrayModules = std::to_array<FrameMark>({{"numpy/random/", ""},
                                                         {"scipy/ndimage/", ""},
                                                         {"scipy/signal/", ""},
                                                         {"scipy/special/", ""},
                                                         {"scipy/interpolate/_rgi", ""},
                                                         {"scipy/interpolate/_ppoly", ""},
                                                         {"scipy/sparse/_sparsetools", ""},
                                                         {"scipy/spatial/_distance", ""}});
// In sosfilt and lfilter (a C function, or a C++ template), each value follows from the one before.
constexpr auto kRecurrences = std::to_array<FrameMark>(
    {{"scipy/signal/_sosfilt", ""}, {"_sigtools", "_filt"}, {"_sigtools", "4filtI"}});
// Parts of the names of NumPy's inner loops.
constexpr auto kNumpyLoops =
    Names("DOUBLE_", "FLOAT_", "HALF_", "LONG_", "INT_", "SHORT_", "BYTE_", "BOOL_", "simd", "svml",
          "contig", "strided", "sort", "partition", "introselect", "binsearch", "mapiter",
          "sum_of_products", "onzero", "boolean_subscript", "bincount", "arr_interp", "orrelate",
          "take", "PyArray_Take", "PyArray_Where", "PyArray_Repeat");
// And of what NumPy and Cython run once for each call, or for each Python object.
constexpr auto kCallFunctions =
    Names("PyUFunc_", "ufunc_generic", "NpyIter_", "npyiter_allocate", "npyiter_fill", "resolve",
          "promote", "Descr", "DType", "CanCast", "PyArray_FromAny", "dealloc", "_cache", "_wrap",
          "parse_arguments", "vectorcall", "_getitem", "_setitem", "prepare_index", "IsAligned",
          "PyDataMem_", "__Pyx_", "__pyx_pw_");

// The extension modules through which Python's own arrays reach BLAS and LAPACK.
constexpr auto kBlasWrappers =
    std::to_array<FrameMark>({{"numpy/", ""}, {"scipy/linalg/_f", ""}, {"_arpack", ""}});
constexpr auto kMatrixRoutines = Names("gemm", "syrk", "herk", "trsm", "trmm");

bool HasPart(const StackFrame& frame, std::span<const std::string_view> parts) {
  return std::ranges::any_of(parts, [&](auto part) { return Contains(frame.function, part); });
}

bool IsInterpreter(const StackFrame& frame) {
  return !frame.module.empty() && MatchesAny(kInterpreters, frame);
}

}  // namespace

bool IsThreaded(const StackGroup& stack) {
  return Seconds(stack.time.own_cpu_ns) > kThreadedCores * Seconds(stack.time.ns);
}

WorkReader::WorkReader(const HostProfile& profile) : profile_(profile) {
  std::uint64_t all_ns = 0;
  std::uint64_t named_ns = 0;
  std::uint64_t nameless_ns = 0;
  std::uint64_t in_loops_ns = 0;
  std::uint64_t in_runtime_ns = 0;
  for (const StackGroup& stack : profile.stacks) {
    all_ns += stack.time.ns;
    if (stack.frames.empty()) continue;
    const StackFrame& last = profile.frames[stack.frames.back()];
    if (kNumpy.Matches(last)) (last.function.empty() ? nameless_ns : named_ns) += stack.time.ns;
    if (!IsUnderOpenMp(stack)) continue;
    const bool in_runtime = MatchesAny(kOpenMpMarks, {.module = WorkingFrame(stack).module});
    (in_runtime ? in_runtime_ns : in_loops_ns) += stack.time.ns;
  }
  // Any build has a few places without a name.
  numpy_is_stripped_ = nameless_ns > std::max(named_ns, all_ns / 10);
  // Threads also wait there for the slowest of them, but seldom for that long.
  loops_are_short_ = in_runtime_ns > 2 * in_loops_ns;
}

bool WorkReader::IsUnderOpenMp(const StackGroup& stack) const {
  return std::ranges::any_of(stack.frames, [&](std::uint32_t index) {
    return MatchesAny(kOpenMpMarks, profile_.frames[index]);
  });
}

const StackFrame& WorkReader::WorkingFrame(const StackGroup& stack) const {
  const StackFrame* frame = &profile_.frames[stack.frames.back()];
  for (auto at = stack.frames.rbegin() + 1; at != stack.frames.rend(); ++at) {
    if (!MatchesAny(kCLibraries, *frame) || profile_.frames[*at].module.empty()) break;
    frame = &profile_.frames[*at];
  }
  return *frame;
}

bool WorkReader::IsOnWholeArrays(const StackGroup& stack) const {
  const StackFrame& frame = WorkingFrame(stack);
  if (frame.module.empty() || HasPart(frame, kCallFunctions)) return false;
  if (kNumpy.Matches(frame)) return frame.function.empty() || HasPart(frame, kNumpyLoops);
  return MatchesAny(kArrayModules, frame) && !MatchesAny(kRecurrences, frame);
}

bool WorkReader::EndsInOverhead(const StackGroup& stack) const {
  const StackFrame& last = WorkingFrame(stack);
  const bool from_python = profile_.frames[stack.frames.front()].module.empty();
  // A library's kernels are seldom exported, and so have no name. Its other threads show that this
  // is one of them.
  const bool in_nameless_kernel =
      last.function.empty() && MatchesAny(kTensorMarks, last) && IsThreaded(stack);
  return from_python && !IsUnderOpenMp(stack) && !in_nameless_kernel && !last.module.empty() &&
         !MatchesAny(kKernelMarks, last) && !MatchesAny(kProductMarks, last) &&
         !IsOnWholeArrays(stack);
}

// Such as a sparse factorisation or a Kalman filter, whose steps are on short vectors.
bool WorkReader::IsBlasInsideSerialCode(const StackGroup& stack) const {
  const StackFrame& last = profile_.frames[stack.frames.back()];
  return !HasPart(last, kMatrixRoutines) &&
         std::ranges::any_of(stack.frames, [&](std::uint32_t index) {
           const StackFrame& frame = profile_.frames[index];
           return Contains(frame.module, ".cpython-") && !MatchesAny(kBlasWrappers, frame);
         });
}

std::optional<ParallelWork> WorkReader::WorkIn(const StackGroup& stack) const {
  using enum ParallelWork;
  if (stack.frames.empty()) return std::nullopt;
  const auto has = [&](std::span<const FrameMark> marks) {
    return std::ranges::any_of(stack.frames, [&](std::uint32_t index) {
      const StackFrame& frame = profile_.frames[index];
      // The owner's script may lie in a folder with a library's name.
      return MatchesAny(marks, frame) && !(frame.module.empty() && IsOwnLine(frame));
    });
  };
  const auto unless_overhead = [&](ParallelWork work) {
    return EndsInOverhead(stack) ? std::nullopt : std::optional(work);
  };
  if (has(kTensorMarks)) return unless_overhead(kTensors);
  if (has(kFactorisationMarks)) return unless_overhead(kFactorisations);
  if (has(kFftMarks)) return unless_overhead(kFfts);
  if (has(kProductMarks) && !IsBlasInsideSerialCode(stack)) return kProducts;
  if (IsOnWholeArrays(stack)) return kArrays;
  const bool compiled_for_threads =
      kGeneratedCode.Matches(WorkingFrame(stack)) && IsThreaded(stack) &&
      profile_.frames[stack.frames.front()].module.empty();  // by Numba or XLA, and not by a JVM
  if (IsUnderOpenMp(stack) && loops_are_short_) return std::nullopt;
  if (IsUnderOpenMp(stack) || has(kThreadPoolMarks) || compiled_for_threads) return kLoops;
  return std::nullopt;
}

double WorkReader::ShareOfCalling(const StackGroup& stack) const {
  if (stack.frames.empty()) return 0;
  if (loops_are_short_ && IsUnderOpenMp(stack)) return 1;
  const StackFrame& frame = WorkingFrame(stack);
  if (!IsInterpreter(frame)) {
    const bool in_library =
        !frame.module.empty() && (kNumpy.Matches(frame) || MatchesAny(kArrayModules, frame));
    return in_library && HasPart(frame, kCallFunctions) ? 1 : 0;
  }
  // Python's stack is read up to 50 ms away from the native one, so this sample may belong to
  // another line. It counts only where NumPy has no names to go by, and in factorisations, which
  // gain little if they are that short.
  const bool counts =
      numpy_is_stripped_ || std::ranges::any_of(stack.frames, [&](std::uint32_t index) {
        return MatchesAny(kFactorisationMarks, profile_.frames[index]);
      });
  return counts ? kCallingForInterpreter : 0;
}

}  // namespace sadvise::model
