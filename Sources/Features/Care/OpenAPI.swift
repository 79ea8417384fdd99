// swift-format-ignore-file

extension CareFeature {
  package static let openAPI = #"""
    tag: {name: Care, description: "Patients, their caretakers, safe zones and trackers."}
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
      /v1/care:
        get: {operationId: listPatients, summary: "Everyone whom you may see, the worst trouble first", responses: {200: [Care]}}
      /v1/people/{id}/readiness:
        get: {operationId: getCareReadiness, summary: Whether an exit would be noticed and told, responses: {200: Readiness}}
      /v1/people/{id}/trackers/{device}:
        delete: {operationId: setTrackerAside, summary: Stop waiting for a tracker until it reports again, responses: {204: {description: Done.}}}
      /v1/people/{id}/outings:
        post: {operationId: startOuting, summary: Raise no alarm for exits until some time, body: Outing, responses: {201: Outing}}
        delete: {operationId: endOuting, summary: End the outing now, responses: {204: {description: Ended.}}}
      /v1/people/{id}/journeys:
        get: {operationId: listJourneys, summary: The regular journeys, responses: {200: [Journey]}}
        post: {operationId: addJourney, summary: Add a regular journey, body: Journey, responses: {201: Journey}}
      /v1/people/{id}/journeys/{journey}:
        delete: {operationId: removeJourney, summary: Remove a journey, responses: {204: {description: Removed.}}}
      /v1/people/{id}/incidents:
        get: {operationId: listIncidents, summary: "A patient's incidents, newest first", responses: {200: [Incident]}}
      /v1/people/{id}/incidents/{incident}:
        get: {operationId: getIncident, summary: An incident with its log and its trail, responses: {200: Incident}}
      /v1/people/{id}/incidents/{incident}/take:
        post: {operationId: takeIncident, summary: Say that you are on it, responses: {200: Incident}}
      /v1/people/{id}/incidents/{incident}/hand-back:
        post: {operationId: handIncidentBack, summary: Say that you are no longer on it, body: Note, responses: {200: Incident}}
      /v1/people/{id}/incidents/{incident}/notes:
        post: {operationId: addIncidentNote, summary: Add a note to the log, body: Note, responses: {200: Incident}}
      /v1/people/{id}/incidents/{incident}/found:
        post: {operationId: closeIncidentAsFound, summary: Say that the patient is found or helped, body: Note, responses: {200: Incident}}
      /v1/people/{id}/incidents/{incident}/false-alarm:
        post: {operationId: closeIncidentAsFalse, summary: Say that it was a false alarm, body: Note, responses: {200: Incident}}
      /v1/people/{id}/description:
        get: {operationId: getSearchDescription, summary: What is prepared for a search, responses: {200: Description}}
        patch: {operationId: describe, summary: Prepare for a search, body: Description, responses: {200: Description}}
      /v1/people/{id}/description/photo:
        get: {operationId: getSearchPhoto, summary: The photo that a search shows, responses: {200: "image/*"}}
      /v1/people/{id}/searches:
        get: {operationId: listSearches, summary: The open searches, responses: {200: [Search]}}
        post: {operationId: startSearch, summary: Make a link for police and neighbours, body: Search, responses: {201: Search}}
      /v1/people/{id}/searches/{search}:
        delete: {operationId: endSearch, summary: End a search, responses: {204: {description: Ended.}}}
      /search/{secret}:
        get: {operationId: showSearch, summary: "A search's page, or its facts with `Accept: application/json`", responses: {200: Missing text/html, 404: text/html}}
      /search/{secret}/photo:
        get: {operationId: showSearchPhoto, summary: The photo of a search, responses: {200: "image/*"}}
      /v1/care-teams:
        get: {operationId: listTeams, summary: The teams that you are in, responses: {200: [Team]}}
        post: {operationId: addTeam, summary: Make a team and become its manager, body: Team, responses: {201: Team}}
      /v1/care-teams/join:
        post: {operationId: joinTeam, summary: Join a team by an invitation, body: PairingCode, responses: {201: Team}}
      /v1/care-teams/{id}:
        delete: {operationId: removeTeam, summary: Remove a team that has no residents, responses: {204: {description: Removed.}}}
      /v1/care-teams/{id}/invitations:
        post: {operationId: inviteToTeam, summary: A code for a new member, body: Invitation, responses: {201: PairingCode}}
      /v1/care-teams/{id}/members/{person}:
        patch: {operationId: changeMember, summary: Switch a member's duty or role, body: Member, responses: {200: Team}}
        delete: {operationId: removeMember, summary: Leave a team or remove a member, responses: {204: {description: Removed.}}}
      /v1/care-teams/{id}/residents:
        post: {operationId: addResident, summary: Add a resident by name or by pairing code, body: Resident, responses: {201: Resident}}
      /v1/care-teams/{id}/residents/{person}:
        delete: {operationId: removeResident, summary: Remove a resident, responses: {204: {description: Removed.}}}
      /v1/qr-codes:
        post: {operationId: drawQRCode, summary: Draw a link as a QR code, body: QRCode, responses: {200: QRCode}}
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
      /v1/test-alerts/{id}:
        get: {operationId: getTestAlert, summary: What has become of the pushes of your test alert, responses: {200: TestOutcome}}
      /v1/sos:
        post: {operationId: sos, summary: Call your caretakers, body: SOS, responses: {202: HelpCall}}
      /v1/geocode:
        get:
          operationId: geocode
          summary: An address's position, or a position's address
          query: {address: {type: string}, lat: {type: number}, lon: {type: number}}
          responses: {200: Bookmark}
      /track/owntracks:
        post: {operationId: trackOwnTracks, body: AnyObject, summary: "OwnTracks, with the secret as Basic password", responses: {200: {description: Taken., content: {application/json: {schema: {type: array, items: {$ref: AnyObject}}}}}}}
      /track/overland:
        post: {operationId: trackOverland, body: AnyObject, summary: Overland, responses: {200: AnyObject}}
      /track/osmand:
        get: {operationId: trackOsmAnd, query: {id: {type: string}, lat: {type: string}, lon: {type: string}, timestamp: {type: string}, accuracy: {type: string}, batt: {type: string}, alarm: {type: string}}, summary: "OsmAnd, with the secret as `id`", responses: {200: AnyObject}}
        post: {operationId: trackTraccar, body: AnyObject, summary: "Traccar Client: a query, a form or JSON", responses: {200: AnyObject}}
      /track/traccar:
        post:
          operationId: trackTraccarServer
          body: AnyObject
          summary: "What a Traccar server forwards as JSON, with the secret in the device's attribute `tocsinSecret`"
          responses: {200: AnyObject}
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
            silence_missing_minutes: {type: number}
            battery_percent: {type: number}
            home_days: {type: number}
            repeat_minutes: {type: number}
            escalate_after: {type: integer}
            reach: {$ref: "Reach?", writeOnly: true, description: For the urgent alerts. Null brings back the usual one.}
        Care:
          type: object
          properties:
            person: {type: string}
            name: {type: string}
            may_act: {type: boolean, description: False for someone who may only view.}
            state: {enum: [unknown, inside, outside, uncertain, silent]}
            trouble:
              enum: [sos, fall, missing, strap_removed, uncertain, silent, checking, old_position, unreachable, unconfirmed_device, battery_low, not_ready, null]
            checking_until: {type: [string, "null"], format: date-time, description: When a doubtful exit will raise its alarm.}
            absence_unconfirmed: {type: boolean, description: Only an unconfirmed device says that the patient is outside.}
            outing: {$ref: "Outing?"}
            journey: {type: [object, "null"], properties: {name: {type: string}, until: {$ref: Time}}}
            incidents: {type: array, items: {$ref: Incident}, description: The open ones.}
            notices: {type: array, items: {$ref: Notice}, description: Alerts of silence or uncertainty that wait for an acknowledgement.}
            inside: {type: array, items: {type: string}}
            fix: {$ref: "Fix?"}
            last_good_fix_at: {type: [string, "null"], format: date-time}
            unconfirmed_devices: {type: integer, description: Devices that a former caretaker has tied.}
            unconfirmed_fix: {$ref: "Fix?"}
            open_alerts: {type: array, items: {type: string}}
            thresholds: {$ref: Thresholds}
            reach: {$ref: "Reach?"}
            usual_reach: {$ref: Reach}
            over_limit: {type: array, items: {type: string}, description: The ways whose daily limit is used up.}
        SafeZone:
          type: object
          properties:
            id: {type: string, readOnly: true}
            name: {type: string, maxLength: 100}
            area: {anyOf: [{$ref: Circle}, {$ref: GeoJSON}, {$ref: AreaSummary}, {$ref: CircleAtAddress}]}
            hours: {$ref: "Hours?"}
        Hours:
          type: object
          required: [from, to]
          properties:
            days: {type: array, items: {enum: [mon, tue, wed, thu, fri, sat, sun]}}
            from: {type: string, examples: ["08:30"]}
            to: {type: string}
        Journey:
          type: object
          required: [name, zone, hours]
          properties:
            id: {type: string, readOnly: true}
            name: {type: string, maxLength: 100}
            zone: {type: string, description: The id of the safe zone that it leads to.}
            hours: {$ref: Hours}
        Outing:
          type: object
          required: [until]
          properties:
            until: {$ref: Time}
            note: {type: [string, "null"], maxLength: 200}
            since: {type: string, format: date-time, readOnly: true}
            with: {type: [string, "null"], readOnly: true}
            reason: {enum: [planned, found, false_alarm], readOnly: true}
        Caretaker: {type: object, properties: {id: {type: string}, name: {type: string}, phone: {type: [string, "null"]}}}
        Note: {type: object, properties: {note: {type: string, maxLength: 500}}}
        Incident:
          type: object
          properties:
            id: {type: string}
            kind: {enum: [zone_exit, sos, fall, strap_removed]}
            opened_at: {$ref: Time}
            closed_at: {type: [string, "null"], format: date-time}
            outcome: {enum: [returned, found, false_alarm, null]}
            on_it: {type: array, items: {$ref: Caretaker}}
            answered: {type: boolean}
            alarm: {$ref: "Notice?"}
            trail: {type: array, items: {$ref: Fix}, description: Lists leave out this and the log.}
            log:
              type: array
              items:
                type: object
                properties:
                  time: {$ref: Time}
                  event: {enum: [alarm, escalated, on_it, handed_back, moved, silent, note, search_started, search_ended, returned, found, false_alarm]}
                  by: {type: [string, "null"]}
                  note: {type: [string, "null"]}
                  fix: {$ref: "Fix?"}
        Readiness:
          type: object
          properties:
            zones: {type: array, items: {type: string}}
            described: {type: boolean}
            teams: {type: array, items: {type: object, properties: {id: {type: string}, name: {type: string}}}}
            trackers:
              type: array
              items:
                type: object
                properties:
                  device: {type: string}
                  platform: {type: string}
                  confirmed: {type: boolean}
                  state: {enum: [inside, outside, uncertain, silent, unknown, unheard]}
                  last_heard_at: {type: [string, "null"], format: date-time}
                  fix: {$ref: "Fix?"}
                  battery: {type: [number, "null"]}
                  battery_low: {type: boolean}
                  old_position: {type: boolean}
                  clock: {enum: [ahead, behind, null]}
            caretakers:
              type: array
              items:
                extends: [Caretaker]
                properties:
                  on_call: {type: boolean}
                  view_only: {type: boolean}
                  ways: {type: array, items: {enum: [push, email, sms, voice]}}
        Description:
          type: object
          properties:
            text: {type: [string, "null"], maxLength: 2000}
            phone: {type: [string, "null"], description: The patient's own. No search shows it.}
            contact_phone: {type: [string, "null"], description: The number that a finder is to call.}
            photo: {type: [string, "null"], writeOnly: true, description: Base64.}
            has_photo: {type: boolean, readOnly: true}
        Search:
          type: object
          properties:
            id: {type: string, readOnly: true}
            url: {type: [string, "null"], readOnly: true, description: Only its maker gets it.}
            made_by: {type: string, readOnly: true}
            created_at: {type: string, format: date-time, readOnly: true}
            expires_at: {type: string, format: date-time, readOnly: true}
            until: {type: string, format: date-time, writeOnly: true}
        Missing:
          type: object
          properties:
            name: {type: string}
            fix: {$ref: "Fix?"}
            description: {type: [string, "null"]}
            contact_phone: {type: [string, "null"]}
            has_photo: {type: boolean}
            expires_at: {$ref: Time}
        Team:
          type: object
          required: [name]
          properties:
            id: {type: string, readOnly: true}
            name: {type: string, maxLength: 100}
            members: {type: array, items: {$ref: Member}, readOnly: true}
            residents: {type: array, items: {$ref: Resident}, readOnly: true}
        Member:
          type: object
          properties:
            person: {type: string, readOnly: true}
            name: {type: string, readOnly: true}
            role: {enum: [manager, staff, viewer]}
            on_duty: {type: boolean}
        Invitation: {type: object, properties: {role: {enum: [manager, staff, viewer]}}}
        Resident:
          type: object
          properties: {person: {type: string, readOnly: true}, name: {type: string, maxLength: 100}, code: {type: string, writeOnly: true}}
        QRCode:
          type: object
          properties: {text: {type: string, maxLength: 1000, writeOnly: true}, image: {type: string, readOnly: true, description: A data URL.}}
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
        TestOutcome:
          required: all
          properties:
            accepted: {type: integer}
            pending: {type: integer}
            refusal: {type: [string, "null"], description: Why a provider has not taken one of the pushes.}
        Reached:
          type: object
          properties:
            id: {type: string, description: That of a test alert.}
            devices: {type: integer}
            ways: {type: array, items: {type: string}, description: Those that a test alert takes beside the push.}
        SOS: {type: object, properties: {location: {$ref: Fix}}}
        Report:
          type: object
          properties:
            from: {type: string, format: date}
            to: {type: string, format: date}
            time_zone: {type: string}
            bookmarks: {type: array, items: {type: object, properties: {id: {type: string}, name: {type: string}, seconds: {type: integer}}}}
            spots: {type: array, items: {extends: [Point], properties: {visits: {type: integer}, seconds: {type: integer}}}}
            alerts: {type: array, items: {type: object, properties: {kind: {type: string}, count: {type: integer}}}}
        CircleAtAddress: {required: all, properties: {address: {type: string}, radius: {type: number}}}
    """#
}
