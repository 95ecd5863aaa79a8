#include "common/protocol/batch_staging.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

namespace sadvise::inline protocol {

Path BatchStagingLink(const Path& parent, std::uint32_t job) {
  return parent / Format("sadvise-batch.{}", job);
}

std::optional<Path> FindBatchStagingFolder(const Path& parent, std::uint32_t job) {
  const Path link = BatchStagingLink(parent, job);
  struct stat status {};
  if (lstat(link.c_str(), &status) != 0 || status.st_uid != geteuid()) return std::nullopt;
  std::error_code error;
  const Path staging = std::filesystem::read_symlink(link, error);
  return error ? std::nullopt : std::optional(staging);
}

bool HasFileSizeLimit() {
  rlimit largest{};
  return getrlimit(RLIMIT_FSIZE, &largest) != 0 || largest.rlim_cur != RLIM_INFINITY;
}

void AppendLine(const Path& file, const std::string& line) {
  const Descriptor opened(open(file.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600));
  const std::string text = line + "\n";
  static_cast<void>(write(opened.get(), text.data(), text.size()) > 0);
}

}  // namespace sadvise::inline protocol
