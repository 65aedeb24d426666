# With cusmith installed by pip:  cmake -B build && cmake --build build && build/peak
# From a checkout, add -Dcusmith_DIR=<checkout>/cmake.
cmake_minimum_required(VERSION 3.25)
project(peak LANGUAGES CXX CUDA)

find_package(cusmith CONFIG REQUIRED)
cusmith_add_library(my_atomics CONFIG atomics.yaml)

add_executable(peak peak.cu)
target_link_libraries(peak PRIVATE my_atomics)
