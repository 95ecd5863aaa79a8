#include <cctype>

#include "advisor/model/stack_frames.h"
#include "advisor/report/report.h"
#include "advisor/report/sentences.h"
#include "advisor/report/speedup_words.h"
#include "advisor/report/text_lines.h"
#include "advisor/report/wrap.h"
#include "common/base/quantities.h"

namespace sadvise::report {
namespace {

constexpr std::size_t kMostFindings = 3;
// Of the run. Once savings cover this, a loss with no price is old news.
constexpr double kExplainedShare = 0.9;

void AddSentence(Lines& lines, std::size_t indent, std::string_view text) {
  Wrap(lines, std::string(indent, ' '), text, {kBriefColumns, 4});
}

std::string Headline(const assess::Assessment& assessment) {
  const Run& run = assessment.run;
  const double wall = run.WallSeconds();
  std::optional<double> share;
  for (const GpuReading& gpu : run.usage.gpus) share = std::max(share, gpu.busy_share);
  if (run.observed.kernels.count > 0 && wall > 0) share = assessment.split.kernel / wall;
  if (!share || run.resources.gpus == 0) return DescribeRun(run);
  return Format("{} The {}GPU worked {} of that time.", DescribeRun(run),
                run.resources.gpus > 1 ? "busiest " : "", FormatShare(*share));
}

Lines LinesOn(const model::Finding& finding, bool is_first, const assess::Assessment& assessment) {
  std::string text = finding.evidence;
  if (finding.saving_seconds > 0) {
    if (text.size() > 1 && std::isupper(static_cast<unsigned char>(text[1])) == 0)
      text.replace(0, 1, Lowercase(text.substr(0, 1)));
    text = Format("Save about {}{}: {}", FormatDuration(finding.saving_seconds),
                  is_first ? "" : " more", text);
  }
  if (model::BeginsWithLine(finding.place)) {
    text += " at " + finding.place;
  } else {
    text += finding.place.empty() ? "." : Format(" ({}).", finding.place);
  }
  Lines lines;
  AddSentence(lines, 2, text);
  const auto source = assessment.source_lines.find(finding.place);
  if (source != assessment.source_lines.end() && !source->second.empty())
    lines.push_back(Format("      {}", CutText(source->second, kBriefColumns - 6)));
  AddSentence(lines, 4, finding.remedy);
  return lines;
}

Lines VerdictLines(const assess::Assessment& assessment) {
  Lines lines;
  const assess::Conclusion& conclusion = assessment.conclusion;
  AddSentence(lines, 2, conclusion.speedup_result);
  // A run that had speed-ups was not traced, and the report on the run as submitted has the
  // verdict.
  if (conclusion.speedup_result.empty() || conclusion.verdict != model::Verdict::kUnknown)
    AddSentence(lines, 2, DescribeVerdict(assessment));
  return lines;
}

// By so much that it outweighs giving up the GPU.
bool FixesBeatCpus(const assess::Conclusion& conclusion) {
  const std::optional<Estimate>& cpu = conclusion.options.cpu;
  return cpu && conclusion.improved && 2 * conclusion.improved->seconds < cpu->seconds;
}

std::vector<std::string> NotesOf(const assess::Assessment& assessment) {
  std::vector<std::string> notes;
  for (const model::WhatIf& what_if : assessment.projections.what_ifs) {
    notes.push_back(Format("On {}: {} as it is (modelled); {}.", what_if.name,
                           FormatDuration(what_if.options.gpu.value_or(Estimate{}).seconds),
                           DescribeChoice(what_if.verdict)));
  }
  notes.push_back(DescribeBreakEven(assessment));
  // The next run of such a job tries them by itself.
  if (assessment.conclusion.placement == assess::Placement::kUnchanged)
    notes.push_back(DescribeSpeedupSavings(assessment));
  notes.insert(notes.end(), assessment.notes.begin(), assessment.notes.end());
  if (assessment.run.observed.dropped > 0) notes.push_back(DescribeCoverage(assessment));
  if (assessment.communication && assessment.advice.communication_matters)
    notes.push_back(DescribeCommunication(*assessment.communication));
  if (assessment.advice.try_packing) notes.push_back(DescribePacking(assessment));
  return notes;
}

}  // namespace

std::string BriefText(const assess::Assessment& assessment) {
  const assess::Conclusion& conclusion = assessment.conclusion;
  Lines lines;
  AddSentence(lines, 0, "sadvise: " + Headline(assessment));
  Lines last;
  AddSentence(last, 2, conclusion.next);
  if (const record::RunEnd& ending = conclusion.record.ending; ending.array_job != 0) {
    last.push_back(Format("  More: sadvise report {0}_{1}, or for all tasks sadvise report {0}",
                          ending.array_job, ending.array_task));
  } else if (assessment.run.job) {
    last.push_back(Format("  More: sadvise report {}", assessment.run.job->id));
  }
  const auto add = [&](const Lines& more, std::size_t reserved = 0) {
    if (lines.size() + more.size() + last.size() + reserved <= kMostBriefLines)
      lines.insert(lines.end(), more.begin(), more.end());
  };
  const auto add_apart = [&](Lines more, std::size_t reserved = 0) {
    more.insert(more.begin(), "");
    add(more, reserved);
  };

  const bool verdict_first =
      conclusion.verdict == model::Verdict::kCpu && !FixesBeatCpus(conclusion);
  const Lines verdict = VerdictLines(assessment);
  if (verdict_first) add_apart(verdict);
  constexpr std::size_t kLinesForNotes = 4;
  double saved = 0;
  for (std::size_t i = 0; i < std::min(conclusion.findings.size(), kMostFindings); ++i) {
    const model::Finding& finding = conclusion.findings[i];
    if (finding.saving_seconds <= 0 && saved > kExplainedShare * assessment.run.WallSeconds())
      break;
    add_apart(LinesOn(finding, i == 0, assessment), verdict.size() + 1 + kLinesForNotes);
    saved += finding.saving_seconds;
  }
  add_apart(verdict_first ? Lines{} : verdict);
  for (const std::string& note : NotesOf(assessment)) {
    Lines wrapped;
    AddSentence(wrapped, 2, note);
    add(wrapped);
  }
  lines.insert(lines.end(), last.begin(), last.end());
  if (lines.back().empty()) lines.pop_back();
  return Join(lines);
}

}  // namespace sadvise::report
