// swift-format-ignore-file

extension DevicesFeature {
  package static let openAPI = #"""
    tag: {name: Devices, description: "Registration, positions, topics and each device's alerts."}
    paths:
      /v1/devices:
        post:
          operationId: registerDevice
          summary: Register a device. A known token answers 200 with the same id
          body: Registration
          responses: {200: Registered, 201: Registered}
        get:
          operationId: listDevices
          summary: Devices, newest first
          query: {search: {type: string, description: "An id, a whole token or a topic."}}
          responses: {200: [Device]}
      /v1/devices/{id}:
        get: {operationId: getDevice, summary: A device without its token, responses: {200: Device}}
        patch:
          operationId: changeDevice
          summary: Change a device. Only its own secret can change the token
          body: DeviceChange
          responses: {200: Device}
        delete: {operationId: removeDevice, summary: Remove a device, responses: {204: {description: Removed.}}}
      /v1/devices/{id}/alerts:
        get: {operationId: listNotices, summary: The alerts sent to a device in its language, responses: {200: [Notice]}}
      /v1/devices/import:
        post:
          operationId: importDevices
          summary: Load devices from CSV or JSON Lines
          query:
            app: {type: string, description: For rows that name none.}
            environment: {$ref: Environment}
            charset: {$ref: Charset}
            layer: {$ref: Layer}
          upload: "CSV, JSON Lines or another format."
          responses: {200: ImportReport}
      /v1/devices/export:
        get:
          operationId: exportDevices
          summary: All devices with their tokens, and without positions
          query: {format: {enum: [csv, jsonl]}}
          responses: {200: text/csv application/jsonl}
      /v1/devices/{id}/deliveries:
        get:
          operationId: listDeviceOutcomes
          summary: A device's alerts with `outcome` and `reason`, but for area alerts and personal ones
          responses: {200: [DeviceOutcome]}
      /v1/devices/{id}/locations:
        post:
          operationId: reportFixes
          summary: Report a fix, or up to 1,000
          requestBody:
            required: true
            content: {application/json: {schema: {oneOf: [{$ref: Fix}, {type: array, items: {$ref: Fix}}]}}}
          responses: {204: {description: "Stored, or dropped as late or as noise."}}
        delete: {operationId: forgetFix, summary: Forget the latest fix, responses: {204: {description: Forgotten.}}}
      /v1/devices/{id}/spots:
        put: {operationId: setSpots, summary: Replace the watched spots, body: Spots, responses: {204: {description: Stored.}}}
      /v1/topics:
        get: {operationId: listTopics, summary: "The topics, the largest first", responses: {200: [Topic]}}
      /v1/topics/{name}:
        put: {operationId: restrictTopic, summary: Restrict a topic or open it, body: Topic, responses: {200: Topic}}
      /v1/topics/{name}/titles:
        put: {operationId: setTopicTitles, summary: What readers see in place of its name, body: Titles, responses: {204: {description: Saved.}}}
      /v1/topic-titles:
        get: {operationId: listTopicTitles, summary: "Each `name` with its `titles`. Anyone gets those that the web app offers", responses: {200: TopicTitles}}
    components:
      schemas:
        Titles: {type: object, description: By language tag., maxProperties: 50, additionalProperties: {type: string, maxLength: 200}}
        Platform: {enum: [apns, fcm, webpush, tracker]}
        Environment: {enum: [production, sandbox]}
        Topics: {type: array, maxItems: 100, items: {type: string, maxLength: 128}}
        DeviceChange:
          type: object
          properties:
            token: {type: string}
            subscription: {type: object, description: "For Web Push, what the browser gives."}
            environment: {$ref: Environment}
            language: {type: [string, "null"], examples: [es-MX]}
            topics: {$ref: Topics}
        Registration:
          extends: [DeviceChange]
          required: [platform]
          properties:
            app: {type: string, description: Needed where there are several.}
            platform: {$ref: Platform}
            location: {$ref: Fix}
            person: {type: string, description: "Someone in your care, or a backend's person."}
        Registered:
          type: object
          required: [id, secret]
          properties: {id: {type: string}, secret: {type: string}}
        Device:
          required: [id, app, platform, environment, topics, state, registered_at]
          properties:
            id: {type: string}
            app: {type: string}
            platform: {$ref: Platform}
            environment: {$ref: Environment}
            language: {type: [string, "null"]}
            topics: {$ref: Topics}
            state: {enum: [active, suspended, gone, direct]}
            registered_at: {$ref: Time}
            person: {type: [string, "null"]}
        Charset: {type: string, description: "The file's encoding, if it is not Unicode or Windows-1252.", examples: [Shift_JIS]}
        Layer: {type: string, description: The sheet or the layer of a file that has several.}
        FileReading:
          type: object
          properties:
            encoding: {type: string, description: What the file was read as.}
            ignored_columns: {type: array, items: {type: string}}
            notes: {type: array, items: {type: string}, description: What was assumed or left out.}
        ImportReport:
          type: object
          extends: [FileReading]
          properties:
            imported: {type: integer}
            rejected:
              type: array
              maxItems: 10000
              items: {$ref: Rejection}
            rejected_count: {type: integer}
        Point:
          type: object
          required: [lat, lon]
          properties: {lat: {type: number, minimum: -90, maximum: 90}, lon: {type: number, minimum: -180, maximum: 180}}
        Spots: {type: array, maxItems: 5, items: {$ref: Point}}
        Fix:
          extends: [Point]
          properties:
            accuracy: {type: number, description: A radius in metres.}
            time: {$ref: Time}
            altitude: {type: number}
            speed: {type: number, description: m/s}
            heading: {type: number}
            battery: {type: number, description: Per cent.}
        Topic:
          type: object
          required: [restricted]
          properties: {name: {type: string, readOnly: true}, restricted: {type: boolean}, devices: {type: integer, readOnly: true}, people: {$ref: Coverage}}
        Coverage:
          type: object
          readOnly: true
          description: How many people can be reached by each way, and by none.
          properties: {total: {type: integer}, push: {type: integer}, email: {type: integer}, sms: {type: integer}, voice: {type: integer}, unreachable: {type: integer}}
        TopicTitles:
          extends: [Whole]
          required: all
          properties: {items: {type: array, items: {required: all, properties: {name: {type: string}, titles: {$ref: Titles}}}}}
        DeviceOutcome: {extends: [Notice], properties: {outcome: {$ref: Outcome}, reason: {type: [string, "null"]}}}
        Rejection:
          description: A row of a file that was not taken.
          properties: {line: {type: integer}, reason: {type: string}}
    """#
}
