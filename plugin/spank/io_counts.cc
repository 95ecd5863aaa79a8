#include "plugin/spank/io_counts.h"

#include "common/base/text.h"

namespace sadvise::spank {
namespace {

IoCounts IoIn(const Path& folder) {
  const std::string text = ReadFile(folder / "io", 1024).value_or("");
  const auto words = Split(text, ": \n");
  IoCounts counts;
  for (std::size_t i = 0; i + 1 < words.size(); i += 2) {
    const auto number = ParseNumber<std::int64_t>(words[i + 1]).value_or(0);
    if (words[i] == "wchar") counts.written_bytes = number;
    if (words[i] == "write_bytes") counts.dirtied_bytes = number;
  }
  return counts;
}

}  // namespace

IoCounts OwnIo() { return IoIn("/proc/self"); }

IoCounts IoOfChildren(const Path& process) {
  IoCounts counts;
  // One of its threads may be passing the tasks' output on meanwhile.
  for (int tries = 0; tries < 8; ++tries) {
    const IoCounts all = counts = IoIn(process);
    for (const Path& thread : ListFolder(process / "task")) counts = counts - IoIn(thread);
    if (IoIn(process).written_bytes == all.written_bytes) break;
  }
  return counts;
}

}  // namespace sadvise::spank
