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
  include(tests/tiers.cmake)
  add_tested_library(cusmith_matrix config.yaml)
  shard_device_test(cusmith_matrix_tests)
  add_subdirectory(tests)
  add_subdirectory(examples)
elseif(CUSMITH_BUILD_BENCHMARKS)
  cusmith_add_library(cusmith_matrix CONFIG config.yaml)
endif()

if(CUSMITH_BUILD_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()
