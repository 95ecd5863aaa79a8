#include "advisor/import/text_window.h"

#include <zlib.h>

#include <algorithm>

namespace sadvise::importer {
namespace {

constexpr std::size_t kChunkBytes = std::size_t{128} << 10;  // stays in the processor's cache
constexpr std::size_t kPaddingBytes = 16;                    // the parser loads this many at once

}  // namespace

Result<TextWindow> TextWindow::Open(const Path& file, Progress progress) {
  std::error_code error;
  const auto status = std::filesystem::status(file, error);
  if (!error && !std::filesystem::is_regular_file(status)) {
    return Fail("{}: not a regular file; name a file", file.string());
  }
  gzFile opened = gzopen(file.c_str(), "rbe");
  if (opened == nullptr) {
    return Fail("{}: {}; check the path and its permissions", file.string(), LastSystemError());
  }
  TextWindow window;
  window.path_ = file;
  window.file_.reset(opened, gzclose);
  window.file_bytes_ = static_cast<double>(std::filesystem::file_size(file, error));
  window.progress_ = std::move(progress);
  window.ReadMore();
  if (!window.status_) return Pass(window.status_);
  if (window.Ahead().starts_with("\xEF\xBB\xBF")) window.Advance(3);
  return window;
}

bool TextWindow::ReadMore() {
  if (!status_ || gzeof(file_.get()) != 0) return false;
  origin_ = PositionOf(start_);
  end_ -= start_;
  std::copy_n(buffer_.data() + std::exchange(start_, 0), end_, buffer_.data());
  // Doubling keeps the cost of a long value linear, though it is parsed anew after each read.
  const std::size_t wanted = std::max(kChunkBytes, end_);
  buffer_.resize(std::max(buffer_.size(), end_ + wanted + kPaddingBytes));
  const int count = gzread(file_.get(), &buffer_[end_], static_cast<unsigned>(wanted));
  end_ += static_cast<std::size_t>(std::max(count, 0));
  buffer_[end_] = '\0';

  int code = Z_OK;
  gzerror(file_.get(), &code);
  const auto offset = gzoffset(file_.get());
  if (code != Z_OK && code != Z_BUF_ERROR) {
    status_ = Fail("{}: {} at or before byte {}; copy or record the file again", path_.string(),
                   code == Z_ERRNO ? LastSystemError() : "the gzip data is damaged", offset);
  }
  if (progress_ && file_bytes_ > 0) progress_(static_cast<double>(offset) / file_bytes_);
  return count > 0;
}

bool TextWindow::Find(std::string_view text) {
  do {
    if (const std::size_t at = Ahead().find(text); at != std::string_view::npos) {
      Advance(at);
      return true;
    }
    Advance(Ahead().size() - std::min(Ahead().size(), text.size() - 1));
  } while (ReadMore());
  start_ = end_;
  return false;
}

TextWindow::Position TextWindow::PositionOf(std::size_t index) const {
  Position position = origin_;
  std::string_view text(buffer_.data(), index);
  for (std::size_t at = 0; (at = text.find('\n')) != std::string_view::npos;) {
    position = {position.line + 1, 1};
    text.remove_prefix(at + 1);
  }
  position.column += text.size();
  return position;
}

std::string TextWindow::Place(std::size_t offset) const {
  const Position position = PositionOf(start_ + offset);
  return Format("{}:{}:{}", path_.string(), position.line, position.column);
}

}  // namespace sadvise::importer
