#include "advisor/cli/commands.h"
#include "advisor/cli/output.h"
#include "advisor/job_end/node.h"
#include "common/base/child.h"
#include "common/base/json.h"
#include "common/base/yaml_reader.h"

namespace sadvise::cli {
namespace {

constexpr std::chrono::minutes kCalibrationPatience{5};

Json AsJson(const YAML::Node& node) {
  Json json = node.IsSequence() ? Json::array() : Json::object();
  for (const auto& item : node) {
    node.IsSequence() ? json.push_back(AsJson(item))
                      : void(json[item.first.Scalar()] = AsJson(item.second));
  }
  if (!node.IsScalar()) return json;
  const std::string& text = node.Scalar();
  if (const bool quoted = node.Tag() == "!"; quoted) return text;
  if (text == "true" || text == "false") return text == "true";
  if (const auto whole = ParseNumber<std::uint64_t>(text)) return whole;
  return ParseNumber<double>(text);
}

Result<> CalibrateCommand(const std::string& output_file, OutputFormat format) {
  auto profile =
      Child::Start({job_end::ThisInstallation().Program("sadvise-calibrate")}, CurrentEnvironment())
          .and_then([](Child child) { return std::move(child).Finish(kCalibrationPatience); });
  if (!profile) return Pass(profile);
  if (format == OutputFormat::kJson) *profile = Dump(AsJson(YAML::Load(*profile)), 2) + "\n";
  if (output_file.empty()) return Print(*profile);
  auto written = WriteFile(output_file, *profile, 0644);
  if (!written) static_cast<void>(Print(*profile));  // so that the measurement is not lost
  return written;
}

}  // namespace

void AddCalibrateCommand(Command& root) {
  const auto file = std::make_shared<std::string>();
  const auto format = std::make_shared<OutputFormat>();
  root.Add("calibrate", "Measure this node's link, GPU and CPU rates",
           [=] { return CalibrateCommand(*file, *format); })
      .Option({"-o,--output", "FILE", "Write the profile to this file"}, *file)
      .FormatOption(*format);
}

}  // namespace sadvise::cli
