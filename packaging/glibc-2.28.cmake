# A toolchain whose programs need no glibc newer than 2.28, that of RHEL 8: conda-forge's GCC and
# sysroot in $SADVISE_TOOLCHAIN, with Debian's static libraries. scripts/package sets it up.
set(machine ${CMAKE_HOST_SYSTEM_PROCESSOR})
set(CMAKE_CXX_COMPILER $ENV{SADVISE_TOOLCHAIN}/bin/${machine}-conda-linux-gnu-g++)
set(CMAKE_CUDA_HOST_COMPILER ${CMAKE_CXX_COMPILER})
# Last, so that the C library's headers are the sysroot's.
set(CMAKE_CXX_FLAGS_INIT "-idirafter /usr/include -idirafter /usr/include/${machine}-linux-gnu")
set(CMAKE_CUDA_FLAGS_INIT "-Xcompiler=-idirafter,/usr/include")
set(CMAKE_LIBRARY_PATH /usr/lib/${machine}-linux-gnu)
set(SADVISE_OLD_GLIBC ON)
# That GCC's own specs would have every program look for libraries in the toolchain's folder.
file(GLOB specs $ENV{SADVISE_TOOLCHAIN}/lib/gcc/*/*/builtin.specs)
foreach(kind EXE MODULE)
  set(CMAKE_${kind}_LINKER_FLAGS_INIT -specs=${specs})
endforeach()
