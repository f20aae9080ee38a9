#!/usr/bin/env bash
# slurm_cluster.sh start|stop FOLDER: a private one-node Slurm, which runs as whoever starts it.
#
#   eval "$(bash tests/classroom/slurm_cluster.sh start /tmp/cluster)"
#   make grade NAME=lab1 SUBMISSIONS=class.zip SLURM=1
#   bash tests/classroom/slurm_cluster.sh stop /tmp/cluster
#
# The cluster has a network of its own, which no other user can enter, and so it needs no authentication.
# MAX_ARRAY_SIZE and CPUS shape the cluster. The status 77 means that this machine cannot run one.
set -euo pipefail

folder=$(realpath --canonicalize-missing "$2")
export SLURM_CONF=$folder/slurm.conf PATH=$folder/commands:$PATH

cd "$(dirname "$0")/../.."
source tools/setup/messages.sh
source tools/setup/fetch.sh

readonly slurm=$folder/slurm/usr
libraries=$slurm/lib/$(uname -m)-linux-gnu
readonly with_libraries=(env "LD_LIBRARY_PATH=$libraries/slurm-wlm:$libraries:$folder/slurm/lib/${libraries##*/}")
readonly own_network=(.deps/bubblewrap/bin/bwrap --dev-bind / / --unshare-net --unshare-uts --hostname localhost)

cannot() {
    echo "$1" >&2
    exit 77
}

# Unpacks the distribution's own packages, and the libraries for them that this machine lacks, into .deps/slurm. Nothing
# is installed. conda-forge has a Slurm too, but its daemons cannot load their plugins.
unpack_slurm() (
    local -r work=$PWD/.deps/.partial/slurm
    local -r apt=(apt-get -qq -o Debug::NoLocking=1 -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work"
        -o "APT::Sandbox::User=$(id --user --name)")
    local package
    lock .deps/.slurm.lock
    [[ ! -d .deps/slurm ]] || return 0
    have apt-get || cannot "The test cluster takes Slurm from Debian's or Ubuntu's packages, and there is no apt-get."
    rm -rf "$work"
    mkdir -p "$work"/{lists,archives}/partial
    { "${apt[@]}" update && "${apt[@]}" install --download-only --reinstall --no-install-recommends \
        slurmctld slurmd slurm-client slurm-wlm-basic-plugins; } >&2 || cannot "apt-get could not download Slurm."
    for package in "$work"/archives/*.deb; do dpkg-deb --extract "$package" "$work/unpacked"; done
    mv "$work/unpacked" .deps/slurm
    rm -rf "$work"
)

# Without EnableIPv6, Slurm finds no address on a network that has only loopback.
print_configuration() {
    cat <<END
ClusterName=warpwise
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=EnableIPv6
AuthType=auth/none
CredType=cred/none
SlurmUser=$(id --user --name)
SlurmdUser=$(id --user --name)
PluginDir=$libraries/slurm-wlm
StateSaveLocation=$folder/state
SlurmdSpoolDir=$folder/spool
SlurmctldPidFile=$folder/slurmctld.pid
SlurmdPidFile=$folder/slurmd.pid
MailProg=/bin/true
MpiDefault=none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
ReturnToService=2
KillWait=2
MaxArraySize=${MAX_ARRAY_SIZE:-16}
NodeName=localhost NodeAddr=127.0.0.1 CPUs=${CPUS:-$(nproc)} RealMemory=65536
PartitionName=grading Nodes=localhost Default=YES State=UP
PartitionName=closed Nodes=localhost State=DOWN
END
}

# Slurm's commands, each of which first enters the cluster's network.
write_commands() {
    local name as_user=''
    ((EUID == 0)) || as_user='--user --preserve-credentials'
    for name in sbatch scancel scontrol sinfo squeue; do
        printf '#!/bin/sh\nexec nsenter --target %s --net %s %s %s "$@"\n' \
            "$(< "$folder/slurmctld.pid")" "$as_user" "${with_libraries[*]}" "$slurm/bin/$name" > "$folder/commands/$name"
        chmod +x "$folder/commands/$name"
    done
}

# wait_until COMMAND...
wait_until() {
    local -r deadline=$((SECONDS + 60))
    until "$@"; do
        ((SECONDS < deadline)) || return 1
        sleep 0.2
    done
}

is_idle() {
    [[ $(sinfo --noheader --partition grading --format %t 2> /dev/null) == idle ]]
}

has_no_jobs() {
    [[ -z $(squeue --noheader 2> /dev/null) ]]
}

# By its folder as well as its number, which may have passed to another process since.
has_ended() {
    ! grep --quiet --no-messages --fixed-strings "SLURM_CONF=$SLURM_CONF" "/proc/$1/environ"
}

start() {
    [[ $(uname -m) == x86_64 ]] || cannot "The test cluster needs bubblewrap, which is pinned for x86-64 only."
    fetch bubblewrap
    "${own_network[@]}" true || cannot "The test cluster needs a network namespace, and this machine allows none."
    unpack_slurm
    mkdir "$folder" "$folder"/{commands,spool,state}
    ln -s "$PWD/.deps/slurm" "$folder/slurm" # The checkout's path may have spaces, which slurm.conf does not allow.
    print_configuration > "$SLURM_CONF"
    trap 'tail "$folder/daemons.log" >&2; stop' EXIT
    # shellcheck disable=SC2016 # The inner shell expands it. Some releases add -wlm to the names.
    setsid "${own_network[@]}" "${with_libraries[@]}" \
        sh -c '"$0"/slurmctld* -D & "$0"/slurmd* -D -d "$0"/slurmstepd* & wait' "$slurm/sbin" \
        < /dev/null &> "$folder/daemons.log" &
    wait_until test -s "$folder/slurmctld.pid"
    write_commands
    wait_until is_idle
    trap - EXIT
    echo "export SLURM_CONF=${SLURM_CONF@Q} PATH=${PATH@Q}"
}

stop() {
    local file daemon
    [[ -f $folder/daemons.log ]] || return 0
    if "$folder/commands/scancel" --me 2> /dev/null; then wait_until has_no_jobs || true; fi
    for file in "$folder"/{slurmd,slurmctld}.pid; do
        [[ -s $file ]] || continue
        daemon=$(< "$file")
        has_ended "$daemon" || kill "$daemon"
        wait_until has_ended "$daemon"
    done
    rm -rf "$folder"
}

case $1 in
    start) start ;;
    stop) stop ;;
    *) exit 2 ;;
esac
