# It builds no plan, and CUB takes seconds to read.
target_compile_definitions(group_by_example PRIVATE CUSMITH_NO_CUB)
