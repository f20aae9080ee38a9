#!/usr/bin/env bats
# `make grade SLURM=1` at sites with banners and several clusters. Stand-ins for Slurm's commands note how they are
# called, and run no job.

source tests/support/shell.sh
source tests/classroom/platform_support.sh

# create_site BANNER: each command prints it around its output, and on standard error. Of several clusters, sbatch
# picks the last.
create_site() {
    mkdir -p site class/ann
    printf '%s' "$1" > site/banner
    cat > site/slurm <<'END'
#!/usr/bin/env bash
site=${0%/*} command=${0##*/} clusters='' name='' format=''
for word; do
    case $word in
        --clusters=*) clusters=${word#*=} ;;
        --job-name=* | --name=*) name=${word#*=} ;;
        --format=*) format=${word#*=} ;;
    esac
done
echo "$command@$clusters $*" >> "$site/calls"
tee /dev/stderr < "$site/banner"
case $command in
    sbatch)
        [[ ! -e $site/full || ${*: -1} == share ]] || exit 1
        echo "${clusters##*,}" > "$site/queued-on"
        echo "4711${clusters:+;${clusters##*,}}"
        ;;
    squeue)
        echo
        if [[ -e $site/queued-on && $(< "$site/queued-on") == "$clusters" ]]; then
            if [[ $format == '%F|%j' ]]; then echo "4711|$name"; else echo 'PENDING|Priority' && rm "$site/queued-on"; fi
        fi
        ;;
    scontrol)
        [[ $clusters != *,* ]] || exit 1
        printf '\nMaxArraySize = 1001\n'
        ;;
esac
cat "$site/banner"
END
    chmod +x site/slurm
    for command in sbatch squeue scontrol scancel; do ln -sf slurm "site/$command"; done
    PATH=$PWD/site:$PATH
    succeeds in_course assign NAME=lab EXERCISES=08
    cp "$solutions/08-vector-add/scale_add.cu" class/ann
}

# grade VARIABLE...: fails in the end, since no job runs. Sets `calls`.
grade() {
    rm -rf marks site/calls
    fails in_course grade NAME=lab "SUBMISSIONS=$PWD/class" "OUT=$PWD/marks" SLURM=1 "$@"
    calls=$(< site/calls)
}

# expect_collector_on CLUSTER
expect_collector_on() {
    succeeds grep --extended-regexp "^sbatch@$1 .*--dependency=afterany:4711 .* collect$" site/calls
    expect_equal "$(tail -n 1 site/calls | cut -d ' ' -f 1)" "squeue@$1"
}

@test "slurm banners hide no job and invent none" {
    local banner
    for banner in $'Welcome; 300 hours left\n| MaxArraySize is 0 | NOTICE|up to 12 |\n' $'Hours left:\n300\n' 'Room 12'; do
        create_site "$banner"
        grade
        expect_contains "$output" 'Pending: Priority'
        expect_contains "$calls" --array=0-0
        expect_collector_on ''
    done
}

@test "slurm commands follow the jobs to their cluster" {
    create_site $'2027\n'
    local option variable
    for option in --clusters=east,west '-M west' -Mwest '--cluster west' '--clusters=east -M east,west'; do
        grade "SBATCH=$option"
        expect_contains "$output" 'Pending: Priority'
        expect_contains "$calls" 'scontrol@west '
        expect_collector_on west
    done
    for variable in SBATCH_CLUSTERS SLURM_CLUSTERS; do
        export SBATCH_CLUSTERS=north "$variable=east,west"
        grade
        expect_collector_on west
    done
}

@test "slurm run without options finds the jobs on another cluster" {
    create_site ''
    grade SBATCH=--clusters=east,west
    echo west > site/queued-on
    fails in_course grade NAME=lab "SUBMISSIONS=$PWD/class" "OUT=$PWD/marks" SLURM=1
    expect_contains "$output" 'still in the queue'
}

@test "slurm cancels on the right cluster when the collector is refused" {
    create_site ''
    touch site/full
    grade SBATCH=--clusters=east,west
    expect_contains "$stderr" 'sbatch failed'
    expect_contains "$calls" 'scancel@west '
}
