// The part of Catch2 that the harness uses. The real one would have to be built for each target,
// which takes longer than the tests do.
#pragma once

#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace stand_in {

inline std::vector<std::string> context;
inline std::string pending;
inline long assertions = 0;

struct note {
  explicit note(const std::string& text) { context.push_back(text); }
  ~note() { context.pop_back(); }
};

inline void require(bool holds, const std::string& what, const char* file, int line) {
  ++assertions;
  if (!holds) {
    std::string report = std::string(file) + ':' + std::to_string(line) + ": " + what;
    for (const std::string& each : context) report += "\n  " + each;
    throw std::runtime_error(report + pending);
  }
  pending.clear();
}

}  // namespace stand_in

// NOLINTBEGIN(bugprone-macro-parentheses): a message is a chain of `<<`.
#define STAND_IN_TEXT(message) \
  [&] {                        \
    std::ostringstream text_;  \
    text_ << message;          \
    return text_.str();        \
  }()
// NOLINTEND(bugprone-macro-parentheses)
#define STAND_IN_JOIN_(a, b) a##b
#define STAND_IN_JOIN(a, b) STAND_IN_JOIN_(a, b)

#define INFO(message) const stand_in::note STAND_IN_JOIN(note_, __LINE__)(STAND_IN_TEXT(message))
#define UNSCOPED_INFO(message) (stand_in::pending += "\n  " + STAND_IN_TEXT(message))
#define REQUIRE(...) stand_in::require(bool(__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
#define CHECK(...) REQUIRE(__VA_ARGS__)
#define FAIL(message) stand_in::require(false, STAND_IN_TEXT(message), __FILE__, __LINE__)
