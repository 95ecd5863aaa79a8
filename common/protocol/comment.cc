#include "common/protocol/comment.h"

#include <random>

#include "common/base/text.h"
#include "common/protocol/options.h"

namespace sadvise::inline protocol {
namespace {

constexpr std::string_view kCommentMark = "sadvise/1\t";
// Without the | that parts sacct's columns, or a shell's quotes. Other bytes stay as they are.
constexpr std::string_view kAlphabet =
    "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz\"+,-./:=[]_{}";

std::string Shifted(std::string text, std::string_view pad, bool forwards) {
  for (std::size_t i = 0; i < std::min(text.size(), pad.size()); ++i) {
    const std::size_t place = kAlphabet.find(text[i]);
    const std::size_t shift = kAlphabet.find(pad[i]) % kAlphabet.size();
    if (place == kAlphabet.npos) continue;
    text[i] = kAlphabet[(place + (forwards ? shift : kAlphabet.size() - shift)) % kAlphabet.size()];
  }
  return text;
}

}  // namespace

std::string VariablesAsComment(const std::map<std::string, std::string>& variables,
                               std::string_view pad) {
  std::string text;
  for (const auto& [name, value] : variables)
    text += Format("{}{}={}", text.empty() ? "" : "\t", name, value);
  return Format("{}{}", kCommentMark, Shifted(std::move(text), pad, true));
}

std::map<std::string, std::string> VariablesInComment(std::string_view comment,
                                                      std::string_view pad) {
  std::map<std::string, std::string> variables;
  if (!comment.starts_with(kCommentMark)) return variables;
  const std::string text = Shifted(std::string(comment.substr(kCommentMark.size())), pad, false);
  for (const std::string_view entry : Split(text, "\t")) {
    // A comment is free text, which must not reach the job's other variables.
    const bool ours = entry.starts_with(kOurCarriedPrefix) ||
                      entry.starts_with(InheritedOptionVariable("")) ||
                      entry.starts_with("SLURM_CPUS_PER_TASK=");
    const std::size_t equals = entry.find('=');
    if (ours && equals != entry.npos)
      variables[std::string(entry.substr(0, equals))] = entry.substr(equals + 1);
  }
  return variables;
}

std::string NewPad() {
  std::random_device source;
  std::uniform_int_distribution<std::size_t> place(0, kAlphabet.size() - 1);
  std::string pad(kMaxCommentBytes, ' ');
  for (char& letter : pad) letter = kAlphabet[place(source)];
  return pad;
}

}  // namespace sadvise::inline protocol
