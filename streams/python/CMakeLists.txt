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
  tallymark::store absl::cleanup)

# The module exports its entry point alone, so that no other package's symbols mix with its own.
target_link_options(tallymark_python PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
# These use the libraries where the build found them, until wheel/wheel_backend.py bundles those.
set_target_properties(tallymark_python tallymark_cli PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

set(in_package COMPONENT python EXCLUDE_FROM_ALL)
install(DIRECTORY tallymark DESTINATION . ${in_package} PATTERN __pycache__ EXCLUDE)
install(FILES _tallymark_command.py DESTINATION . ${in_package})
install(TARGETS tallymark_python LIBRARY DESTINATION tallymark ${in_package})
install(TARGETS tallymark_cli RUNTIME DESTINATION tallymark/bin ${in_package})
