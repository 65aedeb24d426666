#pragma once

namespace cusmith::testing {

/// What the cases' pointers point to. Its size is no power of two, so no shift can pass for it.
struct pointee {
  char bytes[24];
};

}  // namespace cusmith::testing
