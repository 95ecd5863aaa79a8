// Which samples of a job on CPUs count as work for a GPU, on synthetic runs of 100 s.
#include "advisor/model/gpu_estimate.h"

#include <gmock/gmock.h>

#include "advisor/assess/assessment.h"
#include "common/profile/stack_table.h"

namespace sadvise {
namespace {

using testing::HasSubstr;

class JobOnCpus : public testing::Test {
 protected:
  static constexpr std::uint64_t kSecondNs = 1'000'000'000;
  static constexpr const char* kNumpy = "numpy/_core/_multiarray_umath.cpython-312.so";

  static StackFrame Compiled(const std::string& module, const std::string& function = "") {
    return {.function = function, .module = "/env/lib/python3.12/site-packages/" + module};
  }
  static StackFrame Python(const std::string& file) {
    return {"f", "/env/lib/python3.12/site-packages/" + file, 1};
  }
  static StackFrame Interpreter() { return {.module = "/env/bin/python3.12"}; }

  void Sampled(std::uint32_t line, std::vector<StackFrame> frames, std::uint64_t seconds,
               std::uint64_t cores = 1) {
    frames.insert(frames.begin(), {"main", "/home/u/job.py", line});
    const std::uint64_t ns = seconds * kSecondNs;
    table_.Add(frames, {.time = {.ns = ns, .cpu_ns = cores * ns, .own_cpu_ns = cores * ns}});
  }
  // Of the samples since the last call.
  assess::Assessment Assessed() {
    sadvise::Run run{
        .start_unix_ns = kSecondNs, .end_unix_ns = 101 * kSecondNs, .resources = {1, 4, 0}};
    std::exchange(table_, {}).CopyTo(run.host_profile);
    run.host_profile.samples = 400;
    return assess::Assess(run, {}, std::nullopt);
  }
  double PortedSeconds() { return Assessed().on_gpu.value().parallel_seconds; }
  std::string Remedy() { return Assessed().conclusion.findings.at(0).remedy; }

