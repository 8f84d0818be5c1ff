add_library(tallymark_dynamic STATIC any_accumulator.cc any_state.cc tally.cc)
target_link_libraries(tallymark_dynamic PUBLIC tallymark_cells)
