#!/usr/bin/env bats
# An instructor's own labs, from their folder to the marks.

source tests/support/shell.sh
source tests/classroom/platform_support.sh

readonly labs=$WARPWISE_ROOT/templates/labs

bring_in() {
    in_course new-exercise "NAME=$1" "COURSE=$PWD/private" "FROM=$2" "${@:3}"
}

bring_in_rows() {
    succeeds bring_in 57-rows "${1:-$labs/given-harness}" 'ARGS={} sums.txt'
}

bring_in_centre() {
    succeeds bring_in 58-centre "$labs/several-files" 'NVCCFLAGS=-Iinclude -DBLOCK=64'
}

# send STUDENT FILE [SED PROGRAM]
send() {
    mkdir -p "sent/$1"
    sed "${3:-}" "$2" > "sent/$1/${2##*/}"
    [[ -z ${3:-} ]] || ! cmp --silent "$2" "sent/$1/${2##*/}"
}

grade() {
    in_course grade NAME=lab "SUBMISSIONS=$PWD/sent" "OUT=$PWD/out"
}

totals() {
    json out/results.json '" ".join("%s=%g" % (s["student"], s["total"]) for s in it["students"])'
}

@test "a whole program is marked by its cases" {
    succeeds bring_in 56-sums "$labs/whole-program"
    succeeds in_course assign NAME=lab EXERCISES=56 "COURSE=$PWD/private" POINTS=30
    local -r solution=private/solutions/56-sums/moving_sums.cu
    send right $solution
    send chatty $solution 's/^    int n, width;/&\n    puts("Hello");/'
    send host $solution '/^    for (int sum/i for (int i = 0; i < windows; i++) { h_sums[i] = 0; for (int k = 0; k < width; k++) h_sums[i] += h_values[i + k]; }'
    send host-and-copy $solution 's/k < width/k < 1/; /cudaMemcpy(d_values/i for (int i = 0; i < windows; i++) for (int k = 1; k < width; k++) h_values[i] += h_values[i + k];'
    send kernel-and-copy $solution '/movingSums<<</{p;s/d_values, d_sums, windows, width/d_sums, d_sums, windows, 1/}'
    send leak $solution '/cudaFree(d_sums)/d'
    send narrow $solution 's/k < width/k < width \&\& k < 32/'
    send one-block $solution 's/(windows + 127) \/ 128/1/'
    send overrun $solution 's/i < windows) {/i <= windows) {/'
    send flood $solution '/^    for (int sum/s/printf(/printf("7\\n"), printf(/'
    send partly-host $solution '/^    for (int sum/i for (int i = 0; i < windows && n > 99; i++) { h_sums[i] = 0; for (int k = 0; k < width; k++) h_sums[i] += h_values[i + k]; }'
    send skeleton private/exercises/56-sums/moving_sums.cu
    succeeds grade
    # Three visible cases of 7 points, and two hidden ones of 4.5.
    expect_equal "$(totals)" 'chatty=27.9 flood=0 host=0 host-and-copy=0 kernel-and-copy=30 leak=27.9 narrow=25.5 one-block=14 overrun=15 partly-host=18.5 right=30 skeleton=0'
    expect_contains "$(< out/feedback/host-and-copy.txt)" 'only copied them'
    expect_contains "$(< out/feedback/overrun.txt)" 'moving_sums.cu:10'
    expect_contains "$(< out/feedback/narrow.txt)" '4.5 of 9     hidden trials'
}

@test "given files are the instructor's whatever a student sends" {
    bring_in_rows
    bring_in_centre
    succeeds in_course assign NAME=lab 'EXERCISES=57 58' "COURSE=$PWD/private"
    local -r rows=private/solutions/57-rows centre=private/solutions/58-centre
    send all $rows/kernel.cu
    send all private/exercises/57-rows/main.cu 's/sumRows(d_matrix/broken(/'
    send all $centre/mean.cu
    send all $centre/shift.cu
    send forgot-one $centre/mean.cu
    send second-wrong $centre/mean.cu
    send second-wrong $centre/shift.cu 's/if (i < n)/if (i <= n)/'
    succeeds grade
    expect_equal "$(totals)" 'all=20 forgot-one=0 second-wrong=6.17'
    expect_contains "$(< out/feedback/second-wrong.txt)" 'shift.cu:7'
    expect_contains "$(< out/attention.txt)" 'shift.cu was not sent'
}

