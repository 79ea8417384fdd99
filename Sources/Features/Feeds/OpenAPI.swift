// swift-format-ignore-file

extension FeedsFeature {
  package static let openAPI = #"""
    tag: {name: Feeds, description: "Zones, official warnings and CAP."}
    paths:
      /v1/alerts/{id}/area:
        get:
          operationId: getAlertArea
          summary: The area of a public alert, or for a publisher of any
          responses: {200: Shapes}
      /v1/zones/import:
        post:
          operationId: importZones
          summary: Load or replace the zones in a file of features
          query:
            scheme: {type: string, required: true, examples: [UGC]}
            code: {type: string, description: "The property with a zone's code, or a pattern of them.", examples: ["{STATE}Z{ZONE}"]}
            title: {type: string, description: The same for its title. The default is `name`.}
            charset: {$ref: Charset}
            layer: {$ref: Layer}
            dry_run: {type: boolean}
          upload: "GeoJSON or another format."
          responses: {200: ZoneReport}
      /v1/zones/outlines:
        get: {operationId: listZoneOutlines, summary: "The site's own zones with their `outline`, for a map", responses: {200: [Zone]}}
      /v1/zones:
        get: {operationId: listZones, summary: The named zones, query: {search: {type: string}}, responses: {200: [Zone]}}
      /v1/zones/{scheme}/{code}:
        put:
          operationId: putZone
          summary: Load or replace a zone
          query: {title: {type: string}}
          body: Area
          responses: {200: Zone, 201: Zone}
        get: {operationId: getZone, summary: The shape of a zone, responses: {200: Shapes}}
        delete: {operationId: removeZone, summary: Remove a zone, responses: {204: {description: Removed.}}}
      /v1/ingest:
        post:
          operationId: ingest
          summary: Take any document that a feed may hold
          query:
            dry_run: {type: boolean, description: Change nothing and follow no link.}
            at: {$ref: Time}
            feed: {type: string, description: Apply the rules of this feed.}
          upload: "CAP, Atom, RSS or GeoJSON."
          responses: {200: Findings}
      /v1/events:
        get:
          operationId: listEvents
          summary: Live events from official sources
          query: {state: {enum: [alerted, unplaced, ignored]}}
          responses: {200: [Event]}
      /v1/events/{id}/area:
        put: {operationId: placeEvent, summary: Place an unplaced event, body: Area, responses: {204: {description: Placed.}}}
      /v1/disasters:
        get:
          operationId: listDisasters
          summary: Live public alerts with an area, worldwide or near a point
          query:
            lat: {type: number}
            lon: {type: number}
            radius: {type: number, default: 50000, maximum: 500000}
            language: {type: string}
          responses: {200: [Disaster]}
      /v1/news:
        get: {operationId: listNews, summary: The stories of the news feeds, responses: {200: [Story]}}
      /cap:
        get:
          operationId: getCAPIndex
          summary: An index of the public alerts
          responses: {200: application/atom+xml}
      /cap/{id}:
        get:
          operationId: getCAP
          summary: The newest revision of a public alert
          responses: {200: application/cap+xml}
    components:
      schemas:
        Shapes: {type: object, description: "A GeoJSON FeatureCollection, where a circle is a Point with a radius."}
        Zone: {type: object, properties: {name: {type: string}, title: {type: [string, "null"]}}}
        ZoneReport:
          type: object
          extends: [FileReading]
          properties: {imported: {type: integer}, rejected: {type: array, items: {$ref: Rejection}}, rejected_count: {type: integer}, columns: {type: object}, sample: {type: array, items: {type: string}}}
        Findings:
          type: object
          properties:
            items:
              type: array
              items:
                type: object
                properties:
                  identifier: {type: string}
                  action: {enum: [send, update, cancel, hold, ignore, unplaced]}
                  reason: {type: string}
                  priority: {type: [integer, "null"]}
                  languages: {type: array, items: {type: string}}
                  recipients: {type: integer}
                  alert: {type: [string, "null"]}
        Event:
          extends: [Text]
          properties:
            id: {type: string}
            identifier: {type: string}
            author: {type: string}
            updated_at: {$ref: Time}
            state: {type: string}
            reason: {type: string}
            priority: {$ref: Priority}
            expires_at: {$ref: Time}
            alerts: {type: array, items: {type: string}}
        Story:
          type: object
          properties:
            feed: {type: string}
            title: {type: string}
            summary: {type: string}
            url: {type: [string, "null"]}
            published_at: {$ref: Time}
        Status:
          properties:
            unplaced: {type: integer}
            feeds:
              type: array
              items:
                type: object
                properties:
                  name: {type: string}
                  state: {enum: [starting, ok, failing]}
                  error: {type: [string, "null"]}
                  failures: {type: integer}
                  last_success_at: {type: [string, "null"], format: date-time}
        Disaster: {extends: [Notice], properties: {area: {$ref: Shapes}}}
    """#
}
