# Runs scatter on simulated warps and mock devices. The Makefile builds the programs, as it does for
# the integration tests.
if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
  return()
endif()

find_program(CUSMITH_MAKE NAMES gmake make REQUIRED)
cusmith_add_library(scatter_classes CONFIG scatter.yaml)

set(out "${CMAKE_CURRENT_BINARY_DIR}/programs")
# The longest starts first.
set(cases together scatter_f64 scatter_i16 scatter_i32 scatter_u128 scatter_u8 scatter_matrix
  scatter_summary fold_summary)
set(together scatter_bf16 scatter_f16 scatter_f32 scatter_calls scatter_choices scatter_gathered
  scatter_mocks scatter_neighbours scatter_plan_calls scatter_sources)
list(JOIN cases " " cases)
list(JOIN together " " together)
add_custom_target(simulated_scatter ALL
  COMMAND "${CUSMITH_MAKE}" -s -j2 -f "${CMAKE_CURRENT_SOURCE_DIR}/Makefile"
    "CXX=${CMAKE_CXX_COMPILER}" "CUDA=${CUDAToolkit_INCLUDE_DIRS}/.." "OUT=${out}"
    "GENERATED=${CMAKE_CURRENT_BINARY_DIR}/_cusmith/scatter_classes.dir/generated"
    CXXFLAGS=-Og "CASES=${cases}" "TOGETHER=${together}"
    "PROGRAM=${PROJECT_SOURCE_DIR}/tests/device/scatter_out_of_range.cu"
    "${out}/cases" "${out}/scatter_out_of_range"
  COMMENT "Building scatter for the simulator"
  VERBATIM)
add_dependencies(simulated_scatter scatter_classes_generate)

add_test(NAME simulator.scatter COMMAND "${out}/cases")
set_tests_properties(simulator.scatter PROPERTIES ENVIRONMENT CUSMITH_TEST_SAMPLE=16 COST 100)

foreach(way IN LISTS out_of_range_ways)
  add_test(NAME simulator.scatter_out_of_range.${way} COMMAND "${out}/scatter_out_of_range" ${way})
  expect_one_index_message(simulator.scatter_out_of_range.${way})
endforeach()
