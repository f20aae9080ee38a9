#!/usr/bin/env bash
# slurm_cluster.sh start|stop FOLDER: a private one-node Slurm, with its own key, state and ports, on loopback only.
#
#   eval "$(bash tests/classroom/slurm_cluster.sh start /tmp/cluster)"
#   make grade NAME=lab1 SUBMISSIONS=class.zip SLURM=1
#   bash tests/classroom/slurm_cluster.sh stop /tmp/cluster
#
# MAX_ARRAY_SIZE and CPUS shape the cluster. The status 77 means that this machine cannot run one.
set -euo pipefail
PATH=$PATH:/usr/sbin

folder=$(realpath --canonicalize-missing "$2")
export SLURM_CONF=$folder/slurm.conf

cannot() {
    echo "$1" >&2
    exit 77
}

is_installed() {
    hash munged slurmctld slurmd sbatch 2> /dev/null
}

# Debian's packages start their services unless policy-rc.d forbids it. A subshell, for the lock and the trap.
install_slurm() (
    local -r policy=/usr/sbin/policy-rc.d
    hash apt-get 2> /dev/null || cannot "Slurm is not installed, and there is no apt-get to install it with."
    exec 9< /etc/apt
    flock 9
    is_installed && return
    if [[ ! -e $policy ]]; then
        trap 'rm -f /usr/sbin/policy-rc.d' EXIT
        printf '#!/bin/sh\nexit 101\n' > "$policy"
        chmod +x "$policy"
    fi
    apt-get -qq update || cannot "Slurm is not installed, and apt-get cannot reach its packages."
    DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 install --no-install-recommends slurm-wlm munge
    if hash systemctl 2> /dev/null; then systemctl --quiet disable munge slurmctld slurmd || true; fi
)

# Below the ports that the kernel hands out, and in use by nothing.
free_port() {
    local port
    while true; do
        port=$((20000 + SRANDOM % 12000))
        grep --quiet --no-messages "$(printf ':%04X ' "$port")" /proc/net/tcp /proc/net/tcp6 || break
    done
    echo "$port"
}

print_configuration() {
    cat <<END
ClusterName=warpwise
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=$(free_port)
SlurmdPort=$(free_port)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$folder/munge.socket
SlurmUser=root
StateSaveLocation=$folder/state
SlurmdSpoolDir=$folder/spool
SlurmctldPidFile=$folder/state/slurmctld.pid
SlurmdPidFile=$folder/spool/slurmd.pid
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

# Slurm listens on the address of the host's name, so each daemon gets a name of its own: localhost.
start_daemon() {
    # shellcheck disable=SC2016 # The inner shell expands it.
    setsid unshare --uts sh -c 'hostname localhost && exec "$@"' - "$@" < /dev/null &> "$folder/$1.log" &
    echo $! >> "$folder/daemons"
}

# wait_until COMMAND...
wait_until() {
    local -r deadline=$((SECONDS + 90))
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
    ((EUID == 0)) || cannot "Only root can start the test cluster."
    unshare --uts true || cannot "The test cluster needs a host name of its own, to listen on loopback only."
    is_installed || install_slurm >&2
    mkdir "$folder" "$folder/state" "$folder/spool"
    (umask 077 && head --bytes 128 /dev/urandom > "$folder/munge.key")
    print_configuration > "$SLURM_CONF"
    trap 'tail "$folder"/*.log >&2; stop' EXIT
    start_daemon munged --foreground --force --key-file "$folder/munge.key" --socket "$folder/munge.socket" \
        --pid-file "$folder/munge.pid" --seed-file "$folder/munge.seed"
    wait_until test -S "$folder/munge.socket"
    start_daemon slurmctld -D
    start_daemon slurmd -D
    wait_until is_idle
    trap - EXIT
    echo "export SLURM_CONF=${SLURM_CONF@Q}"
}

stop() {
    local daemon
    [[ -f $folder/daemons ]] || return 0
    if scancel --user root 2> /dev/null; then wait_until has_no_jobs || true; fi
    while read -r daemon; do
        has_ended "$daemon" || kill "$daemon"
        wait_until has_ended "$daemon"
    done < <(tac "$folder/daemons")
    rm -rf "$folder"
}

case $1 in
    start) start ;;
    stop) stop ;;
    *) exit 2 ;;
esac
