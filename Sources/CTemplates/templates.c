// Written by Scripts/embed.
#include "templates.h"

static const unsigned char openapi_alerts_yaml[] = {
#embed "../../Templates/openapi/alerts.yaml"
};
static const unsigned char openapi_api_yaml[] = {
#embed "../../Templates/openapi/api.yaml"
};
static const unsigned char openapi_areas_yaml[] = {
#embed "../../Templates/openapi/areas.yaml"
};
static const unsigned char openapi_care_yaml[] = {
#embed "../../Templates/openapi/care.yaml"
};
static const unsigned char openapi_devices_yaml[] = {
#embed "../../Templates/openapi/devices.yaml"
};
static const unsigned char openapi_people_yaml[] = {
#embed "../../Templates/openapi/people.yaml"
};
static const unsigned char pages_link_html[] = {
#embed "../../Templates/pages/link.html"
};
static const unsigned char phrases_yaml[] = {
#embed "../../Templates/phrases.yaml"
};
static const unsigned char tocsin_yaml[] = {
#embed "../../Templates/tocsin.yaml"
};

#define ENTRY(name, bytes) {name, bytes, sizeof bytes}

static const embedded_template templates[] = {
    ENTRY("openapi/alerts.yaml", openapi_alerts_yaml),
    ENTRY("openapi/api.yaml", openapi_api_yaml),
    ENTRY("openapi/areas.yaml", openapi_areas_yaml),
    ENTRY("openapi/care.yaml", openapi_care_yaml),
    ENTRY("openapi/devices.yaml", openapi_devices_yaml),
    ENTRY("openapi/people.yaml", openapi_people_yaml),
    ENTRY("pages/link.html", pages_link_html),
    ENTRY("phrases.yaml", phrases_yaml),
    ENTRY("tocsin.yaml", tocsin_yaml),
};

const embedded_template *embedded_template_at(size_t index) {
  return index < sizeof templates / sizeof *templates ? &templates[index] : NULL;
}
