# Files that build plans undefine this.
add_compile_definitions(CUSMITH_NO_CUB)

# Hand-written rows join the generated ones, over the same harness.
target_sources(cusmith_matrix_tests PRIVATE
  device/known_faults.cu device/reducer_faults.cu device/shared_faults.cu device/cluster.cu
  device/plain_cpp.cpp device/generic_code.cu device/packed_algorithms.cpp)

add_tested_library(custom_types device/custom/config.yaml)
target_include_directories(custom_types INTERFACE device/custom)
target_sources(custom_types_tests PRIVATE device/custom/less_aligned.cu)
target_compile_definitions(custom_types INTERFACE CUSMITH_CHECKED)

add_tested_library(own_operations device/own/config.yaml SAMPLED)
target_compile_definitions(own_operations INTERFACE CUSMITH_CHECKED)
shard_device_test(own_operations_tests)
if(NOT CUSMITH_QUICK_BUILD)
  target_sources(own_operations_tests PRIVATE device/own/calls.cu)
endif()

add_tested_library(fast_math device/fast_math.yaml)
target_compile_options(fast_math INTERFACE "$<$<COMPILE_LANGUAGE:CUDA>:--use_fast_math>")
target_compile_definitions(fast_math INTERFACE
  __CUDA_NO_HALF_OPERATORS__ __CUDA_NO_HALF2_OPERATORS__ __CUDA_NO_HALF_CONVERSIONS__
  __CUDA_NO_BFLOAT16_OPERATORS__ __CUDA_NO_BFLOAT162_OPERATORS__ __CUDA_NO_BFLOAT16_CONVERSIONS__)

add_tested_library(tiles device/tiles/config.yaml)
target_include_directories(tiles INTERFACE device/tiles)
target_sources(tiles_tests PRIVATE device/tiles/kernels.cu)

leave_to_second_tier(custom_types_tests own_operations_tests fast_math_tests tiles_tests)

foreach(build checked unchecked)
  add_executable(${build}_preconditions device/broken_preconditions.cu)
  target_link_libraries(${build}_preconditions PRIVATE cusmith_matrix)
  add_test(NAME ${build}.host COMMAND ${build}_preconditions host)
  add_device_test(${build} ${build}_preconditions device)
endforeach()
target_compile_definitions(checked_preconditions PRIVATE CUSMITH_CHECKED)

add_executable(tile_stops device/tiles/stops.cu)
target_link_libraries(tile_stops PRIVATE tiles)
build_in_second_tier(tile_stops)
foreach(mistake launch threads columns address)
  add_device_test(tile_stops.${mistake} tile_stops ${mistake})
endforeach()

file(GLOB topics CONFIGURE_DEPENDS device/*.cmake)
foreach(topic IN LISTS topics)
  include("${topic}")
endforeach()

# Scatter's hand-written cases go with its generated ones: alone, or only through the front end.
get_target_property(sources cusmith_matrix_tests SOURCES)
if(CUSMITH_TEST_FILES MATCHES "^scatter")
  list(FILTER sources INCLUDE REGEX "/scatter[^/]*$|TARGET_OBJECTS")
elseif(CUSMITH_QUICK_BUILD AND NOT CUSMITH_TEST_FILES)
  set(of_scatter ${sources})
  list(FILTER of_scatter INCLUDE REGEX "/scatter[^/]*\\.cu$")
  list(REMOVE_ITEM sources ${of_scatter})
  target_sources(cusmith_matrix_others PRIVATE ${of_scatter})
elseif(NOT sources MATCHES /harness/scatter_plans)
  list(FILTER sources EXCLUDE REGEX "/scatter[^/]*\\.cu$")
endif()
set_property(TARGET cusmith_matrix_tests PROPERTY SOURCES ${sources})

get_directory_property(scatter_programs BUILDSYSTEM_TARGETS)
list(FILTER scatter_programs INCLUDE REGEX "^scatter")
add_custom_target(scatter_programs)
add_dependencies(scatter_programs cusmith_matrix_tests ${scatter_programs})

if(CUSMITH_DEVICE_TESTS_ONLY)
  return()
endif()

add_subdirectory(simulator)

_cusmith_python(python "filelock, jinja2, jsonschema, pytest, yaml"
  "filelock>=3.29.7" "Jinja2>=3.0" "jsonschema>=4" "pytest>=7" "PyYAML>=6.0")
add_test(NAME generator
  COMMAND "${python}" -B -m pytest -q -p no:cacheprovider -m "not release" tests/unit
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
# The longest test starts first.
set_tests_properties(generator PROPERTIES COST 100)
