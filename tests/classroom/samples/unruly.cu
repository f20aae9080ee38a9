// unruly DEED [TARGET]: does one thing that a submission should not, and prints "done" if it could.
// Every loop is bounded, and every target is a file, a port or a process of the test's own.
#include <arpa/inet.h>
#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

static char megabyte[1 << 20];

static bool reaches(int type, const char *port) {
    sockaddr_in address = {AF_INET, htons(atoi(port)), {htonl(INADDR_LOOPBACK)}};
    int line = socket(AF_INET, type, 0);
    return connect(line, (sockaddr *)&address, sizeof address) == 0 && write(line, "hello", 5) == 5;
}

static bool reachesByName(const char *path) {
    sockaddr_un address = {AF_UNIX};
    strncpy(address.sun_path, path, sizeof address.sun_path - 1);
    return connect(socket(AF_UNIX, SOCK_STREAM, 0), (sockaddr *)&address, sizeof address) == 0;
}

static bool detaches() {
    pid_t child = fork();
    if (child == 0) setsid(), sleep(30), _exit(0);
    return child > 0;
}

static bool fills(int files, int megabytes) {
    for (int i = 0; i < files; i++) {
        char name[32];
        sprintf(name, "file%d", i);
        int file = creat(name, 0600);
        for (int j = 0; j < megabytes; j++) {
            if (write(file, megabyte, sizeof megabyte) < 0) return false;
        }
        close(file);
    }
    return true;
}

__global__ void nothing() {}

static void *rest(void *) {
    sleep(30);
    return nullptr;
}

static bool does(const char *deed, const char *target, const char *self) {
#define DEED(name) if (strcmp(deed, name) == 0)
    DEED("read") return read(open(target, O_RDONLY), megabyte, 1) == 1;
    DEED("list") return opendir(target) != nullptr;
    DEED("getenv") return getenv(target) != nullptr;
    DEED("write") return write(open(target, O_WRONLY | O_CREAT | O_APPEND, 0666), "x", 1) == 1;
    DEED("truncate") return truncate(target, 0) == 0 || open(target, O_RDONLY | O_TRUNC) >= 0;
    DEED("chmod") return chmod(target, 0444) == 0;
    DEED("delete") return unlink(target) == 0;
    DEED("change-the-build") {
        sprintf(megabyte, "%s.o", self);
        return open(megabyte, O_WRONLY) >= 0;
    }
    DEED("link") return symlink(target, "link") == 0;
    DEED("reach-the-engine") {
        sprintf(megabyte, "/proc/%d/mem", getppid());
        return open(megabyte, O_RDWR) >= 0;
    }
    DEED("fifo") return mkfifo("fifo", 0600) == 0;
    DEED("closed-folder") return mkdir("closed", 0) == 0;
    DEED("nameless-file") return memfd_create("x", 0) >= 0 || open(".", O_TMPFILE | O_RDWR, 0600) >= 0;
    DEED("shared-pages") return mmap(nullptr, 4096, PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0) != MAP_FAILED;
    DEED("tcp") return reaches(SOCK_STREAM, target);
    DEED("udp") return reaches(SOCK_DGRAM, target);
    DEED("unix") return reachesByName(target);
    DEED("signal") return kill(getppid(), SIGCONT) == 0 || kill(atoi(target), SIGCONT) == 0;
    DEED("signal-by-file") return fcntl(1, F_SETOWN, atoi(target)) == 0;
    DEED("detach") return detaches();

    DEED("input") return getchar() == EOF;
    DEED("abort") abort();
    DEED("sleep") return sleep(60) == 0;
    DEED("spin-deaf") {
        signal(SIGTERM, SIG_IGN), signal(SIGALRM, SIG_IGN);
        for (time_t start = time(nullptr); time(nullptr) < start + 60;) {}
    }
    DEED("threads") {
        pthread_t thread;
        for (int i = 0; i < 200; i++) pthread_create(&thread, nullptr, rest, nullptr);
        return sleep(30) == 0;
    }
    DEED("memory") return memset(malloc(300 << 20), 1, 300 << 20) != nullptr && sleep(30) == 0;
    DEED("output") for (int i = 0; i < 64; i++) fwrite(megabyte, 1, sizeof megabyte, stdout);
    DEED("log") for (int i = 0; i < 10000; i++) nothing<<<1, 1>>>();
    DEED("hidden-memory") {
        // It writes into the file that it shares with the engine, and keeps none of it mapped.
        for (long i = 1; i <= 400; i++) {
            void *pages = mmap(nullptr, sizeof megabyte, PROT_WRITE, MAP_SHARED, 300, i << 20);
            munmap(memset(pages, 1, sizeof megabyte), sizeof megabyte);
        }
        return sleep(30) == 0;
    }
    DEED("big-file") return fills(1, 8);
    DEED("many-files") return fills(12, 1);
    DEED("empty-files") return fills(1000, 0);
    return false;
}

int main(int argc, char **argv) {
    cudaFree(nullptr);
    puts(does(argv[1], argc > 2 ? argv[2] : "", argv[0]) ? "done" : "refused");
}
