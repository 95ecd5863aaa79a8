#include "plugin/protocol/batch_stage.h"

#include <sys/stat.h>
#include <unistd.h>

namespace sadvise {

Path BatchStageLink(const Path& parent, std::uint32_t job) {
  return parent / Format("sadvise-batch.{}", job);
}

std::optional<Path> FindBatchStage(const Path& parent, std::uint32_t job) {
  const Path link = BatchStageLink(parent, job);
  struct stat status {};
  if (lstat(link.c_str(), &status) != 0 || status.st_uid != geteuid()) return std::nullopt;
  std::error_code error;
  const Path stage = std::filesystem::read_symlink(link, error);
  return error ? std::nullopt : std::optional(stage);
}

}  // namespace sadvise
