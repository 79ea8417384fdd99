#include "templates.h"

#define ENTRY(name, bytes) {name, bytes, sizeof bytes}

static const unsigned char configuration[] = {
#embed "../../Templates/tocsin.yaml"
};
static const unsigned char openapi[] = {
#embed "../../Templates/openapi.yaml"
};

static const embedded_template templates[] = {
    ENTRY("tocsin.yaml", configuration),
    ENTRY("openapi.yaml", openapi),
};

const embedded_template *embedded_template_at(size_t index) {
  return index < sizeof templates / sizeof *templates ? &templates[index] : NULL;
}
