# Builds generated cases with a plain C++ compiler, and no nvcc, into $(OUT)/cases:
#
#   make -f tests/simulator/Makefile CASES="reducer_f32 atomic_u8"
#   build/simulator/cases "f32 add"
#
# They run on a simulated device. With DEVICE=none they run on the host, which may be another
# processor's or system's: set CXX.
HERE := $(dir $(lastword $(MAKEFILE_LIST)))
GENERATED ?= generated
OUT ?= build/simulator
DEVICE ?= simulated
CUDA ?= $(dir $(realpath $(shell command -v nvcc)))..
CXXFLAGS ?= -O1

flags = -std=c++17 $(CXXFLAGS) -MMD -pthread -I$(HERE) -I$(GENERATED)/include -I$(GENERATED)/tests \
  -isystem $(CUDA)/include
harness = $(notdir $(basename $(wildcard $(addprefix $(GENERATED)/tests/harness/, \
  run.cpp inputs*.cpp reference*.cpp check_atomic*.cpp check_reducer*.cpp check_arg_cell.cpp \
  check_sums.cpp exact_reference.cpp check_routine.cpp))))

ifeq ($(DEVICE),simulated)
  device = threads runtime instructions
  # threads.cpp walks the stack's frames, and jumps between stacks.
  flags += -DCUSMITH_SIMULATED_MEMORY='<simulated_memory.hpp>' -fno-omit-frame-pointer \
    -fno-optimize-sibling-calls -fno-strict-aliasing -U_FORTIFY_SOURCE
else
  device = no_device
endif

vpath %.cpp $(HERE) $(GENERATED)/tests/harness
vpath %.cu $(GENERATED)/tests

$(OUT)/cases: $(patsubst %,$(OUT)/%.o,$(CASES) main $(device) $(harness)) always
	$(CXX) -pthread $(LDFLAGS) $(filter %.o,$^) -o $@

$(OUT)/%.o: %.cpp | $(OUT)
	$(CXX) $(flags) -c $< -o $@

$(OUT)/%.o: %.cu | $(OUT)
	$(CXX) $(flags) -include cuda_language.hpp -x c++ -c $< -o $@

$(OUT):
	mkdir -p $@

.PHONY: always
-include $(wildcard $(OUT)/*.d)
