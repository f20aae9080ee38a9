// A list of objects with a managed operator new, reached through __managed__ variables; checks itself.
#include <cstdio>
#include <cstring>
struct Managed {
    void *operator new(size_t bytes) {
        void *p;
        cudaMallocManaged(&p, bytes);
        return p;
    }
    void operator delete(void *p) { cudaFree(p); }
};
struct Item : Managed {
    char name[7];
    Item *next;
    Item(const char *text, Item *next) : next(next) { strcpy(name, text); }
};
__managed__ Item *head;
__device__ __managed__ int letters = 100, seen[4];
__global__ void shout(int *marks) {
    Item *item = head;
    for (int k = 0; k < blockIdx.x; k++) item = item->next;
    if (threadIdx.x < 3) {
        item->name[threadIdx.x] -= 'a' - 'A';
        atomicAdd_system(&letters, 1);
    } else marks[blockIdx.x] += item->name[3];
}
int main() {
    for (const char *text : {"warp", "lane", "grid", "block"}) head = new Item(text, head);
    seen[2] = 1;
    shout<<<4, 4>>>(seen);
    cudaDeviceSynchronize();
    bool right = letters == 112 && seen[2] == 'e' + 1 && !strcmp(head->name, "BLOck");
    while (Item *item = head) {
        puts(item->name);
        head = item->next;
        delete item;
    }
    puts(right ? "right" : "wrong");
    return !right;
}
