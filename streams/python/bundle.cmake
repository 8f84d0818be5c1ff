# Run at install time: copies into the package the shared libraries that `module` and `command`
# need, and the notices of all that went into them.

set(package "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/tallymark")
file(MAKE_DIRECTORY "${package}/lib" "${package}/notices")

# Every Linux has the C and C++ runtimes.
file(GET_RUNTIME_DEPENDENCIES MODULES "${module}" EXECUTABLES "${command}"
  RESOLVED_DEPENDENCIES_VAR libraries
  PRE_EXCLUDE_REGEXES "^(ld-linux.*|lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+))\\.so")
foreach(library ${libraries})
  get_filename_component(name "${library}" NAME)
  file(REAL_PATH "${library}" file)
  file(COPY_FILE "${file}" "${package}/lib/${name}")
endforeach()

# Debian keeps each package's notice in one file, which refers to the common licences.
set(debian_packages libabsl-dev libboost-dev libbrotli-dev libcli11-dev libcpp-httplib-dev
  libcsv-dev libfast-float-dev libhwy-dev libsimdjson-dev libssl-dev nlohmann-json3-dev
  prometheus-cpp-dev zlib1g)
foreach(name ${debian_packages})
  if(EXISTS "/usr/share/doc/${name}/copyright")
    file(COPY_FILE "/usr/share/doc/${name}/copyright" "${package}/notices/${name}.txt")
  else()
    message(WARNING "There is no notice for ${name}. Add it before passing this package on.")
  endif()
endforeach()
file(GLOB licences /usr/share/common-licenses/Apache-2.0 /usr/share/common-licenses/LGPL-2.1)
file(COPY ${licences} DESTINATION "${package}/notices")

file(GLOB nanobind_licence "${nanobind}-*.dist-info/licenses/LICENSE")
file(COPY_FILE "${nanobind_licence}" "${package}/notices/nanobind.txt")
# nanobind holds robin-map, whose licence is the comment at the top of its header.
file(READ "${nanobind}/ext/robin_map/include/tsl/robin_map.h" header)
string(FIND "${header}" "*/" end)
string(SUBSTRING "${header}" 0 ${end} licence)
file(WRITE "${package}/notices/robin-map.txt" "${licence}")
