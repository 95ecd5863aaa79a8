#include "advisor/import/traces.h"

#include <algorithm>
#include <array>
#include <set>

#include "advisor/import/ranks.h"
#include "advisor/import/text_window.h"
#include "common/base/text.h"

namespace sadvise::importer {
namespace {

constexpr std::array kImporters{
#define SADVISE_IMPORTER(name) &(name),
#include "advisor/import/importers.inc"
#undef SADVISE_IMPORTER
};

Result<const Importer*> ImporterOf(const Path& file) {
  const auto text = TextWindow::Open(file);
  if (!text) return Pass(text);
  std::string kinds;
  for (const Importer* importer : kImporters) {
    if (importer->recognises(text->Ahead())) return importer;
    if (!importer->kind.empty()) kinds += Format("{}, ", importer->kind);
  }
  return Fail("{}: {}; name {}or a profile that sadvise wrote", file.string(),
              text->Ahead().empty() ? "empty" : "not a kind of file that sadvise reads", kinds);
}

bool IsFolder(const Path& path) {
  std::error_code ignored;
  return std::filesystem::is_directory(path, ignored);
}

double BytesOf(const Path& file) {
  std::error_code error;
  const auto bytes = std::filesystem::file_size(file, error);
  return error ? 0 : static_cast<double>(bytes);
}

// Empty if there is no such file.
Path Identity(const Path& file) {
  std::error_code ignored;
  Path path = std::filesystem::canonical(file, ignored);
  return path.extension() == ".gz" ? path.replace_extension() : path;
}

}  // namespace

bool IsOurProfile(const Path& file) {
  const auto text = TextWindow::Open(file);
  const auto has = [&](std::string_view key) { return text->Ahead().find(key) != key.npos; };
  return text && Trim(text->Ahead()).starts_with('{') && !has("\"traceEvents\"") &&
         (has("\"end_unix_ns\"") || has("\"sadvise-"));
}

std::vector<Path> TracesIn(const Path& folder) {
  const std::vector<Path> files = ListFolder(folder);
  std::vector<Path> traces;
  for (const Path& file : files) {
    if (IsFolder(file) || file.filename().string().starts_with('.') || IsOurProfile(file)) continue;
    const auto importer = ImporterOf(file);
    // An empty or unreadable rank must not go unnoticed.
    const Path extension = file.extension();
    const bool named_so = extension == ".json" || extension == ".gz" || extension == ".sqlite";
    const bool exported =
        importer == &kNsysReport &&
        std::ranges::binary_search(files, Path(file).replace_extension(".sqlite"));
    if ((importer || named_so) && !exported) traces.push_back(file);
  }
  return traces;
}

Result<ImportedRun> ImportTraces(const std::vector<Path>& paths, const Progress& progress) {
  std::vector<std::vector<Path>> groups;
  std::set<Path> seen;
  double all_bytes = 1;
  for (const Path& path : paths) {
    std::vector<Path>& files =
        groups.emplace_back(IsFolder(path) ? TracesIn(path) : std::vector{path});
    if (files.empty()) {
      return Fail(
          "{}: holds no profile or trace; name a folder that `sadvise run -o` has "
          "written, or the one that the traces lie in",
          path.string());
    }
    std::erase_if(files, [&](const Path& file) {
      const Path identity = Identity(file);
      return !identity.empty() && !seen.insert(identity).second;
    });
    for (const Path& file : files) all_bytes += BytesOf(file);
  }

  ImportedRun run;
  std::vector<ImportedTrace> traces;
  double done_bytes = 0;
  for (const std::vector<Path>& files : groups) {
    Result<> outcome;
    const std::size_t before = traces.size();
    for (const Path& file : files) {
      const double bytes = BytesOf(file);
      auto trace = ImporterOf(file).and_then([&](const Importer* importer) {
        return importer->read(file, [&](double share) {
          if (progress) progress((done_bytes + share * bytes) / all_bytes);
        });
      });
      done_bytes += bytes;
      if (trace) {
        std::ranges::move(trace->warnings, std::back_inserter(run.warnings));
        traces.push_back(*std::move(trace));
      } else {
        run.warnings.push_back("Left out: " + trace.error().message);
        if (outcome) outcome = Pass(trace);
      }
    }
    if (!outcome && traces.size() == before) return Pass(outcome);
  }
  run.nodes = JoinRanks(std::move(traces));
  return run;
}

}  // namespace sadvise::importer
