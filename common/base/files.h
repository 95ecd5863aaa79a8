// Whole files in and out, safe to use on folders that someone else controls.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "common/base/result.h"

namespace sadvise::inline base {

using Path = std::filesystem::path;

class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  int get() const { return number_; }
  int Release() { return std::exchange(number_, -1); }  // without closing it
  explicit operator bool() const { return number_ >= 0; }

 private:
  int number_;
};

// Reads a regular file of at most `max_bytes`, less a UTF-8 byte order mark. Never waits on a pipe.
// A larger one is refused unread. With `owner`, the file must belong to that user and must not be a
// link.
Result<std::string> ReadFile(const Path& path, std::size_t max_bytes,
                             std::optional<uid_t> owner = std::nullopt);

// The refusal of a reader that has caught std::bad_alloc.
tl::unexpected<Error> NoMemoryFor(const std::string& place);

// Readers see the old file or all of the new one, which is on its disk before it gets the name. A
// file in a staging folder (staging_folder.h) is not synced: it is local, rewritten often, and of
// no use after a crash. `mode` is not subject to the umask.
Result<> WriteFile(const Path& path, std::string_view content, mode_t mode = 0640);

// The entries of `folder` whose names start with `prefix`, sorted; none if it cannot be read. Only
// the first `most` entries are looked at.
std::vector<Path> ListFolder(const Path& folder, std::string_view prefix = "",
                             std::size_t most = 1'000'000);

}  // namespace sadvise::inline base
