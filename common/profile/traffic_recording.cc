#include "common/profile/traffic_recording.h"

#include <algorithm>

namespace sadvise::inline profile {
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

std::vector<std::string> InheritedOpenMpiVariables(const EnvironmentLookup& job_environment) {
  const Path file = job_environment(kMpiFileVariable);
  const bool ours = file.filename().string() + '.' == kOpenMpiFilePrefix &&
                    file.parent_path().filename().string().starts_with("sadvise.");
  if (!ours) return {};
  return {kMpiEnableVariable, kMpiOutputVariable, kMpiFileVariable};
}

ProfilingSetup SetUpTraffic(const Installation& installation, const Path& staging,
                            const std::vector<std::string>& command,
                            std::vector<std::string> environment,
                            const std::optional<Identity>& user) {
  const std::string asks = Format("{}=", kTrafficVariable);
  if (std::ranges::none_of(environment, [&](const auto& entry) { return entry.starts_with(asks); }))
    return {};
  std::erase_if(environment, [](const auto& entry) { return entry.starts_with("LD_PRELOAD="); });
  std::vector<std::string> arguments{installation.Program("sadvise-node"), "arm", staging};
  arguments.insert(arguments.end(), command.begin(), command.end());
  const auto output = AskNodeProgram(arguments, environment, user);
  if (!output) return {.note = NotRecorded(output.error())};
  ProfilingSetup setup;
  for (const std::string_view entry : Split(*output, std::string_view("\0", 1))) {
    const std::size_t equals = entry.find('=');
    setup.variables.emplace_back(entry.substr(0, equals), entry.substr(equals + 1));
  }
  return setup;
}

void GatherTraffic(const Installation& installation, const Path& staging, const std::string& node,
                   NodeSummary& summary) {
  if (ListFolder(staging, kTrafficFilePrefix).empty() &&
      ListFolder(staging, kOpenMpiFilePrefix).empty())
    return;
  auto traffic =
      AskNodeProgram({installation.Program("sadvise-node"), "collect", staging,
                      summary.job ? summary.job->step : "run", node},
                     {}, std::nullopt)
          .and_then([&](const std::string& text) { return ParseTraffic(text, staging); });
  if (traffic) {
    summary.traffic = *std::move(traffic);
  } else {
    summary.notes.push_back(NotRecorded(traffic.error()));
  }
}

}  // namespace sadvise::inline profile
