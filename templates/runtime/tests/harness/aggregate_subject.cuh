// An aggregate's subject is made of its fields' subjects. It finds the fields by their names, where
// the code under test goes by their offsets.
#pragma once

#include <cusmith/detail/reducer/reduction.cuh>

#include "subject.cuh"

namespace cusmith::testing {

/// Its reducer's own cases hold this merge against the reference.
template <class Op, class T>
struct built_in_subject : subject_on<T> {
  CUSMITH_FUNCTION static T merge(T a, T b) {
    using element = typename detail::parts_of<Op, T>::element;
    struct parts {
      typename element::bits each[detail::parts_of<Op, T>::parts];
    };
    auto merged = reinterpret<parts>(a);
    const auto other = reinterpret<parts>(b);
    for (int k = 0; k < detail::parts_of<Op, T>::parts; ++k)
      merged.each[k] = element::merge(merged.each[k], other.each[k]);
    return reinterpret<T>(merged);
  }
};

/// Calls `visit(a, b)` for a field, or for each element of one that is an array.
CUSMITH_CALLS_EITHER_SIDE
template <class Field, class Visit>
CUSMITH_FUNCTION void for_each_element(Field& a, Field& b, Visit visit) {
  if constexpr (std::is_array_v<Field>) {
    for (unsigned int k = 0; k < std::extent_v<Field>; ++k) visit(a[k], b[k]);
  } else {
    visit(a, b);
  }
}

struct merge_field {
  template <class Subject, class Field>
  CUSMITH_FUNCTION void operator()(Subject, const char*, Field& a, Field& b) const {
    for_each_element(a, b, [](auto& x, auto& y) { x = Subject::merge(x, y); });
  }
};

/// `Self::for_each_field(a, b, visit)` calls `visit(subject, like, a.field, b.field)`.
template <class Self, class T>
struct aggregate_subject {  // NOLINT(bugprone-crtp-constructor-accessibility): it is all static.
  using type = T;
  static constexpr const char* like = "";

  CUSMITH_FUNCTION static T merge(T a, T b) {
    Self::for_each_field(a, b, merge_field{});
    return a;
  }

  static T identity() { return T::identity(); }

  static sample_list<T> samples(const char*) {
    sample_list<T> all(24);
    member_dice dice(5);
    for (typed_sample<T>& made : all) {
      Self::for_each_field(
          made.value, made.value, [&](auto subject, const char* its_like, auto& field, auto&) {
            const auto choices = decltype(subject)::samples(its_like);
            for_each_element(field, field, [&](auto& element, auto&) {
              const auto& chosen =
                  choices[(dice.roll<unsigned int>() * 13 + dice.roll<unsigned int>()) %
                          choices.size()];
              element = chosen.value;
              made.words += (made.words.empty() ? "{" : ", ") + chosen.words;
            });
          });
      made.words += '}';
    }
    return all;
  }

  static bool equal(T a, T b) {
    bool same = true;
    Self::for_each_field(a, b, [&](auto subject, const char*, auto& x, auto& y) {
      for_each_element(x, y, [&](auto& p, auto& q) { same &= decltype(subject)::equal(p, q); });
    });
    return same;
  }
};

}  // namespace cusmith::testing
