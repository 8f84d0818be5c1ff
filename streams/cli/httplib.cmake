# Defines tallymark_httplib. cpp-httplib installs a CMake package, Debian gives it a pkg-config file
# instead, and many people just copy its one header.
add_library(tallymark_httplib INTERFACE)
find_package(httplib CONFIG QUIET)
if(httplib_FOUND)
  target_link_libraries(tallymark_httplib INTERFACE httplib::httplib)
  return()
endif()

find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(cpp_httplib QUIET IMPORTED_TARGET cpp-httplib)
endif()
if(cpp_httplib_FOUND)
  target_link_libraries(tallymark_httplib INTERFACE PkgConfig::cpp_httplib)
  return()
endif()

find_path(HTTPLIB_INCLUDE_DIR httplib.h REQUIRED)
target_include_directories(tallymark_httplib SYSTEM INTERFACE ${HTTPLIB_INCLUDE_DIR})
target_link_libraries(tallymark_httplib INTERFACE Threads::Threads)
