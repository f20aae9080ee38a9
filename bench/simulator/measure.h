// Times a kernel and its job's host loop in turn, for the simulator and for the peer alike.
#pragma once

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <string>

#include "jobs.h"

template <typename Work>
double secondsFor(const Work& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

inline long long bytesInStatus(pid_t process, const std::string& name) {
    std::ifstream status("/proc/" + std::to_string(process) + "/status");
    std::string word;
    while (status >> word && word != name) continue;
    long long kibibytes = 0;
    status >> kibibytes;
    return kibibytes * 1024;
}

/// Of the program and of the simulator's engine, which is its parent. The libraries that both map count once.
inline long long peakResidentBytes() {
    return bytesInStatus(getpid(), "VmHWM:") + bytesInStatus(getppid(), "VmHWM:") - bytesInStatus(getpid(), "RssFile:");
}

/// Prints the seconds of the best launch, the first launch and the best loop, then the bytes of the peak and of the
/// device.
/// `launch` waits for its kernel, and `fetch` copies the output to the host. Returns an exit status.
template <typename Launch, typename Fetch>
int measure(const Job& job, int rounds, const Launch& launch, const Fetch& fetch) {
    // A launch empties the caches, and the yardstick is the loop at its best.
    constexpr int loopsPerRound = 4;
    std::vector<float> wanted(job.outputs), got(job.outputs);
    std::vector<double> launches, loops;
    for (int round = 0; round < rounds; ++round) {
        launches.push_back(secondsFor(launch));
        for (int i = 0; i < loopsPerRound; ++i) {
            loops.push_back(secondsFor([&] { job.loop(job.a.data(), job.b.data(), wanted.data(), job.size); }));
        }
        std::fill(got.begin(), got.end(), NAN);
        fetch(got.data());
        if (got != wanted) {
            std::fputs("The kernel's results are not the loop's.\n", stderr);
            return 1;
        }
    }
    const long long peak = peakResidentBytes();
    std::printf("%.9f %.9f %.9f %lld %zu\n", *std::min_element(launches.begin(), launches.end()), launches.front(),
                *std::min_element(loops.begin(), loops.end()), peak, job.bytes());
    return peak > 0 ? 0 : 1;
}
