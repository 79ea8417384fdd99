#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/// What libphonenumber knows of one number. Both texts end in a zero byte.
typedef struct {
  char e164[24];
  /// The code of its country, such as ES, or ZZ if the number belongs to none.
  char region[4];
  bool is_landline;
  bool is_premium_rate;
  bool has_extension;
} phone_number_facts;

/// False unless the text is a whole number of a length that its country uses. `region` is the country of a number that
/// names none, or ZZ.
bool phone_number_parse(const char *text, const char *region, phone_number_facts *facts);

bool phone_region_exists(const char *region);

#ifdef __cplusplus
}
#endif
