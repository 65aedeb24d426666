target_sources(cusmith_matrix_tests PRIVATE device/scatter_calls.cu)

add_executable(scatter_out_of_range device/scatter_out_of_range.cu)
target_link_libraries(scatter_out_of_range PRIVATE cusmith_matrix)
foreach(way cached copies partitioned rows ordered_rows sparse one_block
    exact exact_rows exact_sorted exact_by_rows exact_sparse)
  add_device_test(scatter_out_of_range.${way} scatter_out_of_range ${way})
  set_tests_properties(scatter_out_of_range.${way}.device PROPERTIES
    PASS_REGULAR_EXPRESSION "index is out of range.*cudaErrorAssert")
endforeach()
