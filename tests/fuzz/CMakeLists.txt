# These need Clang, and a build with -fsanitize=fuzzer-no-link or its coverage flags.
foreach(name options reader state store)
  add_executable(${name}_fuzzer ${name}_fuzzer.cc)
  target_include_directories(${name}_fuzzer PRIVATE ..)
  target_link_libraries(${name}_fuzzer PRIVATE tallymark_commands)
  target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
endforeach()
