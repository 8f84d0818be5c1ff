cmake_minimum_required(VERSION 3.22)
project(tallymark VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "Model-quality metrics whose partial results merge bit for bit")

option(TALLYMARK_BUILD_CLI "Build the tallymark command" ${PROJECT_IS_TOP_LEVEL})
option(TALLYMARK_BUILD_PROMETHEUS "Build tallymark::prometheus, as the command does anyway" OFF)
option(TALLYMARK_BUILD_READERS "Build tallymark::readers, as the command does anyway" OFF)
option(TALLYMARK_BUILD_RENDER "Build tallymark::render, as the command does anyway" OFF)
option(TALLYMARK_BUILD_STORE "Build tallymark::store, as the command does anyway" OFF)
option(TALLYMARK_BUILD_MPI "Build tallymark::mpi" OFF)
option(TALLYMARK_BUILD_PYTHON "Build the Python package, which holds the command too" OFF)
option(TALLYMARK_BUILD_TESTS "Build the tests and examples" OFF)
option(TALLYMARK_BUILD_FUZZERS "With the tests and Clang, build the fuzzers" OFF)
option(TALLYMARK_BUILD_BENCHMARKS "Build the benchmarks" OFF)
option(TALLYMARK_WARNINGS_AS_ERRORS "Fail on compiler warnings" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

# In the environment of environment.yml, its libraries come before the system's.
if(PROJECT_IS_TOP_LEVEL AND DEFINED ENV{TALLYMARK_NO_APT})
  list(APPEND CMAKE_PREFIX_PATH $ENV{CONDA_PREFIX})
endif()

if(TALLYMARK_BUILD_PYTHON)
  set(TALLYMARK_BUILD_CLI ON)
endif()
if(TALLYMARK_BUILD_CLI)
  set(TALLYMARK_BUILD_PROMETHEUS ON)
  set(TALLYMARK_BUILD_READERS ON)
  set(TALLYMARK_BUILD_RENDER ON)
  set(TALLYMARK_BUILD_STORE ON)
endif()

include(GNUInstallDirs)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/tallymark)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options(-Wall -Wextra -Wshadow $<$<BOOL:${TALLYMARK_WARNINGS_AS_ERRORS}>:-Werror>
  # GCC reports this falsely in the small-buffer types of Abseil and Boost.
  $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>
  # On aarch64 it notes a change of ABI in GCC 10, for each use of std::pair.
  $<$<CXX_COMPILER_ID:GNU>:-Wno-psabi>)
# The promise needs each operation to be the IEEE one that is written, whatever flags an enclosing
# project has set.
add_compile_options(-fno-fast-math -ffp-contract=off)

# Most of a build goes on parsing the same headers, so with CMAKE_UNITY_BUILD each target is one
# translation unit. This keeps out of it the files that cannot share one, or are slow on their own.
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
function(tallymark_compile_apart)
  set_source_files_properties(${ARGN} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

# Programs keep compiling within a major version, which is the soname's and the CMake package's
# rule. A minor one may change a class's layout, so the loader refuses a program not yet rebuilt.
set(symbol_versions ${PROJECT_BINARY_DIR}/tallymark.map)
file(CONFIGURE OUTPUT ${symbol_versions}
  CONTENT "TALLYMARK_${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR} { global: *; };\n")

# Defines tallymark::NAME from the sources given, with the headers of include/. Each is exported
# apart, so that a user of one does not need the dependencies of another.
function(tallymark_library name)
  add_library(tallymark_${name} ${ARGN})
  add_library(tallymark::${name} ALIAS tallymark_${name})
  set_target_properties(tallymark_${name} PROPERTIES EXPORT_NAME ${name}
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
  if(BUILD_SHARED_LIBS AND CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
    target_link_options(tallymark_${name} PRIVATE LINKER:--version-script=${symbol_versions})
  endif()
  target_compile_features(tallymark_${name} PUBLIC cxx_std_20)
  target_include_directories(tallymark_${name} PUBLIC
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  install(TARGETS tallymark_${name} EXPORT tallymark-${name})
  install(EXPORT tallymark-${name} NAMESPACE tallymark:: DESTINATION ${package_dir})
  install(DIRECTORY include/ TYPE INCLUDE)
endfunction()

add_subdirectory(core)
add_subdirectory(streams)
if(TALLYMARK_BUILD_TESTS)
  enable_testing()
  add_subdirectory(docs/examples)
  add_subdirectory(tests)
endif()
if(TALLYMARK_BUILD_BENCHMARKS)
  add_subdirectory(bench)
endif()

include(CMakePackageConfigHelpers)
configure_package_config_file(tallymark-config.cmake.in tallymark-config.cmake
  INSTALL_DESTINATION ${package_dir})
write_basic_package_version_file(tallymark-config-version.cmake COMPATIBILITY SameMajorVersion)
# CMake's rule refuses a range that spans major versions, though its caller takes them all.
file(APPEND ${PROJECT_BINARY_DIR}/tallymark-config-version.cmake [[
if(PACKAGE_FIND_VERSION_RANGE AND PACKAGE_VERSION VERSION_GREATER_EQUAL PACKAGE_FIND_VERSION_MIN
    AND PACKAGE_VERSION VERSION_LESS PACKAGE_FIND_VERSION_MAX)
  set(PACKAGE_VERSION_COMPATIBLE TRUE)
endif()
]])
install(FILES ${PROJECT_BINARY_DIR}/tallymark-config.cmake
  ${PROJECT_BINARY_DIR}/tallymark-config-version.cmake DESTINATION ${package_dir})
cmake_path(RELATIVE_PATH CMAKE_INSTALL_PREFIX BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
  OUTPUT_VARIABLE pc_prefix)
configure_file(tallymark.pc.in tallymark.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/tallymark.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(FILES LICENSE NOTICE TYPE DOC)
