# shellcheck shell=bash
# shellcheck disable=SC2154,SC2016 # shell_test.sh sets out and err, and text that must stay unexpanded is the subject.
# The make targets, and when the build does its work again.

source tests/setup/checkout.sh

test_targets_reach_the_program_and_build_messages_stay_off_its_output() {
    create_checkout
    succeeds make
    expect_equal "$out" '<status>'
    expect_contains "$err" 'Building'
    succeeds make run-08 check-8 check run doctor
    expect_equal "$out" '<run><08><check><8><check><run><doctor>'
    expect_equal "$err" ''
    succeeds make next progress watch hint-08 quiz-08 solution-08 reset-08
    expect_equal "$out" '<next><progress><watch><hint><08><quiz><08><solution><08><reset><08>'
}

test_options_arrive_as_typed_and_only_from_the_command_line() {
    create_checkout
    local text='a  "b" '\''c'\'' $HOME $(shell touch ran) `touch ran` $(unclosed # ; \ *'
    succeeds make run "ARGS=$text"
    expect_equal "$out" "<run> WARPWISE_OPT_ARGS=$text"
    [[ ! -e ran ]]

    succeeds env FILE=stray WARPWISE_OPT_JSON=stale BUILD=stray make run
    expect_equal "$out" '<run>'
    [[ ! -e stray ]]
}

test_only_what_changed_is_compiled_again() {
    create_checkout
    succeeds make tools SIMD=-march=native
    expect_compiles '' make tools SIMD=-march=native

    echo 'constexpr int kAnswer = 43;' > tools/simulator/machine/answer.h
    expect_compiles 'answer.o' make tools SIMD=-march=native

    echo 'FLAGS_tools/simulator/engine := -O2' > tools/simulator/engine/module.mk
    expect_compiles 'runtime.o' make tools SIMD=-march=native

    expect_compiles 'answer.o cli.o runtime.o trial.o' make tools SIMD=
}

test_a_build_folder_from_another_processor_is_rebuilt() {
    create_checkout
    succeeds make sim SIMD=-march=native
    echo 'print_processor_features() { echo "flags: other"; }' >> tools/setup/fingerprint.sh
    expect_compiles 'answer.o runtime.o' make sim SIMD=-march=native
}

test_a_deleted_source_leaves_the_library() {
    create_checkout
    write tools/grader/trial/spare.cpp <<< 'int spare() { return 0; }'
    succeeds make tools
    expect_contains "$(nm --demangle build/lib/libwarpwise_trial.a)" 'T spare()'
    rm tools/grader/trial/spare.cpp
    succeeds make tools
    expect_lacks "$(nm --demangle build/lib/libwarpwise_trial.a)" spare
}

test_a_batch_follows_each_of_its_sources_and_their_headers() {
    create_checkout
    write tools/cli/word.h <<< '#define WORD "old"'
    write tools/cli/word.cpp <<< $'#include "cli/word.h"\nconst char* word() { return WORD; }'
    write tools/cli/main.cpp <<< $'#include <cstdio>\nconst char* word();\nint main() { std::puts(word()); }'
    succeeds make cli
    write tools/cli/word.h <<< '#define WORD "header"'
    expect_compiles cli.o make cli
    expect_equal "$(build/bin/warpwise)" header

    rm tools/cli/word.h
    write tools/cli/word.cpp <<< 'const char* word() { return "source"; }'
    expect_compiles cli.o make cli
    expect_equal "$(build/bin/warpwise)" source

    expect_compiles 'main.o word.o' make cli UNITY=0
    expect_equal "$(build/bin/warpwise)" source
}

test_errors_are_shown_and_warnings_are_kept_for_lint() {
    create_checkout
    write tools/simulator/engine/entry.cpp <<< 'int entry() { int unused; return 0; }'
    succeeds make sim
    expect_lacks "$err" unused
    succeeds bash tools/make/build.sh build build/obj/tools/simulator/engine/entry.o
    expect_lacks "$err" unused
    expect_contains "$(< build/obj/tools/simulator/engine/entry.warnings)" unused

    write tools/simulator/engine/entry.cpp <<< 'int entry() { return misspelt; }'
    fails make check-08
    expect_contains "$err" misspelt
    expect_equal "$out" ''
}

test_makes_that_start_together_build_once() {
    create_checkout
    local lesson jobs=()
    for lesson in 08 09 10; do
        make "check-$lesson" > "$lesson.out" 2> "$lesson.err" &
        jobs+=($!)
    done
    for lesson in "${jobs[@]}"; do wait "$lesson"; done
    expect_equal "$(cat ./*.out)" '<check><08><check><09><check><10>'
    expect_equal "$(cat ./*.err | grep -c Building)" 1
}

test_clean_deletes_only_a_build_folder() {
    create_checkout
    succeeds make setup "BUILD=$PWD/build-other"
    [[ -f build-other/toolchain.json && ! -e build ]]
    succeeds make clean BUILD=build-other
    [[ ! -e build-other ]]

    local folder
    for folder in tools . ''; do
        fails make clean "BUILD=$folder"
        [[ -f tools/build.mk ]]
    done
}

test_make_test_counts_passes_failures_and_crashes() {
    create_checkout
    write tests/sample/sample.cpp <<'END'
#include <catch2/catch_test_macros.hpp>
#include <cstdlib>
int answer();
TEST_CASE("right") { CHECK(answer() == 42); }
TEST_CASE("wrong") { CHECK(answer() == 41); }
TEST_CASE("on a card", "[gpu]") { CHECK(answer() == 42); }
TEST_CASE("vanishes", "[.]") { std::_Exit(0); }
END
    fails make test
    expect_contains "$out" '42 == 41'
    expect_equal "${out##*$'\n'}" '1 passed, 1 failed'

    succeeds make test ONLY=sample 'FILTER=right,on a card'
    expect_equal "$out" '1 passed, 0 failed'
    succeeds make test-gpu
    expect_equal "$out" '1 passed, 0 failed'
    fails make test FILTER=vanishes
    expect_contains "$out" '0 passed, 1 failed'
    fails make test FILTER=absent
    expect_contains "$err" 'No test matched'
}

test_a_skipped_shell_test_is_not_a_pass_and_cleans_up() {
    create_checkout
    write tests/sample/test_sample.sh <<END
$(printf 'test_%s() {\n    %s\n}\n' skips "at_exit touch ${PWD@Q}/tidied; skip 'No cluster.'" passes true \
        stumbles '(exit 77)')
END
    fails make test ONLY=sample
    expect_contains "$out" 'SKIPPED: No cluster.'
    expect_contains "$out" $'1 skipped\n1 passed, 1 failed'
    [[ -e tidied ]]
}

test_the_count_of_jobs_honours_a_containers_memory() {
    copy_build_system
    write v1 <<< $'4:memory:/docker/abc\n3:cpu:/other'
    write v2 <<< '0::/user/job'
    write mount/memory/memory.limit_in_bytes <<< 805306368
    write mount/user/job/memory.max <<< max
    write mount/user/memory.max <<< 1300000000
    local -r script='source tools/make/common.sh; nproc() { echo 64; }; eval "$1"'
    expect_equal "$(bash -c "$script" - 'memory_limits v1 mount')" 805306368
    expect_equal "$(bash -c "$script" - 'memory_limits v2 mount')" 1300000000
    expect_equal "$(bash -c "$script" - 'memory_limits() { echo 9223372036854771712 805306368; }; job_count')" 1
}
