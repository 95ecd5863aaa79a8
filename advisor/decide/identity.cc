#include "advisor/decide/identity.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <utility>

namespace sadvise {
namespace {

// Stored with every run: a change here would orphan users' history.
std::string Digest(const std::vector<std::string>& parts) {
  std::string joined;
  for (const std::string& part : parts) joined.append(part).push_back('\0');
  return Format("{:016x}", XXH3_64bits(joined.data(), joined.size()));
}

}  // namespace

std::vector<std::string> ScriptWords(std::string_view script) {
  std::vector<std::string> words;
  std::string word;
  const auto end_word = [&] {
    if (!word.empty()) words.push_back(std::exchange(word, ""));
  };
  char quote = 0;
  for (std::size_t i = 0; i <= script.size(); ++i) {
    const char letter = i < script.size() ? script[i] : '\n';
    if (letter == '\\' && quote != '\'' && i + 1 < script.size()) {
      if (script[++i] != '\n') word += script.substr(i - 1, 2);
    } else if (letter == '\n') {
      quote = 0;  // a stray one, as in a here-document, spoils one line only
      end_word();
      if (!words.empty() && words.back() != "\n") words.emplace_back("\n");
    } else if (quote != 0 || letter == '"' || letter == '\'') {
      if (quote == 0 || quote == letter) quote = quote == 0 ? letter : '\0';
      word += letter;
    } else if (letter == '#' && word.empty()) {
      i = std::min(script.find('\n', i), script.size()) - 1;
    } else if (letter == ' ' || letter == '\t' || letter == '\r') {
      end_word();
    } else {
      word += letter;
    }
  }
  return words;
}

JobIdentity Identify(const Request& request, const JobOptions& options) {
  std::vector<std::string> what{"tag", options.tag};
  if (options.tag.empty()) {
    what = ScriptWords(request.script);
    what.emplace_back();
    what.insert(what.end(), request.arguments.begin(), request.arguments.end());
  }
  return {Digest(what),
          Digest({request.partition, request.tres_per_job, request.tres_per_node,
                  request.tres_per_socket, request.tres_per_task, request.cpus_per_tres,
                  Format("{} {} {} {}", request.nodes, request.tasks, request.cpus_per_task,
                         options.size.value_or(0))})};
}

}  // namespace sadvise
