// A sliding view of a file of any size, plain or gzip.
#pragma once

#include <memory>

#include "advisor/import/importer.h"

struct gzFile_s;

namespace sadvise::importer {

class TextWindow {
 public:
  // Opens a regular file and reads its start, less a UTF-8 byte order mark.
  static Result<TextWindow> Open(const Path& file, Progress progress = {});

  // What has been read and not yet passed. A NUL follows it.
  std::string_view Ahead() const { return {buffer_.data() + start_, end_ - start_}; }
  void Advance(std::size_t bytes) { start_ += bytes; }

  // Lengthens Ahead(), which moves. False at the end of the file, or of what can be read of it.
  bool ReadMore();

  // Advances to the next `text`, or to the end.
  bool Find(std::string_view text);

  // "file:line:column" of a byte of Ahead().
  std::string Place(std::size_t offset) const;

  // An error if the disk or the compressed data failed. A gzip file that ends early is none.
  const Result<>& status() const { return status_; }

 private:
  struct Position {
    std::uint64_t line = 1;
    std::uint64_t column = 1;
  };
  Position PositionOf(std::size_t index) const;

  Path path_;
  std::shared_ptr<gzFile_s> file_;
  double file_bytes_ = 0;
  Progress progress_;
  std::vector<char> buffer_;
  std::size_t start_ = 0;
  std::size_t end_ = 0;
  Position origin_;  // of the buffer's first byte
  Result<> status_;
};

}  // namespace sadvise::importer
