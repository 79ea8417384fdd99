#define _GNU_SOURCE
#include "confinement.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <seccomp.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

struct launch {
  char *const *arguments;
  char *const *environment;
  const char *output;
  const char *errors;
  pid_t child;
  /// An errno, or 0.
  int failure;
};

/// The filter holds for the calling thread and for the programs that it starts. It returns an errno, or 0.
static int forbid_sockets(void) {
  scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
  if (filter == NULL) return ENOMEM;
  int result = seccomp_rule_add(filter, SCMP_ACT_ERRNO(EACCES), SCMP_SYS(socket), 0);
  if (result == 0) result = seccomp_load(filter);
  seccomp_release(filter);
  return -result;
}

static int spawn(struct launch *launch) {
  const int new_file = O_WRONLY | O_CREAT | O_TRUNC;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, launch->output, new_file, 0600);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, launch->errors, new_file, 0600);
  posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);

  // The server blocks and ignores signals, and the child must do neither.
  sigset_t none, all;
  sigemptyset(&none);
  sigfillset(&all);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

  int failure =
      posix_spawn(&launch->child, launch->arguments[0], &actions, &attributes, launch->arguments, launch->environment);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return failure;
}

/// A filter cannot be taken off again, so it gets a thread of its own.
static void *launch_confined(void *context) {
  struct launch *launch = context;
  launch->failure = forbid_sockets();
  if (launch->failure == 0) launch->failure = spawn(launch);
  return NULL;
}

int run_without_network(char *const *arguments, char *const *environment, const char *output, const char *errors) {
  struct launch launch = {.arguments = arguments, .environment = environment, .output = output, .errors = errors};
  pthread_t thread;
  int failure = pthread_create(&thread, NULL, launch_confined, &launch);
  if (failure != 0) return -failure;
  pthread_join(thread, NULL);
  if (launch.failure != 0) return -launch.failure;

  int status;
  while (waitpid(launch.child, &status, 0) < 0) {
    if (errno != EINTR) return -errno;
  }
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
