cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES CXX)

find_package(tallymark 0.1 REQUIRED)
add_executable(consumer consumer.cc)
target_compile_options(consumer PRIVATE -Wall -Wextra -Werror)
target_link_libraries(consumer PRIVATE tallymark::core)

find_package(tallymark 0.1 REQUIRED COMPONENTS prometheus)
add_executable(exporter exporter.cc)
target_link_libraries(exporter PRIVATE tallymark::prometheus)
