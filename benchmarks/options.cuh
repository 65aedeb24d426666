// A benchmark's command line.
#pragma once

#include <charconv>
#include <map>

#include "bench.cuh"

namespace bench {

inline unsigned int number_of(const std::string& text) {
  unsigned int number = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number);
  require(error == std::errc{} && stop == end, "'" + text + "' is not a whole number of 32 bits");
  return number;
}

/// Calls the action of each option in `words`: of those that take a value, or of the flags.
inline void parse_options(
    const std::vector<std::string>& words,
    const std::map<std::string, std::function<void(const std::string&)>>& options,
    const std::map<std::string, std::function<void()>>& flags) {
  for (std::size_t k = 0; k < words.size(); ++k) {
    const std::string& name = words[k];
    if (flags.count(name) != 0) {
      flags.at(name)();
    } else {
      require(options.count(name) != 0, "there is no option '" + name + "'; see --help");
      require(++k < words.size(), name + " needs a value");
      options.at(name)(words[k]);
    }
  }
}

}  // namespace bench
