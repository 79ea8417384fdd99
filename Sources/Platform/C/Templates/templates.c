// Written by Scripts/embed.
#include "templates.h"

static const unsigned char common_passwords_txt[] = {
#embed "../../../../Templates/common-passwords.txt"
};
static const unsigned char locales_ca_js[] = {
#embed "../../../../Templates/locales/ca.js"
};
static const unsigned char locales_es_js[] = {
#embed "../../../../Templates/locales/es.js"
};
static const unsigned char openapi_yaml[] = {
#embed "../../../../Templates/openapi.yaml"
};
static const unsigned char pages_alerts_html[] = {
#embed "../../../../Templates/pages/alerts.html"
};
static const unsigned char pages_answer_html[] = {
#embed "../../../../Templates/pages/answer.html"
};
static const unsigned char pages_console_html[] = {
#embed "../../../../Templates/pages/console.html"
};
static const unsigned char pages_embed_html[] = {
#embed "../../../../Templates/pages/embed.html"
};
static const unsigned char pages_frame_html[] = {
#embed "../../../../Templates/pages/frame.html"
};
static const unsigned char pages_link_html[] = {
#embed "../../../../Templates/pages/link.html"
};
static const unsigned char pages_reference_html[] = {
#embed "../../../../Templates/pages/reference.html"
};
static const unsigned char pages_screen_html[] = {
#embed "../../../../Templates/pages/screen.html"
};
static const unsigned char pages_search_html[] = {
#embed "../../../../Templates/pages/search.html"
};
static const unsigned char tocsin_yaml[] = {
#embed "../../../../Templates/tocsin.yaml"
};
static const unsigned char web_app_alert_sources_js[] = {
#embed "../../../../Templates/web/app/alert-sources.js"
};
static const unsigned char web_app_alerts_js[] = {
#embed "../../../../Templates/web/app/alerts.js"
};
static const unsigned char web_app_around_js[] = {
#embed "../../../../Templates/web/app/around.js"
};
static const unsigned char web_app_atlas_view_js[] = {
#embed "../../../../Templates/web/app/atlas-view.js"
};
static const unsigned char web_app_bundle_js[] = {
#embed "../../../../Templates/web/app/bundle.js"
};
static const unsigned char web_app_camera_js[] = {
#embed "../../../../Templates/web/app/camera.js"
};
static const unsigned char web_app_check_in_js[] = {
#embed "../../../../Templates/web/app/check-in.js"
};
static const unsigned char web_app_compass_js[] = {
#embed "../../../../Templates/web/app/compass.js"
};
static const unsigned char web_app_device_js[] = {
#embed "../../../../Templates/web/app/device.js"
};
static const unsigned char web_app_disasters_js[] = {
#embed "../../../../Templates/web/app/disasters.js"
};
static const unsigned char web_app_exits_js[] = {
#embed "../../../../Templates/web/app/exits.js"
};
static const unsigned char web_app_facing_js[] = {
#embed "../../../../Templates/web/app/facing.js"
};
static const unsigned char web_app_feedback_js[] = {
#embed "../../../../Templates/web/app/feedback.js"
};
static const unsigned char web_app_geodesy_js[] = {
#embed "../../../../Templates/web/app/geodesy.js"
};
static const unsigned char web_app_guide_pages_js[] = {
#embed "../../../../Templates/web/app/guide-pages.js"
};
static const unsigned char web_app_guide_js[] = {
#embed "../../../../Templates/web/app/guide.js"
};
static const unsigned char web_app_help_js[] = {
#embed "../../../../Templates/web/app/help.js"
};
static const unsigned char web_app_install_js[] = {
#embed "../../../../Templates/web/app/install.js"
};
static const unsigned char web_app_main_js[] = {
#embed "../../../../Templates/web/app/main.js"
};
static const unsigned char web_app_memory_js[] = {
#embed "../../../../Templates/web/app/memory.js"
};
static const unsigned char web_app_more_js[] = {
#embed "../../../../Templates/web/app/more.js"
};
static const unsigned char web_app_outbox_js[] = {
#embed "../../../../Templates/web/app/outbox.js"
};
static const unsigned char web_app_patient_js[] = {
#embed "../../../../Templates/web/app/patient.js"
};
static const unsigned char web_app_pin_map_js[] = {
#embed "../../../../Templates/web/app/pin-map.js"
};
static const unsigned char web_app_place_lines_js[] = {
#embed "../../../../Templates/web/app/place-lines.js"
};
static const unsigned char web_app_place_search_js[] = {
#embed "../../../../Templates/web/app/place-search.js"
};
static const unsigned char web_app_run_record_js[] = {
#embed "../../../../Templates/web/app/run-record.js"
};
static const unsigned char web_app_run_recorder_js[] = {
#embed "../../../../Templates/web/app/run-recorder.js"
};
static const unsigned char web_app_run_js[] = {
#embed "../../../../Templates/web/app/run.js"
};
static const unsigned char web_app_screen_js[] = {
#embed "../../../../Templates/web/app/screen.js"
};
static const unsigned char web_app_service_worker_js[] = {
#embed "../../../../Templates/web/app/service-worker.js"
};
static const unsigned char web_app_set_up_js[] = {
#embed "../../../../Templates/web/app/set-up.js"
};
static const unsigned char web_app_settings_js[] = {
#embed "../../../../Templates/web/app/settings.js"
};
static const unsigned char web_app_style_css[] = {
#embed "../../../../Templates/web/app/style.css"
};
static const unsigned char web_app_walking_js[] = {
#embed "../../../../Templates/web/app/walking.js"
};
static const unsigned char web_app_way_pages_js[] = {
#embed "../../../../Templates/web/app/way-pages.js"
};
static const unsigned char web_app_way_js[] = {
#embed "../../../../Templates/web/app/way.js"
};
static const unsigned char web_app_whereabouts_js[] = {
#embed "../../../../Templates/web/app/whereabouts.js"
};
static const unsigned char web_console_access_js[] = {
#embed "../../../../Templates/web/console/access.js"
};
static const unsigned char web_console_account_js[] = {
#embed "../../../../Templates/web/console/account.js"
};
static const unsigned char web_console_alert_actions_js[] = {
#embed "../../../../Templates/web/console/alert-actions.js"
};
static const unsigned char web_console_alert_changes_js[] = {
#embed "../../../../Templates/web/console/alert-changes.js"
};
static const unsigned char web_console_alert_endings_js[] = {
#embed "../../../../Templates/web/console/alert-endings.js"
};
static const unsigned char web_console_alert_outcomes_js[] = {
#embed "../../../../Templates/web/console/alert-outcomes.js"
};
static const unsigned char web_console_alert_parts_js[] = {
#embed "../../../../Templates/web/console/alert-parts.js"
};
static const unsigned char web_console_alert_sheet_js[] = {
#embed "../../../../Templates/web/console/alert-sheet.js"
};
static const unsigned char web_console_alerts_js[] = {
#embed "../../../../Templates/web/console/alerts.js"
};
static const unsigned char web_console_area_editor_js[] = {
#embed "../../../../Templates/web/console/area-editor.js"
};
static const unsigned char web_console_audience_picker_js[] = {
#embed "../../../../Templates/web/console/audience-picker.js"
};
static const unsigned char web_console_audit_words_js[] = {
#embed "../../../../Templates/web/console/audit-words.js"
};
static const unsigned char web_console_audit_js[] = {
#embed "../../../../Templates/web/console/audit.js"
};
static const unsigned char web_console_blanks_js[] = {
#embed "../../../../Templates/web/console/blanks.js"
};
static const unsigned char web_console_care_ladder_js[] = {
#embed "../../../../Templates/web/console/care-ladder.js"
};
static const unsigned char web_console_care_status_js[] = {
#embed "../../../../Templates/web/console/care-status.js"
};
static const unsigned char web_console_care_teams_js[] = {
#embed "../../../../Templates/web/console/care-teams.js"
};
static const unsigned char web_console_care_js[] = {
#embed "../../../../Templates/web/console/care.js"
};
static const unsigned char web_console_charts_js[] = {
#embed "../../../../Templates/web/console/charts.js"
};
static const unsigned char web_console_compose_fields_js[] = {
#embed "../../../../Templates/web/console/compose-fields.js"
};
static const unsigned char web_console_compose_js[] = {
#embed "../../../../Templates/web/console/compose.js"
};
static const unsigned char web_console_confirmation_js[] = {
#embed "../../../../Templates/web/console/confirmation.js"
};
static const unsigned char web_console_destinations_js[] = {
#embed "../../../../Templates/web/console/destinations.js"
};
static const unsigned char web_console_devices_js[] = {
#embed "../../../../Templates/web/console/devices.js"
};
static const unsigned char web_console_drafts_js[] = {
#embed "../../../../Templates/web/console/drafts.js"
};
static const unsigned char web_console_feedback_js[] = {
#embed "../../../../Templates/web/console/feedback.js"
};
static const unsigned char web_console_file_import_js[] = {
#embed "../../../../Templates/web/console/file-import.js"
};
static const unsigned char web_console_forecast_js[] = {
#embed "../../../../Templates/web/console/forecast.js"
};
static const unsigned char web_console_grants_js[] = {
#embed "../../../../Templates/web/console/grants.js"
};
static const unsigned char web_console_guide_editor_js[] = {
#embed "../../../../Templates/web/console/guide-editor.js"
};
static const unsigned char web_console_health_js[] = {
#embed "../../../../Templates/web/console/health.js"
};
static const unsigned char web_console_help_js[] = {
#embed "../../../../Templates/web/console/help.js"
};
static const unsigned char web_console_hours_js[] = {
#embed "../../../../Templates/web/console/hours.js"
};
static const unsigned char web_console_incident_js[] = {
#embed "../../../../Templates/web/console/incident.js"
};
static const unsigned char web_console_keys_js[] = {
#embed "../../../../Templates/web/console/keys.js"
};
static const unsigned char web_console_ladder_editor_js[] = {
#embed "../../../../Templates/web/console/ladder-editor.js"
};
static const unsigned char web_console_locked_roles_js[] = {
#embed "../../../../Templates/web/console/locked-roles.js"
};
static const unsigned char web_console_main_js[] = {
#embed "../../../../Templates/web/console/main.js"
};
static const unsigned char web_console_now_js[] = {
#embed "../../../../Templates/web/console/now.js"
};
static const unsigned char web_console_outing_js[] = {
#embed "../../../../Templates/web/console/outing.js"
};
static const unsigned char web_console_own_phone_js[] = {
#embed "../../../../Templates/web/console/own-phone.js"
};
static const unsigned char web_console_patient_history_js[] = {
#embed "../../../../Templates/web/console/patient-history.js"
};
static const unsigned char web_console_patient_now_js[] = {
#embed "../../../../Templates/web/console/patient-now.js"
};
static const unsigned char web_console_patient_places_js[] = {
#embed "../../../../Templates/web/console/patient-places.js"
};
static const unsigned char web_console_patient_setup_js[] = {
#embed "../../../../Templates/web/console/patient-setup.js"
};
static const unsigned char web_console_patient_js[] = {
#embed "../../../../Templates/web/console/patient.js"
};
static const unsigned char web_console_people_js[] = {
#embed "../../../../Templates/web/console/people.js"
};
static const unsigned char web_console_place_editor_js[] = {
#embed "../../../../Templates/web/console/place-editor.js"
};
static const unsigned char web_console_places_js[] = {
#embed "../../../../Templates/web/console/places.js"
};
static const unsigned char web_console_position_finder_js[] = {
#embed "../../../../Templates/web/console/position-finder.js"
};
static const unsigned char web_console_quiet_hours_js[] = {
#embed "../../../../Templates/web/console/quiet-hours.js"
};
static const unsigned char web_console_readiness_js[] = {
#embed "../../../../Templates/web/console/readiness.js"
};
static const unsigned char web_console_recipients_js[] = {
#embed "../../../../Templates/web/console/recipients.js"
};
static const unsigned char web_console_reports_js[] = {
#embed "../../../../Templates/web/console/reports.js"
};
static const unsigned char web_console_review_js[] = {
#embed "../../../../Templates/web/console/review.js"
};
static const unsigned char web_console_roll_call_js[] = {
#embed "../../../../Templates/web/console/roll-call.js"
};
static const unsigned char web_console_roster_import_js[] = {
#embed "../../../../Templates/web/console/roster-import.js"
};
static const unsigned char web_console_run_contacts_js[] = {
#embed "../../../../Templates/web/console/run-contacts.js"
};
static const unsigned char web_console_runs_js[] = {
#embed "../../../../Templates/web/console/runs.js"
};
static const unsigned char web_console_scenario_editor_js[] = {
#embed "../../../../Templates/web/console/scenario-editor.js"
};
static const unsigned char web_console_scenario_sending_js[] = {
#embed "../../../../Templates/web/console/scenario-sending.js"
};
static const unsigned char web_console_scenarios_js[] = {
#embed "../../../../Templates/web/console/scenarios.js"
};
static const unsigned char web_console_scope_js[] = {
#embed "../../../../Templates/web/console/scope.js"
};
static const unsigned char web_console_search_js[] = {
#embed "../../../../Templates/web/console/search.js"
};
static const unsigned char web_console_second_factor_setup_js[] = {
#embed "../../../../Templates/web/console/second-factor-setup.js"
};
static const unsigned char web_console_second_factor_js[] = {
#embed "../../../../Templates/web/console/second-factor.js"
};
static const unsigned char web_console_sections_js[] = {
#embed "../../../../Templates/web/console/sections.js"
};
static const unsigned char web_console_sender_parts_js[] = {
#embed "../../../../Templates/web/console/sender-parts.js"
};
static const unsigned char web_console_set_up_js[] = {
#embed "../../../../Templates/web/console/set-up.js"
};
static const unsigned char web_console_signs_js[] = {
#embed "../../../../Templates/web/console/signs.js"
};
static const unsigned char web_console_timeline_js[] = {
#embed "../../../../Templates/web/console/timeline.js"
};
static const unsigned char web_console_trackers_js[] = {
#embed "../../../../Templates/web/console/trackers.js"
};
static const unsigned char web_console_unconfirmed_devices_js[] = {
#embed "../../../../Templates/web/console/unconfirmed-devices.js"
};
static const unsigned char web_console_uses_js[] = {
#embed "../../../../Templates/web/console/uses.js"
};
static const unsigned char web_console_warning_words_js[] = {
#embed "../../../../Templates/web/console/warning-words.js"
};
static const unsigned char web_console_ways_js[] = {
#embed "../../../../Templates/web/console/ways.js"
};
static const unsigned char web_console_wording_editor_js[] = {
#embed "../../../../Templates/web/console/wording-editor.js"
};
static const unsigned char web_public_displays_css[] = {
#embed "../../../../Templates/web/public/displays.css"
};
static const unsigned char web_public_embed_js[] = {
#embed "../../../../Templates/web/public/embed.js"
};
static const unsigned char web_public_main_js[] = {
#embed "../../../../Templates/web/public/main.js"
};
static const unsigned char web_public_reference_css[] = {
#embed "../../../../Templates/web/public/reference.css"
};
static const unsigned char web_public_renewal_js[] = {
#embed "../../../../Templates/web/public/renewal.js"
};
static const unsigned char web_public_screen_js[] = {
#embed "../../../../Templates/web/public/screen.js"
};
static const unsigned char web_public_search_js[] = {
#embed "../../../../Templates/web/public/search.js"
};
static const unsigned char web_shared_api_types_js[] = {
#embed "../../../../Templates/web/shared/api-types.js"
};
static const unsigned char web_shared_api_js[] = {
#embed "../../../../Templates/web/shared/api.js"
};
static const unsigned char web_shared_attachments_js[] = {
#embed "../../../../Templates/web/shared/attachments.js"
};
static const unsigned char web_shared_browser_types_js[] = {
#embed "../../../../Templates/web/shared/browser-types.js"
};
static const unsigned char web_shared_clipboard_js[] = {
#embed "../../../../Templates/web/shared/clipboard.js"
};
static const unsigned char web_shared_credential_fields_js[] = {
#embed "../../../../Templates/web/shared/credential-fields.js"
};
static const unsigned char web_shared_dom_js[] = {
#embed "../../../../Templates/web/shared/dom.js"
};
static const unsigned char web_shared_files_js[] = {
#embed "../../../../Templates/web/shared/files.js"
};
static const unsigned char web_shared_format_js[] = {
#embed "../../../../Templates/web/shared/format.js"
};
static const unsigned char web_shared_forms_js[] = {
#embed "../../../../Templates/web/shared/forms.js"
};
static const unsigned char web_shared_icon_png[] = {
#embed "../../../../Templates/web/shared/icon.png"
};
static const unsigned char web_shared_icon_svg[] = {
#embed "../../../../Templates/web/shared/icon.svg"
};
static const unsigned char web_shared_language_js[] = {
#embed "../../../../Templates/web/shared/language.js"
};
static const unsigned char web_shared_map_js[] = {
#embed "../../../../Templates/web/shared/map.js"
};
static const unsigned char web_shared_me_js[] = {
#embed "../../../../Templates/web/shared/me.js"
};
static const unsigned char web_shared_messages_js[] = {
#embed "../../../../Templates/web/shared/messages.js"
};
static const unsigned char web_shared_names_js[] = {
#embed "../../../../Templates/web/shared/names.js"
};
static const unsigned char web_shared_place_names_js[] = {
#embed "../../../../Templates/web/shared/place-names.js"
};
static const unsigned char web_shared_position_js[] = {
#embed "../../../../Templates/web/shared/position.js"
};
static const unsigned char web_shared_refusal_words_js[] = {
#embed "../../../../Templates/web/shared/refusal-words.js"
};
static const unsigned char web_shared_run_figures_js[] = {
#embed "../../../../Templates/web/shared/run-figures.js"
};
static const unsigned char web_shared_sign_in_js[] = {
#embed "../../../../Templates/web/shared/sign-in.js"
};
static const unsigned char web_shared_sign_out_js[] = {
#embed "../../../../Templates/web/shared/sign-out.js"
};
static const unsigned char web_shared_site_js[] = {
#embed "../../../../Templates/web/shared/site.js"
};
static const unsigned char web_shared_style_css[] = {
#embed "../../../../Templates/web/shared/style.css"
};
static const unsigned char web_shared_test_alert_js[] = {
#embed "../../../../Templates/web/shared/test-alert.js"
};
static const unsigned char web_shared_topics_js[] = {
#embed "../../../../Templates/web/shared/topics.js"
};
static const unsigned char web_shared_views_js[] = {
#embed "../../../../Templates/web/shared/views.js"
};

