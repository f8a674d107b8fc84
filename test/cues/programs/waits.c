// Prints "busy", sleeps, prints "ready", and then waits for a line in the way that its argument names. No prompt.
#define _GNU_SOURCE
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/prctl.h>
#include <sys/select.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

#define WAY(name) (strcmp(argv[1], name) == 0)

static char line[64];

static void *answer(void *unused) {
  read(0, line, sizeof line - 1);
  printf("got %s", line);
  exit(0);
}

// Further arguments: "shared" adds a pipe to the set, "other" watches only the pipe, "short" and "long" set a timeout,
// "prompt" shows one, and "closed" forbids inspection, as being setuid does.
int main(int argc, char **argv) {
  int ends[2], terminal = 1, other = 0, ms = -1;
  const char *prompt = "";
  for (int at = 2; at < argc; at++) {
    if (!strcmp(argv[at], "shared")) other = 1;
    if (!strcmp(argv[at], "other")) other = 1, terminal = 0;
    if (!strcmp(argv[at], "short")) ms = 200;
    if (!strcmp(argv[at], "long")) ms = 600000;
    if (!strcmp(argv[at], "prompt")) prompt = "Next: ";
    if (!strcmp(argv[at], "closed")) prctl(PR_SET_DUMPABLE, 0);
  }
  pipe(ends);
  int epoll = epoll_create1(0);
  struct epoll_event event = {.events = EPOLLIN};
  if (terminal) epoll_ctl(epoll, EPOLL_CTL_ADD, 0, &event);
  if (other) epoll_ctl(epoll, EPOLL_CTL_ADD, ends[0], &event);
  struct pollfd polled[] = {{terminal ? 0 : -1, POLLIN}, {other ? ends[0] : -1, POLLIN}};

  puts("busy");
  usleep(200000);
  printf("ready\n%s", prompt);
  fflush(stdout);

  for (long ready = 0; ready <= 0;) {
    fd_set set;
    FD_ZERO(&set);
    if (terminal) FD_SET(0, &set);
    if (other) FD_SET(ends[0], &set);
    struct timespec spec = {ms / 1000, ms % 1000 * 1000000L}, *timeout = ms < 0 ? NULL : &spec;
    struct timeval value = {ms / 1000, ms % 1000 * 1000L};
    pthread_t thread;

    if (WAY("read")) break;
    else if (WAY("readv")) return readv(0, &(struct iovec){line, sizeof line - 1}, 1), printf("got %s", line), 0;
    else if (WAY("tty")) return read(open("/dev/tty", O_RDONLY), line, sizeof line - 1), printf("got %s", line), 0;
    else if (WAY("thread")) pthread_create(&thread, NULL, answer, NULL), pthread_join(thread, NULL);
    else if (WAY("sleep")) syscall(SYS_nanosleep, timeout, NULL);
    else if (WAY("clock_sleep")) syscall(SYS_clock_nanosleep, CLOCK_MONOTONIC, 0, timeout, NULL);
    // FUTEX_WAIT_PRIVATE, on a word that reads as a set with the terminal in it.
    else if (WAY("futex")) syscall(SYS_futex, polled, 128, 0, timeout);
#ifdef SYS_select
    else if (WAY("select")) ready = syscall(SYS_select, ends[0] + 1, &set, NULL, NULL, timeout ? &value : NULL);
    else if (WAY("poll")) ready = syscall(SYS_poll, polled, 2, ms);
    else if (WAY("epoll_wait")) ready = syscall(SYS_epoll_wait, epoll, &event, 1, ms);
#endif
    else if (WAY("pselect6")) ready = syscall(SYS_pselect6, ends[0] + 1, &set, NULL, NULL, timeout, NULL);
    else if (WAY("ppoll")) ready = syscall(SYS_ppoll, polled, 2, timeout, NULL, 0);
    else if (WAY("epoll_pwait")) ready = syscall(SYS_epoll_pwait, epoll, &event, 1, ms, NULL, 0);
    else if (WAY("epoll_pwait2")) ready = syscall(SYS_epoll_pwait2, epoll, &event, 1, timeout, NULL, 0);
    else return 2;
  }
  answer(NULL);
}
