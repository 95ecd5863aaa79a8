# How everything is compiled, and where it lands. The build folder is laid out as an installation.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_EXTENSIONS OFF)
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)  # which CMake 3.25.1 does not know
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_COMPILE_OPTIONS_PIE -fPIC)  # so that programs and libraries share a precompiled header
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
if(CMAKE_INSTALL_PREFIX_INITIALIZED_TO_DEFAULT)
  set(CMAKE_INSTALL_PREFIX /opt/sadvise CACHE PATH "Where cmake --install puts sadvise" FORCE)
endif()

set(warnings -Wall -Wextra -Wshadow -Wno-missing-field-initializers $<$<BOOL:${SADVISE_WERROR}>:-Werror>)
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${warnings};-ffunction-sections;-fdata-sections>"
                    "$<$<AND:$<COMPILE_LANGUAGE:CUDA>,$<BOOL:${SADVISE_WERROR}>>:-Werror=all-warnings>")
# A job may bring an older libstdc++ than ours.
add_link_options(-static-libstdc++ -static-libgcc LINKER:--gc-sections)
