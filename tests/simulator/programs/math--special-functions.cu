// The rarer functions of the math library, in float and double, listed by an X macro.
#include <math.h>
#include <stdio.h>
#define FUNCTIONS(X) \
    X(erf(x)) X(erfc(x)) X(erfinv(x / 8)) X(erfcinv(x / 4)) X(erfcx(x)) X(tgamma(x)) X(lgamma(x + 3)) \
    X(j0(x)) X(j1(x)) X(jn(3, x)) X(y0(x)) X(y1(x)) X(cyl_bessel_i0(x)) X(normcdf(x)) X(normcdfinv(x / 8)) \
    X(cbrt(x)) X(rcbrt(x)) X(hypot(x, x + 1)) X(expm1(x)) X(log1p(x)) X(exp10(x)) X(asinh(x)) X(acosh(x + 1)) \
    X(atanh(x / 8)) X(sinpi(x)) X(cospi(x)) X(sin(x * 1048576)) X(tan(x * 1099511627776LL)) X(pow(-x, T(3))) \
    X(fmod(x * 1024, T(7))) X(remainder(x * 16, T(3))) X(atan2(-x, x - 2)) X(logb(x)) X(ldexp(x, 3)) \
    X(frexp(x, &e)) X(e) X(remquo(x * 8, T(3), &e)) X(e & 7) X(modf(x, &whole)) X(whole) X(llround(x)) \
    X(fdim(x, T(1))) X(tanh(x)) X(cosh(x)) X(nextafter(x, T(9)) > x)
#define NAME(f) #f,
static const char *names[] = {FUNCTIONS(NAME)};
enum { COUNT = sizeof names / sizeof *names };
template <typename T> __global__ void evaluate(double *out) {
    T x = T(0.375) + T(1.25) * threadIdx.x, whole;
    int e, k = 0;
#define STORE(f) out[3 * k++ + threadIdx.x] = (f);
    FUNCTIONS(STORE)
}

int main(void) {
    double *d, h[2][COUNT][3];
    int i, j;
    cudaMalloc((void **)&d, sizeof h);
    evaluate<float><<<1, 3>>>(d);
    evaluate<double><<<1, 3>>>(d + 3 * COUNT);
    if (cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost) != cudaSuccess) {
        puts("failed");
        return 1;
    }
    for (i = 0; i < COUNT; i++) {
        printf("%-28s", names[i]);
        for (j = 0; j < 3; j++)
            printf(" %9.3g %14.8g", h[0][i][j], h[1][i][j]);
        putchar('\n');
    }
    cudaFree(d);
    return 0;
}
