add_library(boxen_cpp_calls MODULE cpp_calls.cpp)
target_link_libraries(boxen_cpp_calls PRIVATE boxen::boxen)
set_target_properties(boxen_cpp_calls PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}")
