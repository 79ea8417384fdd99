openapi: 3.1.0
info:
  title: Tocsin
  summary: A self-hosted alert gateway.
  description: >-
    Send `Authorization: Bearer …` with an API key, a session token or a device's secret.
    Ids are opaque. Times are RFC 3339, with any offset in and UTC out. An unknown field in a body is refused.
    A 2xx answer to a write means that it is on disk. Answers may gain fields, and enumerations may grow.
  license: {name: MIT, identifier: MIT}
tag: {name: Server, description: "Health, metrics and this description."}
paths:
  /healthz:
    get: {operationId: getHealth, summary: Whether the process serves, responses: {200: Probe}}
  /readyz:
    get:
      operationId: getReadiness
      summary: Whether it can take alerts
      responses: {200: Probe, 503: {$ref: "#/components/responses/Problem"}}
  /openapi.json:
    get: {operationId: getDescription, summary: This document, responses: {200: AnyObject}}
  /reference:
    get: {operationId: getReference, summary: This document as a page, responses: {200: text/html}}
  /metrics:
    get: {operationId: getMetrics, summary: Metrics for Prometheus, responses: {200: text/plain}}
  /v1/status:
    get: {operationId: getStatus, summary: The state of the store and of each channel, responses: {200: Status}}
components:
  securitySchemes:
    bearer: {type: http, scheme: bearer, description: "An API key, a session token or a device's secret."}
  responses:
    Problem:
      description: A refusal, as in RFC 9457.
      content: {application/problem+json: {schema: {$ref: Problem}}}
  schemas:
    Time: {type: string, format: date-time}
    Priority: {type: integer, minimum: 0, maximum: 5, description: 5 is the most urgent.}
    Role: {enum: [admin, publisher, responder]}
    Problem:
      type: object
      required: [status, code, detail]
      properties:
        title: {type: string}
        status: {type: integer}
        code: {type: string, description: "Stable, for programs."}
        detail: {type: string, description: The field and the cure.}
    Status:
      type: object
      properties:
        state: {enum: [ok, degraded]}
        version: {type: string}
        started_at: {$ref: Time}
        warnings:
          type: array
          description: Each way in which someone would go untold.
          items: {type: object, required: [code, text], properties: {code: {type: string, examples: [no_responder]}, text: {type: string}}}
        store:
          type: object
          properties: {kind: {enum: [sqlite, postgres]}, state: {enum: [ok, unavailable]}, error: {type: [string, "null"]}}
        channels: {type: array, items: {$ref: ChannelStatus}}
    ChannelStatus:
      type: object
      properties:
        app: {type: string}
        platform: {$ref: Platform}
        environment: {$ref: Environment}
        state: {enum: [ok, idle, parked, failing]}
        error: {type: [string, "null"], description: "Why it is parked, with the cure."}
        warning: {type: [string, "null"]}
        last_error: {type: [string, "null"]}
        last_error_at: {type: [string, "null"], format: date-time}
        connections: {type: integer}
        in_flight: {type: integer}
        queued: {type: array, items: {type: integer}, description: Pushes that wait at each priority from 0 to 5.}
        accepted: {type: integer}
        failed: {type: integer}
        retried: {type: integer}
    Probe: {required: all, properties: {status: {type: string}}}
    AnyObject: {type: object, description: "An object whose members are someone else's, such as a tool's or a publisher's."}
    Whole: {description: A list that has one page., properties: {next: {type: [string, "null"], description: Always null.}}}
