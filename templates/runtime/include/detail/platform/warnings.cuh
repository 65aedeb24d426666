// Keeps a project's stricter warnings out of the headers, as they are kept out of the toolkit's. No
// choice of names could satisfy -Wshadow, since any of them may be a global of the user's.
#pragma once

// clang-format off
#ifdef __GNUC__
#define CUSMITH_BEGIN_HEADER                     \
  _Pragma("GCC diagnostic push")                 \
  _Pragma("GCC diagnostic ignored \"-Wshadow\"") \
  _Pragma("GCC diagnostic ignored \"-Wsign-conversion\"")
#define CUSMITH_END_HEADER _Pragma("GCC diagnostic pop")
#else
#define CUSMITH_BEGIN_HEADER
#define CUSMITH_END_HEADER
#endif
// clang-format on
