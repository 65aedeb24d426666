// Sums that don't depend on their order, in one's own kernel: exact_sum and fixed_sum cells.
#include <cusmith/reducer/f32.cuh>
#include <cusmith/reducer/f64.cuh>
#include <type_traits>

#include "loads.cuh"
#include "resident.cuh"

namespace bench {
namespace {

constexpr unsigned int updates = 1 << 24;

template <class T>
struct exact_cells {
  using cell = cusmith::exact_sum<T>;
  cusmith::reducer<cusmith::op::exact_sum, cell> target;

  exact_cells(void* data, unsigned int count) : target(static_cast<cell*>(data), count) {}
  __device__ float value(std::size_t i) const {
    return static_cast<float>(target.data()[i].value());
  }
};

template <int Bytes>
struct fixed_cells {
  using cell = cusmith::fixed_sum<float, Bytes>;
  cusmith::reducer<cusmith::op::fixed_sum, cell> target;

  fixed_cells(void* data, unsigned int count)
      : target(static_cast<cell*>(data), count, cusmith::fixed_scale::with_unit(-40)) {}
  __device__ float value(std::size_t i) const { return target.data()[i].value(target.scale()); }
};

/// By atomicAdd: on floats, or on integers that count units of 2^-40 and watch for nothing.
template <class Cell>
struct plain_cells {
  using cell = Cell;
  static constexpr float scale = std::is_integral_v<cell> ? 0x1p40F : 1;
  using number = std::conditional_t<std::is_integral_v<cell>, long long, cell>;

  struct {
    cell* data;

    __device__ void update(unsigned int index, float term) const {
      atomicAdd(data + index, static_cast<cell>(static_cast<number>(term * scale)));
    }
  } target;

  plain_cells(void* data, unsigned int) : target{static_cast<cell*>(data)} {}
  __device__ float value(std::size_t i) const {
    return static_cast<float>(static_cast<number>(target.data[i])) / scale;
  }
};

template <class Cells>
__global__ void add_directly(Cells cells, const unsigned int* indices, const float* terms) {
  const unsigned int i = blockIdx.x * block_size + threadIdx.x;
  cells.target.update(indices[i], terms[i]);
}

template <class Cells>
__global__ void __launch_bounds__(large_block)
    add_in_blocks(Cells cells, const uint4* indices, const float4* terms, unsigned int bytes) {
  extern __shared__ uint4 storage[];
  const cusmith::block_reducer mine(cells.target, storage, bytes);
  mine.clear();
  for (unsigned int i = blockIdx.x * large_block + threadIdx.x; i < updates / 4;
       i += gridDim.x * large_block) {
    const uint4 index = indices[i];
    const float4 term = terms[i];
    mine.update(index.x, term.x);
    mine.update(index.y, term.y);
    mine.update(index.z, term.z);
    mine.update(index.w, term.w);
  }
  mine.flush();
}

template <class Cells>
__global__ void read_values(Cells cells, float* values, unsigned int count) {
  const unsigned int i = blockIdx.x * block_size + threadIdx.x;
  if (i < count) values[i] = cells.value(i);
}

/// Contenders whose cells differ in type, and take turns in one piece of memory.
class sum_race {
 public:
  sum_race(shape kind, unsigned int count)
      : pattern_(name_of(kind) + " " + std::to_string(count)), count_(count) {
    fill_indices(indices_, kind, count);
    fill_terms(terms_);
    expected_.add(indices_.data(), terms_.data(), updates);
  }

  template <class Cells>
  sum_race& directly(const char* name) {
    return enter<Cells>(name, [this](Cells cells) {
      add_directly<<<updates / block_size, block_size>>>(cells, indices_.data(), terms_.data());
    });
  }

  template <class Cells>
  sum_race& in_blocks(const char* name) {
    const unsigned int bytes = shared_bytes_for(1);
    const unsigned int blocks = resident_blocks(add_in_blocks<Cells>, bytes);
    return enter<Cells>(name, [this, blocks, bytes](Cells cells) {
      add_in_blocks<<<blocks, large_block, bytes>>>(
          cells, reinterpret_cast<const uint4*>(indices_.data()),
          reinterpret_cast<const float4*>(terms_.data()), bytes);
    });
  }

  void run(const std::string& work) {
    contenders_.push_back(reading({whole(indices_), whole(terms_)}));
    memory_ = std::make_unique<device_array<char>>(count_ * largest_cell_);
    race(
        work, pattern_, [&] { memory_->clear(); }, contenders_,
        [&] {
          read_last_();
          return expected_.match(values_.data());
        });
  }

 private:
  template <class Cells, class Launch>
  sum_race& enter(const char* name, Launch launch) {
    largest_cell_ = std::max(largest_cell_, sizeof(typename Cells::cell));
    contenders_.push_back({name, [this, launch] {
                             const Cells cells(memory_->data(), count_);
                             launch(cells);
                             read_last_ = [this, cells] {
                               read_values<<<count_ / block_size + 1, block_size>>>(
                                   cells, values_.data(), count_);
                             };
                           }});
    return *this;
  }

  std::string pattern_;
  unsigned int count_;
  device_array<unsigned int> indices_{updates};
  device_array<float> terms_{updates};
  device_array<float> values_{count_};
  expected_sums expected_{count_};
  std::size_t largest_cell_ = 0;
  std::unique_ptr<device_array<char>> memory_;
  std::vector<contender> contenders_;
  /// Turns the cells of the last contender that ran into `values_`.
  std::function<void()> read_last_;
};

void race_sums(shape kind, unsigned int count) {
  if (selected("exact_sum cells f32")) {
    sum_race(kind, count)
        .directly<exact_cells<float>>("cusmith")
        .in_blocks<exact_cells<float>>("cusmith block_reducer")
        .directly<plain_cells<float>>("atomicAdd")
        .run("exact_sum cells f32");
  }
  if (selected("exact_sum cells f64")) {
    sum_race(kind, count)
        .directly<exact_cells<double>>("cusmith")
        .in_blocks<exact_cells<double>>("cusmith block_reducer")
        .directly<plain_cells<double>>("atomicAdd")
        .run("exact_sum cells f64");
  }
  if (selected("fixed_sum cells f32")) {
    sum_race(kind, count)
        .directly<fixed_cells<8>>("cusmith")
        .directly<fixed_cells<16>>("cusmith, 16 bytes")
        .in_blocks<fixed_cells<8>>("cusmith block_reducer")
        .directly<plain_cells<unsigned long long>>("u64 atomicAdd")
        .run("fixed_sum cells f32");
  }
}

const bool added = add_suite([] {
  for (const unsigned int count : {1 << 10, 1 << 14, 1 << 20}) race_sums(shape::uniform, count);
  race_sums(shape::zipf, 1 << 20);
  race_sums(shape::sorted, 1 << 20);
});

}  // namespace
}  // namespace bench
