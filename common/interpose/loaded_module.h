// A program or library as the loader has mapped it into this process.
#pragma once

#include <link.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string_view>

namespace sadvise::interpose {

using Word = std::uintptr_t;

class LoadedModule {
 public:
  explicit LoadedModule(const dl_phdr_info& info)
      : path_(info.dlpi_name), base_(info.dlpi_addr), segments_(info.dlpi_phdr, info.dlpi_phnum) {}

  // The loader's lock is held meanwhile. `visit` must not throw.
  static void ForEach(const std::function<void(const LoadedModule&)>& visit);
  static std::optional<LoadedModule> Opened(void* library);
  static std::optional<LoadedModule> Holding(Word address);

  std::string_view path() const { return path_; }
  Word base() const { return base_; }
  Word End() const;
  bool Holds(Word address) const;
  // Empty if the linker gave it none.
  std::string_view BuildId() const;

  // The symbols by which it is found, and their names.
  std::span<ElfW(Sym)> Exports() const;
  std::string_view NameOf(const ElfW(Sym) & symbol) const;
  // Calls `visit` with each place to which the loader writes the address of a symbol.
  void ForEachImport(const std::function<void(Word*)>& visit) const;
  // The part of its data that starts out as zeros.
  std::span<Word> ZeroedData() const;
  // Calls `visit` with the two parts of each writable segment: from the file, and zeroed.
  void ForEachData(const std::function<void(std::span<Word>, std::span<Word>)>& visit) const;

  // Stores `value` at `place`, if that is in this module, whatever the page's protection.
  bool Overwrite(Word* place, Word value) const;
  // From now on the loader takes this library for no other that has its soname.
  bool DropSoname() const;

 private:
  ElfW(Dyn) * Dynamic(ElfW(Sxword) tag) const;
  Word Value(ElfW(Sxword) tag) const;
  template <typename T>
  T* Table(ElfW(Sxword) tag) const;

  std::string_view path_;
  Word base_;
  std::span<const ElfW(Phdr)> segments_;
};

}  // namespace sadvise::interpose
