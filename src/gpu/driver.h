// NVIDIA's driver library, opened at run time so that the program also starts where there is none.
#pragma once

#include <cuda.h>

#include "base/error.h"

// clang-format off
#define DRIVER_FUNCTIONS(X) \
    X(cuInit) X(cuGetErrorString) X(cuDeviceGetCount) X(cuDeviceGet) X(cuDeviceGetName) \
    X(cuDeviceGetUuid) X(cuDeviceGetAttribute) X(cuDeviceTotalMem) X(cuDevicePrimaryCtxSetFlags) \
    X(cuDevicePrimaryCtxRetain) X(cuDevicePrimaryCtxRelease) X(cuCtxSetCurrent) X(cuStreamCreate) \
    X(cuStreamDestroy) X(cuStreamSynchronize) X(cuMemGetInfo) X(cuMemAlloc) X(cuMemFree) \
    X(cuMemsetD8Async) X(cuMemcpyHtoDAsync) X(cuMemcpyDtoHAsync) X(cuMemcpyDtoDAsync) \
    X(cuModuleLoadData) X(cuModuleUnload) X(cuModuleGetFunction) X(cuFuncSetAttribute) X(cuLaunchKernel) \
    X(cuStreamBeginCapture) X(cuStreamEndCapture) X(cuGraphInstantiateWithFlags) X(cuGraphDestroy) \
    X(cuGraphLaunch) X(cuGraphExecDestroy)
// clang-format on

#define DRIVER_POINTER(function) __typeof__(function) *(function);
extern struct cuda_driver { DRIVER_FUNCTIONS(DRIVER_POINTER) } cuda_driver;

// Loads and starts the driver if that has not been done.
bool cuda_start(struct error *error);

bool cuda_succeeded(CUresult result, const char *call, struct error *error);

// A checked call, where `error` is in scope.
#define CUDA(function, ...) cuda_succeeded(cuda_driver.function(__VA_ARGS__), #function, error)

// A checked call that gives something back. Nothing depends on it, so a failure is only noted.
#define CUDA_RELEASE(function, ...) cuda_note_failure(cuda_driver.function(__VA_ARGS__), #function)
void cuda_note_failure(CUresult result, const char *call);
