#include "common/base/files.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>

namespace sadvise::inline base {
namespace {

bool WriteAll(int descriptor, std::string_view content) {
  while (!content.empty()) {
    const ssize_t written = write(descriptor, content.data(), content.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) content.remove_prefix(static_cast<std::size_t>(written));
  }
  return true;
}

// As MakeStagingFolder names it: sadvise.OWNER.XXXXXX.
bool IsStagingFolder(const Path& folder) {
  return fnmatch("sadvise.*.??????", folder.filename().c_str(), 0) == 0;
}

// A network file system may tell of a full disk or quota only here, or at the close.
bool Sync(int descriptor) { return fsync(descriptor) == 0 || errno == EINVAL; }

Result<std::string> ReadAll(const Path& path, int descriptor, std::size_t size,
                            std::size_t max_bytes) {
  std::string content;
  if (size <= max_bytes) content.reserve(size);
  std::array<char, 16384> chunk{};
  // A file may grow, and one of /proc gives no size.
  while (std::max(size, content.size()) <= max_bytes) {
    const ssize_t count = read(descriptor, chunk.data(), chunk.size());
    if (count == 0) return content;
    if (count < 0 && errno != EINTR) return Fail("{}: {}", path.string(), LastSystemError());
    if (count > 0) content.append(chunk.data(), static_cast<std::size_t>(count));
  }
  return Fail("{}: larger than the limit of {} KiB; check that it is the right file", path.string(),
              max_bytes / 1024);
}

}  // namespace

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

Result<std::string> ReadFile(const Path& path, std::size_t max_bytes, std::optional<uid_t> owner) {
  const Descriptor file(
      open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY | (owner ? O_NOFOLLOW : 0)));
  struct stat status {};
  if (!file || fstat(file.get(), &status) != 0) {
    return Fail("{}: {}; check the path and its permissions", path.string(), LastSystemError());
  }
  if (!S_ISREG(status.st_mode)) return Fail("{}: not a regular file; name a file", path.string());
  if (owner && status.st_uid != *owner) {
    return Fail("{}: belongs to uid {}, not {}; remove it", path.string(), status.st_uid, *owner);
  }
  // A file of sysfs claims a page, whatever it holds.
  const auto size = static_cast<std::size_t>(status.st_size > getpagesize() ? status.st_size : 0);
  try {
    auto content = ReadAll(path, file.get(), size, max_bytes);
    if (content && content->starts_with("\xEF\xBB\xBF")) content->erase(0, 3);
    return content;
  } catch (const std::bad_alloc&) {
    return NoMemoryFor(path);
  }
}

tl::unexpected<Error> NoMemoryFor(const std::string& place) {
  return Fail("{}: too large for the memory that this process may use; give it more", place);
}

Result<> WriteFile(const Path& path, std::string_view content, mode_t mode) {
  std::string draft = (path.parent_path() / ".draft.XXXXXX").string();
  const bool unsynced = content.empty() || IsStagingFolder(path.parent_path());
  Descriptor file(mkostemp(draft.data(), O_CLOEXEC));
  const bool drafted = static_cast<bool>(file);
  if (drafted && fchmod(file.get(), mode) == 0 && WriteAll(file.get(), content) &&
      (unsynced || Sync(file.get())) && close(file.Release()) == 0 &&
      rename(draft.c_str(), path.c_str()) == 0) {
    return {};
  }
  const std::string reason = LastSystemError();
  if (drafted) unlink(draft.c_str());
  return Fail("{}: cannot write it: {}; check the folder's permissions and free space",
              path.string(), reason);
}

std::vector<Path> ListFolder(const Path& folder, std::string_view prefix, std::size_t most) {
  std::vector<Path> entries;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end;
       !error && entry != end && most-- > 0; entry.increment(error)) {
    if (entry->path().filename().string().starts_with(prefix)) entries.push_back(entry->path());
  }
  std::sort(entries.begin(), entries.end());
  return entries;
}

}  // namespace sadvise::inline base
