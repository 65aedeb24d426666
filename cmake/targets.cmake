# The public functions.

function(_cusmith_require_arguments function)
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "${function}: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  foreach(name IN LISTS ARGN)
    if(NOT DEFINED arg_${name})
      message(FATAL_ERROR "${function}: ${name} is missing")
    endif()
  endforeach()
endfunction()

# Sets `result` to the lines that a command prints. The generator's errors go out as they are,
# since a fatal message would reflow their locations.
function(_cusmith_lines result)
  execute_process(COMMAND ${ARGN} RESULT_VARIABLE failed ENCODING UTF8
    OUTPUT_VARIABLE lines OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_VARIABLE errors)
  if(failed)
    message(NOTICE "${errors}")
    message(FATAL_ERROR "cusmith: the generator failed (${failed}); see above")
  endif()
  string(REPLACE "\n" ";" lines "${lines}")
  set(${result} "${lines}" PARENT_SCOPE)
endfunction()

# Sets `result` to every file that the output is made from.
function(_cusmith_inputs result config)
  _cusmith_lines(places ${ARGN} list --inputs "${config}")
  set(inputs "")
  foreach(place IN LISTS places)
    set(files "${place}")
    if(IS_DIRECTORY "${place}")
      file(GLOB_RECURSE files CONFIGURE_DEPENDS "${place}/*.py" "${place}/*.j2" "${place}/*.cuh"
        "${place}/*.cu" "${place}/*.hpp" "${place}/*.cpp" "${place}/*.cmake" "${place}/*.txt"
        "${place}/NOTICE")
    endif()
    list(APPEND inputs ${files})
  endforeach()
  set(${result} "${inputs}" PARENT_SCOPE)
endfunction()

# Gives what links to `name` C++17, and refuses it a second config's headers at the same paths.
function(_cusmith_set_usage name config paths)
  # CMake refuses a feature of a language that only another folder has enabled.
  target_compile_features(${name} INTERFACE
    "$<$<BOOL:$<CXX_COMPILER_ID>>:cxx_std_17>" "$<$<BOOL:$<CUDA_COMPILER_ID>>:cuda_std_17>")

  list(FILTER paths INCLUDE REGEX "^include/.*/common\\.cuh$")
  if(paths AND EXISTS "${config}")
    list(GET paths 0 path)
    string(REGEX REPLACE "^include/(.*)/common\\.cuh$" "\\1" folder "${path}")
    string(REPLACE "/" "." namespace "${folder}")
    # CMake's own message is all that the user gets, and it prints this name.
    set(claim "CUSMITH_NAMESPACE_${namespace}_IS_TAKEN_SO_GIVE_EACH_CONFIG_ITS_OWN")
    file(SHA256 "${config}" content)
    set_property(TARGET ${name} PROPERTY "INTERFACE_${claim}" "${content}")
    set_property(TARGET ${name} APPEND PROPERTY COMPATIBLE_INTERFACE_STRING "${claim}")
  endif()
endfunction()

