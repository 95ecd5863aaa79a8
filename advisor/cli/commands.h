// The commands, each with its parsed arguments. A failure becomes a message and exit code 1.
#pragma once

#include "advisor/report/report.h"
#include "profiler/format/stage.h"

namespace sadvise {

enum class OutputFormat : std::uint8_t { kText, kJson };
constexpr auto NamesOf(OutputFormat /*tag*/) { return Names("text", "json"); }

struct AdviceArguments {
  std::string policy;  // empty: the site's
  std::string machine;
  std::optional<Objective> objective;
  OutputFormat format = OutputFormat::kText;
  bool brief = false;
};

// `sources` is one job id, or the paths of one run.
Result<> ReportCommand(const std::vector<std::string>& sources, const AdviceArguments& arguments);

struct RunArguments {
  std::vector<std::string> command;
  std::string output_folder;
  TraceMode trace = TraceMode::kSampled;
};

// Once the command has started, ends this process as the command ended.
Result<> RunCommand(const RunArguments& run, const AdviceArguments& arguments);

// What the SPANK plugin knows of a step that has ended on this node.
struct FinishArguments {
  std::string stage;
  JobStep job;
  NodeSummary summary;
  std::string note;
};

// Publishes the step. For the batch step it also publishes the job's report, and prints the advice.
Result<> FinishCommand(FinishArguments step);

Result<> CalibrateCommand(const std::string& output_file, OutputFormat format);

// An empty `file` is the site's policy.
Result<> PolicyCheckCommand(const std::string& file, OutputFormat format);

}  // namespace sadvise
