"""Lesson 09's kernel in Numba.

Without a GPU: NUMBA_ENABLE_CUDASIM=1 python any_size.py
"""

# numba.cuda has no type annotations, and picks its contents when it is imported.
# mypy: disable-error-code="attr-defined, no-untyped-call, untyped-decorator"

import numpy as np
from numba import cuda
from numpy.typing import NDArray

Floats = NDArray[np.float32]


@cuda.jit
def add(a: Floats, b: Floats, c: Floats) -> None:
    i = cuda.grid(1)
    if i < c.size:
        c[i] = a[i] + b[i]


def main() -> None:
    # Small, because Numba's simulator starts a Python thread for each CUDA thread.
    n = 1000
    h_a = np.arange(n, dtype=np.float32)
    h_b = 2 * h_a
    d_a = cuda.to_device(h_a)
    d_b = cuda.to_device(h_b)
    d_c = cuda.device_array_like(h_a)

    threads = 256
    blocks = (n + threads - 1) // threads
    add[blocks, threads](d_a, d_b, d_c)

    h_c = d_c.copy_to_host()
    print(f"last sum: {h_a[-1]:.0f} + {h_b[-1]:.0f} = {h_c[-1]:.0f}")
    print(f"errors: {np.count_nonzero(h_c != h_a + h_b)}")


if __name__ == "__main__":
    main()
