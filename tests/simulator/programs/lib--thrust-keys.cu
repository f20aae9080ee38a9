// Thrust's fancy iterators, reduction by key, compaction and search, on runs of integer keys.
#include <cstdio>
#include <thrust/binary_search.h>
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/reduce.h>
#include <thrust/remove.h>
struct Root {
    __host__ __device__ int operator()(int i) const {
        int r = 0;
        while ((r + 1) * (r + 1) <= i) r++;
        return r;
    }
};
struct Fifth {
    __host__ __device__ bool operator()(int v) const { return v % 5 == 0; }
};
int main() {
    const int n = 300;
    thrust::counting_iterator<int> index(0);
    auto roots = thrust::make_transform_iterator(index, Root{});
    thrust::device_vector<int> keys(roots, roots + n), unique(n), sums(n), starts(5);
    auto ends = thrust::reduce_by_key(keys.begin(), keys.end(), index, unique.begin(), sums.begin());
    sums.erase(ends.second, sums.end());
    printf("%zu runs, last key %d\n", sums.size(), (int)unique[sums.size() - 1]);

    sums.erase(thrust::remove_if(sums.begin(), sums.end(), Fifth{}), sums.end());
    thrust::host_vector<int> h = sums;
    for (int v : h) printf("%d ", v);
    puts("");

    thrust::lower_bound(keys.begin(), keys.end(), index + 3, index + 8, starts.begin());
    h = starts;
    for (int v : h) printf("%d ", v);
    puts("");
    return 0;
}