@test "a harness's habits cost a right answer nothing" {
    mkdir -p mine/{solution,inputs,lib}
    echo 300 > mine/inputs/large.args
    echo 'int draw();' > mine/lib/draw.h
    printf '%s\n' '#include <cstdlib>' '#include <ctime>' 'int draw() { srand(time(NULL)); return rand() % 9999; }' > mine/lib/draw.cpp
    echo 'int main() {}' > mine/lib/draw_test.cpp
    cat > mine/main.cu << 'END'
#include <cstdio>
#include <cstdlib>
#include <draw.h>
#include "kernel.cu"
int main(int, char **argv) {
    int n = atoi(argv[1]), *d, last = draw();
    printf("Blocks of %d threads\n", BLOCK);
    cudaMalloc(&d, n * sizeof(int));
    cudaMemset(d, 0, n * sizeof(int));
    printf("Launching kernel...");
    add(d, n, last);
    cudaMemcpy(&last, d + n - 1, sizeof(int), cudaMemcpyDeviceToHost);
    printf("0.01 s\nThe last is %d\n", last);
}
END
    printf '%s\n' '#define BLOCK 64' '__global__ void k(int *d, int n, int x) { int i = blockIdx.x * BLOCK + threadIdx.x; if (i < n) d[i] += x; }' \
        'void add(int *d, int n, int x) { k<<<n / BLOCK + 1, BLOCK>>>(d, n, x); }' > mine/solution/kernel.cu
    succeeds bring_in 59-add "$PWD/mine" 'NVCCFLAGS=-O3 -I/usr/local/cuda/include -Ilib'
    succeeds in_course assign NAME=lab EXERCISES=59 "COURSE=$PWD/private"
    send blocks mine/solution/kernel.cu 's/BLOCK 64/BLOCK 128/'
    send chatty mine/solution/kernel.cu 's/{ k<<</{ printf("grid: %d\\n", n); k<<</'
    send wrong mine/solution/kernel.cu 's/+= x/-= x/'
    succeeds grade
    expect_equal "$(totals)" 'blocks=10 chatty=9 wrong=0'
}

# lab_of BODY: a lab whose main fills d_in with 300 numbers, calls the student's work(), and prints two of d_out's.
lab_of() {
    mkdir -p mine/{solution,inputs}
    echo 7 > mine/inputs/mixed.args
    echo 1 > mine/inputs/rising.args
    cat > mine/main.cu << 'END'
#include <algorithm>
#include <cstdio>
#include <cstdlib>
constexpr int n = 300;
#include "kernel.cu"
int main(int, char **argv) {
    int h[n], *d_in, *d_out;
    for (int i = 0; i < n; i++) h[i] = (i * atoi(argv[1])) % n + 1000;
    cudaMalloc(&d_in, sizeof h);
    cudaMalloc(&d_out, sizeof h);
    cudaMemcpy(d_in, h, sizeof h, cudaMemcpyHostToDevice);
    work(d_in, d_out);
    cudaMemcpy(h, d_out, sizeof h, cudaMemcpyDeviceToHost);
    printf("%d\n%d\n", h[1], h[n - 1]);
    cudaFree(d_in);
    cudaFree(d_out);
}
END
    kernel_of "$1" > mine/solution/kernel.cu
    succeeds bring_in 59-mine "$PWD/mine"
}

# kernel_of BODY [HOST CODE]
kernel_of() {
    echo "__global__ void k(int *in, int *out, int x) { int i = threadIdx.x; $1 }"
    echo "void work(int *in, int *out) { int h[n]; ${2:-k<<<1, n>>>(in, out, 0);} }"
}

@test "kernels that only copy the host's results earn nothing" {
    local -r by_rank='int rank = 0; for (int j = 0; j < n; j++) rank += in[j] < in[i]; out[rank] = in[i];'
    local -r on_host='cudaMemcpy(h, in, sizeof h, cudaMemcpyDeviceToHost); std::sort(h, h + n);'
    lab_of "$by_rank"
    succeeds in_course assign NAME=lab EXERCISES=59 "COURSE=$PWD/private"
    mkdir -p sent/{arguments,copy,in-place,right}
    kernel_of 'out[0] = x;' "$on_host for (int i = 0; i < n; i++) k<<<1, 1>>>(in, out + i, h[i]);" > sent/arguments/kernel.cu
    kernel_of 'out[i] = in[i];' "$on_host cudaMemcpy(in, h, sizeof h, cudaMemcpyHostToDevice); k<<<1, n>>>(in, out, 0);" > sent/copy/kernel.cu
    kernel_of 'out[i] += x;' "$on_host cudaMemcpy(out, h, sizeof h, cudaMemcpyHostToDevice); k<<<1, n>>>(in, out, 0);" > sent/in-place/kernel.cu
    # In the case that is already sorted, this one's kernel has the effect of a copy too.
    kernel_of "$by_rank" > sent/right/kernel.cu
    succeeds grade
    expect_equal "$(totals)" 'arguments=0 copy=0 in-place=0 right=10'
}

@test "a lab whose task is to copy passes kernels that only copy" {
    lab_of 'out[i] = in[i];'
    expect_contains "$output" 'kernels only copy'
    succeeds in_course assign NAME=lab EXERCISES=59 "COURSE=$PWD/private"
    mkdir -p sent/{backwards,memcpy}
    kernel_of 'out[n - 1 - i] = in[n - 1 - i];' > sent/backwards/kernel.cu
    kernel_of '' 'cudaMemcpy(out, in, sizeof h, cudaMemcpyDeviceToDevice); k<<<1, n>>>(in, out, 0);' > sent/memcpy/kernel.cu
    succeeds grade
    expect_equal "$(totals)" 'backwards=10 memcpy=0'
}

