#!/usr/bin/env bash
# slurm_job.sh share|collect: what Slurm runs for `make grade SLURM=1`. It starts in the folder of the logs, and
# leaves its exit status there. tools/classroom/grading/slurm.cpp gives it its environment.
set -uo pipefail

logs=$PWD
cd "$WARPWISE_ROOT" || exit

# The compiler defines a macro, such as __AVX2__, for each instruction set that this processor has.
check_processor() {
    local macros set missing=''
    [[ -n $WARPWISE_INSTRUCTION_SETS ]] || return 0
    macros=$("$WARPWISE_CXX" -march=native -dM -E -x c++ /dev/null) || return
    for set in $WARPWISE_INSTRUCTION_SETS; do
        [[ $macros == *"#define __${set}__ "* ]] || missing+=" $set"
    done
    [[ -n $missing ]] || return 0
    echo "The node ${SLURMD_NODENAME:-} graded nothing: the simulator was built for instructions that it lacks:$missing."
    echo "Add SIMD= to the make command, which builds the simulator for any processor."
    return 1
}

case $1 in
    share)
        name=share-${SLURM_ARRAY_TASK_ID:-0}
        export WARPWISE_OPT_SHARE=${SLURM_ARRAY_TASK_ID:-0}/$WARPWISE_SHARES WARPWISE_OPT_JOBS=${SLURM_CPUS_PER_TASK:-1}
        check_processor && "$WARPWISE_PROGRAM" grade-share
        ;;
    *)
        name=collect
        "$WARPWISE_PROGRAM" grade-collect
        ;;
esac
status=$?
echo "$status" > "$logs/$name.status"
exit "$status"
