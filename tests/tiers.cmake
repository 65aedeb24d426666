# Which of the generated tests are built, and how well.

set(CUSMITH_TEST_FILES "" CACHE STRING
  "A regular expression for the generated test files to build; by default those of classes.txt")
set(CUSMITH_TEST_SHARDS 1 CACHE STRING "The processes that share the root config's device cases")
option(CUSMITH_DEVICE_TESTS_ONLY "Leave out the simulator's and the generator's tests" OFF)

set(cannot_run OFF)
if(_cusmith_no_gpu AND NOT CUSMITH_REQUIRE_GPU AND NOT CUSMITH_BUILD_BENCHMARKS)
  set(cannot_run ON)
endif()
option(CUSMITH_QUICK_BUILD "Build the tests' CUDA code unoptimized, and only to PTX" ${cannot_run})

# The tests' host code takes longer to optimize than to run. nvcc's device code ignores this.
string(REPLACE -O3 -O1 CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
string(REPLACE -O3 -O1 CMAKE_CUDA_FLAGS_RELEASE "${CMAKE_CUDA_FLAGS_RELEASE}")
string(REPLACE -real -virtual virtual_architectures "${CMAKE_CUDA_ARCHITECTURES}")

file(STRINGS "${CMAKE_CURRENT_LIST_DIR}/classes.txt" test_classes REGEX "^[^#]")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
  "${CMAKE_CURRENT_LIST_DIR}/classes.txt")

if(CUSMITH_QUICK_BUILD)
  set(CMAKE_CUDA_ARCHITECTURES ${virtual_architectures})
  string(REPLACE -O1 -O0 CMAKE_CUDA_FLAGS_RELEASE "${CMAKE_CUDA_FLAGS_RELEASE}")
  if(CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
    add_compile_options("$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:--Ofast-compile=max>")
  endif()
  # They have no case for the host, and the simulator builds its own.
  list(FILTER test_classes EXCLUDE REGEX "/scatter_")
endif()

# Takes the files that no test program has through nvcc's front end, which is far quicker. In a quick
# build it also has the programs that only a GPU can run, and those of the second tier.
add_custom_target(other_variants)

function(build_in_second_tier)
  if(CUSMITH_QUICK_BUILD)
    set_target_properties(${ARGN} PROPERTIES EXCLUDE_FROM_ALL ON)
    add_dependencies(other_variants ${ARGN})
  endif()
endfunction()

# A quick build leaves these test programs to .ci/run, which builds `other_variants` and then runs
# the tests with this label.
function(leave_to_second_tier)
  if(CUSMITH_QUICK_BUILD AND NOT CUSMITH_TEST_FILES)
    build_in_second_tier(${ARGN})
    foreach(program IN LISTS ARGN)
      set_tests_properties(${program}.host ${program}.device PROPERTIES LABELS second_tier)
    endforeach()
  endif()
endfunction()

# A test that needs a GPU, and exits with 77 without one. A quick build may lack its program.
function(add_device_test name)
  add_test(NAME ${name}.device COMMAND ${ARGN})
  if(NOT CUSMITH_REQUIRE_GPU)
    set_tests_properties(${name}.device PROPERTIES SKIP_RETURN_CODE 77 DISABLED ${CUSMITH_QUICK_BUILD})
  endif()
endfunction()

# Sets `chosen` and `others` to a library's generated test files that are built, and the rest.
function(choose_test_files library)
  set(chosen ${ARGN})
  if(CUSMITH_TEST_FILES)
    list(FILTER chosen INCLUDE REGEX "/tests/(${CUSMITH_TEST_FILES})\\.cu$")
  else()
    set(names ${test_classes})
    list(FILTER names INCLUDE REGEX "^${library}/")
    list(GET chosen 0 first)
    cmake_path(GET first PARENT_PATH folder)
    list(TRANSFORM names REPLACE "^.*/(.*)" "${folder}/\\1.cu" OUTPUT_VARIABLE chosen)
  endif()
  set(others ${ARGN})
  list(REMOVE_ITEM others ${chosen})
  set(chosen ${chosen} PARENT_SCOPE)
  set(others ${others} PARENT_SCOPE)
endfunction()

# Adds a config's headers as `library`, and its chosen tests as the program `<library>_tests`.
# With SAMPLED, the files that aren't chosen are left to `test-all`.
# All configs have the default namespace, so they share what the first has of the harness.
function(add_tested_library library config)
  cusmith_add_library(${library} CONFIG ${config} TESTS)
  set(program ${library}_tests)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/_cusmith/${library}.dir/generated/tests")
  get_target_property(cases ${program} SOURCES)

  set(own_harness ${cases})
  list(FILTER own_harness INCLUDE REGEX "\\.cpp$")
  if(NOT TARGET harness)
    add_library(harness OBJECT ${own_harness})
    target_link_libraries(harness PRIVATE ${library} Catch2::Catch2 CUDA::cudart_static)
  endif()
  get_target_property(shared harness SOURCES)
  list(TRANSFORM shared REPLACE "^.*/(harness/.*)" "${folder}/\\1")
  list(REMOVE_ITEM own_harness ${shared})

  list(FILTER cases INCLUDE REGEX "\\.cu$")
  set(for_plans ${cases})
  list(FILTER for_plans INCLUDE REGEX /harness/scatter_plans)
  list(FILTER cases EXCLUDE REGEX /harness/scatter_plans)
  choose_test_files(${library} ${cases})
  if(chosen MATCHES "/tests/scatter_[^/]*\\.cu")
    list(APPEND chosen ${for_plans})
  else()
    list(APPEND others ${for_plans})
  endif()
  set_property(TARGET ${program} PROPERTY SOURCES ${chosen} ${own_harness} $<TARGET_OBJECTS:harness>)
  target_include_directories(${program} PRIVATE "${folder}")

  if(others AND NOT SAMPLED IN_LIST ARGN)
    add_library(${library}_others OBJECT EXCLUDE_FROM_ALL ${others})
    target_link_libraries(${library}_others PRIVATE ${library})
    target_include_directories(${library}_others PRIVATE
      "$<TARGET_PROPERTY:${program},INCLUDE_DIRECTORIES>")
    target_compile_definitions(${library}_others PRIVATE CUSMITH_NO_CUB)
    target_compile_options(${library}_others PRIVATE --fdevice-syntax-only)
    set_target_properties(${library}_others PROPERTIES
      CUDA_PTX_COMPILATION ON CUDA_ARCHITECTURES "${virtual_architectures}")
    add_dependencies(other_variants ${library}_others)
  endif()
endfunction()

# Runs a program's device cases in several processes, since most of a case's time is the host's.
# They fail without a GPU.
function(shard_device_test program)
  if(CUSMITH_TEST_SHARDS EQUAL 1)
    return()
  endif()
  set_tests_properties(${program}.device PROPERTIES DISABLED ON)
  math(EXPR last "${CUSMITH_TEST_SHARDS} - 1")
  foreach(shard RANGE ${last})
    # One shuffle for all, so that the slow cases of a file are spread over the shards.
    add_test(NAME ${program}.${shard}.device COMMAND ${program} [device] --order rand --rng-seed 1
      --shard-count ${CUSMITH_TEST_SHARDS} --shard-index ${shard})
    set_tests_properties(${program}.${shard}.device PROPERTIES ENVIRONMENT CUSMITH_REQUIRE_GPU=1)
  endforeach()
endfunction()
