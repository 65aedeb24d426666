#include <cusmith/copy.cuh>

#include "harness/copy_routines.cuh"

namespace cusmith::testing {
namespace {

CUSMITH_ROUTINE_CASE("copy by thread of any size", copy_routine<copier::thread, unsigned int>);
CUSMITH_ROUTINE_CASE("copy by thread of 4-aligned",
                     copy_routine<copier::thread, aligned_size_t<4>>);
CUSMITH_ROUTINE_CASE("copy by thread of 8-aligned",
                     copy_routine<copier::thread, aligned_size_t<8>>);
CUSMITH_ROUTINE_CASE("copy by thread of 16-aligned",
                     copy_routine<copier::thread, aligned_size_t<16>>);
CUSMITH_ROUTINE_CASE("copy by warp of any size", copy_routine<copier::warp, unsigned int>);
CUSMITH_ROUTINE_CASE("copy by warp of 4-aligned", copy_routine<copier::warp, aligned_size_t<4>>);
CUSMITH_ROUTINE_CASE("copy by warp of 8-aligned", copy_routine<copier::warp, aligned_size_t<8>>);
CUSMITH_ROUTINE_CASE("copy by warp of 16-aligned", copy_routine<copier::warp, aligned_size_t<16>>);
CUSMITH_ROUTINE_CASE("copy by block of any size", copy_routine<copier::block, unsigned int>);
CUSMITH_ROUTINE_CASE("copy by block of 4-aligned", copy_routine<copier::block, aligned_size_t<4>>);
CUSMITH_ROUTINE_CASE("copy by block of 8-aligned", copy_routine<copier::block, aligned_size_t<8>>);
CUSMITH_ROUTINE_CASE("copy by block of 16-aligned",
                     copy_routine<copier::block, aligned_size_t<16>>);
CUSMITH_ROUTINE_CASE("copy by async of any size", copy_routine<copier::async, unsigned int>);
CUSMITH_ROUTINE_CASE("copy by async of 4-aligned", copy_routine<copier::async, aligned_size_t<4>>);
CUSMITH_ROUTINE_CASE("copy by async of 8-aligned", copy_routine<copier::async, aligned_size_t<8>>);
CUSMITH_ROUTINE_CASE("copy by async of 16-aligned",
                     copy_routine<copier::async, aligned_size_t<16>>);

}  // namespace
}  // namespace cusmith::testing
