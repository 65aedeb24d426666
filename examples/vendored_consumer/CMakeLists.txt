# Once, and after each change to the config:  cusmith generate gpu.yaml -o third_party/gpu
# Commit that folder. Then, with no Python:   cmake -B build && cmake --build build && build/tally
cmake_minimum_required(VERSION 3.25)
project(tally LANGUAGES CXX CUDA)

add_subdirectory(third_party/gpu)

add_executable(tally tally.cu)
target_link_libraries(tally PRIVATE acme::gpu::headers)
