// Lets nvcc read the OpenCL kernels, to count their instructions.
typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;
#define __kernel extern "C" __global__
#define __global
#define __local
#define inline __device__ __forceinline__
#define get_local_id(axis) threadIdx.x
#define get_local_size(axis) blockDim.x
#define get_group_id(axis) blockIdx.x
#define barrier(fence) __syncthreads()
#define atomic_add atomicAdd
#define atomic_or atomicOr
#define atomic_inc(place) atomicAdd(place, 1u)
#define popcount (uint)__popc
#define mul_hi __umulhi
#define rotate(word, count) __funnelshift_l(word, word, count)
extern __shared__ uint4 room[];
