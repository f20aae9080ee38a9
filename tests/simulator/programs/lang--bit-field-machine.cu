// A bytecode machine: bit fields set one by one, unions, packed and padded structs by value, a big switch.
#include <stdio.h>
typedef struct { unsigned op : 4; int imm : 9; unsigned reg : 2; } Insn;
#pragma pack(push, 1)
typedef struct { char tag; int seed; short step; double scale; } Packed;
#pragma pack(pop)
typedef struct { char c; double d; short s; } Padded;
typedef union { float f; unsigned u; unsigned char b[4]; } Word;
__device__ __noinline__ Insn fetch(int pc, Packed p) {
    Insn i;
    i.op = pc * p.step & 15;
    i.imm = (pc * p.seed) % 400 - 200;
    i.reg = pc & 3;
    return i;
}
__device__ __noinline__ Padded twice(Padded p) { p.d *= 2; p.s += p.c; return p; }
__global__ void execute(Packed p, Padded q, unsigned *out) {
    unsigned r[4] = {1, 2, 3, threadIdx.x};
    for (int pc = threadIdx.x; pc < 70; pc++) {
        Insn i = fetch(pc, p);
        unsigned *x = &r[i.reg];
        Word w;
        switch (i.op) {
        case 0: *x += i.imm; break;
        case 1: *x ^= r[(i.reg + 1) & 3]; /* falls through */
        case 2: *x *= 33; break;
        case 3: w.f = i.imm * p.scale; *x += w.u; break;
        case 4: w.b[1] = p.tag; *x += w.b[1]; break;
        case 5: q = twice(q); *x += q.s; break;
        case 6: w.u = *x; *x += w.b[pc & 3]; break;
        case 7: continue;
        case 8: *x = ~*x; break;
        case 9: *x >>= i.imm & 7; break;
        case 10: *x += (unsigned)q.d; break;
        case 11: if (*x % 17 == 0) goto done; break;
        default: *x -= pc;
        }
    }
done:
    out[threadIdx.x] = r[0] ^ r[1] ^ r[2] ^ r[3];
}
int main(void) {
    Packed p = {'k', 37, 7, 0.5};
    Padded q = {3, 1.25, -9};
    unsigned *d, h[40];
    cudaMalloc((void **)&d, sizeof h);
    execute<<<1, 40>>>(p, q, d);
    cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
    for (int i = 0; i < 40; i++) printf("%08x%c", h[i], i % 8 == 7 ? '\n' : ' ');
    return cudaFree(d);
}
