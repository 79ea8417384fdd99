// swift-format-ignore-file

extension CareFeature {
  package static let openAPI = #"""
    paths:
      /v1/people/{id}/pairing-codes:
        post: {operationId: makePairingCode, summary: A code for a caretaker to enter, responses: {201: PairingCode}}
      /v1/care-links:
        post: {operationId: pair, summary: Become a caretaker, body: PairingCode, responses: {201: CareLink}}
        get: {operationId: listCareLinks, summary: Your links and those of your patients, responses: {200: [CareLink]}}
      /v1/care-links/{id}:
        delete: {operationId: endCareLink, summary: End a link, responses: {204: {description: Ended.}}}
      /v1/people/{id}/care:
        get: {operationId: getCare, summary: Where a patient is, responses: {200: Care}}
        patch: {operationId: changeThresholds, summary: Change when caretakers are told, body: Thresholds, responses: {200: Care}}
      /v1/people/{id}/safe-zones:
        get: {operationId: listSafeZones, summary: The safe zones by name, responses: {200: [SafeZone]}}
        post: {operationId: addSafeZone, summary: Add a safe zone, body: SafeZone, responses: {201: SafeZone}}
      /v1/people/{id}/safe-zones/{zone}:
        patch: {operationId: changeSafeZone, summary: Change a safe zone, body: SafeZone, responses: {200: SafeZone}}
        delete: {operationId: removeSafeZone, summary: Remove a safe zone, responses: {204: {description: Removed.}}}
      /v1/people/{id}/bookmarks:
        get:
          operationId: listBookmarks
          summary: The bookmarks by name, measured from a point or else the newest fix
          query: {lat: {type: number}, lon: {type: number}}
          responses: {200: [Bookmark]}
        post: {operationId: addBookmark, summary: Add a bookmark, body: Bookmark, responses: {201: Bookmark}}
      /v1/people/{id}/bookmarks/{bookmark}:
        patch: {operationId: changeBookmark, summary: Change a bookmark, body: Bookmark, responses: {200: Bookmark}}
        delete: {operationId: removeBookmark, summary: Remove a bookmark, responses: {204: {description: Removed.}}}
      /v1/people/{id}/locations:
        get:
          operationId: listHistory
          summary: A patient's history, newest first. By default the last 24 hours
          query: {from: {$ref: Time}, to: {$ref: Time}}
          responses: {200: [Fix]}
      /v1/people/{id}/refresh:
        post: {operationId: refreshPosition, summary: Send the patient's phones a silent push, responses: {202: Reached}}
      /v1/people/{id}/report:
        get:
          operationId: getReport
          summary: Time at bookmarks, frequent spots and alerts
          query: {period: {enum: [day, week, month]}, date: {type: string, format: date}}
          responses: {200: Report}
      /v1/test-alerts:
        post: {operationId: sendTestAlert, summary: Send yourself a test alert, responses: {202: Reached}}
      /v1/sos:
        post: {operationId: sos, summary: Call your caretakers, body: SOS, responses: {202: HelpCall}}
      /v1/geocode:
        get:
          operationId: geocode
          summary: An address's position, or a position's address
          query: {address: {type: string}, lat: {type: number}, lon: {type: number}}
          responses: {200: Bookmark}
      /track/owntracks:
        post: {operationId: trackOwnTracks, summary: "OwnTracks, with the secret as Basic password", responses: {200: {description: "[]"}}}
      /track/overland:
        post: {operationId: trackOverland, summary: Overland, responses: {200: {description: Taken.}}}
      /track/osmand:
        get: {operationId: trackOsmAnd, summary: "OsmAnd, with the secret as `id`", responses: {200: {description: Taken.}}}
        post: {operationId: trackTraccar, summary: "Traccar Client: a query, a form or JSON", responses: {200: {description: Taken.}}}
    components:
      schemas:
        PairingCode: {type: object, required: [code], properties: {code: {type: string}, expires_at: {$ref: Time}}}
        CareLink:
          type: object
          properties:
            id: {type: string}
            patient: {type: string}
            patient_name: {type: string}
            dependant: {type: boolean}
            caretaker: {type: string}
            caretaker_name: {type: string}
            caretaker_phone: {type: [string, "null"]}
            created_at: {$ref: Time}
        Thresholds:
          type: object
          properties:
            silence_minutes: {type: number}
            silence_inside_minutes: {type: number}
            battery_percent: {type: number}
            home_days: {type: number}
            repeat_minutes: {type: number}
            escalate_after: {type: integer}
            reach: {oneOf: [{$ref: Reach}, {type: "null"}], writeOnly: true, description: For the urgent alerts. Null brings back the usual one.}
        Care:
          type: object
          properties:
            state: {enum: [unknown, inside, outside, silent]}
            inside: {type: array, items: {type: string}}
            fix: {oneOf: [{$ref: Fix}, {type: "null"}]}
            last_good_fix_at: {type: [string, "null"], format: date-time}
            unconfirmed_devices: {type: integer, description: Devices that a former caretaker has tied.}
            unconfirmed_fix: {oneOf: [{$ref: Fix}, {type: "null"}]}
            open_alerts: {type: array, items: {type: string}}
            thresholds: {$ref: Thresholds}
            reach: {oneOf: [{$ref: Reach}, {type: "null"}]}
            usual_reach: {$ref: Reach}
            over_limit: {type: array, items: {type: string}, description: The ways whose daily limit is used up.}
        SafeZone:
          type: object
          properties:
            id: {type: string, readOnly: true}
            name: {type: string, maxLength: 100}
            area: {anyOf: [{$ref: Area}, {type: object, required: [address, radius]}]}
            hours:
              type: [object, "null"]
              required: [from, to]
              properties:
                days: {type: array, items: {enum: [mon, tue, wed, thu, fri, sat, sun]}}
                from: {type: string, examples: ["08:30"]}
                to: {type: string}
        Bookmark:
          type: object
          properties:
            id: {type: string, readOnly: true}
            name: {type: string, maxLength: 100}
            address: {type: [string, "null"]}
            lat: {type: number}
            lon: {type: number}
            home: {type: boolean}
            distance: {type: [number, "null"], readOnly: true}
            bearing: {type: [number, "null"], readOnly: true}
            directions_url: {type: string, readOnly: true}
        Reached:
          type: object
          properties:
            devices: {type: integer}
            ways: {type: array, items: {type: string}, description: Those that a test alert takes beside the push.}
        SOS: {type: object, properties: {location: {$ref: Fix}}}
        Report:
          type: object
          properties:
            from: {type: string, format: date}
            to: {type: string, format: date}
            time_zone: {type: string}
            bookmarks: {type: array, items: {type: object, properties: {name: {type: string}, seconds: {type: integer}}}}
            spots: {type: array, items: {allOf: [{$ref: Point}], properties: {visits: {type: integer}, seconds: {type: integer}}}}
            alerts: {type: array, items: {type: object, properties: {kind: {type: string}, count: {type: integer}}}}
    """#
}
