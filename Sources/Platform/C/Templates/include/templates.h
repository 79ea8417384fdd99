#include <stddef.h>

/// A file of the Templates folder, compiled into the program.
typedef struct {
  const char *name;
  const unsigned char *bytes;
  size_t size;
} embedded_template;

/// The file at `index`, or NULL past the last.
const embedded_template *embedded_template_at(size_t index);
