# Each example is also a test, which looks for a line of its output.
function(tallymark_example name library expected)
  add_executable(example_${name} ${name}.cc)
  target_link_libraries(example_${name} PRIVATE tallymark::${library})
  add_test(NAME example.${name} COMMAND example_${name})
  set_tests_properties(example.${name} PROPERTIES PASS_REGULAR_EXPRESSION ${expected})
endfunction()

tallymark_example(quickstart core "^rmse 0.645497\n$")
tallymark_example(bins core "^0.833333\n$")
tallymark_example(boost core "^0.5\n0.75\n5\n0.75\n3 rows, 1 rejected\n1.5\n$")
tallymark_example(classes core "^0 0.693147\n$")
tallymark_example(pixels core "^0.5\n$")
tallymark_example(outputs core "^1 5 2\n$")
tallymark_example(ranking core "^2 0.5\n$")
tallymark_example(slices streams "^region=.us. 1.42349\n0.5\n$")
tallymark_example(decisions core "^0.20766 7 0.7 0.166667 0.5 0.8\n$")
tallymark_example(own_metric core "^stock_cost 4\nrelative_mae 0.4375\nlargest_excess 3\n$")
tallymark_example(windows streams "^3.5 1 2 2 4 \n$")
tallymark_example(recorder prometheus "^mae 10\n.*\ntallymark_label_coverage 1")

add_executable(example_config config.cc)
target_link_libraries(example_config PRIVATE tallymark::readers tallymark::render)
add_test(NAME example.config COMMAND example_config ${CMAKE_CURRENT_SOURCE_DIR}/data/diabetes.csv)
set_tests_properties(example.config PROPERTIES
  PASS_REGULAR_EXPRESSION "2024-05-02T00:00:00Z,slice,us,1,0,4,4,\n442 rows\n$")

add_executable(example_fleet fleet.cc)
target_link_libraries(example_fleet PRIVATE tallymark::store)
add_test(NAME example.fleet COMMAND example_fleet sqlite:///fleet.db)
set_tests_properties(example.fleet PROPERTIES PASS_REGULAR_EXPRESSION "^roc_auc 1\n$")

# tests/streams/cli/test_prometheus.py runs this one.
add_executable(example_service service.cc)
target_link_libraries(example_service PRIVATE tallymark::prometheus tallymark_httplib)

# tests/streams/cli/test_mpi.py runs this one.
if(TALLYMARK_BUILD_MPI)
  add_executable(example_ranks ranks.cc)
  target_link_libraries(example_ranks PRIVATE tallymark::mpi)
endif()

add_test(NAME example.demo COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/demo.sh $<TARGET_FILE:tallymark_cli>)
