#include "advisor/cli/host.h"

#include <sys/utsname.h>

#include <cstdio>
#include <cstdlib>

#include "advisor/report/symbols.h"
#include "profiler/format/stage_traffic.h"

namespace sadvise {

Installation ThisInstallation() {
  std::error_code ignored;
  return {std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path().parent_path()};
}

std::string HostName() {
  utsname system{};
  uname(&system);
  return system.nodename;
}

Result<> Print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0)
    return {};
  return Fail("standard output: {}; check where it goes", LastSystemError());
}

void Complain(const Error& error) {
  std::fprintf(stderr, "sadvise: %s\n", Printable(error.message).c_str());
}

void EmptyStage(const Path& stage, NodeSummary& summary) {
  CollectStage(stage, summary);
  Symbolise(summary);
  std::error_code ignored;
  const std::string node = std::filesystem::read_symlink(stage / kNodeNameLink, ignored);
  GatherTraffic(ThisInstallation(), stage, node.empty() ? summary.host : node, summary);
  for (const Path& file : ListFolder(stage)) std::filesystem::remove_all(file, ignored);
}

}  // namespace sadvise
