// The manual page and the shell's completion, both made of what the commands declare.
#pragma once

#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace sadvise::cli {

// In Markdown.
std::string ManualOf(const CLI::App& app);

// What may follow `words`, one a line; nothing where it is a file's name.
std::string CompletionsOf(const CLI::App& app, const std::vector<std::string>& words);

}  // namespace sadvise::cli
