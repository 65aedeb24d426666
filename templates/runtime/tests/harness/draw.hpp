// Values for a struct that the config gives no samples of. It is initialized with as many numbers
// as it takes, and each becomes one that suits its member's type.
#pragma once

#include <sstream>
#include <type_traits>
#include <utility>

namespace cusmith::testing {

/// Small numbers, so that sums are exact and ties occur. They are positive, as a count must be.
class member_dice {
 public:
  explicit member_dice(unsigned int seed) : state_(seed * 2654435761U + 1) {}

  template <class Number>
  Number roll() {
    state_ = state_ * 1664525 + 1013904223;
    const unsigned int drawn = state_ >> 16;
    constexpr bool is_flag = std::is_enum_v<Number> || std::is_same_v<Number, bool>;
    const double number = is_flag                            ? drawn % 2
                          : std::is_floating_point_v<Number> ? (1 + drawn % 12) / 2.0
                                                             : 1 + drawn % 12;
    words_ << (words_.tellp() > 0 ? ", " : "") << number;
    if constexpr (is_flag) {
      return static_cast<Number>(number != 0);
    } else {
      return static_cast<Number>(number);
    }
  }

  std::string words() const { return '{' + words_.str() + '}'; }

 private:
  unsigned int state_;
  std::ostringstream words_;
};

/// It is no struct or array, so the braces of nested ones are elided.
template <std::size_t Place>
struct any_number {
  template <class Number,
            std::enable_if_t<std::is_arithmetic_v<Number> || std::is_enum_v<Number>, int> = 0>
  operator Number() const {
    return dice->roll<Number>();
  }

  member_dice* dice;
};

template <class T, std::size_t... Places>
auto draw_members([[maybe_unused]] member_dice& dice, std::index_sequence<Places...>)
    -> decltype(T{any_number<Places>{}...}) {
  return T{any_number<Places>{&dice}...};
}

template <class T, std::size_t Count, class = T>
inline constexpr bool takes_numbers = false;
template <class T, std::size_t Count>
inline constexpr bool takes_numbers<T, Count,
                                    decltype(draw_members<T>(std::declval<member_dice&>(),
                                                             std::make_index_sequence<Count>{}))> =
    true;

/// A constructor may take some count and no smaller one, so all are tried. None has under a byte.
template <class T, std::size_t... Counts>
constexpr std::size_t most_numbers(std::index_sequence<Counts...>) {
  std::size_t most = 0;
  for (const std::size_t count : {(takes_numbers<T, Counts> ? Counts : 0)...})
    most = count > most ? count : most;
  return most;
}

template <class T>
inline constexpr std::size_t numbers_in =
    most_numbers<T>(std::make_index_sequence<sizeof(T) + 1>{});

}  // namespace cusmith::testing
