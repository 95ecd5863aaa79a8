// Nsight Systems' own .nsys-rep and .qdrep files, which only nsys can read.
#include <algorithm>
#include <cctype>

#include "advisor/import/importer.h"

namespace sadvise::importer {
namespace {

std::string ShellWord(const Path& file) {
  std::string path = (file.string().starts_with('-') ? "./" : "") + file.string();
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("/._-").find(static_cast<char>(letter)) != std::string::npos;
  };
  if (std::ranges::all_of(path, is_plain)) return path;
  std::string word = "'";
  for (const char letter : path) word += letter == '\'' ? "'\\''" : std::string(1, letter);
  return word + "'";
}

bool IsNsysReport(std::string_view head) {
  return head.starts_with("NVIDIA Tegra Profiler Report");
}

Result<ImportedTrace> RefuseNsysReport(const Path& file, const Progress& /*progress*/) {
  return Fail(
      "{}: only Nsight Systems can read its own report; run `nsys export --type sqlite "
      "--output {} {}`, then `sadvise report {}`",
      file.string(), ShellWord(Path(file).replace_extension(".sqlite")), ShellWord(file),
      ShellWord(Path(file).replace_extension(".sqlite")));
}

}  // namespace

const Importer kNsysReport{"", IsNsysReport, RefuseNsysReport};

}  // namespace sadvise::importer
