#include "advisor/cli/progress_bar.h"

#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "common/base/result.h"

namespace sadvise::cli {
namespace {

constexpr std::size_t kCells = 25;

}  // namespace

ProgressBar::ProgressBar(std::string label)
    : label_(std::move(label)), on_terminal_(isatty(STDERR_FILENO) != 0) {}

ProgressBar::~ProgressBar() {
  if (!shown_.empty()) std::fprintf(stderr, "\r%s\r", std::string(shown_.size(), ' ').c_str());
}

void ProgressBar::Show(double share) {
  if (!on_terminal_) return;
  const auto percent = static_cast<std::size_t>(std::clamp(share, 0.0, 1.0) * 100);
  std::string line = Format("{} [{:<{}}] {:3} %", label_, std::string(percent * kCells / 100, '#'),
                            kCells, percent);
  if (line == shown_) return;
  shown_ = std::move(line);
  std::fprintf(stderr, "\r%s", shown_.c_str());
}

}  // namespace sadvise::cli
