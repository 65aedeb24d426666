# Gives cusmith_add_library and cusmith_vendor, from a checkout or an installed package.

if(CMAKE_VERSION VERSION_LESS 3.25)
  message(FATAL_ERROR "cusmith needs CMake 3.25 or later; this is ${CMAKE_VERSION}")
endif()

cmake_policy(PUSH)
cmake_policy(VERSION 3.25)
include("${CMAKE_CURRENT_LIST_DIR}/tools.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/targets.cmake")
cmake_policy(POP)
