#include "advisor/history/packed_folder.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <set>

#include "common/base/clock.h"
#include "common/base/text.h"

namespace sadvise::history {
namespace {

// The service reads what users write, so these bound its work for one folder.
constexpr std::size_t kMostPacks = 20'000;
constexpr std::size_t kMostMembers = 500'000;
constexpr std::size_t kMembersForADamagedPack = 10'000;

bool IsMissing(const Path& file) {
  struct stat status {};
  return lstat(file.c_str(), &status) != 0 && (errno == ENOENT || errno == ENOTDIR);
}

// Its name is pack.NANOSECONDS.LEAST.MOST.tar.
bool MayHold(const Path& pack, std::optional<std::uint32_t> job) {
  const std::string name = pack.filename();
  const auto words = Split(name, ".");
  return words.size() == 5 && (!job || (ParseNumber<std::uint32_t>(words[2]) <= job &&
                                        job <= ParseNumber<std::uint32_t>(words[3])));
}

Result<std::string> ReadEitherWay(const Path& folder, const std::string& name,
                                  std::size_t max_bytes, std::optional<uid_t> owner) {
  Result<std::string> content = ReadFile(folder / name, max_bytes, owner);
  if (content || !IsMissing(folder / name)) return content;
  bool found = false;
  ForEachPack(folder, JobOf(name), [&](const PackFile& pack) {
    const PackMember* member = pack.Find(name);
    if (member != nullptr && owner.value_or(pack.owner()) == pack.owner() &&
        !std::exchange(found, true))
      content = pack.Read(*member, max_bytes);
  });
  return content;
}

}  // namespace

std::string_view EntryOf(std::string_view name) { return name.substr(0, name.find('/')); }

std::uint32_t JobOf(std::string_view name) {
  return ParseNumber<std::uint32_t>(name.substr(0, name.find_first_of("./"))).value_or(0);
}

Path NewPackPath(const Path& folder, std::uint32_t least, std::uint32_t most) {
  return folder / kPacksFolder / Format("pack.{:020}.{}.{}.tar", UnixNs(), least, most);
}

void ForEachPack(const Path& folder, std::optional<std::uint32_t> job,
                 const std::function<void(const PackFile&)>& visit) {
  struct stat packs {};
  struct stat parent {};
  if (lstat((folder / kPacksFolder).c_str(), &packs) != 0 || !S_ISDIR(packs.st_mode) ||
      stat(folder.c_str(), &parent) != 0)
    return;
  std::size_t members = 0;
  std::set<Path> seen;
  // A pack that is gone by now may have gone into a new one.
  for (int listings = 0, gone = 1; gone > 0 && listings < 3; ++listings) {
    gone = 0;
    const std::vector<Path> files = ListFolder(folder / kPacksFolder, "pack.", kMostPacks);
    for (auto file = files.rbegin(); file != files.rend() && members < kMostMembers; ++file) {
      if (!MayHold(*file, job) || !seen.insert(*file).second) continue;
      const auto pack = PackFile::Open(*file, parent.st_uid);
      members += pack ? pack->members().size() : kMembersForADamagedPack;
      if (pack) visit(*pack);
      if (!pack && IsMissing(*file)) ++gone;
    }
  }
}

Result<> CheckPacks(const Path& folder, uid_t owner) {
  for (const Path& file : ListFolder(folder / kPacksFolder, "pack.", kMostPacks)) {
    if (PackFile::Open(file, owner) || IsMissing(file)) continue;
    return Fail(
        "{}: damaged, so what it holds cannot be read; restore it from a backup, or move it away",
        file.string());
  }
  return {};
}

std::vector<Path> ListJobFolder(const Path& job_folder, std::string_view prefix) {
  std::vector<Path> files = ListFolder(job_folder, prefix);
  const auto job = ParseNumber<std::uint32_t>(job_folder.filename().string());
  if (!job) return files;
  const std::string start = Format("{}/{}", *job, prefix);
  ForEachPack(job_folder.parent_path(), job, [&](const PackFile& pack) {
    for (const PackMember& member : pack.members()) {
      if (member.name.starts_with(start)) files.push_back(job_folder.parent_path() / member.name);
    }
  });
  std::ranges::sort(files);
  files.erase(std::unique(files.begin(), files.end()), files.end());
  return files;
}

Result<std::string> ReadJobFile(const Path& file, std::size_t max_bytes,
                                std::optional<uid_t> owner) {
  const Path job_folder = file.parent_path();
  if (!ParseNumber<std::uint32_t>(job_folder.filename().string()))
    return ReadFile(file, max_bytes, owner);
  return ReadEitherWay(job_folder.parent_path(), job_folder.filename() / file.filename(), max_bytes,
                       owner);
}

// The loose files come first: one that is packed meanwhile is then in a pack that is listed.
std::vector<Path> ListPackedFolder(const Path& folder, std::size_t most) {
  std::vector<Path> files = ListFolder(folder, "", most);
  if (std::erase(files, folder / kPacksFolder) == 0) return files;
  std::set<std::string> names;
  for (const Path& file : files) names.insert(file.filename());
  ForEachPack(folder, std::nullopt, [&](const PackFile& pack) {
    for (const PackMember& member : pack.members()) {
      if (files.size() < most && !Contains(member.name, "/") && names.insert(member.name).second)
        files.push_back(pack.path() / member.name);
    }
  });
  return files;
}

Path AsLoose(const Path& file) {
  const Path packs = file.parent_path().parent_path();
  return packs.filename() == kPacksFolder ? packs.parent_path() / file.filename() : file;
}

Result<std::string> ReadPackedFile(const Path& file, std::size_t max_bytes, uid_t owner) {
  const Path loose = AsLoose(file);
  if (loose != file) {
    // Those of one pack are read one after the other.
    thread_local Result<PackFile> last = Fail("none yet");
    if (!last || last->path() != file.parent_path() || last->owner() != owner)
      last = PackFile::Open(file.parent_path(), owner);
    if (const PackMember* member = last ? last->Find(file.filename().native()) : nullptr)
      return last->Read(*member, max_bytes);
  }
  return ReadEitherWay(loose.parent_path(), loose.filename(), max_bytes, owner);
}

}  // namespace sadvise::history
