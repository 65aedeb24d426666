#include <cusmith/all.cuh>

#include "harness/common_routines.cuh"

namespace cusmith::testing {
namespace {

CUSMITH_ROUTINE_CASE("common.cuh", common_routine);

}  // namespace
}  // namespace cusmith::testing
