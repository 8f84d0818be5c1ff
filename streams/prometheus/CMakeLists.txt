find_package(prometheus-cpp CONFIG REQUIRED)

tallymark_library(prometheus exposition.cc monitor_collector.cc)
target_link_libraries(tallymark_prometheus PUBLIC tallymark::streams prometheus-cpp::core)
install(FILES rules.yml DESTINATION ${CMAKE_INSTALL_DATADIR}/tallymark)
