#include "phone_numbers.h"

#include <phonenumbers/phonenumberutil.h>

#include <cstdio>
#include <string>

using i18n::phonenumbers::PhoneNumber;
using i18n::phonenumbers::PhoneNumberUtil;

bool phone_number_parse(const char *text, const char *region, phone_number_facts *facts) {
  const PhoneNumberUtil &library = *PhoneNumberUtil::GetInstance();
  PhoneNumber number;
  if (library.Parse(text, region, &number) != PhoneNumberUtil::NO_PARSING_ERROR) return false;
  // A number that can only be dialled within its town is of no use to a gateway.
  if (library.IsPossibleNumberWithReason(number) != PhoneNumberUtil::IS_POSSIBLE) return false;

  std::string e164;
  library.Format(number, PhoneNumberUtil::E164, &e164);
  std::snprintf(facts->e164, sizeof facts->e164, "%s", e164.c_str());
  std::string country;
  library.GetRegionCodeForNumber(number, &country);
  std::snprintf(facts->region, sizeof facts->region, "%s", country.c_str());

  const PhoneNumberUtil::PhoneNumberType type = library.GetNumberType(number);
  facts->is_landline = type == PhoneNumberUtil::FIXED_LINE;
  facts->is_premium_rate = type == PhoneNumberUtil::PREMIUM_RATE || type == PhoneNumberUtil::SHARED_COST;
  facts->has_extension = number.has_extension();
  return true;
}

bool phone_region_exists(const char *region) {
  return PhoneNumberUtil::GetInstance()->GetCountryCodeForRegion(region) != 0;
}
