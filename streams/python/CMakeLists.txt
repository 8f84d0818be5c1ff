find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cc)
nanobind_add_module(tallymark_python NOMINSIZE NB_SUPPRESS_WARNINGS ${sources})
set_target_properties(tallymark_python PROPERTIES OUTPUT_NAME _engine)
set_target_properties(nanobind-static PROPERTIES UNITY_BUILD OFF)
target_compile_options(nanobind-static PRIVATE -w)
target_include_directories(tallymark_python PRIVATE ..)
target_compile_definitions(tallymark_python PRIVATE TALLYMARK_VERSION="${PROJECT_VERSION}")
target_link_libraries(tallymark_python PRIVATE tallymark::prometheus tallymark::render
  $<TARGET_NAME_IF_EXISTS:tallymark::store> absl::cleanup)

# The package carries the libraries that it needs. An RPATH, unlike a RUNPATH, also finds those
# that they need in turn.
set_target_properties(tallymark_python PROPERTIES INSTALL_RPATH "$ORIGIN/lib")
set_property(TARGET tallymark_cli APPEND PROPERTY INSTALL_RPATH "$ORIGIN/../lib")
target_link_options(tallymark_python PRIVATE LINKER:--disable-new-dtags LINKER:--exclude-libs,ALL)
target_link_options(tallymark_cli PRIVATE LINKER:--disable-new-dtags)

set(in_package COMPONENT python EXCLUDE_FROM_ALL)
install(DIRECTORY tallymark DESTINATION . ${in_package} PATTERN __pycache__ EXCLUDE)
install(FILES _tallymark_command.py DESTINATION . ${in_package})
install(TARGETS tallymark_python LIBRARY DESTINATION tallymark ${in_package})
install(TARGETS tallymark_cli RUNTIME DESTINATION tallymark/bin ${in_package})
install(CODE "
  set(module $<TARGET_FILE:tallymark_python>)
  set(command $<TARGET_FILE:tallymark_cli>)
  get_filename_component(nanobind ${nanobind_ROOT} DIRECTORY)
  include(${CMAKE_CURRENT_SOURCE_DIR}/bundle.cmake)" ${in_package})
