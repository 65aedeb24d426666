target_sources(cusmith_matrix_tests PRIVATE device/scatter_calls.cu device/scatter_gathered.cu
  device/scatter_large.cu device/scatter_neighbours.cu device/scatter_plan_calls.cu
  device/scatter_sources.cu device/scatter_wide_weights.cu)

# The simulator runs these too.
set(out_of_range_ways replaced direct hot chunked merged privatized partitioned selected surveyed
  skewed local grouped hashed
  exact_privatized exact_partitioned exact_ordered exact_selected exact_grouped
  gathered gathered_to plan_index plan_gathered plan_offset falling_offsets stale_graph)
function(expect_one_index_message test)
  set(expected "index 123, size 100")
  if(test MATCHES falling_offsets)
    set(expected "index 50, size 101")
  elseif(test MATCHES stale_graph)
    set(expected "outlived its plan")
  endif()
  set(error cudaErrorAssert)
  if(test MATCHES "\\.device$")
    # Now and then the driver prints an assertion, but gives the other error; see docs/toolchains.md.
    set(error "cudaError(Assert|LaunchFailure)")
  endif()
  set_tests_properties(${test} PROPERTIES
    PASS_REGULAR_EXPRESSION "${expected}.*${error}"
    FAIL_REGULAR_EXPRESSION "${expected}.*${expected}")
endfunction()

add_executable(scatter_out_of_range device/scatter_out_of_range.cu)
target_link_libraries(scatter_out_of_range PRIVATE cusmith_matrix)
build_in_second_tier(scatter_out_of_range)
target_include_directories(scatter_out_of_range PRIVATE
  "$<TARGET_PROPERTY:cusmith_matrix_tests,INCLUDE_DIRECTORIES>")
foreach(way IN LISTS out_of_range_ways)
  add_device_test(scatter_out_of_range.${way} scatter_out_of_range ${way})
  expect_one_index_message(scatter_out_of_range.${way}.device)
endforeach()

# The second part has a default stream for each thread, and the oldest architecture's kernels.
foreach(part IN ITEMS first second)
  add_library(scatter_${part}_part OBJECT device/scatter_parts/part.cu)
  target_link_libraries(scatter_${part}_part PRIVATE cusmith_matrix)
  set_property(TARGET scatter_${part}_part PROPERTY POSITION_INDEPENDENT_CODE ON)
  add_library(scatter_${part}_library SHARED $<TARGET_OBJECTS:scatter_${part}_part>)
  target_link_libraries(scatter_${part}_library PRIVATE CUDA::cudart_static)
  build_in_second_tier(scatter_${part}_part scatter_${part}_library)
endforeach()
target_compile_definitions(scatter_first_part PRIVATE PART=first_part OPERATION=max)
target_compile_definitions(scatter_second_part PRIVATE PART=second_part OPERATION=absmax
  CUDA_API_PER_THREAD_DEFAULT_STREAM)
set_property(TARGET scatter_second_part PROPERTY CUDA_ARCHITECTURES 75-virtual)

foreach(kind IN ITEMS part library)
  add_executable(scatter_in_each_${kind} device/scatter_parts/main.cpp)
  target_link_libraries(scatter_in_each_${kind} PRIVATE
    scatter_first_${kind} scatter_second_${kind} CUDA::cudart_static)
  build_in_second_tier(scatter_in_each_${kind})
  add_device_test(scatter_in_each_${kind} scatter_in_each_${kind})
endforeach()
