// A scatter's load on the device, and the check of its results.
#pragma once

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <cstring>

#include "device_memory.hpp"
#include "scatter_reference.hpp"

namespace cusmith::testing {

/// An array that starts `lead` bytes into its allocation. It ends within the allocation's last
/// word, so that compute-sanitizer sees any access past that.
class device_bytes {
 public:
  device_bytes(std::size_t bytes, std::size_t lead)
      : lead_(lead),
        bytes_(bytes),
        image_((lead + bytes + 3) / 4 * 4, guard),
        memory_(image_.size()) {}

  void* data() const { return memory_.as<char>() + lead_; }

  /// Keeps the low `size` bytes of each element.
  template <class T>
  void upload(const std::vector<T>& elements, std::size_t size) {
    for (std::size_t i = 0; i < elements.size(); ++i) {
      std::memcpy(&image_[lead_ + i * size], &elements[i], size);
    }
    restore();
  }

  /// Or, with a palette, the entries that they number.
  void upload(const std::vector<bits>& values, std::size_t size,
              const std::vector<std::vector<unsigned char>>& palette) {
    if (palette.empty()) return upload(values, size);
    for (std::size_t i = 0; i < values.size(); ++i)
      std::memcpy(&image_[lead_ + i * size], palette[static_cast<std::size_t>(values[i])].data(),
                  size);
    restore();
  }

  void restore() const { memory_.upload(image_); }

  bool is_unchanged() const { return memory_.download<unsigned char>(image_.size()) == image_; }

  template <class T>
  std::vector<T> download() const {
    const auto now = memory_.download<unsigned char>(image_.size());
    const auto is_guard = [](unsigned char byte) { return byte == guard; };
    if (!std::all_of(now.data(), now.data() + lead_, is_guard) ||
        !std::all_of(now.data() + lead_ + bytes_, now.data() + now.size(), is_guard)) {
      FAIL("a byte outside the array has changed");
    }
    std::vector<T> elements(bytes_ / sizeof(T));
    std::copy_n(now.data() + lead_, bytes_, reinterpret_cast<unsigned char*>(elements.data()));
    return elements;
  }

 private:
  static constexpr unsigned char guard = 0xFD;

  std::size_t lead_;
  std::size_t bytes_;
  std::vector<unsigned char> image_;
  device_memory memory_;
};

/// A load on the device. Its arrays start `lead` elements past an aligned address.
class loaded {
 public:
  loaded(const scatter_subject& subject, const scatter_load& load, std::size_t lead)
      : size_(subject.table.cell_size),
        finds_positions_(subject.call.finds_positions),
        load_(load),
        out_(load.before.size() * size_, lead * size_),
        positions_(load.before.size() * sizeof(long long), lead * sizeof(long long)),
        index_(load.index.size() * sizeof(int), lead * sizeof(int)),
        values_(load.given.size() * subject.call.term_size, 3 * lead * subject.call.term_size),
        from_(load.from.size() * sizeof(int), sizeof(int)),
        weights_(load.weights.size() * size_, size_) {
    out_.upload(load.before, size_, load.palette);
    index_.upload(load.to, sizeof(int));
    from_.upload(load.from, sizeof(int));
    weights_.upload(load.weights, size_);
    values_.upload(load.given, subject.call.term_size, load.palette);
    positions_.restore();
  }

  scatter_job job(old_value old, const tuning* tuned, cudaStream_t stream = nullptr) const {
    return {out_.data(),
            static_cast<long long*>(positions_.data()),
            static_cast<const int*>(index_.data()),
            values_.data(),
            static_cast<const int*>(from_.data()),
            weights_.data(),
            to_value(load_.given.front()),
            load_.cells,
            load_.index.size(),
            load_.width,
            load_.padded,
            old,
            nullptr,
            0,
            stream,
            tuned,
            plan_.get()};
  }

  /// Later jobs go by a plan, which is built from offsets where the load has them.
  void make_plan(const scatter_call& call, const tuning* tuned) {
    const std::vector<int> offsets = load_.offsets();
    device_bytes on_device(offsets.size() * sizeof(int), sizeof(int));
    on_device.upload(offsets, sizeof(int));
    const auto* const given = offsets.empty() ? nullptr : static_cast<const int*>(on_device.data());
    require_success(call.build(job(old_value::included, tuned), given, plan_));
  }

  bool is_unchanged() const { return out_.is_unchanged() && positions_.is_unchanged(); }

  /// Checks the results, and restores the old values.
  void check(const scatter_oracle& right) const {
    right.check(out_.download<unsigned char>(),
                finds_positions_ ? positions_.download<long long>() : std::vector<long long>{});
    out_.restore();
    if (finds_positions_) positions_.restore();
  }

 private:
  std::size_t size_;
  bool finds_positions_;
  const scatter_load& load_;
  device_bytes out_;
  device_bytes positions_;
  device_bytes index_;
  device_bytes values_;
  device_bytes from_;
  device_bytes weights_;
  std::shared_ptr<scatter_plan> plan_;
};

}  // namespace cusmith::testing
