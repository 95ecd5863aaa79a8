#include <sqlite3.h>

#include "tests/advisor/import/imported.h"
#include "tests/support/golden.h"

namespace sadvise {
namespace {

using testing::HasSubstr;

// With fewer columns than any version has. Processes 1 and 2 each call their GPU device 0.
constexpr const char* kExport = R"(
  CREATE TABLE StringIds (id INTEGER PRIMARY KEY, value TEXT);
  INSERT INTO StringIds VALUES (1, 'gemm'), (2, 'cudaMemcpy_v3020'), (3, 'cudaEventQuery_v3020');
  CREATE TABLE TARGET_INFO_GPU (id, name, smCount);
  INSERT INTO TARGET_INFO_GPU VALUES (0, 'idle', 1), (1, 'A100', 108), (2, 'A100', 108);
  CREATE TABLE TARGET_INFO_CUDA_DEVICE (gpuId, cudaId, pid);
  INSERT INTO TARGET_INFO_CUDA_DEVICE VALUES (1, 0, 1), (2, 0, 2);
  CREATE TABLE CUPTI_ACTIVITY_KIND_KERNEL (start, end, deviceId, globalPid, shortName);
  INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL VALUES
    (100, 200, 0, 1 << 24, 1), (150, 300, 0, 2 << 24, 1), (400, NULL, 0, 1 << 24, 1);
  CREATE TABLE CUPTI_ACTIVITY_KIND_MEMCPY (start, end, globalPid, copyKind, bytes, srcKind, dstKind);
  INSERT INTO CUPTI_ACTIVITY_KIND_MEMCPY VALUES
    (200, 210, 1 << 24, 2, 64, 2, 0), (500, 510, 1 << 24, 10, 32, 2, 2),
    (600, 610, 1 << 24, 11, 4096, NULL, NULL), (700, 710, 1 << 24, 9, 16, 0, 0);
  CREATE TABLE CUPTI_ACTIVITY_KIND_RUNTIME (start, end, globalTid, nameId);
  INSERT INTO CUPTI_ACTIVITY_KIND_RUNTIME VALUES
    (120, 220, (1 << 24) + 5, 2), (-50, -40, (1 << 24) + 5, 3);
)";

Path WriteDatabase(const Scratch& scratch, const std::string& sql) {
  Path file = scratch.path() / "a b?c%20";
  sqlite3* database = nullptr;
  sqlite3_open(file.c_str(), &database);
  EXPECT_EQ(sqlite3_exec(database, sql.c_str(), nullptr, nullptr, nullptr), SQLITE_OK);
  sqlite3_close(database);
  return file;
}

Imported ImportSql(const std::string& sql) { return ImportFiles({WriteDatabase(Scratch(), sql)}); }

TEST(Nsys, ReducesEachProcessApart) {
  const auto [run, notes, warnings, error] = ImportSql(kExport);
  EXPECT_EQ(error + warnings, "");
  EXPECT_EQ(run.processes, 2);
  EXPECT_EQ(run.resources.gpus, 2);
  EXPECT_EQ(run.device.value_or(Device{}).name, "A100");
  EXPECT_EQ(run.end_unix_ns - run.start_unix_ns, 760);
  EXPECT_EQ(run.observed.top_kernels.at(0).name, "gemm");
  EXPECT_EQ(run.observed.split.kernel_ns, 250);
  EXPECT_EQ(run.observed.split.copy_ns, 40);
  EXPECT_EQ(run.observed.dropped, 1);
  ASSERT_EQ(run.observed.copies.size(), 2);
  EXPECT_EQ(run.observed.copies[0].host_memory, HostMemory::kPageable);
  EXPECT_EQ(CopyTotal(run.observed, Direction::kP2p).bytes, 32);
  EXPECT_EQ(run.observed.unified.h2d.bytes, 4096);
}

TEST(Nsys, TakesAWholeGraphForWorkOnTheDevice) {
  const Imported read = ImportSql(
      "CREATE TABLE StringIds (id, value); CREATE TABLE CUPTI_ACTIVITY_KIND_GRAPH_TRACE (start, "
      "end);"
      "INSERT INTO CUPTI_ACTIVITY_KIND_GRAPH_TRACE VALUES (10, 90)");
  EXPECT_EQ(read.run.observed.graph_kernels, (EventTotals{1, 0, 80}));
  EXPECT_THAT(read.notes, HasSubstr("--cuda-graph-trace=node"));
}

TEST(Nsys, SaysThatAnExportHasNoCuda) {
  const Imported read = ImportSql(
      "CREATE TABLE StringIds (id, value); CREATE TABLE ANALYSIS_DETAILS (duration);"
      "INSERT INTO ANALYSIS_DETAILS VALUES (2000000000)");
  EXPECT_DOUBLE_EQ(read.run.WallSeconds(), 2);
  EXPECT_THAT(read.notes, HasSubstr("--trace=cuda"));
}

TEST(Nsys, RefusesOtherAndDamagedDatabases) {
  EXPECT_THAT(ImportSql("CREATE TABLE runs (id)").error, HasSubstr("nsys export"));
  std::string bytes = TextOf(WriteDatabase(Scratch(), kExport));
  EXPECT_THAT(ImportText(bytes.substr(0, bytes.size() / 2)).error,
              IsGolden("import/half a database"));
  bytes.replace(bytes.size() - 4096, 4096, 4096, '\xff');
  EXPECT_THAT(ImportText(bytes).error, HasSubstr("CUPTI_ACTIVITY_KIND_RUNTIME, row 1"));
}

TEST(Nsys, GivesTheCommandThatExportsAReport) {
  const Scratch scratch;
  const Path report = scratch.Write("my run.nsys-rep", "NVIDIA Tegra Profiler Report 1.\n");
  const Path exported = scratch.path() / "my run.sqlite";
  EXPECT_THAT(ImportFiles({scratch.path()}).error,
              HasSubstr(Format("nsys export --type sqlite --output {} {}", Quoted(exported),
                               Quoted(report))));
  std::filesystem::rename(WriteDatabase(scratch, kExport), exported);
  const Imported read = ImportFiles({scratch.path()});
  EXPECT_EQ(read.error + read.warnings, "");
}

}  // namespace
}  // namespace sadvise
