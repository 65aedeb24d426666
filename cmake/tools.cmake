# Finds what cusmith needs. What is installed comes first; the rest goes into the build tree.

option(CUSMITH_NO_DOWNLOADS "Fail, and say what to install, instead of downloading" OFF)
set(CUSMITH_PYTHON "" CACHE FILEPATH "The Python that runs cusmith; by default the one found")

# Runs a command, and stops with `failure` after its output.
function(_cusmith_run failure)
  execute_process(COMMAND ${ARGN} RESULT_VARIABLE failed OUTPUT_VARIABLE log ERROR_VARIABLE log)
  if(failed)
    message(NOTICE "${log}")
    message(FATAL_ERROR "cusmith: ${failure}")
  endif()
endfunction()

# Whether `python` imports `modules`, and has each package after them in at least its version.
function(_cusmith_can_import result python modules)
  set(check [[
import importlib.metadata, re, sys
def numbers(text):
    return [int(each) for each in re.match(r"[\d.]*\d", text)[0].split(".")]
for package in sys.argv[1:]:
    name, least = package.split(">=")
    if numbers(importlib.metadata.version(name)) < numbers(least):
        sys.exit(1)
]])
  execute_process(COMMAND "${python}" -c "import ${modules}\n${check}" ${ARGN}
    RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
  string(COMPARE EQUAL "${failed}" 0 imports)
  set(${result} ${imports} PARENT_SCOPE)
endfunction()

# Sets `result` to a Python that imports `modules`, installing the packages after them if need be.
function(_cusmith_python result modules)
  set(python "${CUSMITH_PYTHON}")
  if(NOT python)
    find_package(Python3 3.10 QUIET COMPONENTS Interpreter)
    if(NOT Python3_Interpreter_FOUND)
      message(FATAL_ERROR
        "cusmith: no Python 3.10 or later was found; install one, or name it with -DCUSMITH_PYTHON=")
    endif()
    set(python "${Python3_EXECUTABLE}")
  endif()
  _cusmith_run("${python} is no Python 3.10 or later; name one with -DCUSMITH_PYTHON="
    "${python}" -c "import sys\nsys.exit(sys.version_info < (3, 10))")

  set(private "${CMAKE_BINARY_DIR}/_cusmith/venv")
  set(programs "${private}/bin")
  set(suffix "")
  if(CMAKE_HOST_WIN32)
    set(programs "${private}/Scripts")
    set(suffix .exe)
  endif()
  set(private_python "${programs}/python${suffix}")
  foreach(candidate "${python}" "${private_python}")
    _cusmith_can_import(ready "${candidate}" "${modules}" ${ARGN})
    if(ready)
      set(${result} "${candidate}" PARENT_SCOPE)
      return()
    endif()
  endforeach()

  list(JOIN ARGN "\" \"" packages)
  set(fix "run\n  \"${python}\" -m pip install \"${packages}\"\nor name another Python with -DCUSMITH_PYTHON=")
  if(CUSMITH_NO_DOWNLOADS)
    message(FATAL_ERROR
      "cusmith: ${python} lacks ${modules} or has too old a version, and CUSMITH_NO_DOWNLOADS is on; ${fix}")
  endif()
  message(STATUS "cusmith: installing \"${packages}\" into ${private}")
  if(NOT EXISTS "${programs}/pip${suffix}")
    _cusmith_run("${python} can't make an environment; install its venv module (python3-venv), or ${fix}"
      "${python}" -m venv "${private}")
  endif()
  _cusmith_run("the download failed; ${fix}" "${private_python}" -m pip install ${ARGN})
  set(${result} "${private_python}" PARENT_SCOPE)
endfunction()

# Sets `result` to the command line that runs the generator.
function(_cusmith_command result)
  cmake_path(GET CMAKE_CURRENT_FUNCTION_LIST_DIR PARENT_PATH root)
  if(EXISTS "${root}/generator/__main__.py")
    _cusmith_python(python "filelock, jinja2, yaml" "filelock>=3.29.7" "Jinja2>=3.0" "PyYAML>=6.0")
    set(${result} "${CMAKE_COMMAND}" -E chdir "${root}" "${python}" -B -m generator PARENT_SCOPE)
  else()
    # pip has put this file in PREFIX/share/cmake/cusmith, and the command in bin or Scripts.
    cmake_path(SET prefix NORMALIZE "${root}/../..")
    find_program(_cusmith_program cusmith HINTS "${prefix}/bin" "${prefix}/Scripts"
      NO_CACHE NO_PACKAGE_ROOT_PATH NO_CMAKE_PATH NO_CMAKE_ENVIRONMENT_PATH NO_CMAKE_FIND_ROOT_PATH
      REQUIRED)
    set(${result} "${_cusmith_program}" PARENT_SCOPE)
  endif()
endfunction()

# A macro, since imported targets and the variables of find_package belong to the caller.
macro(_cusmith_find_catch2)
  if(NOT TARGET Catch2::Catch2WithMain)
    set(_cusmith_catch2 "${CMAKE_BINARY_DIR}/_cusmith/catch2")
    # A conda package for Windows keeps its files under Library.
    set(_cusmith_catch2_places "${_cusmith_catch2}" "${_cusmith_catch2}/Library")
    find_package(Catch2 3.3 CONFIG QUIET PATHS ${_cusmith_catch2_places})
    if(NOT Catch2_FOUND)
      _cusmith_download_catch2("${_cusmith_catch2}")
      find_package(Catch2 3.3 CONFIG REQUIRED PATHS ${_cusmith_catch2_places})
    endif()
  endif()
endmacro()

function(_cusmith_download_catch2 prefix)
  set(fix "install Catch2 3.3 or later, and add its prefix to CMAKE_PREFIX_PATH")
  if(CUSMITH_NO_DOWNLOADS)
    message(FATAL_ERROR "cusmith: the tests need Catch2, and CUSMITH_NO_DOWNLOADS is on; ${fix}")
  endif()
  _cusmith_python(python rattler "py-rattler>=0.30,<1")
  message(STATUS "cusmith: installing Catch2 from conda-forge into ${prefix}")
  # This release was built with GCC 12, so it links with that and any later libstdc++.
  _cusmith_run("Catch2 could not be downloaded; ${fix}"
    "${python}" "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/fetch_conda.py" "${prefix}" catch2=3.4)
endfunction()
