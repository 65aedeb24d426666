cmake_minimum_required(VERSION 3.25)
project(cusmith LANGUAGES NONE)

include(cmake/cusmithConfig.cmake)

option(CUSMITH_BUILD_TESTS "Build cusmith's own tests and examples" ${PROJECT_IS_TOP_LEVEL})
option(CUSMITH_BUILD_BENCHMARKS "Build cusmith's benchmarks" OFF)
option(CUSMITH_REQUIRE_GPU "Make device tests fail, not skip, without a GPU" OFF)

if(PROJECT_IS_TOP_LEVEL)
  cusmith_vendor(generated CONFIG config.yaml DESTINATION generated)
  install(DIRECTORY cmake generator templates DESTINATION share/cusmith
    PATTERN __pycache__ EXCLUDE)
endif()

if(CUSMITH_BUILD_TESTS OR CUSMITH_BUILD_BENCHMARKS)
  include(templates/runtime/tests/tests.cmake)
  cusmith_default_architecture()
  enable_language(CXX CUDA)
  enable_testing()
  add_compile_options(
    "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra>"
    "$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:-Xcompiler=-Wall,-Wextra>")
endif()

if(CUSMITH_BUILD_TESTS)
  # The tests' host code takes longer to optimize than to run. nvcc's device code ignores this.
  string(REPLACE -O3 -O1 CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
  string(REPLACE -O3 -O1 CMAKE_CUDA_FLAGS_RELEASE "${CMAKE_CUDA_FLAGS_RELEASE}")
  # Without a GPU to run it on, device code isn't optimized, nor the matrix's assembled.
  set(cannot_run OFF)
  if(_cusmith_no_gpu AND NOT CUSMITH_REQUIRE_GPU AND NOT CUSMITH_BUILD_BENCHMARKS)
    set(cannot_run ON)
  endif()
  option(CUSMITH_QUICK_BUILD "Build the tests' device code quickly, not well" ${cannot_run})
  if(CUSMITH_QUICK_BUILD AND CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
    add_compile_options("$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:--Ofast-compile=max>")
  endif()
  cusmith_add_library(cusmith_matrix CONFIG config.yaml TESTS)
  if(CUSMITH_QUICK_BUILD)
    string(REPLACE -real -virtual architectures "${CMAKE_CUDA_ARCHITECTURES}")
    set_property(TARGET cusmith_matrix_tests PROPERTY CUDA_ARCHITECTURES ${architectures})
  endif()
  add_subdirectory(tests)
  add_subdirectory(examples)
elseif(CUSMITH_BUILD_BENCHMARKS)
  cusmith_add_library(cusmith_matrix CONFIG config.yaml)
endif()

if(CUSMITH_BUILD_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()
