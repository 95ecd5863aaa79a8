// The JSON of AMD's rocprofv3, which is only recognised.
#include "advisor/import/importer.h"

namespace sadvise::importer {
namespace {

bool IsRocprofResults(std::string_view head) {
  const std::size_t first_key = head.find('"');
  return first_key != head.npos && head.substr(first_key).starts_with(R"("rocprofiler-sdk-tool")");
}

Result<ImportedTrace> RefuseRocprofResults(const Path& file, const Progress& /*progress*/) {
  return Fail(
      "{}: this is the output of rocprofv3, which sadvise does not read; on ROCm, record a trace "
      "with torch.profiler",
      file.string());
}

}  // namespace

const Importer kRocprofResults{"", IsRocprofResults, RefuseRocprofResults};

}  // namespace sadvise::importer
