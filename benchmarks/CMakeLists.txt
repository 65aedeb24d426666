_cusmith_python(python sys)

# Each source registers its own suite. tile_conflicts.cu is a program of its own, for a profiler.
file(GLOB sources CONFIGURE_DEPENDS *.cu)
list(FILTER sources EXCLUDE REGEX "/tile_conflicts\\.cu$")
add_executable(cusmith_benchmark ${sources})
find_package(CUDAToolkit REQUIRED)
target_link_libraries(cusmith_benchmark PRIVATE cusmith_matrix CUDA::cublas)
target_compile_definitions(cusmith_benchmark PRIVATE CUSMITH_NO_CUB)
target_compile_options(cusmith_benchmark PRIVATE --extended-lambda)

add_executable(cusmith_tile_conflicts tile_conflicts.cu)
target_link_libraries(cusmith_tile_conflicts PRIVATE cusmith_matrix)

add_subdirectory(own)
add_subdirectory(plans)
add_subdirectory(scatter)

set(CUSMITH_BENCHMARK_DATA "" CACHE PATH "A folder of index files, for scatter's real loads")
if(CUSMITH_BENCHMARK_DATA)
  set(data --data "${CUSMITH_BENCHMARK_DATA}")
endif()
add_custom_target(benchmark
  COMMAND cusmith_scatter_benchmark ${data} > results.csv
  COMMAND cusmith_plan_benchmark ${data} >> results.csv
  COMMAND cusmith_own_benchmark ${data} >> results.csv
  COMMAND cusmith_benchmark >> results.csv
  COMMAND "${python}" -B "${CMAKE_CURRENT_SOURCE_DIR}/report.py" results.csv --chart chart.svg
  DEPENDS cusmith_tile_conflicts
  USES_TERMINAL)
