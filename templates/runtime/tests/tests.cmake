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
  option(CUSMITH_NO_DOWNLOADS "Fail, and say what to install, instead of downloading" OFF)
  find_package(Catch2 3.3 CONFIG QUIET)
  if(Catch2_FOUND)
    return()
  endif()
  if(CUSMITH_NO_DOWNLOADS AND NOT FETCHCONTENT_SOURCE_DIR_CATCH2)
    message(FATAL_ERROR "cusmith: the tests need Catch2, and CUSMITH_NO_DOWNLOADS is on; "
      "install Catch2 3.3 or later, and add its prefix to CMAKE_PREFIX_PATH")
  endif()
  set(CUSMITH_CATCH2_URL https://github.com/catchorg/Catch2/archive/v3.4.0.tar.gz
    CACHE STRING "The archive of Catch2 3.4.0, or a mirror's copy of it")
  include(FetchContent)
  FetchContent_Declare(Catch2
    URL "${CUSMITH_CATCH2_URL}"
    URL_HASH SHA256=122928b814b75717316c71af69bd2b43387643ba076a6ec16e7882bfb2dfacbb
    DOWNLOAD_EXTRACT_TIMESTAMP ON)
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

  # CUB takes seconds to read, so only the files that build plans include it.
  target_compile_definitions(${name} PRIVATE CUSMITH_NO_CUB)

  add_test(NAME ${name}.host COMMAND ${name} [host])
  add_test(NAME ${name}.device COMMAND ${name} [device])
  # Not by exit code: Catch2 gives 4 both for all skipped and for four failures.
  set_tests_properties(${name}.device PROPERTIES SKIP_REGULAR_EXPRESSION "no GPU to run on")
  if(CUSMITH_REQUIRE_GPU)
    set_tests_properties(${name}.device PROPERTIES ENVIRONMENT CUSMITH_REQUIRE_GPU=1)
  endif()
endfunction()
