#include "common/interpose/redirect.h"

#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <vector>

// NOLINTBEGIN(performance-no-int-to-ptr): ELF gives addresses as integers
namespace sadvise::interpose {
namespace {

// What lies past this is a program's arrays, and would take long to read. Linkers put the variables
// of libraries, such as a static CUDA runtime, after the program's own: so both ends are read.
constexpr std::size_t kMostWordsAtEachEnd = (std::size_t{16} << 20) / sizeof(Word);
// Variables with a first value come last in their segment, after constant tables of any size.
constexpr std::size_t kMostWordsFromFile = (std::size_t{256} << 10) / sizeof(Word);

// Replaces addresses in one module.
class Replacer {
 public:
  explicit Replacer(const Replacements& replacements) : replacements_(replacements) {
    for (const auto& [original, ours] : replacements) {
      lowest_ = std::min(lowest_, original);
      highest_ = std::max(highest_, original);
    }
  }

  void Consider(const LoadedModule& module, Word* place, Word value) {
    if (value < lowest_ || value > highest_) return;
    const auto found = replacements_.find(value);
    if (found != replacements_.end()) succeeded_ &= module.Overwrite(place, found->second);
  }

  // Only pages that have been touched, and through the kernel: the job may have protected some.
  void Scan(const LoadedModule& module, std::span<Word> words) {
    const auto page_size = static_cast<Word>(getpagesize());
    const auto start = reinterpret_cast<Word>(words.data());
    const Word end = start + words.size_bytes();
    const Word first_page = start / page_size * page_size;
    std::vector<unsigned char> resident((end - first_page + page_size - 1) / page_size);
    if (words.empty() ||
        mincore(reinterpret_cast<void*>(first_page), end - first_page, resident.data()) != 0) {
      return;
    }
    std::vector<Word> copy(page_size / sizeof(Word));
    for (std::size_t page = 0; page < resident.size(); ++page) {
      if ((resident[page] & 1) == 0) continue;
      const Word from = std::max(start, first_page + page * page_size);
      const Word bytes = std::min(end, first_page + (page + 1) * page_size) - from;
      const iovec local{copy.data(), bytes};
      const iovec remote{reinterpret_cast<void*>(from), bytes};
      if (process_vm_readv(getpid(), &local, 1, &remote, 1, 0) <= 0) continue;
      for (std::size_t i = 0; i < bytes / sizeof(Word); ++i)
        Consider(module, reinterpret_cast<Word*>(from) + i, copy[i]);
    }
  }

  bool succeeded() const { return succeeded_; }

 private:
  const Replacements& replacements_;
  Word lowest_ = UINTPTR_MAX;
  Word highest_ = 0;
  bool succeeded_ = true;
};

void ForEachUser(const LoadedModule& library,
                 const std::function<void(const LoadedModule&)>& visit) {
  LoadedModule::ForEach([&](const LoadedModule& module) {
    if (module.base() != library.base() && !module.Holds(reinterpret_cast<Word>(&ForEachUser)))
      visit(module);
  });
}

}  // namespace

bool Redirect(const LoadedModule& library, const Replacements& replacements) {
  bool succeeded = true;
  for (ElfW(Sym) & symbol : library.Exports()) {
    const auto found = replacements.find(library.base() + symbol.st_value);
    if (found != replacements.end())
      succeeded &= library.Overwrite(&symbol.st_value, found->second - library.base());
  }
  Replacer replacer(replacements);
  ForEachUser(library, [&](const LoadedModule& module) {
    module.ForEachImport([&](Word* place) { replacer.Consider(module, place, *place); });
  });
  return succeeded && replacer.succeeded();
}

bool RedirectStoredAddresses(const LoadedModule& library, const Replacements& replacements) {
  Replacer replacer(replacements);
  ForEachUser(library, [&](const LoadedModule& module) {
    module.ForEachData([&](std::span<Word> from_file, std::span<Word> zeroed) {
      replacer.Scan(module, from_file.last(std::min(from_file.size(), kMostWordsFromFile)));
      const std::size_t head = std::min(zeroed.size(), kMostWordsAtEachEnd);
      replacer.Scan(module, zeroed.first(head));
      replacer.Scan(module, zeroed.last(std::min(zeroed.size() - head, kMostWordsAtEachEnd)));
    });
  });
  return replacer.succeeded();
}

}  // namespace sadvise::interpose
// NOLINTEND(performance-no-int-to-ptr)
