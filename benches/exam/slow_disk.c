// Preloaded into the server, so that each sync to disk takes 5 ms longer, as on a cheap machine.
#define _GNU_SOURCE
#include <sys/syscall.h>
#include <unistd.h>

static const useconds_t DELAY_MICROSECONDS = 5000;

int fsync(int file) {
    usleep(DELAY_MICROSECONDS);
    return syscall(SYS_fsync, file);
}

int fdatasync(int file) {
    usleep(DELAY_MICROSECONDS);
    return syscall(SYS_fdatasync, file);
}