 private:
  StackTable table_;
};

TEST_F(JobOnCpus, WorkOnWholeArraysCountsWhereverItEnds) {
  Sampled(1, {Compiled(kNumpy, "DOUBLE_add")}, 10);
  Sampled(1, {Compiled(kNumpy), {.function = "exp", .module = "/lib/libm.so.6"}}, 20);
  Sampled(2, {Compiled("numpy/random/_generator.cpython-312.so", "random_standard_normal")}, 15);
  Sampled(3, {Compiled("scipy/ndimage/_nd_image.cpython-312.so", "NI_Correlate")}, 25);
  Sampled(4, {Compiled("scipy/sparse/_sparsetools.cpython-312.so", "csr_matvec_thunk")}, 20);
  Sampled(5, {Compiled(kNumpy, "Dragon4")}, 10);  // prints numbers
  const model::GpuEstimate estimate = Assessed().on_gpu.value();
  EXPECT_NEAR(estimate.parallel_seconds, 90, 0.1);
  EXPECT_EQ(estimate.place, "job.py:1");
}

TEST_F(JobOnCpus, ALineOfSmallCallsStaysWhileOneOfLargeCallsMoves) {
  Sampled(1, {Compiled(kNumpy, "DOUBLE_add")}, 24);
  Sampled(1, {Compiled(kNumpy, "ufunc_generic_fastcall")}, 6);
  Sampled(2, {Compiled(kNumpy, "DOUBLE_add")}, 69);
  Sampled(2, {Compiled(kNumpy, "array_dealloc")}, 1);
  const model::GpuEstimate estimate = Assessed().on_gpu.value();
  EXPECT_NEAR(estimate.parallel_seconds, 69, 0.1);
  EXPECT_NEAR(estimate.small_call_seconds, 30, 0.1);
}

TEST_F(JobOnCpus, SmallFactorisationsStay) {
  const StackFrame eigh = Python("numpy/linalg/_linalg.py");
  Sampled(1, {eigh, Compiled("numpy.libs/libscipy_openblas.so", "dsteqr")}, 88);
  Sampled(1, {eigh, Interpreter()}, 12);
  EXPECT_EQ(Assessed().conclusion.verdict, model::Verdict::kCpu);
}

TEST_F(JobOnCpus, TheInterpreterShowsSmallCallsOnlyIfNumpyHasNoNames) {
  Sampled(1, {Compiled(kNumpy, "DOUBLE_add")}, 78);
  Sampled(1, {Compiled(kNumpy)}, 2);
  Sampled(1, {Interpreter()}, 20);
  EXPECT_NEAR(PortedSeconds(), 80, 0.1);
  Sampled(1, {Compiled(kNumpy)}, 80);
  Sampled(1, {Interpreter()}, 20);
  EXPECT_EQ(PortedSeconds(), 0);
}

TEST_F(JobOnCpus, OfAnotherLibrarysCallsToBlasOnlyThoseOnMatricesCount) {
  const StackFrame filter = Compiled("statsmodels/_kalman_filter.cpython-312.so");
  Sampled(1, {filter, Compiled("scipy.libs/libscipy_openblas.so", "daxpy_k")}, 70);
  Sampled(2, {filter, Compiled("scipy.libs/libscipy_openblas.so", "dgemm_kernel")}, 30);
  EXPECT_NEAR(PortedSeconds(), 30, 0.1);
}

TEST_F(JobOnCpus, OpenMpLoopsCountUnlessMostOfTheTimeGoesOnStartingThem) {
  const StackFrame runtime{.function = "GOMP_parallel", .module = "/lib/libgomp.so.1"};
  const StackFrame loop{.function = "main._omp_fn.0", .module = "/home/u/heat.so"};
  Sampled(1, {runtime}, 30, 4);
  Sampled(1, {runtime, loop}, 70, 4);
  EXPECT_NEAR(PortedSeconds(), 100, 0.1);
  Sampled(1, {runtime}, 90, 4);
  Sampled(1, {runtime, loop}, 10, 4);
  EXPECT_EQ(PortedSeconds(), 0);
}

TEST_F(JobOnCpus, ARecursiveFilterIsSerial) {
  Sampled(1, {Compiled("scipy/signal/_sigtools.cpython-312.so", "DOUBLE_filt")}, 60);
  Sampled(2, {Compiled("scipy/signal/_sigtools.cpython-312.so", "pylab_convolve_2d")}, 40);
  EXPECT_NEAR(PortedSeconds(), 40, 0.1);
}

TEST_F(JobOnCpus, TheOwnersFolderNamesNoLibrary) {
  Sampled(1, {{"f", "/home/u/pandas/onnxruntime.py", 2}, Compiled(kNumpy, "DOUBLE_add")}, 100);
  EXPECT_THAT(Remedy(), HasSubstr("CuPy"));
}

TEST_F(JobOnCpus, CompiledLoopsCountOnlyOnSeveralThreads) {
  Sampled(1, {{.module = "[generated code]"}}, 100);
  EXPECT_EQ(PortedSeconds(), 0);
  Sampled(1, {{.module = "[generated code]"}}, 100, 4);
  EXPECT_THAT(Remedy(), HasSubstr("cuda.jit"));
}

TEST_F(JobOnCpus, ALibraryWithItsOwnWayToAGpuIsToldOfThat) {
  Sampled(1, {Compiled("OpenMM.libs/lib/plugins/libOpenMMCPU.so")}, 100, 4);
  EXPECT_THAT(Remedy(), HasSubstr("CUDA platform"));
  Sampled(1, {Compiled("onnxruntime/capi/onnxruntime_pybind11_state.so")}, 100, 4);
  EXPECT_THAT(Remedy(), HasSubstr("onnxruntime-gpu"));
  Sampled(1, {Python("sklearn/cluster/_kmeans.py"), Compiled("libopenblas.so", "dgemm")}, 100, 4);
  EXPECT_THAT(Remedy(), HasSubstr("cuML"));
}

}  // namespace
}  // namespace sadvise
