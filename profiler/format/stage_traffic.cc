#include "profiler/format/stage_traffic.h"

#include <algorithm>

namespace sadvise {
namespace {

constexpr std::chrono::seconds kTrafficPatience{3};

Result<std::string> AskNodeProgram(const std::vector<std::string>& arguments,
                                   const std::vector<std::string>& environment,
                                   const std::optional<Identity>& user) {
  auto child = Child::Start(arguments, environment, user);
  if (!child) return Pass(child);
  return std::move(*child).Finish(kTrafficPatience);
}

std::string NotRecorded(const Error& error) { return "Traffic was not recorded: " + error.message; }

}  // namespace

std::vector<std::string> InheritedOpenMpiArming(const EnvironmentLookup& job_environment) {
  const Path file = job_environment(kMpiFileVariable);
  const bool ours = file.filename().string() + '.' == kOpenMpiFilePrefix &&
                    file.parent_path().filename().string().starts_with("sadvise.");
  if (!ours) return {};
  return {kMpiEnableVariable, kMpiOutputVariable, kMpiFileVariable};
}

Arming ArmTraffic(const Installation& installation, const Path& stage,
                  const std::vector<std::string>& command, std::vector<std::string> environment,
                  const std::optional<Identity>& user) {
  const std::string asks = Format("{}=", kTrafficVariable);
  if (std::ranges::none_of(environment, [&](const auto& entry) { return entry.starts_with(asks); }))
    return {};
  std::erase_if(environment, [](const auto& entry) { return entry.starts_with("LD_PRELOAD="); });
  std::vector<std::string> arguments{installation.Program("sadvise-node"), "arm", stage};
  arguments.insert(arguments.end(), command.begin(), command.end());
  const auto output = AskNodeProgram(arguments, environment, user);
  if (!output) return {.note = NotRecorded(output.error())};
  Arming arming;
  for (const std::string_view entry : Split(*output, std::string_view("\0", 1))) {
    const std::size_t equals = entry.find('=');
    arming.variables.emplace_back(entry.substr(0, equals), entry.substr(equals + 1));
  }
  return arming;
}

void GatherTraffic(const Installation& installation, const Path& stage, const std::string& node,
                   NodeSummary& summary) {
  if (ListFolder(stage, kTrafficFilePrefix).empty() &&
      ListFolder(stage, kOpenMpiFilePrefix).empty())
    return;
  auto traffic = AskNodeProgram({installation.Program("sadvise-node"), "collect", stage,
                                 summary.job ? summary.job->step : "run", node},
                                {}, std::nullopt)
                     .and_then([&](const std::string& text) { return ParseTraffic(text, stage); });
  if (traffic) {
    summary.traffic = *std::move(traffic);
  } else {
    summary.notes.push_back(NotRecorded(traffic.error()));
  }
}

}  // namespace sadvise
