cusmith_add_library(own_benchmark_headers CONFIG config.yaml)
add_executable(cusmith_own_benchmark
  boxes.cu group_by.cu moments.cu paths.cu spellings.cu main.cu ../bench.cu)
target_link_libraries(cusmith_own_benchmark PRIVATE own_benchmark_headers)
target_include_directories(cusmith_own_benchmark PRIVATE .)
target_compile_definitions(cusmith_own_benchmark PRIVATE CUSMITH_NO_CUB)
target_compile_options(cusmith_own_benchmark PRIVATE --extended-lambda)
