// Plain char is unsigned on Arm under Linux, and with MSVC's /J.
#pragma once

#if defined(__CHAR_UNSIGNED__) || defined(_CHAR_UNSIGNED)
#define CUSMITH_CHAR_IS_SIGNED 0
#else
#define CUSMITH_CHAR_IS_SIGNED 1
#endif
