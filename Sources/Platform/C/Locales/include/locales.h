#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/// The parts of a language tag. Each text ends in a zero byte.
typedef struct {
  char language[12];
  char script[6];
  char region[4];
} locale_parts;

/// Reads a tag with ICU, which replaces old codes such as `iw` by today's. `written` gets the parts that the tag has,
/// and `likely` also the script and the region that it most likely means. False if ICU cannot read the tag.
bool locale_parse(const char *tag, locale_parts *written, locale_parts *likely);

#ifdef __cplusplus
}
#endif
