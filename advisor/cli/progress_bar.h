// A bar on standard error, if that is a terminal. It leaves nothing behind.
#pragma once

#include <string>

namespace sadvise::cli {

class ProgressBar {
 public:
  explicit ProgressBar(std::string label);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  // `share` is 0 to 1.
  void Show(double share);

 private:
  std::string label_;
  bool on_terminal_;
  std::string shown_;
};

}  // namespace sadvise::cli