#define ENTRY(name, bytes) {name, bytes, sizeof bytes}

static const embedded_template templates[] = {
    ENTRY("common-passwords.txt", common_passwords_txt),
    ENTRY("locales/ca.js", locales_ca_js),
    ENTRY("locales/es.js", locales_es_js),
    ENTRY("openapi.yaml", openapi_yaml),
    ENTRY("pages/alerts.html", pages_alerts_html),
    ENTRY("pages/answer.html", pages_answer_html),
    ENTRY("pages/console.html", pages_console_html),
    ENTRY("pages/embed.html", pages_embed_html),
    ENTRY("pages/frame.html", pages_frame_html),
    ENTRY("pages/link.html", pages_link_html),
    ENTRY("pages/reference.html", pages_reference_html),
    ENTRY("pages/screen.html", pages_screen_html),
    ENTRY("pages/search.html", pages_search_html),
    ENTRY("tocsin.yaml", tocsin_yaml),
    ENTRY("web/app/alert-sources.js", web_app_alert_sources_js),
    ENTRY("web/app/alerts.js", web_app_alerts_js),
    ENTRY("web/app/around.js", web_app_around_js),
    ENTRY("web/app/atlas-view.js", web_app_atlas_view_js),
    ENTRY("web/app/bundle.js", web_app_bundle_js),
    ENTRY("web/app/camera.js", web_app_camera_js),
    ENTRY("web/app/check-in.js", web_app_check_in_js),
    ENTRY("web/app/compass.js", web_app_compass_js),
    ENTRY("web/app/device.js", web_app_device_js),
    ENTRY("web/app/disasters.js", web_app_disasters_js),
    ENTRY("web/app/exits.js", web_app_exits_js),
    ENTRY("web/app/facing.js", web_app_facing_js),
    ENTRY("web/app/feedback.js", web_app_feedback_js),
    ENTRY("web/app/geodesy.js", web_app_geodesy_js),
    ENTRY("web/app/guide-pages.js", web_app_guide_pages_js),
    ENTRY("web/app/guide.js", web_app_guide_js),
    ENTRY("web/app/help.js", web_app_help_js),
    ENTRY("web/app/install.js", web_app_install_js),
    ENTRY("web/app/main.js", web_app_main_js),
    ENTRY("web/app/memory.js", web_app_memory_js),
    ENTRY("web/app/more.js", web_app_more_js),
    ENTRY("web/app/outbox.js", web_app_outbox_js),
    ENTRY("web/app/patient.js", web_app_patient_js),
    ENTRY("web/app/pin-map.js", web_app_pin_map_js),
    ENTRY("web/app/place-lines.js", web_app_place_lines_js),
    ENTRY("web/app/place-search.js", web_app_place_search_js),
    ENTRY("web/app/run-record.js", web_app_run_record_js),
    ENTRY("web/app/run-recorder.js", web_app_run_recorder_js),
    ENTRY("web/app/run.js", web_app_run_js),
    ENTRY("web/app/screen.js", web_app_screen_js),
    ENTRY("web/app/service-worker.js", web_app_service_worker_js),
    ENTRY("web/app/set-up.js", web_app_set_up_js),
    ENTRY("web/app/settings.js", web_app_settings_js),
    ENTRY("web/app/style.css", web_app_style_css),
    ENTRY("web/app/walking.js", web_app_walking_js),
    ENTRY("web/app/way-pages.js", web_app_way_pages_js),
    ENTRY("web/app/way.js", web_app_way_js),
    ENTRY("web/app/whereabouts.js", web_app_whereabouts_js),
    ENTRY("web/console/access.js", web_console_access_js),
    ENTRY("web/console/account.js", web_console_account_js),
    ENTRY("web/console/alert-actions.js", web_console_alert_actions_js),
    ENTRY("web/console/alert-changes.js", web_console_alert_changes_js),
    ENTRY("web/console/alert-endings.js", web_console_alert_endings_js),
    ENTRY("web/console/alert-outcomes.js", web_console_alert_outcomes_js),
    ENTRY("web/console/alert-parts.js", web_console_alert_parts_js),
    ENTRY("web/console/alert-sheet.js", web_console_alert_sheet_js),
    ENTRY("web/console/alerts.js", web_console_alerts_js),
    ENTRY("web/console/area-editor.js", web_console_area_editor_js),
    ENTRY("web/console/audience-picker.js", web_console_audience_picker_js),
    ENTRY("web/console/audit-words.js", web_console_audit_words_js),
    ENTRY("web/console/audit.js", web_console_audit_js),
    ENTRY("web/console/blanks.js", web_console_blanks_js),
    ENTRY("web/console/care-ladder.js", web_console_care_ladder_js),
    ENTRY("web/console/care-status.js", web_console_care_status_js),
    ENTRY("web/console/care-teams.js", web_console_care_teams_js),
    ENTRY("web/console/care.js", web_console_care_js),
    ENTRY("web/console/charts.js", web_console_charts_js),
    ENTRY("web/console/compose-fields.js", web_console_compose_fields_js),
    ENTRY("web/console/compose.js", web_console_compose_js),
    ENTRY("web/console/confirmation.js", web_console_confirmation_js),
    ENTRY("web/console/destinations.js", web_console_destinations_js),
    ENTRY("web/console/devices.js", web_console_devices_js),
    ENTRY("web/console/drafts.js", web_console_drafts_js),
    ENTRY("web/console/feedback.js", web_console_feedback_js),
    ENTRY("web/console/file-import.js", web_console_file_import_js),
    ENTRY("web/console/forecast.js", web_console_forecast_js),
    ENTRY("web/console/grants.js", web_console_grants_js),
    ENTRY("web/console/guide-editor.js", web_console_guide_editor_js),
    ENTRY("web/console/health.js", web_console_health_js),
    ENTRY("web/console/help.js", web_console_help_js),
    ENTRY("web/console/hours.js", web_console_hours_js),
    ENTRY("web/console/incident.js", web_console_incident_js),
    ENTRY("web/console/keys.js", web_console_keys_js),
    ENTRY("web/console/ladder-editor.js", web_console_ladder_editor_js),
    ENTRY("web/console/locked-roles.js", web_console_locked_roles_js),
    ENTRY("web/console/main.js", web_console_main_js),
    ENTRY("web/console/now.js", web_console_now_js),
    ENTRY("web/console/outing.js", web_console_outing_js),
    ENTRY("web/console/own-phone.js", web_console_own_phone_js),
    ENTRY("web/console/patient-history.js", web_console_patient_history_js),
    ENTRY("web/console/patient-now.js", web_console_patient_now_js),
    ENTRY("web/console/patient-places.js", web_console_patient_places_js),
    ENTRY("web/console/patient-setup.js", web_console_patient_setup_js),
    ENTRY("web/console/patient.js", web_console_patient_js),
    ENTRY("web/console/people.js", web_console_people_js),
    ENTRY("web/console/place-editor.js", web_console_place_editor_js),
    ENTRY("web/console/places.js", web_console_places_js),
    ENTRY("web/console/position-finder.js", web_console_position_finder_js),
    ENTRY("web/console/quiet-hours.js", web_console_quiet_hours_js),
    ENTRY("web/console/readiness.js", web_console_readiness_js),
    ENTRY("web/console/recipients.js", web_console_recipients_js),
    ENTRY("web/console/reports.js", web_console_reports_js),
    ENTRY("web/console/review.js", web_console_review_js),
    ENTRY("web/console/roll-call.js", web_console_roll_call_js),
    ENTRY("web/console/roster-import.js", web_console_roster_import_js),
    ENTRY("web/console/run-contacts.js", web_console_run_contacts_js),
    ENTRY("web/console/runs.js", web_console_runs_js),
    ENTRY("web/console/scenario-editor.js", web_console_scenario_editor_js),
    ENTRY("web/console/scenario-sending.js", web_console_scenario_sending_js),
    ENTRY("web/console/scenarios.js", web_console_scenarios_js),
    ENTRY("web/console/scope.js", web_console_scope_js),
    ENTRY("web/console/search.js", web_console_search_js),
    ENTRY("web/console/second-factor-setup.js", web_console_second_factor_setup_js),
    ENTRY("web/console/second-factor.js", web_console_second_factor_js),
    ENTRY("web/console/sections.js", web_console_sections_js),
    ENTRY("web/console/sender-parts.js", web_console_sender_parts_js),
    ENTRY("web/console/set-up.js", web_console_set_up_js),
    ENTRY("web/console/signs.js", web_console_signs_js),
    ENTRY("web/console/timeline.js", web_console_timeline_js),
    ENTRY("web/console/trackers.js", web_console_trackers_js),
    ENTRY("web/console/unconfirmed-devices.js", web_console_unconfirmed_devices_js),
    ENTRY("web/console/uses.js", web_console_uses_js),
    ENTRY("web/console/warning-words.js", web_console_warning_words_js),
    ENTRY("web/console/ways.js", web_console_ways_js),
    ENTRY("web/console/wording-editor.js", web_console_wording_editor_js),
    ENTRY("web/public/displays.css", web_public_displays_css),
    ENTRY("web/public/embed.js", web_public_embed_js),
    ENTRY("web/public/main.js", web_public_main_js),
    ENTRY("web/public/reference.css", web_public_reference_css),
    ENTRY("web/public/renewal.js", web_public_renewal_js),
    ENTRY("web/public/screen.js", web_public_screen_js),
    ENTRY("web/public/search.js", web_public_search_js),
    ENTRY("web/shared/api-types.js", web_shared_api_types_js),
    ENTRY("web/shared/api.js", web_shared_api_js),
    ENTRY("web/shared/attachments.js", web_shared_attachments_js),
    ENTRY("web/shared/browser-types.js", web_shared_browser_types_js),
    ENTRY("web/shared/clipboard.js", web_shared_clipboard_js),
    ENTRY("web/shared/credential-fields.js", web_shared_credential_fields_js),
    ENTRY("web/shared/dom.js", web_shared_dom_js),
    ENTRY("web/shared/files.js", web_shared_files_js),
    ENTRY("web/shared/format.js", web_shared_format_js),
    ENTRY("web/shared/forms.js", web_shared_forms_js),
    ENTRY("web/shared/icon.png", web_shared_icon_png),
    ENTRY("web/shared/icon.svg", web_shared_icon_svg),
    ENTRY("web/shared/language.js", web_shared_language_js),
    ENTRY("web/shared/map.js", web_shared_map_js),
    ENTRY("web/shared/me.js", web_shared_me_js),
    ENTRY("web/shared/messages.js", web_shared_messages_js),
    ENTRY("web/shared/names.js", web_shared_names_js),
    ENTRY("web/shared/place-names.js", web_shared_place_names_js),
    ENTRY("web/shared/position.js", web_shared_position_js),
    ENTRY("web/shared/refusal-words.js", web_shared_refusal_words_js),
    ENTRY("web/shared/run-figures.js", web_shared_run_figures_js),
    ENTRY("web/shared/sign-in.js", web_shared_sign_in_js),
    ENTRY("web/shared/sign-out.js", web_shared_sign_out_js),
    ENTRY("web/shared/site.js", web_shared_site_js),
    ENTRY("web/shared/style.css", web_shared_style_css),
    ENTRY("web/shared/test-alert.js", web_shared_test_alert_js),
    ENTRY("web/shared/topics.js", web_shared_topics_js),
    ENTRY("web/shared/views.js", web_shared_views_js),
};

const embedded_template *embedded_template_at(size_t index) {
  return index < sizeof templates / sizeof *templates ? &templates[index] : NULL;
}
