#include "advisor/history/work_done.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "plugin/protocol/options.h"

namespace sadvise {
namespace {

constexpr off_t kEndBytes = 256 << 10;

std::string EndOf(const Path& path, bool last) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY));
  struct stat status {};
  if (!file || fstat(file.get(), &status) != 0 || !S_ISREG(status.st_mode)) return "";
  std::string text(std::min(status.st_size, kEndBytes), '\0');
  const off_t start = last ? status.st_size - static_cast<off_t>(text.size()) : 0;
  text.resize(std::max<ssize_t>(pread(file.get(), text.data(), text.size(), start), 0));
  return text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text;
}

// Without a pattern, a line is a number.
std::optional<double> CountAt(const Path& file, bool last, const std::optional<Regex>& counter) {
  const std::string text = EndOf(file, last);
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

double WorkDone(const Path& stage, const std::optional<Regex>& counter) {
  if (const auto stated = CountAt(stage / kProgressFile, true, std::nullopt)) return *stated;
  if (!counter) return 0;
  for (const char* link : kOutputLinks) {
    const auto first = CountAt(stage / link, false, counter);
    const auto last = CountAt(stage / link, true, counter);
    if (first && last && *last > *first) return *last - *first;
  }
  return 0;
}

}  // namespace sadvise
