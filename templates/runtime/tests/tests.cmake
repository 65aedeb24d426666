include_guard(GLOBAL)

# Call before CUDA is enabled. Without a GPU, CMake's `native` would fail.
macro(cusmith_default_architecture)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    execute_process(COMMAND nvidia-smi -L RESULT_VARIABLE _cusmith_no_gpu OUTPUT_QUIET ERROR_QUIET)
    if(_cusmith_no_gpu)
      set(CMAKE_CUDA_ARCHITECTURES 90-real CACHE STRING "CUDA architectures")
    else()
      set(CMAKE_CUDA_ARCHITECTURES native CACHE STRING "CUDA architectures")
    endif()
  endif()
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
endmacro()

# Prefers an installed Catch2, and otherwise builds it in the build tree.
function(cusmith_find_catch2)
  include(FetchContent)
  FetchContent_Declare(Catch2
    URL https://github.com/catchorg/Catch2/archive/refs/tags/v3.4.0.tar.gz
    DOWNLOAD_EXTRACT_TIMESTAMP ON
    FIND_PACKAGE_ARGS 3.3 CONFIG)
  FetchContent_MakeAvailable(Catch2)
endfunction()

# Builds the sources after `headers` into the program `name`, and gives CTest `name.host` and
# `name.device`. Without a GPU the second is skipped, or fails if CUSMITH_REQUIRE_GPU is on.
function(cusmith_add_tests name headers)
  find_package(CUDAToolkit REQUIRED)
  find_package(Threads REQUIRED)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE
    ${headers} Catch2::Catch2WithMain CUDA::cudart_static Threads::Threads)

  add_test(NAME ${name}.host COMMAND ${name} [host])
  add_test(NAME ${name}.device COMMAND ${name} [device])
  # Not by exit code: Catch2 gives 4 both for all skipped and for four failures.
  set_tests_properties(${name}.device PROPERTIES SKIP_REGULAR_EXPRESSION "no GPU to run on")
  if(CUSMITH_REQUIRE_GPU)
    set_tests_properties(${name}.device PROPERTIES ENVIRONMENT CUSMITH_REQUIRE_GPU=1)
  endif()
endfunction()
