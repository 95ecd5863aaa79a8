// A pack holds many of the spool's files in one. It is a tar archive that is only ever replaced as
// a whole, and whose first member says where the others lie.
#pragma once

#include "common/base/files.h"

namespace sadvise::history {

// So many bytes of names at most.
inline constexpr std::size_t kMostPackListBytes = std::size_t{1} << 20;

struct PackMember {
  std::string name;  // "41/report.txt"
  std::int64_t unix_seconds = 0;
  std::uint64_t offset = 0;
  std::uint64_t bytes = 0;
};

struct FileToPack {
  std::string name;
  std::int64_t unix_seconds = 0;
  std::string content;
};

// At most one folder deep, short enough for tar, and without a control character.
bool CanBePacked(std::string_view name);
Result<> WritePack(const Path& file, const std::vector<FileToPack>& files);

// An open pack can still be read after it has been replaced.
class PackFile {
 public:
  // It must be a regular file of `owner`'s.
  static Result<PackFile> Open(const Path& file, uid_t owner);

  const std::vector<PackMember>& members() const { return members_; }  // by name
  const PackMember* Find(std::string_view name) const;
  Result<std::string> Read(const PackMember& member, std::size_t max_bytes) const;

  const Path& path() const { return path_; }
  uid_t owner() const { return owner_; }

 private:
  Result<std::string> ReadAt(std::uint64_t offset, std::size_t bytes) const;

  Path path_;
  uid_t owner_ = 0;
  Descriptor file_;
  std::vector<PackMember> members_;
};

}  // namespace sadvise::history
