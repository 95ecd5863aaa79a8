#include "tests/advisor/import/imported.h"

#include "advisor/import/traces.h"

namespace sadvise {

std::string Event(std::string_view category, std::string_view name, std::int64_t start,
                  std::int64_t duration, std::string_view arguments) {
  return Format(
      R"({{"ph": "X", "cat": "{}", "name": "{}", "pid": {}, "tid": 7, "ts": {}, "dur": {}, "args": {{{}}}}})",
      category, name, category == "kernel" || category.starts_with("gpu_") ? 0 : 9, start, duration,
      arguments);
}

std::string Kernel(std::int64_t start, std::int64_t duration, std::string_view name) {
  return Event("kernel", name, start, duration, R"("grid": [4, 3, 2], "block": [64, 1, 1])");
}

std::string Launch(std::int64_t start, std::int64_t duration) {
  return Event("cuda_runtime", "cudaLaunchKernel", start, duration);
}

std::string Upload(std::int64_t start, std::int64_t duration, std::uint64_t bytes) {
  return Event("gpu_memcpy", "Memcpy HtoD (Pinned -> Device)", start, duration,
               Format(R"("bytes": {})", bytes));
}

std::string Download(std::int64_t start, std::int64_t duration, std::uint64_t bytes) {
  return Event("gpu_memcpy", "Memcpy DtoH (Device -> Pinned)", start, duration,
               Format(R"("bytes": {})", bytes));
}

std::string TraceOf(const std::vector<std::string>& events, std::string_view members) {
  std::string list;
  for (const std::string& event : events) list.append(list.empty() ? "\n" : ",\n").append(event);
  return Format("{{{}\"traceEvents\": [{}\n]}}", members, list);
}

Imported ImportFiles(const std::vector<Path>& paths) {
  const auto read = importer::ImportTraces(paths);
  if (!read) return {.error = read.error().message};
  RunMerger merger;
  for (const NodeSummary& node : read->nodes) merger.Add(node);
  Imported imported{.run = std::move(merger).Finish()};
  for (const std::string& note : imported.run.notes) imported.notes += note + "\n";
  for (const std::string& warning : read->warnings) imported.warnings += warning + "\n";
  return imported;
}

Imported ImportText(std::string_view text) { return ImportFiles({Scratch().Write("t", text)}); }

}  // namespace sadvise
