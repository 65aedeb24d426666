# Runs the generator for a vendoring target. Python is looked for only now, so that a plain build
# needs none.
cmake_minimum_required(VERSION 3.25)
include("${CMAKE_CURRENT_LIST_DIR}/tools.cmake")

file(LOCK "${CMAKE_BINARY_DIR}/_cusmith" DIRECTORY)
_cusmith_command(cusmith)
file(LOCK "${CMAKE_BINARY_DIR}/_cusmith" DIRECTORY RELEASE)
execute_process(COMMAND ${cusmith} ${COMMAND_NAME} "${CONFIG}" -o "${FOLDER}"
  COMMAND_ERROR_IS_FATAL ANY)