# cusmith_add_library(<name> CONFIG <file> [TESTS])
#
# An interface library of headers that are generated in the build tree.
function(cusmith_add_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg TESTS CONFIG "")
  _cusmith_require_arguments(cusmith_add_library CONFIG)
  cmake_path(ABSOLUTE_PATH arg_CONFIG NORMALIZE OUTPUT_VARIABLE config)
  set(base "${CMAKE_CURRENT_BINARY_DIR}/_cusmith/${name}.dir")
  set(folder "${base}/generated")
  set(stamp "${base}/stamp")

  # The generator owns the list of its files, and any input can change that list.
  _cusmith_command(cusmith)
  _cusmith_inputs(inputs "${config}" ${cusmith})
  _cusmith_lines(paths ${cusmith} list "${config}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${inputs})
  list(TRANSFORM paths PREPEND "${folder}/" OUTPUT_VARIABLE outputs)
  # Rewritten only when it changes: this notices a removed input, and tells the guard the outputs.
  file(CONFIGURE OUTPUT "${base}/inputs.txt" CONTENT "@inputs@" @ONLY)
  file(CONFIGURE OUTPUT "${base}/outputs.txt" CONTENT "@outputs@" @ONLY)

  # The files are byproducts of a stamp, so that those left unchanged recompile nothing. One target
  # owns the command; with more, Make would run it once for each.
  add_custom_command(OUTPUT "${stamp}" BYPRODUCTS ${outputs}
    COMMAND ${cusmith} generate "${config}" -o "${folder}"
    COMMAND "${CMAKE_COMMAND}" -E touch "${stamp}"
    DEPENDS ${inputs} "${base}/inputs.txt"
    COMMENT "Generating ${name} with cusmith"
    VERBATIM)
  add_custom_target(${name}_generate ALL DEPENDS "${stamp}")
  if(CMAKE_GENERATOR MATCHES "Makefiles")
    add_custom_target(${name}_guard
      COMMAND "${CMAKE_COMMAND}" "-DBASE=${base}" -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/guard.cmake"
      VERBATIM)
    add_dependencies(${name}_generate ${name}_guard)
  endif()

  add_library(${name} INTERFACE)
  _cusmith_set_usage(${name} "${config}" "${paths}")
  list(FILTER paths INCLUDE REGEX "^include/|\\.(cu|cpp)$")
  set(sources ${paths})
  list(FILTER paths INCLUDE REGEX "^include/")
  list(TRANSFORM paths PREPEND "${folder}/")
  add_dependencies(${name} ${name}_generate)
  target_sources(${name} INTERFACE FILE_SET HEADERS BASE_DIRS "${folder}/include" FILES ${paths})

  if(arg_TESTS)
    list(FILTER sources EXCLUDE REGEX "^include/")
    if(NOT sources)
      message(FATAL_ERROR "cusmith_add_library: TESTS needs the tests, but the config has "
        "`tests: false`; remove one of the two")
    endif()
    if(NOT CMAKE_CUDA_COMPILER_LOADED OR NOT CMAKE_CXX_COMPILER_LOADED)
      message(FATAL_ERROR "cusmith_add_library: TESTS needs project(... LANGUAGES CXX CUDA)")
    endif()
    list(FILTER inputs INCLUDE REGEX "/runtime/tests/tests\\.cmake$")
    list(GET inputs 0 test_functions)
    include("${test_functions}")
    _cusmith_find_catch2()
    list(TRANSFORM sources PREPEND "${folder}/")
    cusmith_add_tests(${name}_tests ${name} ${sources})
    _cusmith_lines(include_dirs ${cusmith} list --include-dirs "${config}")
    target_include_directories(${name}_tests PRIVATE ${include_dirs})
  endif()
endfunction()

# cusmith_vendor(<name> CONFIG <file> DESTINATION <folder>)
#
# An interface library of headers that are kept in the source tree. Only <name>_update and
# <name>_check need Python. They declare no outputs, or `clean` would delete the vendored files.
function(cusmith_vendor name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "CONFIG;DESTINATION" "")
  _cusmith_require_arguments(cusmith_vendor CONFIG DESTINATION)
  cmake_path(ABSOLUTE_PATH arg_CONFIG NORMALIZE OUTPUT_VARIABLE config)
  cmake_path(ABSOLUTE_PATH arg_DESTINATION NORMALIZE OUTPUT_VARIABLE folder)

  add_library(${name} INTERFACE)
  target_include_directories(${name} INTERFACE "$<BUILD_INTERFACE:${folder}/include>")
  file(GLOB_RECURSE paths RELATIVE "${folder}" "${folder}/include/common.cuh")
  _cusmith_set_usage(${name} "${config}" "${paths}")

  set(python "${CUSMITH_PYTHON}")
  if(NOT python)
    set(python "${Python3_EXECUTABLE}")
  endif()
  set(targets update check)
  set(commands generate check)
  foreach(target command IN ZIP_LISTS targets commands)
    add_custom_target(${name}_${target}
      COMMAND "${CMAKE_COMMAND}" "-DCUSMITH_PYTHON=${python}"
        "-DCUSMITH_NO_DOWNLOADS=${CUSMITH_NO_DOWNLOADS}"
        "-DCOMMAND_NAME=${command}" "-DCONFIG=${config}" "-DFOLDER=${folder}"
        -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/vendor.cmake"
      WORKING_DIRECTORY "${CMAKE_BINARY_DIR}"
      VERBATIM)
  endforeach()
endfunction()
