#include "advisor/slurm/rerun.h"

#include <algorithm>
#include <set>

namespace sadvise::slurm {
namespace {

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
  return IsAnyOf(command.program, {"mkfifo", "unzip", "gunzip", "bunzip2", "unxz"}) &&
         !HasFlag(command, command.program == "unzip" ? 'o' : 'c', "--stdout");
}

std::string WhatFailsIfRepeated(std::string_view script,
                                const std::vector<ShellCommand>& commands) {
  bool stops_on_error = Contains(script.substr(0, script.find('\n')), " -e");
  std::set<std::string> removed;
  for (auto command = commands.begin(); command + 1 < commands.end(); ++command) {
    const Words operands = OperandsOf(*command);
    if (command->program == "set")
      stops_on_error |= HasFlag(*command, 'e', "") || Contains(command->text, "-o errexit");
    if (command->program == "rm") removed.insert(operands.begin(), operands.end());
    if (!FailsIfRepeated(*command) || operands.empty() || removed.contains(operands.back()))
      continue;
    const bool guarded = command != commands.begin() && (command - 1)->then == "||";
    const bool matters =
        command->then == "||"
            ? Contains((command + 1)->text, "exit") || Contains((command + 1)->text, "echo")
            : stops_on_error || command->then == "&&" || command->tested;
    if (matters && !guarded) return command->program;
  }
  return "";
}

// `simulate $f; mv $f done/` would take the input from the second start. A name that the script
// first gives to a file utility, or as a program's output, is taken for a file of its own making.
std::string WhatRemovesInput(const std::vector<ShellCommand>& commands) {
  std::set<std::string> inputs;
  std::set<std::string> own;
  for (const ShellCommand& command : commands) {
    Words sources = OperandsOf(command);
    if (IsAnyOf(command.program, {"mv", "cp", "rsync"}) && !sources.empty()) {
      own.insert(sources.back());
      sources.pop_back();
    }
    if (IsAnyOf(command.program, {"rm", "mv"}) &&
        std::ranges::any_of(sources,
                            [&](const std::string& name) { return inputs.contains(name); }))
      return command.program;
    if (Contains(command.text, "mktemp"))
      own.insert("$" + command.text.substr(0, command.text.find('=')));
    const bool makes = IsAnyOf(command.program, {"mkdir", "touch", "tee", "rm", "cd", "mkfifo"});
    if (IsAnyOf(command.program, {"echo", "printf", "for", "test", "[", "[["})) continue;
    const Words words = ScriptWords(command.text);
    for (std::size_t i = 1; i < words.size(); ++i) {
      const std::string name = words[i].substr(words[i].find_first_of("=<") + 1);
      const bool read = std::ranges::count(command.arguments, words[i]) > 0 && !makes &&
                        words[i - 1] != "-o" && !words[i - 1].starts_with("--out") &&
                        !words[i].starts_with("--out") && !Contains(name, "SLURM_") &&
                        !Contains(Lowercase(name), "tmp");
      (read && !own.contains(name) ? inputs : own).insert(name);
    }
  }
  return "";
}

}  // namespace

std::string WhyNotTwice(const Request& request, const Words& words) {
  const std::vector<ShellCommand> commands = CommandsOf(words);
  const auto calls = [&](std::string_view program) {
    return std::ranges::any_of(commands, [&](const auto& one) { return Calls(one, program); });
  };
  if (calls("scancel")) return "its script calls scancel, and a cancelled job cannot start again";
  if (request.requeue) return "";
  constexpr std::string_view kRemedy = "(if it can run twice, add --requeue)";
  if (calls("sbatch")) return Format("its script would submit another job twice {}", kRemedy);
  if (const std::string name = WhatFailsIfRepeated(request.script, commands); !name.empty())
    return Format("the {} in its script would fail at a second start {}", name, kRemedy);
  if (const std::string name = WhatRemovesInput(commands); !name.empty())
    return Format("the {} in its script may take the input from a second start {}", name, kRemedy);
  return "";
}

}  // namespace sadvise::slurm