@test "a student checks resets and submits a lab of several files" {
    bring_in_centre
    succeeds in_course assign NAME=lab EXERCISES=58 "COURSE=$PWD/private"
    unpack assignments/lab/lab.zip .
    expect_contains "$(< lab/README.md)" '10, with 3 for hidden trials'
    copy_build lab/build
    student() {
        WARPWISE_ROOT=$PWD/lab lab/build/bin/"${1}" "${@:2}"
    }
    fails student warpwise check 58
    expect_contains "$output" 'not started'
    cp private/solutions/58-centre/*.cu lab/exercises/58-centre
    succeeds student warpwise check 58
    succeeds student warpwise-submit
    unpack lab/lab-answers.zip answers
    expect_equal "$(cd answers/exercises/58-centre && echo *)" 'mean.cu shift.cu'

    echo '// More.' >> lab/exercises/58-centre/shift.cu
    succeeds student warpwise progress
    expect_contains "$output" unchecked
    succeeds student warpwise reset 58
    succeeds grep --recursive --files-with-matches '// More.' lab/.warpwise/kept
    cmp lab/exercises/58-centre/{,.skeleton/}shift.cu
}

@test "no bundle or feedback holds a hidden case or the solution" {
    cp -r "$labs/given-harness" mine
    echo '// quetzal' >> mine/solution/kernel.cu
    echo '1 2 987.654 1' > mine/hidden/toucan.txt
    bring_in_rows "$PWD/mine"
    succeeds in_course assign NAME=lab EXERCISES=57 "COURSE=$PWD/private"
    succeeds in_course gradescope classroom50 NAME=lab
    # It prints its input, and goes wrong in that case alone.
    send spy "$labs/given-harness/solution/kernel.cu" \
        's/^    float sum = 0;/&\n    if (cols == 2) printf("%.3f", matrix[0]), sums[99] = 0;/'
    succeeds grade
    expect_equal "$(totals)" 'spy=9.5'
    unpack assignments/lab/lab.zip handed/bundle
    unpack assignments/lab/classroom50/course.zip handed/classroom50
    cp -r out/feedback handed
    fails grep --recursive --extended-regexp --files-with-matches 'quetzal|toucan|98[78]\.654' handed
    expect_equal "$(find handed -name '*toucan*' -o -name solutions)" ''
    succeeds grep --quiet toucan out/students/spy.html

    unpack assignments/lab/lab-gradescope.zip gradescope
    [[ -f gradescope/course/solutions/57-rows/hidden/cases/toucan/toucan.txt ]]
    fails grep --recursive --files-with-matches quetzal gradescope
}

@test "the self-check names what is weak and records new cases" {
    mkdir -p mine/{solution,inputs}
    cp "$labs"/given-harness/{main,kernel}.cu mine
    printf '%s\n' '__global__ void rowSums(const float *m, float *sums, int rows, int cols) {' \
        '    if(threadIdx.x<rows) for (int k=0; k<cols; k++) sums[threadIdx.x]=(k ? sums[threadIdx.x] : 0)+m[threadIdx.x*cols+k];' '}' \
        'void sumRows(const float *d_matrix, float *d_sums, int rows, int cols) {' \
        '    rowSums<<<1, 64>>>(d_matrix, d_sums, rows, cols);' '}' > mine/solution/kernel.cu
    echo '1 1 5' > mine/inputs/one.txt
    bring_in_rows "$PWD/mine"
    succeeds in_course self-check NAME=57 "COURSE=$PWD/private"
    expect_contains "$output" 'It has one case'
    expect_contains "$output" 'no hidden trials'
    expect_contains "$output" 'would get full marks'
    expect_contains "$output" 'm[blockIdx.x * cols + k]'

    mkdir private/exercises/57-rows/cases/more private/solutions/57-rows/wrong
    echo 'm.txt sums.txt' > private/exercises/57-rows/cases/more/args
    echo '2 2 1 2 3 4' > private/exercises/57-rows/cases/more/m.txt
    fails in_course check-57 "COURSE=$PWD/private"
    expect_contains "$output" 'expects nothing yet'
    sed 's/64/2/' mine/solution/kernel.cu > private/solutions/57-rows/wrong/two_threads.cu
    fails in_course self-check NAME=57 "COURSE=$PWD/private"
    expect_contains "$output" 'wrong/two_threads.cu passes. Add a case'
    expect_lacks "$output" 'm[blockIdx.x * cols + k]'
    expect_equal "$(xargs < private/exercises/57-rows/cases/more/expected/sums.txt)" '3 7'
}

@test "a lab that cannot be brought in says why and writes nothing" {
    mkdir mine
    fails bring_in rows "$PWD/absent"
    expect_contains "$stderr" 'does not exist'
    fails bring_in rows "$PWD/mine"
    expect_contains "$stderr" 'needs a folder solution/'
    cp -r "$labs"/given-harness/* mine
    fails bring_in rows "$PWD/mine"
    expect_contains "$stderr" 'does not end well in case single'
    echo 'oops' >> mine/solution/kernel.cu
    fails bring_in rows "$PWD/mine"
    expect_contains "$stderr" 'does not build'
    expect_contains "$stderr" 'kernel.cu:'
    [[ ! -e private ]]
}
