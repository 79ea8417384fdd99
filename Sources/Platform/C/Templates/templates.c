// Written by Scripts/embed.
#include "templates.h"

static const unsigned char assets_access_js[] = {
#embed "../../../../Templates/assets/access.js"
};
static const unsigned char assets_account_js[] = {
#embed "../../../../Templates/assets/account.js"
};
static const unsigned char assets_alert_parts_js[] = {
#embed "../../../../Templates/assets/alert-parts.js"
};
static const unsigned char assets_alerts_js[] = {
#embed "../../../../Templates/assets/alerts.js"
};
static const unsigned char assets_app_check_in_js[] = {
#embed "../../../../Templates/assets/app-check-in.js"
};
static const unsigned char assets_app_device_js[] = {
#embed "../../../../Templates/assets/app-device.js"
};
static const unsigned char assets_app_help_js[] = {
#embed "../../../../Templates/assets/app-help.js"
};
static const unsigned char assets_app_places_js[] = {
#embed "../../../../Templates/assets/app-places.js"
};
static const unsigned char assets_app_run_js[] = {
#embed "../../../../Templates/assets/app-run.js"
};
static const unsigned char assets_app_settings_js[] = {
#embed "../../../../Templates/assets/app-settings.js"
};
static const unsigned char assets_app_js[] = {
#embed "../../../../Templates/assets/app.js"
};
static const unsigned char assets_area_editor_js[] = {
#embed "../../../../Templates/assets/area-editor.js"
};
static const unsigned char assets_audience_picker_js[] = {
#embed "../../../../Templates/assets/audience-picker.js"
};
static const unsigned char assets_care_js[] = {
#embed "../../../../Templates/assets/care.js"
};
static const unsigned char assets_charts_js[] = {
#embed "../../../../Templates/assets/charts.js"
};
static const unsigned char assets_compose_js[] = {
#embed "../../../../Templates/assets/compose.js"
};
static const unsigned char assets_console_js[] = {
#embed "../../../../Templates/assets/console.js"
};
static const unsigned char assets_data_js[] = {
#embed "../../../../Templates/assets/data.js"
};
static const unsigned char assets_devices_js[] = {
#embed "../../../../Templates/assets/devices.js"
};
static const unsigned char assets_dom_js[] = {
#embed "../../../../Templates/assets/dom.js"
};
static const unsigned char assets_files_js[] = {
#embed "../../../../Templates/assets/files.js"
};
static const unsigned char assets_guide_editor_js[] = {
#embed "../../../../Templates/assets/guide-editor.js"
};
static const unsigned char assets_guide_js[] = {
#embed "../../../../Templates/assets/guide.js"
};
static const unsigned char assets_health_js[] = {
#embed "../../../../Templates/assets/health.js"
};
static const unsigned char assets_icon_png[] = {
#embed "../../../../Templates/assets/icon.png"
};
static const unsigned char assets_icon_svg[] = {
#embed "../../../../Templates/assets/icon.svg"
};
static const unsigned char assets_language_js[] = {
#embed "../../../../Templates/assets/language.js"
};
static const unsigned char assets_map_js[] = {
#embed "../../../../Templates/assets/map.js"
};
static const unsigned char assets_messages_js[] = {
#embed "../../../../Templates/assets/messages.js"
};
static const unsigned char assets_patient_history_js[] = {
#embed "../../../../Templates/assets/patient-history.js"
};
static const unsigned char assets_patient_places_js[] = {
#embed "../../../../Templates/assets/patient-places.js"
};
static const unsigned char assets_patient_setup_js[] = {
#embed "../../../../Templates/assets/patient-setup.js"
};
static const unsigned char assets_patient_js[] = {
#embed "../../../../Templates/assets/patient.js"
};
static const unsigned char assets_place_parts_js[] = {
#embed "../../../../Templates/assets/place-parts.js"
};
static const unsigned char assets_places_js[] = {
#embed "../../../../Templates/assets/places.js"
};
static const unsigned char assets_public_js[] = {
#embed "../../../../Templates/assets/public.js"
};
static const unsigned char assets_responders_js[] = {
#embed "../../../../Templates/assets/responders.js"
};
static const unsigned char assets_review_js[] = {
#embed "../../../../Templates/assets/review.js"
};
static const unsigned char assets_runs_js[] = {
#embed "../../../../Templates/assets/runs.js"
};
static const unsigned char assets_service_worker_js[] = {
#embed "../../../../Templates/assets/service-worker.js"
};
static const unsigned char assets_style_css[] = {
#embed "../../../../Templates/assets/style.css"
};
static const unsigned char assets_words_places_js[] = {
#embed "../../../../Templates/assets/words-places.js"
};
static const unsigned char assets_words_js[] = {
#embed "../../../../Templates/assets/words.js"
};
static const unsigned char openapi_alerts_yaml[] = {
#embed "../../../../Templates/openapi/alerts.yaml"
};
static const unsigned char openapi_api_yaml[] = {
#embed "../../../../Templates/openapi/api.yaml"
};
static const unsigned char openapi_areas_yaml[] = {
#embed "../../../../Templates/openapi/areas.yaml"
};
static const unsigned char openapi_care_yaml[] = {
#embed "../../../../Templates/openapi/care.yaml"
};
static const unsigned char openapi_check_in_yaml[] = {
#embed "../../../../Templates/openapi/check-in.yaml"
};
static const unsigned char openapi_console_yaml[] = {
#embed "../../../../Templates/openapi/console.yaml"
};
static const unsigned char openapi_devices_yaml[] = {
#embed "../../../../Templates/openapi/devices.yaml"
};
static const unsigned char openapi_migrants_yaml[] = {
#embed "../../../../Templates/openapi/migrants.yaml"
};
static const unsigned char openapi_people_yaml[] = {
#embed "../../../../Templates/openapi/people.yaml"
};
static const unsigned char openapi_places_yaml[] = {
#embed "../../../../Templates/openapi/places.yaml"
};
static const unsigned char openapi_runs_yaml[] = {
#embed "../../../../Templates/openapi/runs.yaml"
};
static const unsigned char pages_alerts_html[] = {
#embed "../../../../Templates/pages/alerts.html"
};
static const unsigned char pages_console_html[] = {
#embed "../../../../Templates/pages/console.html"
};
static const unsigned char pages_frame_html[] = {
#embed "../../../../Templates/pages/frame.html"
};
static const unsigned char pages_link_html[] = {
#embed "../../../../Templates/pages/link.html"
};
static const unsigned char phrases_yaml[] = {
#embed "../../../../Templates/phrases.yaml"
};
static const unsigned char tocsin_yaml[] = {
#embed "../../../../Templates/tocsin.yaml"
};

