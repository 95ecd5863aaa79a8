// What Debian's static yaml-cpp, and any use of std::shared_ptr, take from a glibc newer than 2.28.
extern "C" {
// NOLINTNEXTLINE(readability-identifier-naming,bugprone-reserved-identifier): glibc's name
char __libc_single_threaded = 0;  // "there may be threads" is always safe
}
