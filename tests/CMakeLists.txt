find_package(GTest CONFIG REQUIRED)
find_package(Boost 1.74 CONFIG REQUIRED)
find_package(hwy CONFIG REQUIRED)
find_package(ZLIB REQUIRED)
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
include(GoogleTest)

add_library(test_support STATIC support/random_rows.cc)
target_include_directories(test_support PUBLIC .)
# Optimizing the tests themselves takes longer than running them.
target_compile_options(test_support PUBLIC -O0)
target_link_libraries(test_support PUBLIC tallymark::core GTest::gmock GTest::gtest_main)

file(GLOB_RECURSE core_tests CONFIGURE_DEPENDS core/*_test.cc)
add_executable(core_test ${core_tests})
tallymark_compile_apart(core/engine/boost_test.cc)
target_include_directories(core_test PRIVATE ${PROJECT_SOURCE_DIR}/core/src)
target_link_libraries(core_test PRIVATE test_support hwy::hwy)

file(GLOB_RECURSE streams_tests CONFIGURE_DEPENDS streams/*_test.cc)
list(FILTER streams_tests EXCLUDE REGEX "threads_test.cc$|/streams/store/")
add_executable(streams_test ${streams_tests})
target_include_directories(streams_test PRIVATE
  ${PROJECT_SOURCE_DIR}/streams ${PROJECT_SOURCE_DIR}/streams/src)
target_link_libraries(streams_test PRIVATE
  test_support tallymark::prometheus tallymark::readers ZLIB::ZLIB tallymark::render)

add_executable(store_test streams/store/join_test.cc streams/store/store_test.cc)
target_link_libraries(store_test PRIVATE test_support tallymark::store)
add_executable(store_worker streams/store/store_worker.cc)
target_link_libraries(store_worker PRIVATE tallymark::store)

add_executable(threads_test
  streams/monitor_threads_test.cc streams/store/store_threads_test.cc streams/threads_test.cc)
target_link_libraries(threads_test PRIVATE test_support tallymark::store)

add_executable(frozen_test frozen/accumulators_test.cc frozen/containers_test.cc frozen/modes.cc)
target_sources(frozen_test PRIVATE frozen/clusters_test.cc frozen/outputs_test.cc frozen/ranking_test.cc)
target_compile_definitions(frozen_test PRIVATE FROZEN_DIR="${CMAKE_CURRENT_SOURCE_DIR}/frozen")
target_link_libraries(frozen_test PRIVATE test_support tallymark::streams hwy::hwy)

foreach(program core_test frozen_test store_test streams_test threads_test)
  gtest_discover_tests(${program} DISCOVERY_MODE PRE_TEST NO_PRETTY_TYPES)
endforeach()

file(GLOB scripts CONFIGURE_DEPENDS streams/cli/test_*.py)
if(TALLYMARK_BUILD_MPI)
  add_executable(mpi_worker streams/mpi/mpi_worker.cc)
  target_link_libraries(mpi_worker PRIVATE tallymark::mpi)
else()
  list(FILTER scripts EXCLUDE REGEX "test_mpi.py$")
endif()
foreach(script ${scripts})
  cmake_path(GET script STEM name)
  add_test(NAME cli.${name} COMMAND Python3::Interpreter -B -m unittest ${name}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/streams/cli)
  set_tests_properties(cli.${name} PROPERTIES ENVIRONMENT TALLYMARK_BUILD=${PROJECT_BINARY_DIR})
endforeach()

add_test(NAME package.installed COMMAND ${CMAKE_COMMAND} -DLIBDIR=${CMAKE_INSTALL_LIBDIR}
  -DBUILD=${PROJECT_BINARY_DIR} -DCOMPILER=${CMAKE_CXX_COMPILER} "-DFLAGS=${CMAKE_CXX_FLAGS}"
  -P ${CMAKE_CURRENT_SOURCE_DIR}/consumer/install_and_run.cmake)

if(TALLYMARK_BUILD_FUZZERS)
  add_subdirectory(fuzz)
endif()
