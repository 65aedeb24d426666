#pragma once

namespace user {

enum class Colour : unsigned char { black, red, green, yellow };

__host__ __device__ inline Colour mix(Colour a, Colour b) {
  return static_cast<Colour>(static_cast<int>(a) | static_cast<int>(b));
}

template <class T>
struct alignas(2 * sizeof(T)) Pair {
  T first, second;
};

struct alignas(4) Tagged {
  __host__ __device__ Tagged(char new_tag, int new_count)
      : tag(new_tag), count(static_cast<unsigned short>(new_count)) {}

  char tag;
  unsigned short count;
};

struct alignas(8) Sample {
  float depth = 1;
  unsigned char layer = 0;
};

struct alignas(16) Span {
  unsigned long long length;
  bool open;
};

struct alignas(8) Average {
  float mean, weight;
};

/// The tests' floats are all tiny, so one factor is large enough to make a product that counts.
__host__ __device__ inline Average blend(Average a, Average b) {
  const float d = b.mean - a.mean;
  const float w = b.weight / (a.weight + b.weight);
  return {a.mean + d * w, a.weight + b.weight * 1.1e30F};
}

struct Point {
  float x, y;
};

struct Half {
  unsigned short bits;
};

struct Metres {
  float value;
};

struct Velocity {
  float x, y, z;
};

/// Less aligned than the cuFloatComplex that it is like.
struct Phasor {
  float real, imaginary;
};

enum class Id : int {};

/// Argument-dependent lookup must not bring this into cusmith's code.
template <class To, class From>
To bit_cast(const From&) = delete;

}  // namespace user

__host__ __device__ inline unsigned char max(unsigned char a, unsigned char b) {
  return a < b ? b : a;
}