#define ENTRY(name, bytes) {name, bytes, sizeof bytes}

static const embedded_template templates[] = {
    ENTRY("assets/access.js", assets_access_js),
    ENTRY("assets/account.js", assets_account_js),
    ENTRY("assets/alert-parts.js", assets_alert_parts_js),
    ENTRY("assets/alerts.js", assets_alerts_js),
    ENTRY("assets/app-check-in.js", assets_app_check_in_js),
    ENTRY("assets/app-device.js", assets_app_device_js),
    ENTRY("assets/app-help.js", assets_app_help_js),
    ENTRY("assets/app-places.js", assets_app_places_js),
    ENTRY("assets/app-run.js", assets_app_run_js),
    ENTRY("assets/app-settings.js", assets_app_settings_js),
    ENTRY("assets/app.js", assets_app_js),
    ENTRY("assets/area-editor.js", assets_area_editor_js),
    ENTRY("assets/audience-picker.js", assets_audience_picker_js),
    ENTRY("assets/care.js", assets_care_js),
    ENTRY("assets/charts.js", assets_charts_js),
    ENTRY("assets/compose.js", assets_compose_js),
    ENTRY("assets/console.js", assets_console_js),
    ENTRY("assets/data.js", assets_data_js),
    ENTRY("assets/devices.js", assets_devices_js),
    ENTRY("assets/dom.js", assets_dom_js),
    ENTRY("assets/files.js", assets_files_js),
    ENTRY("assets/guide-editor.js", assets_guide_editor_js),
    ENTRY("assets/guide.js", assets_guide_js),
    ENTRY("assets/health.js", assets_health_js),
    ENTRY("assets/icon.png", assets_icon_png),
    ENTRY("assets/icon.svg", assets_icon_svg),
    ENTRY("assets/language.js", assets_language_js),
    ENTRY("assets/map.js", assets_map_js),
    ENTRY("assets/messages.js", assets_messages_js),
    ENTRY("assets/patient-history.js", assets_patient_history_js),
    ENTRY("assets/patient-places.js", assets_patient_places_js),
    ENTRY("assets/patient-setup.js", assets_patient_setup_js),
    ENTRY("assets/patient.js", assets_patient_js),
    ENTRY("assets/place-parts.js", assets_place_parts_js),
    ENTRY("assets/places.js", assets_places_js),
    ENTRY("assets/public.js", assets_public_js),
    ENTRY("assets/responders.js", assets_responders_js),
    ENTRY("assets/review.js", assets_review_js),
    ENTRY("assets/runs.js", assets_runs_js),
    ENTRY("assets/service-worker.js", assets_service_worker_js),
    ENTRY("assets/style.css", assets_style_css),
    ENTRY("assets/words-places.js", assets_words_places_js),
    ENTRY("assets/words.js", assets_words_js),
    ENTRY("openapi/alerts.yaml", openapi_alerts_yaml),
    ENTRY("openapi/api.yaml", openapi_api_yaml),
    ENTRY("openapi/areas.yaml", openapi_areas_yaml),
    ENTRY("openapi/care.yaml", openapi_care_yaml),
    ENTRY("openapi/check-in.yaml", openapi_check_in_yaml),
    ENTRY("openapi/console.yaml", openapi_console_yaml),
    ENTRY("openapi/devices.yaml", openapi_devices_yaml),
    ENTRY("openapi/migrants.yaml", openapi_migrants_yaml),
    ENTRY("openapi/people.yaml", openapi_people_yaml),
    ENTRY("openapi/places.yaml", openapi_places_yaml),
    ENTRY("openapi/runs.yaml", openapi_runs_yaml),
    ENTRY("pages/alerts.html", pages_alerts_html),
    ENTRY("pages/console.html", pages_console_html),
    ENTRY("pages/frame.html", pages_frame_html),
    ENTRY("pages/link.html", pages_link_html),
    ENTRY("phrases.yaml", phrases_yaml),
    ENTRY("tocsin.yaml", tocsin_yaml),
};

const embedded_template *embedded_template_at(size_t index) {
  return index < sizeof templates / sizeof *templates ? &templates[index] : NULL;
}
