_cusmith_python(python sys)

# Each source registers its own suite. tile_conflicts.cu is a program of its own, for a profiler.
file(GLOB sources CONFIGURE_DEPENDS *.cu)
list(FILTER sources EXCLUDE REGEX "/tile_conflicts\\.cu$")
add_executable(cusmith_benchmark ${sources})
target_link_libraries(cusmith_benchmark PRIVATE cusmith_matrix)
target_compile_options(cusmith_benchmark PRIVATE --extended-lambda)

# The 16-byte atomics, and atomicAdd on vectors of floats, need sm_90.
set(architectures "${CMAKE_CUDA_ARCHITECTURES}")
if(architectures STREQUAL "native")
  set(architectures "${CMAKE_CUDA_ARCHITECTURES_NATIVE}")
endif()
if(NOT architectures MATCHES "(^|;)([78][0-9]|all)")
  target_compile_definitions(cusmith_benchmark PRIVATE BENCH_WIDE_CELLS=1)
endif()

execute_process(
  COMMAND "${python}" -c "import importlib.util as u; print(*u.find_spec('torch').submodule_search_locations)"
  RESULT_VARIABLE no_torch OUTPUT_VARIABLE torch OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(NOT no_torch)
  target_include_directories(cusmith_benchmark SYSTEM PRIVATE "${torch}/include")
  set_source_files_properties(torch_peer.cu PROPERTIES
    COMPILE_DEFINITIONS BENCH_TORCH=1 COMPILE_OPTIONS --expt-relaxed-constexpr)
endif()

add_executable(cusmith_tile_conflicts tile_conflicts.cu)
target_link_libraries(cusmith_tile_conflicts PRIVATE cusmith_matrix)

add_custom_target(benchmark
  COMMAND cusmith_benchmark > results.csv
  COMMAND "${python}" -B "${CMAKE_CURRENT_SOURCE_DIR}/report.py" results.csv --chart chart.svg
  DEPENDS cusmith_tile_conflicts
  USES_TERMINAL)
