# Also a project by itself, on the headers in generated/, for a machine that can't generate them.
cmake_minimum_required(VERSION 3.25)
project(cusmith_scatter_benchmark LANGUAGES NONE)

if(PROJECT_IS_TOP_LEVEL)
  include(../../generated/tests/tests.cmake)
  cusmith_default_architecture()
  enable_language(CXX CUDA)
  add_subdirectory(../../generated generated)
  set(headers cusmith::headers)
else()
  set(headers cusmith_matrix)
endif()

set(CUSMITH_BASELINE "" CACHE PATH
  "The include folder of other generated headers, for cusmith_scatter_baseline")
set(CUSMITH_SCATTER_VARIANTS "" CACHE STRING
  "A regular expression for the variants of scatter to build, such as ^f32.add")

# Each is TYPE.OPERATION.SOURCE, by the names in load.cuh.
set(variants
  f32.exact_sum.array f64.exact_sum.array bf16.exact_sum.array f16.exact_sum.array
  f32.add.array f64.add.array bf16.add.array f16.add.array c64.add.array
  u8.add.array i32.add.array u32.add.array i64.add.array u32.add.iterator
  f32.max.array f64.max.array f16.max.array f32.arg_max.array f32.mul.array u8.mul.array)
# A baseline may be older than these.
set(newer_variants f32.mean.array f32.add.halves u32.add.constant)

# All but the calls of scatter, so that a change to cusmith's headers rebuilds none of it.
add_library(cusmith_scatter_harness OBJECT
  cub_peers.cu atomic_peers.cu limits.cu inputs.cu reference.cu
  real_loads.cu drawn_loads.cu fixed_loads.cu run.cu main.cu ../bench.cu)
target_compile_features(cusmith_scatter_harness PUBLIC cuda_std_17)
target_compile_options(cusmith_scatter_harness PUBLIC --extended-lambda)

# Builds the program `name` from variant.cu, once for each variant after `headers`.
function(add_scatter_benchmark name headers)
  add_executable(${name})
  target_link_libraries(${name} PRIVATE cusmith_scatter_harness)
  set(chosen ${ARGN})
  list(FILTER chosen INCLUDE REGEX "${CUSMITH_SCATTER_VARIANTS}")
  foreach(variant IN LISTS chosen)
    string(REPLACE . ";" parts ${variant})
    list(POP_FRONT parts type operation source)
    add_library(${name}.${variant} OBJECT variant.cu)
    target_link_libraries(${name}.${variant} PRIVATE ${headers})
    target_compile_options(${name}.${variant} PRIVATE --extended-lambda)
    target_compile_definitions(${name}.${variant} PRIVATE
      CUSMITH_NO_CUB BENCH_TYPE=${type} BENCH_OPERATION=${operation} BENCH_SOURCE=${source})
    target_link_libraries(${name} PRIVATE ${name}.${variant})
  endforeach()
endfunction()

add_scatter_benchmark(cusmith_scatter_benchmark ${headers} ${variants} ${newer_variants})

if(CUSMITH_BASELINE)
  add_library(cusmith_baseline_headers INTERFACE)
  target_include_directories(cusmith_baseline_headers INTERFACE "${CUSMITH_BASELINE}")
  target_compile_definitions(cusmith_baseline_headers INTERFACE BENCH_BASELINE)
  target_compile_features(cusmith_baseline_headers INTERFACE cuda_std_17)
  add_scatter_benchmark(cusmith_scatter_baseline cusmith_baseline_headers ${variants})
endif()
