#include "advisor/history/parts.h"

#include <map>

#include "common/profile/staging_folder.h"
#include "common/profile/summary_io.h"

namespace sadvise::history {
namespace {

Result<> MergeFile(const Path& file, RunMerger& merger) {
  return ReadFile(file, kMaxSummaryBytes)
      .and_then([&](const std::string& text) { return ParseNodeSummary(text, file.string()); })
      .map([&](const NodeSummary& part) { merger.Add(part); });
}

}  // namespace

std::string PartName(std::uint32_t restart, std::string_view step, std::string_view host) {
  return Format("{}{}.{}.{}.json", kNodeFilePrefix, restart, step, host);
}

std::vector<Path> PartsIn(const Path& folder) {
  std::map<std::uint32_t, std::vector<Path>> by_restart;
  for (const Path& file : ListFolder(folder, kNodeFilePrefix)) {
    const std::string name = file.filename().string().substr(kNodeFilePrefix.size());
    const auto restart = ParseNumber<std::uint32_t>(name.substr(0, name.find('.')));
    if (file.extension() == ".json") by_restart[restart.value_or(0)].push_back(file);
  }
  return by_restart.empty() ? std::vector<Path>{} : by_restart.rbegin()->second;
}

Result<> MergeParts(const Path& path, RunMerger& merger) {
  if (std::error_code ignored; !std::filesystem::is_directory(path, ignored)) {
    return MergeFile(path, merger);
  }
  Result<> outcome =
      Fail("{}: holds no profile; name a folder that `sadvise run -o` has written", path.string());
  for (const Path& file : PartsIn(path)) {
    const Result<> merged = MergeFile(file, merger);
    if (!merged) merger.Note("Left out: " + merged.error().message);
    if (!outcome) outcome = merged;
  }
  return outcome;
}

}  // namespace sadvise::history
