// Markup in the source and in the output, a leak on the line with the markup, and no launch.
#include <cstdio>

int main() {
    int *lost;
    cudaMalloc(&lost, sizeof("</script><img src=x onerror=alert(1)>"));
    puts("</script><img src=x onerror=alert(2)><!-- \"TRACE\" /*STYLE*/");
}
