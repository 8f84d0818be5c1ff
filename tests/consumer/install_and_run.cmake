# Installs the build in BUILD, then uses it through find_package and through pkg-config.
set(scratch ${BUILD}/tests/consumer)
file(REMOVE_RECURSE ${scratch})
macro(run)
  execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endmacro()

run(${CMAKE_COMMAND} --install ${BUILD} --prefix ${scratch}/prefix)
run(${scratch}/prefix/bin/tallymark --version)
run(${CMAKE_COMMAND} -S ${CMAKE_CURRENT_LIST_DIR} -B ${scratch}/build
  -DCMAKE_PREFIX_PATH=${scratch}/prefix -DCMAKE_CXX_COMPILER=${COMPILER} "-DCMAKE_CXX_FLAGS=${FLAGS}")
run(${CMAKE_COMMAND} --build ${scratch}/build --parallel 2)
run(${CMAKE_CTEST_COMMAND} --test-dir ${scratch}/build --output-on-failure --no-tests=error)

# The manual's command, on the example that uses most headers.
set(docs ${CMAKE_CURRENT_LIST_DIR}/../../docs)
file(STRINGS ${docs}/embed/library.md command REGEX "^c\\+\\+ .*pkg-config")
string(REPLACE "c++ " "${COMPILER} ${FLAGS} " command "${command}")
file(COPY_FILE ${docs}/examples/windows.cc ${scratch}/my_service.cc)
set(ENV{PKG_CONFIG_PATH} ${scratch}/prefix/${LIBDIR}/pkgconfig:$ENV{PKG_CONFIG_PATH})
run(sh -c "${command}" WORKING_DIRECTORY ${scratch})
run(${scratch}/my_service)
