# Builds generated cases with a plain C++ compiler, and no nvcc, into $(OUT)/cases:
#
#   make -f tests/simulator/Makefile CASES="reducer_f32 atomic_u8"
#   build/simulator/cases "f32 add"
#
# They run on a simulated device. With DEVICE=none they run on the host, which may be another
# processor's or system's: set CXX.
#
# PROGRAM=path/name.cu builds that file, which has a `main`, into $(OUT)/name. It launches kernels by
# cudaLaunchKernelEx. When a program runs, SIMULATOR_DEVICE names one of mock_devices.cpp,
# SIMULATOR_SEED changes the order of the threads, and SIMULATOR_TRACE=1 prints each launch.
#
# With LIBRARY=1, $(OUT)/runtime.a is the simulator for a shared library; see tests/python/simulated.
HERE := $(dir $(lastword $(MAKEFILE_LIST)))
GENERATED ?= generated
OUT ?= build/simulator
DEVICE ?= simulated
CUDA ?= $(dir $(realpath $(shell command -v nvcc)))..
CXXFLAGS ?= -O1
# The architecture whose instructions the device code takes itself to have.
SM ?= 90

flags = -std=c++17 $(CXXFLAGS) -MMD -MP -pthread -I$(HERE) -I$(GENERATED)/include -I$(GENERATED)/tests \
  -I$(HERE)../device/own -isystem $(CUDA)/include
harness = $(notdir $(basename $(wildcard $(addprefix $(GENERATED)/tests/harness/, \
  run.cpp inputs*.cpp reference*.cpp check_atomic*.cpp check_reducer*.cpp check_arg_cell.cpp \
  check_sums.cpp exact_reference.cpp check_routine.cpp *fold.cpp))))

ifeq ($(DEVICE),simulated)
  runtime = threads stacks instructions mock_devices errors global_memory shared_memory streams launches
  device = $(runtime) job_launch
  ifneq ($(findstring scatter,$(CASES)),)
    harness += $(notdir $(basename $(wildcard $(GENERATED)/tests/harness/*scatter*.cpp $(GENERATED)/tests/harness/scatter*.cu)))
  endif
  flags += -DSIMULATED_SM=$(SM)
  # Fixed addresses let addr2line read a fault's chain of calls.
  link = -no-pie -Wl,--wrap=abort
  # A GPU refuses a misaligned access, where this processor may not.
  kernel_flags = -fsanitize=alignment -fsanitize-undefined-trap-on-error
  # threads.cpp walks the stack's frames, and jumps between stacks.
  flags += -DCUSMITH_SIMULATED_MEMORY='<simulated_memory.hpp>' -fno-omit-frame-pointer \
    -fno-optimize-sibling-calls -fno-strict-aliasing -U_FORTIFY_SOURCE
else
  device = no_device
endif

vpath %.cpp $(HERE) $(GENERATED)/tests/harness
vpath %.cu $(GENERATED)/tests $(GENERATED)/tests/harness $(HERE) $(HERE)../device $(HERE)../device/own

ifdef LIBRARY
flags += -DSIMULATED_LIBRARY -fPIC -fvisibility=hidden

$(OUT)/runtime.a: $(patsubst %,$(OUT)/%.o,$(runtime))
	$(AR) rcs $@ $^
endif

ifdef PROGRAM
program = $(OUT)/$(notdir $(basename $(PROGRAM)))
vpath %.cu $(dir $(PROGRAM))

$(program): $(program).o $(patsubst %,$(OUT)/%.o,$(runtime))
	$(CXX) -pthread $(link) $(LDFLAGS) $^ -o $@
endif

$(OUT)/cases: $(patsubst %,$(OUT)/%.o,$(CASES) main $(device) $(harness)) always
	$(CXX) -pthread $(link) $(LDFLAGS) $(filter %.o,$^) -o $@

# The case `together` has the files that TOGETHER names, so kernels that they share are compiled once.
$(OUT)/together.cu: $(TOGETHER:%=%.cu) $(HERE)umbrella.sh | $(OUT)
	sh $(HERE)umbrella.sh $(abspath $(filter %.cu,$^)) > $@

$(OUT)/together.o: $(OUT)/together.cu
	$(CXX) $(flags) $(kernel_flags) -I$(HERE)../device -include cuda_language.hpp -x c++ -c $< -o $@

$(OUT)/threads.o: flags += -O2

$(OUT)/%.o: %.cpp | $(OUT)
	$(CXX) $(flags) -c $< -o $@

$(OUT)/%.o: %.cu | $(OUT)
	$(CXX) $(flags) $(kernel_flags) -include cuda_language.hpp -x c++ -c $< -o $@

$(OUT):
	mkdir -p $@

.PHONY: always
-include $(wildcard $(OUT)/*.d)
