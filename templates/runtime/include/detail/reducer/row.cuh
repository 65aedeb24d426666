// Cuts a reducer's row into the widest updates that its address allows.
#pragma once

#include "reduction.cuh"

namespace cusmith::detail {

template <class Reduction>
CUSMITH_FUNCTION constexpr auto has_vectors(int)
    -> decltype(Reduction::update_vector(nullptr, chunk<8>{}, discard{})) {
  return true;
}

template <class Reduction>
CUSMITH_FUNCTION constexpr bool has_vectors(...) {
  return false;
}

/// Elements packed into registers. They are taken from the front and the rest moves up, since a
/// run-time index would put them in local memory.
template <class T, int Count>
class window {
 public:
  CUSMITH_FUNCTION explicit window(const T* values) {
    CUSMITH_UNROLL
    for (int k = 0; k < Count; ++k) {
      const auto element = same_bits<chunk<sizeof(T)>>(values[k]);
      CUSMITH_UNROLL
      for (size_t part = 0; part < (sizeof(T) + 3) / 4; ++part) {
        words_[k * sizeof(T) / 4 + part] |= u32{element.parts[part]} << k * sizeof(T) % 4 * 8;
      }
    }
  }

  template <size_t Bytes>
  CUSMITH_FUNCTION chunk<Bytes> front() const {
    if constexpr (Bytes < 4) {
      return {{static_cast<word<Bytes>>(words_[0])}};
    } else {
      chunk<Bytes> first;
      CUSMITH_UNROLL
      for (size_t i = 0; i < Bytes / 4; ++i) first.parts[i] = words_[i];
      return first;
    }
  }

  template <size_t Bytes>
  CUSMITH_FUNCTION void drop() {
    CUSMITH_UNROLL
    for (size_t i = 0; i < used; ++i) {
      const u64 pair = u64{words_[i + 1]} << 32 | words_[i];
      words_[i] = Bytes < 4 ? static_cast<u32>(pair >> Bytes % 4 * 8) : words_[i + Bytes / 4];
    }
  }

 private:
  static constexpr size_t used = (Count * sizeof(T) + 3) / 4;
  u32 words_[used + 4] = {};
};

/// Sends the window's first `Bytes` as one update if the address and the reduction allow it.
template <class Reduction, size_t Bytes, class T, int Count>
CUSMITH_FUNCTION bool send_front(T* row, size_t& sent, window<T, Count>& rest) {
  constexpr bool vector = Bytes > 4 && Bytes >= sizeof(T) && has_vectors<Reduction>(0);
  constexpr bool packed = Bytes == 4 && Reduction::has_words;
  if constexpr (Bytes <= Count * sizeof(T) && (vector || packed)) {
    if (sent + Bytes / sizeof(T) > Count || !has_alignment(row + sent, Bytes)) return false;
    if constexpr (packed) {
      Reduction::update_word(reinterpret_cast<u32*>(row + sent), rest.template front<4>().parts[0],
                             discard{});
    } else if (!Reduction::update_vector(row + sent, rest.template front<Bytes>(), discard{})) {
      return false;
    }
    rest.template drop<Bytes>();
    sent += Bytes / sizeof(T);
    return true;
  } else {
    return false;
  }
}

template <class Reduction, int Count, class T, class UpdateElement>
CUSMITH_FUNCTION void update_window(T* row, const T* values, size_t first, UpdateElement element) {
  window<T, Count> rest(values + first);
  row += first;
  size_t sent = 0;
  // An aligned row is over before the loop.
  if (send_front<Reduction, 16>(row, sent, rest) && sent == Count) return;
  CUSMITH_NO_UNROLL
  while (sent < Count) {
    if (send_front<Reduction, 16>(row, sent, rest) || send_front<Reduction, 8>(row, sent, rest) ||
        send_front<Reduction, 4>(row, sent, rest)) {
      continue;
    }
    element(first + sent, to_word(rest.template front<sizeof(T)>()));
    rest.template drop<sizeof(T)>();
    ++sent;
  }
}

/// `element(k, bits)` updates the row's k-th element alone.
template <class Reduction, int N, class T, class UpdateElement>
CUSMITH_FUNCTION void update_row(T* row, const T* values, UpdateElement element) {
  constexpr int most = 64 / sizeof(T);
  if constexpr (N >= most) {
    for (int first = 0; first + most <= N; first += most) {
      update_window<Reduction, most>(row, values, first, element);
    }
  }
  if constexpr (N % most != 0) {
    update_window<Reduction, N % most>(row, values, N - N % most, element);
  }
}

}  // namespace cusmith::detail
