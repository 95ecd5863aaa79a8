#include "advisor/cli/output.h"

#include <cstdio>

#include "common/base/text.h"

namespace sadvise::cli {

Result<> Print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0)
    return {};
  return Fail("standard output: {}; check where it goes", LastSystemError());
}

Result<> PrintTo(const Path& file, std::string_view text, mode_t mode) {
  if (std::error_code ignored; std::filesystem::is_other(file, ignored))
    return Fail("{}: not a plain file; leave out -o, and redirect the output", file.string());
  return file.empty() ? Print(text) : WriteFile(file, text, mode);
}

void Complain(const Error& error) {
  std::fprintf(stderr, "sadvise: %s\n", Printable(error.message).c_str());
}

}  // namespace sadvise::cli
