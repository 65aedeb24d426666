// A subject describes an operation that the config defines. It has `type`, `merge(a, b)`,
// `identity()`, and for the host `like`, `samples(like)` and `equal(a, b)`.
#pragma once

#include <cuda_runtime.h>

#include <cstring>
#include <cusmith/detail/arithmetic/type_of.cuh>

#include "draw.hpp"
#include "fold.hpp"
#include "steps.cuh"

namespace cusmith::testing {

template <class T>
struct typed_sample {
  T value;
  std::string words;
};

template <class T>
using sample_list = std::vector<typed_sample<T>>;

template <class T>
CUSMITH_FUNCTION T value_at(const unsigned char* first) {
  struct copy {
    unsigned char each[sizeof(T)];
  } made;
  for (unsigned int i = 0; i < sizeof(T); ++i) made.each[i] = first[i];
  return reinterpret<T>(made);
}

template <class T>
bool has_same_bits(const unsigned char* a, const unsigned char* b) {
  alignas(T) unsigned char significant[sizeof(T)];
  std::memset(significant, 0xFF, sizeof(T));
  clear_padding<T>(significant);
  for (unsigned int i = 0; i < sizeof(T); ++i) {
    if (((a[i] ^ b[i]) & significant[i]) != 0) return false;
  }
  return true;
}

/// What a subject has where the config gives no `samples` or no `equal`.
/// `like` is the reference's name for a built-in type with the bits of `T`, if there is one.
template <class T>
struct subject_on {
  using type = T;

  static sample_list<T> samples([[maybe_unused]] const char* like) {
    sample_list<T> all;
    if constexpr (!detail::is_same<detail::arithmetic_of<T>, void>) {
      for (const sample& each : drawn_numbers(like, sizeof(T)))
        all.push_back({value_at<T>(each.value.data()), each.words});
    } else {
      for (unsigned int seed = 0; seed < 24; ++seed) all.push_back(draw_struct(member_dice(seed)));
    }
    return all;
  }

  static bool equal(const T& a, const T& b) {
    return has_same_bits<T>(reinterpret_cast<const unsigned char*>(&a),
                            reinterpret_cast<const unsigned char*>(&b));
  }

 private:
  static typed_sample<T> draw_struct(member_dice dice) {
    if constexpr (numbers_in<T> != 0) {
      const T value = draw_members<T>(dice, std::make_index_sequence<numbers_in<T>>{});
      return {value, dice.words()};
    } else {
      // Bytes of 0 and 1 are valid in any member.
      unsigned char each[sizeof(T)];
      for (unsigned char& byte : each) byte = dice.roll<bool>();
      return {value_at<T>(each), "the bytes " + dice.words()};
    }
  }
};

template <class T, auto Merge, auto Identity>
struct expression_subject : subject_on<T> {
  CUSMITH_FUNCTION static T merge(T a, T b) { return Merge(a, b); }
  static T identity() { return Identity(); }
};

template <class Subject>
CUSMITH_FUNCTION void fold_chain(const fold_job& work, unsigned int chain) {
  using T = typename Subject::type;
  unsigned char* const first = work.terms + work.starts[chain] * sizeof(T);
  T result = value_at<T>(first);
  CUSMITH_NO_UNROLL
  for (unsigned int i = work.starts[chain] + 1; i < work.starts[chain + 1]; ++i)
    result = Subject::merge(result, value_at<T>(work.terms + i * sizeof(T)));
  memcpy(first, static_cast<const void*>(&result), sizeof(T));
}

template <class Subject>
__global__ void fold_chains(fold_job work) {
  for (unsigned int i = threadIdx.x; i < work.chains; i += blockDim.x) fold_chain<Subject>(work, i);
}

template <class Subject>
fold_subject describe_subject() {
  using T = typename Subject::type;
  const auto samples = [] {
    sample_list<T> typed = Subject::samples(Subject::like);
    typed.insert(typed.begin(), {Subject::identity(), "the identity"});
    std::vector<sample> all;
    for (const typed_sample<T>& each : typed) {
      const auto* const first = reinterpret_cast<const unsigned char*>(&each.value);
      all.push_back({bytes(first, first + sizeof(T)), each.words});
    }
    return all;
  };
  const auto equal = [](const unsigned char* a, const unsigned char* b) -> bool {
    return Subject::equal(value_at<T>(a), value_at<T>(b));
  };
  const auto on_device = [](const fold_job& work) -> int {
    const cudaLaunchConfig_t one_block{1, 128, 0, nullptr, nullptr, 0};
    return cudaLaunchKernelEx(&one_block, fold_chains<Subject>, work);
  };
  return {sizeof(T), samples, equal, has_same_bits<T>, fold_chain<Subject>, on_device};
}

}  // namespace cusmith::testing
