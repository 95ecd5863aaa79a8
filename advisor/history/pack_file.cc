#include "advisor/history/pack_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <numeric>

#include "common/base/text.h"

namespace sadvise::history {
namespace {

// Of POSIX's ustar format.
constexpr std::size_t kBlockBytes = 512;
constexpr std::size_t kNameBytes = 100;
constexpr std::size_t kSizeAt = 124;
constexpr std::size_t kSizeDigits = 11;
constexpr std::size_t kChecksumAt = 148;
constexpr std::size_t kMagicAt = 257;
constexpr std::size_t kFolderAt = 345;

// Its lines are "SECONDS OFFSET BYTES NAME". An offset counts from the end of this member.
constexpr std::string_view kListName = "sadvise-pack-1";

std::size_t Padded(std::size_t bytes) {
  return (bytes + kBlockBytes - 1) / kBlockBytes * kBlockBytes;
}

void AppendMember(const FileToPack& file, std::string& archive) {
  const std::size_t slash = file.name.find('/');
  std::string header(kBlockBytes, '\0');
  const auto put = [&](std::size_t at, std::string_view text) {
    header.replace(at, text.size(), text);
  };
  put(0, file.name.substr(slash + 1));
  put(kNameBytes, Format("0000640{0}0000000{0}0000000{0}{1:011o}{0}{2:011o}{0}        0", '\0',
                         file.content.size(), std::max<std::int64_t>(file.unix_seconds, 0)));
  put(kMagicAt, Format("ustar{}00", '\0'));
  if (slash != std::string::npos) put(kFolderAt, file.name.substr(0, slash));
  const auto add = [](unsigned sum, unsigned char byte) { return sum + byte; };
  put(kChecksumAt,
      Format("{:06o}{}", std::accumulate(header.begin(), header.end(), 0U, add), '\0'));
  archive += header + file.content;
  archive.resize(Padded(archive.size()));
}

std::optional<PackMember> ParseMember(std::string_view line, std::uint64_t start) {
  std::array<std::uint64_t, 3> numbers{};
  for (std::uint64_t& number : numbers) {
    const auto [end, error] = std::from_chars(line.data(), line.data() + line.size(), number);
    line.remove_prefix(end - line.data());
    if (error != std::errc() || !line.starts_with(' ')) return std::nullopt;
    line.remove_prefix(1);
  }
  if (!CanBePacked(line)) return std::nullopt;
  return PackMember{std::string(line), static_cast<std::int64_t>(numbers[0]), start + numbers[1],
                    numbers[2]};
}

}  // namespace

bool CanBePacked(std::string_view name) {
  const std::size_t slash = name.find('/');
  const auto fits = [](std::string_view part) {
    return !part.empty() && part.size() < kNameBytes && part.front() != '.' &&
           !Contains(part, "/") &&
           std::ranges::none_of(part, [](unsigned char byte) { return byte < ' '; });
  };
  return fits(name.substr(0, slash)) && fits(name.substr(slash + 1));
}

Result<> WritePack(const Path& file, const std::vector<FileToPack>& files) {
  FileToPack list{std::string(kListName)};
  std::size_t offset = 0;
  for (const FileToPack& one : files) {
    list.content += Format("{} {} {} {}\n", std::max<std::int64_t>(one.unix_seconds, 0),
                           offset + kBlockBytes, one.content.size(), one.name);
    offset += kBlockBytes + Padded(one.content.size());
  }
  if (list.content.size() > kMostPackListBytes)
    return Fail("{}: too many files for one pack", file.string());
  std::string archive;
  archive.reserve(Padded(list.content.size()) + offset + 3 * kBlockBytes);
  AppendMember(list, archive);
  for (const FileToPack& one : files) AppendMember(one, archive);
  archive.append(2 * kBlockBytes, '\0');
  return WriteFile(file, archive);
}

Result<PackFile> PackFile::Open(const Path& file, uid_t owner) {
  PackFile pack;
  pack.path_ = file;
  pack.owner_ = owner;
  pack.file_ =
      Descriptor(open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY | O_NOFOLLOW));
  struct stat status {};
  if (!pack.file_ || fstat(pack.file_.get(), &status) != 0)
    return Fail("{}: {}; check the spool's permissions", file.string(), LastSystemError());
  const auto damaged = [&] {
    return Fail("{}: not a whole pack of uid {}; move it away", file.string(), owner);
  };
  if (!S_ISREG(status.st_mode) || status.st_uid != owner) return damaged();
  const std::string header = pack.ReadAt(0, kBlockBytes).value_or(std::string(kBlockBytes, '\0'));
  std::size_t bytes = SIZE_MAX;
  std::from_chars(&header[kSizeAt], &header[kSizeAt + kSizeDigits], bytes, 8);
  if (header.c_str() != kListName || bytes > kMostPackListBytes) return damaged();
  const auto list = pack.ReadAt(kBlockBytes, bytes);
  if (!list) return Pass(list);
  const auto size = static_cast<std::uint64_t>(status.st_size);
  for (std::string_view rest = *list; !rest.empty();) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    auto member = ParseMember(line, kBlockBytes + Padded(bytes));
    if (!member || member->offset > size || member->bytes > size - member->offset) return damaged();
    pack.members_.push_back(*std::move(member));
  }
  if (!std::ranges::is_sorted(pack.members_, {}, &PackMember::name))
    std::ranges::sort(pack.members_, {}, &PackMember::name);
  return pack;
}

const PackMember* PackFile::Find(std::string_view name) const {
  const auto found = std::ranges::lower_bound(
      members_, name, {}, [](const PackMember& member) { return std::string_view(member.name); });
  return found != members_.end() && found->name == name ? &*found : nullptr;
}

Result<std::string> PackFile::Read(const PackMember& member, std::size_t max_bytes) const {
  if (member.bytes > max_bytes) {
    return Fail("{}: {} is larger than the limit of {} KiB", path_.string(), Printable(member.name),
                max_bytes / 1024);
  }
  return ReadAt(member.offset, member.bytes);
}

Result<std::string> PackFile::ReadAt(std::uint64_t offset, std::size_t bytes) const {
  std::string content(bytes, '\0');
  for (std::size_t done = 0; done < bytes;) {
    const ssize_t count = pread(file_.get(), content.data() + done, bytes - done, offset + done);
    if (count <= 0)
      return Fail("{}: {}; move it away", path_.string(),
                  count < 0 ? LastSystemError() : "cut short");
    done += count;
  }
  return content;
}

}  // namespace sadvise::history
