/// Runs a program that can open no socket and inherits no descriptor, and waits for it. `arguments[0]` is its path. Its
/// standard output and its standard error go to new files.
///
/// Returns its exit status, or 128 and the number of the signal that ended it, or a negative errno if it did not start.
int run_without_network(char *const *arguments, char *const *environment, const char *output, const char *errors);
