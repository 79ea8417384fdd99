paths:
  /:
    get: {operationId: getHomePage, summary: The latest public alerts, responses: {200: {description: HTML.}}}
  /alerts/{id}:
    get: {operationId: getAlertPage, summary: A public alert, responses: {200: {description: HTML.}}}
  /console:
    get: {operationId: getConsole, summary: The console for staff and caretakers, responses: {200: {description: HTML.}}}
  /app:
    get: {operationId: getWebApp, summary: The web app for residents, responses: {200: {description: HTML.}}}
  /app/manifest:
    get: {operationId: getWebAppManifest, summary: What makes the web app installable, responses: {200: {description: JSON.}}}
  /assets/{name}:
    get: {operationId: getAsset, summary: A script or a style of the pages, responses: {200: {description: The file.}}}
  /v1/templates:
    get: {operationId: listTemplates, summary: Saved alerts by name, responses: {200: [Template]}}
    post: {operationId: saveTemplate, summary: Save an alert or replace one of that name, body: Template, responses: {201: Template}}
  /v1/templates/{id}:
    delete: {operationId: removeTemplate, summary: Remove a template, responses: {204: {description: Removed.}}}
  /v1/alerts/export:
    get: {operationId: exportAlerts, summary: All alerts with their counts, responses: {200: {description: CSV.}}}
  /v1/alerts/{id}/reasons:
    get: {operationId: listReasons, summary: Why pushes failed or wait, responses: {200: [Reason]}}
  /v1/alerts/{id}/reach:
    get: {operationId: getReach, summary: How many devices match its audience now, responses: {200: DryRun}}
  /v1/devices:
    get:
      operationId: listDevices
      summary: Devices, newest first
      query: {search: {type: string, description: "An id, a whole token or a topic."}}
      responses: {200: [Device]}
  /v1/devices/{id}/deliveries:
    get:
      operationId: listDeviceOutcomes
      summary: A device's alerts with `outcome` and `reason`, but for area alerts and personal ones
      responses: {200: [Notice]}
components:
  schemas:
    Template:
      type: object
      required: [name, alert]
      properties:
        id: {type: string, readOnly: true}
        name: {type: string, maxLength: 100}
        alert: {type: object, description: "An alert as it is published, with or without its audience."}
    Reason: {type: object, properties: {reason: {type: string}, devices: {type: integer}}}
    Approval: {type: object, properties: {revision: {type: integer, description: The one that was read. 409 if there is a newer.}}}
