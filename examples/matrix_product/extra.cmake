find_package(CUDAToolkit REQUIRED)
target_link_libraries(matrix_product_example PRIVATE CUDA::cublas)
