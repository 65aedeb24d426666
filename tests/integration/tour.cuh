// Uses each part of the headers that is no single variant. NVRTC compiles it too.
#pragma once

#include <cusmith/all.cuh>

namespace tour {

using namespace cusmith;

template <class T>
__device__ void use_reducer(T* data, unsigned int n) {
  __shared__ aligned_buffer<T, 64> storage;
  const auto sums = make_reducer<op::add>(data, 64);
  aligned_buffer<T, 8> row;
  row.load(data + n);
  sums.update(n, row);
  aligned_buffer<int, 8> offsets;
  offsets.load(reinterpret_cast<int*>(data));
  sums.update(n, offsets, row);
  const block_reducer<op::add, T> mine(sums, storage.data());
  mine.clear();
  mine.update(n, row[1]);
  mine.flush();
  const block_reducer caching(make_reducer<op::add>(data, n, scope::system), storage.data(), n);
  caching.clear();
  caching.update(n, row[2]);
  caching.flush();
}

inline __device__ void use_atomics(float* data, unsigned int* flag) {
  atomic::store(flag, 1, order::release, scope::system);
  atomic::add(data, 1.0F, order::seq_cst, scope::cluster);
  atomic::fence(order::acquire, scope::device);
  atomic::sub(data, data[5], order::release);
  data[1] = atomic::fetch_max(data, 2.0F, order::acq_rel, scope::block);
  data[2] = reinterpret<float>(atomic::load(word_address(data), order::acquire));
  data[3] = reinterpret_cast<exact_sum<float>*>(data)->value();
  data[4] = reinterpret_cast<arg_max<float>*>(data)->value();
  atomic::fmin(data, data[6]);
  __shared__ char storage[block_appender<float>::storage_bytes(32)];
  const block_appender<float> queue(data, 64, flag, storage, sizeof storage);
  queue.clear();
  queue.push(data[7]);
  queue.flush();
}

inline __device__ void use_shared_memory(float* data, unsigned int n) {
  __shared__ shared::tile<float, 32, 32> tile;
  const shared::byte_scratch layout(n);
  tile(n, 0) = static_cast<float>(shared::size() + shared::static_size());
  shared::fill(layout.data(), layout.data_count(), 1);
  shared::warp_strided<float>()[n] = shared::warp_contiguous<float>(warp_size)[n];
  block_copy_async(shared::dynamic<float>(), data, aligned_size_t<16>(n));
  block_copy_async(shared::dynamic<float>(), data + 1, n);
  block_copy_wait<1>();
  block_copy(data, &tile(0, 0), n);
  block_load(tile, data, n, n, n);
  block_load_async(tile, data, n, 30, 20);
  block_store(data, n, tile, n, n);
  warp_copy(data, data + n, aligned_size_t<4>(n));
  copy(data, data + n, size_in_bits<i4>());
}

inline __device__ void use_packed(aligned_buffer<i4, 64>& nibbles, unsigned int n) {
  aligned_buffer<i4, 64> local;
  local.fill(i4(-1));
  local[n] = nibbles[n];
  nibbles[n + 1] = local[3];
  local.store_aligned(&nibbles + 1);
}

inline __device__ void everything(float* data, unsigned int* flag, unsigned int n) {
  use_reducer(data, n);
  use_reducer(reinterpret_cast<unsigned char*>(data), n);
#ifndef TOUR_WITHOUT_HALVES
  use_reducer(reinterpret_cast<__half*>(data), n);
  use_reducer(reinterpret_cast<__nv_bfloat16*>(data), n);
#endif
  use_atomics(data, flag);
  use_shared_memory(data, n);
  use_packed(*reinterpret_cast<aligned_buffer<i4, 64>*>(flag), n);
}

}  // namespace tour
