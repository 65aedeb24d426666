add_executable(cusmith_plan_benchmark calls.cu graphs.cu peers.cu main.cu ../bench.cu)
target_link_libraries(cusmith_plan_benchmark PRIVATE cusmith_matrix CUDA::cusparse)
target_compile_options(cusmith_plan_benchmark PRIVATE --extended-lambda)
