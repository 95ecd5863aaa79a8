#include "advisor/job_end/work_done.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "common/base/text.h"

namespace sadvise::job_end {
namespace {

constexpr std::size_t kEndBytes = std::size_t{256} << 10;

// Without a pattern, a line is a number.
std::optional<double> CountAt(const OutputFile& file, bool last,
                              const std::optional<policy::Regex>& counter) {
  const std::string text = PartOf(file, kEndBytes, last);
  std::vector<std::string_view> lines = Split(text, "\r\n");
  if (last) std::ranges::reverse(lines);
  for (const std::string_view line : lines) {
    const auto count =
        ParseNumber<double>(counter ? counter->Find(line).value_or("") : std::string(line));
    if (count && *count >= 0 && *count < 1e30) return count;
  }
  return std::nullopt;
}

}  // namespace

std::string PartOf(const OutputFile& file, std::size_t most, bool last) {
  const Descriptor opened(open(file.path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY));
  struct stat status {};
  if (!opened || fstat(opened.get(), &status) != 0 || !S_ISREG(status.st_mode)) return "";
  const auto size = static_cast<std::uint64_t>(status.st_size);
  std::string text(std::min<std::uint64_t>(size - std::min(size, file.start), most), '\0');
  const auto start = static_cast<off_t>(last ? size - text.size() : file.start);
  text.resize(std::max<ssize_t>(pread(opened.get(), text.data(), text.size(), start), 0));
  return text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text;
}

double CountedWork(const Path& progress, const std::vector<OutputFile>& outputs,
                   const std::optional<policy::Regex>& counter) {
  if (const auto stated = CountAt({progress}, true, std::nullopt)) return *stated;
  if (!counter) return 0;
  for (const OutputFile& output : outputs) {
    const auto first = CountAt(output, false, counter);
    const auto last = CountAt(output, true, counter);
    if (first && last && *last > *first) return *last - *first;
  }
  return 0;
}

}  // namespace sadvise::job_end
