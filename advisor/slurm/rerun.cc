#include "advisor/slurm/rerun.h"

#include <fnmatch.h>

#include <algorithm>
#include <set>

namespace sadvise::slurm {
namespace {

// The check takes about 60 us for each KiB, while the controller waits.
constexpr std::size_t kMostScriptBytes = std::size_t{64} << 10;
// Of the inputs that begin as a pattern does, so many are matched against it.
constexpr int kMostGlobTries = 32;

// A simple command of the shell. Its words have lost their quotes and the braces of variables.
struct ShellCommand {
  std::string program;  // without its folder
  Words arguments;      // without redirections
  std::string text;     // of all its words
  bool tested = false;  // by if, while or until, which set -e leaves alone
  std::string then;     // the operator after it
};

bool IsAnyOf(std::string_view word, std::initializer_list<std::string_view> list) {
  return std::ranges::find(list, word) != list.end();
}

bool Contains(std::string_view text, std::string_view part) { return text.find(part) != text.npos; }

void AddWord(std::string word, bool redirected, ShellCommand& command) {
  std::erase_if(word, [](char letter) { return Contains("\"'{}", {&letter, 1}); });
  command.text += word + " ";
  word.erase(0, word.find_first_not_of('('));  // of a subshell
  if (word.ends_with(')') && !Contains(word, "(")) word.pop_back();
  if (word.empty() || redirected) return;
  if (!command.program.empty()) {
    command.arguments.push_back(std::move(word));
  } else if (IsAnyOf(word, {"if", "elif", "while", "until", "!"})) {
    command.tested = true;
  } else if (!IsAnyOf(word, {"then", "else", "do", "time", "command", "exec", "export"}) &&
             !Contains(word, "=")) {
    command.program = word.substr(word.rfind('/') + 1);
  }
}

std::vector<ShellCommand> CommandsOf(const Words& words) {
  std::vector<ShellCommand> commands(1);
  bool redirected = false;
  for (const std::string& word : words) {
    std::string piece;
    const auto end_piece = [&] {
      if (!piece.empty())
        AddWord(std::exchange(piece, ""), std::exchange(redirected, false), commands.back());
    };
    char quote = 0;
    for (const char letter : word) {
      if (quote != 0 || !Contains("\n;&|>", {&letter, 1})) {
        if (letter == quote || (quote == 0 && (letter == '"' || letter == '\'')))
          quote = quote == 0 ? letter : '\0';
        piece += letter;
      } else if (letter == '>' || (redirected && piece.empty())) {
        if (piece == "1" || piece == "2") piece.clear();
        end_piece();
        redirected = true;
      } else {
        end_piece();
        if (!commands.back().text.empty()) commands.emplace_back();
        if (commands.size() > 1 && letter != '\n') commands[commands.size() - 2].then += letter;
      }
    }
    end_piece();
  }
  return commands;
}

// Anywhere but in a message: it may be in a trap, a substitution or the arguments of ssh.
bool Calls(const ShellCommand& command, std::string_view program) {
  const std::string& text = command.text;
  const bool prints = IsAnyOf(command.program, {"echo", "printf"});
  for (auto at = text.find(program); at != text.npos; at = text.find(program, at + 1)) {
    const std::string_view before = at > 0 ? std::string_view(text).substr(at - 1, 1) : " ";
    if (Contains(prints ? "(`" : " (`/=;&|", before) && text[at + program.size()] == ' ')
      return true;
  }
  return false;
}

bool HasFlag(const ShellCommand& command, char letter, std::string_view long_form) {
  return std::ranges::any_of(command.arguments, [&](const std::string& word) {
    return word.starts_with("--") ? word == long_form
                                  : word.starts_with('-') && Contains(word, {&letter, 1});
  });
}

Words OperandsOf(const ShellCommand& command) {
  Words operands = command.arguments;
  std::erase_if(operands, [](const std::string& word) { return word.starts_with('-'); });
  return operands;
}

// Each of these fails if what it makes is there already, or has used up its input.
bool FailsIfRepeated(const ShellCommand& command) {
  if (command.program == "mkdir") return !HasFlag(command, 'p', "--parents");
  if (command.program == "ln") return !HasFlag(command, 'f', "--force");
  if (command.program == "git") return std::ranges::count(command.arguments, "clone") > 0;
  if (command.program == "unzip") return !HasFlag(command, 'o', "") && !HasFlag(command, 'n', "");
  const bool keeps = HasFlag(command, 'c', "--stdout") ||
                     (HasFlag(command, 'k', "--keep") && HasFlag(command, 'f', "--force"));
  return command.program == "mkfifo" ||
         (IsAnyOf(command.program, {"gunzip", "bunzip2", "unxz"}) && !keeps);
}

bool IsTest(const ShellCommand& command) { return IsAnyOf(command.program, {"test", "[", "[["}); }

// Whether a failure of `commands[at]` changes what the script does next.
bool FailureMatters(const std::vector<ShellCommand>& commands, std::size_t at,
                    bool stops_on_error) {
  const ShellCommand& command = commands[at];
  if (command.then != "||") return stops_on_error || command.then == "&&" || command.tested;
  // As in `|| exit 1`, or `|| { echo failed; exit 1; }`.
  const auto exits = [&](std::size_t next) {
    return next < commands.size() && commands[next].program == "exit";
  };
  return exits(at + 1) || exits(at + 2);
}

std::string WhatFailsIfRepeated(std::string_view script,
                                const std::vector<ShellCommand>& commands) {
  bool stops_on_error = Contains(script.substr(0, script.find('\n')), " -e");
  std::set<std::string> handled;  // the script has removed these, or looked whether they are there
  for (std::size_t at = 0; at < commands.size(); ++at) {
    const ShellCommand& command = commands[at];
    const Words operands = OperandsOf(command);
    if (command.program == "set") {
      stops_on_error |= HasFlag(command, 'e', "") || Contains(command.text, "-o errexit");
      stops_on_error &= !Contains(command.text, "+e");
    }
    if (command.program == "rm" || IsTest(command))
      handled.insert(operands.begin(), operands.end());
    if (!FailsIfRepeated(command) || operands.empty() || handled.contains(operands.back()))
      continue;
    const bool guarded =
        at > 0 &&
        (commands[at - 1].then == "||" ||
         (IsTest(commands[at - 1]) && (commands[at - 1].tested || commands[at - 1].then == "&&")));
    if (!guarded && FailureMatters(commands, at, stops_on_error)) return command.program;
  }
  return "";
}

std::string FileNameIn(std::string_view word) {
  word.remove_prefix(word.find_first_of("=<") + 1);
  if (word.starts_with("./")) word.remove_prefix(2);
  if (word.ends_with(')') && !Contains(word, "(")) word.remove_suffix(1);
  return std::string(word);
}

bool NamesOutput(std::string_view option) {
  return option == "-o" ||
         std::ranges::any_of(std::array{"--out", "--save", "--log", "--checkpoint"},
                             [&](const char* start) { return option.starts_with(start); });
}

bool MatchesAnInput(const std::string& pattern, const std::set<std::string>& inputs) {
  const std::string start = pattern.substr(0, pattern.find_first_of("*?["));
  auto input = inputs.lower_bound(start);
  for (int tries = 0; tries < kMostGlobTries && input != inputs.end() && input->starts_with(start);
       ++tries, ++input) {
    if (*input == pattern || fnmatch(pattern.c_str(), input->c_str(), FNM_PATHNAME) == 0)
      return true;
  }
  return false;
}

// `simulate $f; mv $f done/` would take the input from the second start. A name that the script
// first gives to a file utility, or as a program's output, is taken for a file of its own making.
std::string WhatRemovesInput(const std::vector<ShellCommand>& commands) {
  std::set<std::string> inputs;
  std::set<std::string> own;
  for (const ShellCommand& command : commands) {
    Words sources = OperandsOf(command);
    if (IsAnyOf(command.program, {"mv", "cp", "rsync"}) && !sources.empty()) {
      own.insert(FileNameIn(sources.back()));
      sources.pop_back();
    }
    if (IsAnyOf(command.program, {"rm", "mv"}) &&
        std::ranges::any_of(sources, [&](const std::string& name) {
          return MatchesAnInput(FileNameIn(name), inputs);
        }))
      return command.program;
    if (Contains(command.text, "mktemp"))
      own.insert("$" + command.text.substr(0, command.text.find('=')));
    const bool makes =
        IsAnyOf(command.program, {"mkdir", "touch", "tee", "rm", "cd", "mkfifo", "zip"}) ||
        (command.program == "tar" && !sources.empty() && Contains(command.arguments.front(), "c"));
    if (IsTest(command) ||
        IsAnyOf(command.program, {"echo", "printf", "for", "grep", "head", "tail", "ls", "wc"}))
      continue;
    const Words words = ScriptWords(command.text);
    std::set<std::string> arguments;
    for (const std::string& argument : command.arguments) arguments.insert(FileNameIn(argument));
    for (std::size_t i = 1; i < words.size(); ++i) {
      const std::string name = FileNameIn(words[i]);
      const std::string lower = Lowercase(name);
      const bool read = arguments.contains(name) && !makes && !NamesOutput(words[i]) &&
                        (!NamesOutput(words[i - 1]) || Contains(words[i - 1], "=")) &&
                        !lower.ends_with(".log") && !Contains(name, "SLURM_") &&
                        !Contains(lower, "tmp");
      (read && !own.contains(name) ? inputs : own).insert(name);
    }
  }
  return "";
}

}  // namespace

std::string WhyNotTwice(const Request& request, const Words& words) {
  constexpr std::string_view kRemedy = "(if it can run twice, add --requeue)";
  constexpr const char* kCancels =
      "its script calls scancel, and a cancelled job cannot start again";
  if (request.script.size() > kMostScriptBytes) {
    if (Contains(request.script, "scancel")) return kCancels;
    return request.requeue ? ""
                           : Format("its script is over 64 KiB, too long to check {}", kRemedy);
  }
  const std::vector<ShellCommand> commands = CommandsOf(words);
  const auto calls = [&](std::string_view program) {
    return std::ranges::any_of(commands, [&](const auto& one) { return Calls(one, program); });
  };
  if (calls("scancel")) return kCancels;
  if (request.requeue) return "";
  if (calls("sbatch")) return Format("its script would submit another job twice {}", kRemedy);
  if (const std::string name = WhatFailsIfRepeated(request.script, commands); !name.empty())
    return Format("the {} in its script would fail at a second start {}", name, kRemedy);
  if (const std::string name = WhatRemovesInput(commands); !name.empty())
    return Format("the {} in its script may take the input from a second start {}", name, kRemedy);
  return "";
}

}  // namespace sadvise::slurm
