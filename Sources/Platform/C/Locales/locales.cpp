#include "locales.h"

#include <cstdio>
#include <unicode/locid.h>

static void copy_parts(const icu::Locale &locale, locale_parts *parts) {
  std::snprintf(parts->language, sizeof parts->language, "%s", locale.getLanguage());
  std::snprintf(parts->script, sizeof parts->script, "%s", locale.getScript());
  std::snprintf(parts->region, sizeof parts->region, "%s", locale.getCountry());
}

bool locale_parse(const char *tag, locale_parts *written, locale_parts *likely) {
  UErrorCode status = U_ZERO_ERROR;
  icu::Locale locale = icu::Locale::forLanguageTag(tag, status);
  locale.canonicalize(status);
  copy_parts(locale, written);
  locale.addLikelySubtags(status);
  copy_parts(locale, likely);
  return U_SUCCESS(status);
}
