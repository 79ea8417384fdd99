// swift-format-ignore-file

extension PublishingFeature {
  package static let openAPI = #"""
    tag: {name: Alerts, description: "Publishing, changing and following alerts."}
    paths:
      /v1/alerts:
        post:
          operationId: publishAlert
          summary: Publish an alert
          query: {dry_run: {type: boolean, description: Only count the recipients.}}
          parameters: [{$ref: "#/components/parameters/IdempotencyKey"}]
          body: NewAlert
          responses: {202: Alert, 200: DryRun}
        get:
          operationId: listAlerts
          summary: All alerts, newest first
          query:
            held: {type: boolean, description: Only those that wait for approval.}
            search: {type: string, description: "A part of a title, a body or an author, in any revision and language."}
          responses: {200: [Alert]}
      /v1/alerts/current:
        get: {operationId: listCurrentAlerts, summary: "The incidents that are live or scheduled, and emergencies that expired in the last day with no all-clear", responses: {200: [Alert]}}
      /v1/alerts/{id}/revisions:
        get: {operationId: listRevisions, summary: "All that it has said, oldest first", responses: {200: [Revision]}}
      /v1/alerts/{id}/endings:
        get: {operationId: getEndings, summary: Words for an all-clear and a retraction that name it in each language, query: {language: {type: string, description: That of the main text.}}, responses: {200: Endings}}
      /v1/alerts/{id}/report:
        get: {operationId: getAlertReport, summary: The after-action report. It outlives the alert, responses: {200: AfterActionReport}}
      /v1/reports:
        get: {operationId: listAlertReports, summary: "The filed reports, newest first", query: {search: {type: string}}, responses: {200: [ReportListing]}}
      /v1/alerts/{id}:
        get: {operationId: getAlert, summary: An alert and its counts, responses: {200: Alert}}
      /v1/alerts/{id}/deliveries:
        get:
          operationId: listDeliveries
          summary: The outcome for each device, in the newest revision
          query: {device: {type: string}, outcome: {$ref: Outcome}}
          responses: {200: [Delivery]}
      /v1/alerts/{id}/updates:
        post:
          operationId: updateAlert
          summary: Send a new revision to all it may have reached and all who match now
          parameters: [{$ref: "#/components/parameters/IdempotencyKey"}]
          body: Update
          responses: {202: Alert}
      /v1/alerts/{id}/cancel:
        post:
          operationId: cancelAlert
          summary: Stop an alert. With a body it also sends that all-clear, and with `retract` it says that the alert was a mistake
          parameters: [{$ref: "#/components/parameters/IdempotencyKey"}]
          body: Cancellation
          responses: {202: Alert}
      /v1/alerts/{id}/ack:
        post: {operationId: acknowledgeAlert, summary: Say that it was seen, responses: {204: {description: Recorded.}}}
      /v1/alerts/{id}/receipt:
        post: {operationId: reportArrival, summary: Say that the push has arrived. It is no acknowledgement, body: Receipt, responses: {204: {description: Recorded.}}}
      /v1/alerts/{id}/recipients:
        get:
          operationId: listRecipients
          summary: Each person whom it is for, with all that was tried
          query:
            search: {type: string, description: "Parts of a name, or a whole external id."}
            status: {enum: [reached, pending, unreachable, unacknowledged]}
          responses: {200: [Recipient]}
      /answer/{link}:
        get: {operationId: showAnswerPage, summary: The page behind the link in an email or a text, responses: {200: text/html, 404: text/html}}
        post: {operationId: answerByLink, form: LinkAnswer, summary: "Its form, with `answer` as acknowledge, safe or help", responses: {200: text/html, 404: text/html}}
      /v1/feed:
        get:
          operationId: getFeed
          summary: Ten public alerts, the live ones first
          query: {language: {type: string, description: "Default: the Accept-Language header."}}
          responses: {200: [Notice]}
      /v1/alerts/{id}/approve:
        post: {operationId: approveAlert, summary: Let a held alert go, body: Approval, responses: {202: Alert}}
      /v1/templates:
        get: {operationId: listTemplates, summary: Saved alerts by name, responses: {200: [Template]}}
        post: {operationId: saveTemplate, summary: Save an alert or replace one of that name, body: Template, responses: {201: Template}}
      /v1/templates/starters:
        post: {operationId: addStarterTemplates, summary: Add those of the starter set whose names are free, responses: {200: [Template]}}
      /v1/templates/{id}:
        put: {operationId: replaceTemplate, summary: Change or rename a template, body: Template, responses: {200: Template}}
        delete: {operationId: removeTemplate, summary: Remove a template, responses: {204: {description: Removed.}}}
      /v1/alerts/export:
        get: {operationId: exportAlerts, summary: All alerts with their counts, responses: {200: text/csv}}
      /v1/alerts/{id}/reasons:
        get: {operationId: listReasons, summary: Why pushes failed or wait, responses: {200: [Reason]}}
      /v1/alerts/{id}/reach:
        get: {operationId: getReach, summary: How many devices match its audience now, responses: {200: DryRun}}
    components:
      parameters:
        IdempotencyKey:
          name: Idempotency-Key
          in: header
          description: The same key gives the same alert again. With another body it gives 409.
          schema: {type: string, maxLength: 255}
      schemas:
        Outcome: {enum: [pending, accepted, failed, expired, cancelled]}
        Text:
          properties:
            title: {type: [string, "null"], maxLength: 500}
            subtitle: {type: [string, "null"], maxLength: 500, description: "Where there is no place for one, it is the first line of the body."}
            body: {type: string, maxLength: 20000}
        Wording:
          extends: [Text]
          properties:
            translations: {type: object, maxProperties: 50, additionalProperties: {$ref: Text}, description: By language tag.}
            url: {type: [string, "null"], maxLength: 1000, description: The page that its notification opens.}
            image: {type: [string, "null"], maxLength: 1000, description: The https address of a picture.}
            actions: {type: array, maxItems: 3, items: {$ref: Action}}
            priority: {$ref: Priority}
        Lifetime: {type: integer, minimum: 1, maximum: 2419200, description: The seconds for which an alert is worth sending.}
        Action:
          description: A button on a notification.
          required: [id, title]
          properties: {id: {type: string, maxLength: 64}, title: {type: string, maxLength: 100}, url: {type: string, maxLength: 1000}}
        LocalizedText:
          required: [key]
          properties: {key: {type: string, maxLength: 200}, args: {type: array, maxItems: 20, items: {type: string}}}
        Localization:
          description: The keys of texts in the app's own translations, which its phones show in place of the alert's words.
          properties: {title: {$ref: LocalizedText}, subtitle: {$ref: LocalizedText}, body: {$ref: LocalizedText}}
        AppleOptions:
          properties:
            push_type:
              enum: [alert, background, voip, pushtotalk, location, liveactivity, complication, fileprovider, widgets, controls]
              description: All but the first two need `audience.tokens`.
            background: {type: boolean, description: The same as the push type `background`.}
            badge: {type: integer, minimum: 0}
            sound: {type: string}
            volume: {type: number, minimum: 0, maximum: 1, description: Of a critical alert's sound.}
            category: {type: string}
            thread_id: {type: string}
            collapse_id: {type: string}
            mutable_content: {type: boolean}
            content_available: {type: boolean, description: Also wakes the app.}
            relevance_score: {type: number}
            target_content_id: {type: string}
            filter_criteria: {type: string}
            launch_image: {type: string}
            activity: {$ref: LiveActivity}
        LiveActivity:
          required: [event, content_state]
          properties:
            event: {enum: [start, update, end]}
            content_state: {$ref: AnyObject}
            attributes_type: {type: string, description: A start needs it and `attributes`.}
            attributes: {$ref: AnyObject}
            stale_at: {$ref: Time}
            dismiss_at: {$ref: Time}
        FirebaseOptions:
          description: Members of FCM's `android`, and the label of its `fcm_options`.
          properties:
            collapse_key: {type: string}
            restricted_package_name: {type: string}
            direct_boot_ok: {type: boolean}
            bandwidth_constrained_ok: {type: boolean}
            restricted_satellite_ok: {type: boolean}
            analytics_label: {type: string, maxLength: 50}
            notification: {$ref: AndroidNotification}
        AndroidNotification:
          properties:
            channel_id: {type: string}
            icon: {type: string}
            color: {type: string, examples: ["#d32f2f"]}
            sound: {type: string}
            click_action: {type: string}
            ticker: {type: string}
            sticky: {type: boolean}
            local_only: {type: boolean}
            event_time: {$ref: Time}
            notification_count: {type: integer}
            default_sound: {type: boolean}
            default_vibrate_timings: {type: boolean}
            default_light_settings: {type: boolean}
            vibrate_timings: {type: array, items: {type: string, examples: [0.5s]}}
            light_settings: {$ref: AnyObject}
            visibility: {type: string, description: "PRIVATE, PUBLIC or SECRET."}
            proxy: {type: string, description: "ALLOW, DENY or IF_PRIORITY_LOWERED."}
        RawToken:
          required: [platform, token]
          properties: {platform: {$ref: Platform}, token: {type: string}, app: {type: string}, environment: {$ref: Environment}}
        Audience:
          type: object
          description: Values within a key unite, and keys intersect. `everyone` stands alone.
          minProperties: 1
          properties:
            everyone: {type: boolean, description: It must be true.}
            tokens: {type: array, maxItems: 10000, items: {$ref: RawToken}, description: "Only for a new alert, and alone. The answer has their `devices`."}
            topics: {$ref: Topics}
            devices: {type: array, maxItems: 10000, items: {type: string}}
            apps: {type: array, items: {type: string}}
            area: {$ref: Area}
            zones: {type: array, maxItems: 1000, items: {type: string, examples: ["UGC:MNZ020"]}}
            unlocated: {type: boolean, description: Adds the devices with no fix in the last 24 hours.}
            stale: {type: boolean, description: Adds the devices with no fix in the last hour.}
            area_name: {type: string, maxLength: 500, description: What people call the area.}
            people: {type: array, maxItems: 10000, items: {type: string}}
            external_people: {type: array, maxItems: 10000, items: {type: string}, description: People by the ids of a roster. They add to `people`.}
        Reach:
          type: array
          maxItems: 10
          description: The steps that follow the push.
          items:
            type: object
            required: [by]
            properties:
              by: {enum: [email, sms, voice]}
              after: {type: integer, minimum: 0, maximum: 86400, description: Seconds from the revision's start.}
              unless: {enum: [received, acknowledged]}
        Receipt: {type: object, properties: {revision: {type: integer, description: "As the push's `tocsin` object gives it."}}}
        Recipient:
          type: object
          properties:
            person: {type: string}
            name: {type: string}
            status: {enum: [reached, pending, unreachable]}
            acknowledged: {type: boolean}
            acknowledged_latest: {type: boolean, description: Whether they have done so since the last update.}
            attempts:
              type: array
              items:
                type: object
                properties: {by: {enum: [push, email, sms, voice]}, revision: {type: integer}, outcome: {$ref: Outcome}, received: {type: boolean}, reason: {type: [string, "null"]}}
        Repeat:
          type: object
          required: [interval, limit]
          properties:
            interval: {type: integer, minimum: 1, maximum: 86400}
            limit: {type: integer, minimum: 1, maximum: 100}
            until: {enum: [anyone, each]}
            escalate_to: {$ref: Audience}
            escalate_after: {type: integer, minimum: 0}
            email_after: {type: integer, minimum: 0}
        AlertContent:
          description: What a new alert and the answer to it have in common.
          extends: [Wording]
          required: [priority, audience]
          properties:
            audience: {$ref: Audience}
            author: {type: string, maxLength: 200}
            send_at: {$ref: Time}
            data: {$ref: AnyObject}
            localization: {$ref: Localization}
            drill: {type: boolean}
            email: {type: boolean, description: Also to the verified addresses of those whom it is for.}
            check_in: {type: boolean, description: 'Asks "Are you safe?".'}
            nearest: {type: [string, "null"], description: A kind of place. Each push ends with the way to its recipient's nearest one.}
            public: {type: boolean}
            reach: {$ref: Reach}
            repeat: {$ref: "Repeat?"}
            apns: {$ref: AppleOptions}
            fcm: {$ref: FirebaseOptions}
        NewAlert:
          description: "`body` is required in a push of the type `alert`."
          extends: [AlertContent]
          properties: {ttl: {$ref: Lifetime}}
        Update:
          extends: [Wording]
          properties:
            audience: {$ref: Audience}
            ttl: {$ref: Lifetime}
            notify: {type: boolean, description: False sends it only to those who do not have the alert yet.}
            revision: {type: integer, description: "The revision that you have read. If someone has changed the alert since, the answer is 409 `alert_changed`."}
        DryRun:
          type: object
          properties:
            recipients: {type: integer, description: Devices.}
            unlocated: {type: integer}
            stale: {type: integer, description: "Those that `stale` adds beyond `unlocated`."}
            approvers: {type: integer, description: "If it would be held, how many approvers can be reached."}
            public: {type: boolean}
            held: {type: boolean, description: Whether it would wait for a second person.}
            people: {type: object, properties: {targeted: {type: integer}, unreachable: {type: integer}}}
            channels:
              type: object
              description: For each way of the ladder, if nobody were excused from a step.
              additionalProperties: {type: object, properties: {recipients: {type: integer}, segments: {type: integer}, seconds: {type: integer}, over_limit: {type: integer}}}
        Alert:
          extends: [AlertContent]
          required: [id, revision, kind, body, author, state, live, public, drill, created_at, send_at, expires_at, counts]
          properties:
            id: {type: string}
            revision: {type: integer}
            kind: {type: string}
            state: {enum: [held, scheduled, sending, sent, cancelled]}
            held_because: {enum: [sender_lost_rights, needs_second_person, may_be_test, restored, null], description: Set if Tocsin itself has held it.}
            most_accepted: {type: integer, description: The most pushes that providers have accepted of any one revision. Only in a read.}
            may_approve: {type: boolean, description: Whether it waits for an approval that the reader can give.}
            approvers: {type: integer, description: "While it is held, how many approvers can be reached."}
            first: {extends: [Text], description: How it began. Only in a read., properties: {priority: {$ref: Priority}, author: {type: string}}}
            live: {type: boolean}
            created_at: {$ref: Time}
            expires_at: {$ref: Time}
            repeats: {type: integer}
            breaks_quiet_hours: {type: boolean}
            verbatim: {$ref: AnyObject, description: "What a provider gets of an alert that came by gorush's route."}
            channels: {type: object, additionalProperties: {$ref: Counts}, description: "Only for a single alert. The outcomes of its messages by `email`, `sms` and `voice`."}
            people: {$ref: PeopleCounts, description: Only for a single alert.}
            counts: {$ref: AlertCounts}
        Cancellation: {extends: [Wording], properties: {ttl: {$ref: Lifetime}, retract: {type: boolean, description: It must be true and stand alone.}}}
        Endings: {type: object, properties: {all_clear: {$ref: Wording}, retraction: {$ref: Wording}}}
        Deed: {type: object, properties: {by: {type: string}, time: {$ref: Time}}}
        Revision:
          extends: [Wording]
          properties:
            revision: {type: integer}
            kind: {type: string}
            step: {enum: [first, update, quiet_update, repeat, reminder, end]}
            author: {type: string}
            time: {$ref: Time}
            expires_at: {$ref: Time}
            went_out: {type: boolean}
            audience: {type: object, description: "Named devices and people are counted, and not listed."}
            approved: {$ref: "Deed?"}
            stopped: {$ref: "Deed?"}
            counts: {$ref: Counts, description: Of its pushes.}
            channels:
              type: object
              description: For `push` and each other way that it used. `seconds_to_most` is the time until 95% were accepted.
              additionalProperties: {type: object, properties: {counts: {$ref: Counts}, seconds_to_half: {type: [number, "null"]}, seconds_to_most: {type: [number, "null"]}}}
        AfterActionReport:
          type: object
          properties:
            id: {type: string}
            title: {type: string}
            drill: {type: boolean}
            priority: {$ref: Priority}
            created_at: {$ref: Time}
            started_at: {$ref: Time}
            ended_at: {type: [string, "null"]}
            ending: {enum: [all_clear, retraction, stopped, expired, never_sent, null]}
            made_at: {$ref: Time}
            revisions: {type: array, items: {$ref: Revision}}
            people: {$ref: PeopleCounts}
            roll_call: {type: [object, "null"], properties: {safe: {type: integer}, help: {type: integer}, silent: {type: integer}}}
        ReportListing: {type: object, properties: {id: {type: string}, title: {type: string}, started_at: {$ref: Time}}}
        Delivery:
          type: object
          properties: {device: {type: string}, outcome: {$ref: Outcome}, reason: {type: [string, "null"]}}
        Notice:
          extends: [Text]
          description: An alert as its reader sees it.
          required: [id, revision, priority, kind, body, author, data, drill, check_in, live, cancelled, sent_at, updated_at, expires_at]
          properties:
            url: {type: string}
            image: {type: string}
            actions: {type: array, items: {$ref: Action}}
            nearest: {type: string, description: "The kind of place that it sends its readers to, if it does."}
            id: {type: string}
            revision: {type: integer}
            priority: {$ref: Priority}
            kind: {type: string}
            author: {type: string}
            data: {$ref: AnyObject}
            drill: {type: boolean}
            check_in: {type: boolean, description: 'Asks "Are you safe?".'}
            directions: {type: [string, "null"], description: The way to the nearest place that the alert asks for.}
            live: {type: boolean}
            cancelled: {type: boolean}
            sent_at: {$ref: Time}
            updated_at: {$ref: Time}
            expires_at: {$ref: Time}
        Template:
          type: object
          required: [name, alert]
          properties:
            id: {type: string, readOnly: true}
            name: {type: string, maxLength: 100}
            alert: {type: object, description: "An alert as it is published, with or without its audience."}
        Reason: {type: object, properties: {reason: {type: string}, devices: {type: integer}}}
        Approval: {type: object, properties: {revision: {type: integer, description: The one that was read. 409 if there is a newer.}}}
        Area: {anyOf: [{$ref: Circle}, {$ref: GeoJSON}, {$ref: AreaSummary}]}
        Circle: {extends: [Point], required: all, properties: {radius: {type: number, description: Metres.}}}
        GeoJSON:
          description: A geometry, a Feature or a FeatureCollection of polygons.
          required: [type]
          properties: {type: {type: string}}
          additionalProperties: true
        AreaSummary:
          description: How an answer sums up polygons.
          required: [bbox, vertices]
          properties: {bbox: {type: array, items: {type: number}}, vertices: {type: integer}}
        LinkAnswer: {required: all, properties: {answer: {enum: [acknowledge, safe, help]}}}
        Counts:
          description: targeted = pending + accepted + failed + expired + cancelled
          required: all
          properties:
            targeted: {type: integer}
            pending: {type: integer}
            accepted: {type: integer, description: The provider has taken it.}
            failed: {type: integer}
            expired: {type: integer}
            cancelled: {type: integer}
            received: {type: integer, description: The device or the carrier has reported its arrival.}
        AlertCounts: {extends: [Counts], required: all, properties: {acknowledged: {type: integer}}}
        PeopleCounts:
          description: targeted = reached + pending + unreachable
          properties:
            targeted: {type: integer}
            reached: {type: integer, description: Some provider has accepted a push or a message.}
            pending: {type: integer}
            unreachable: {type: integer}
            unconfirmed: {type: integer, description: Reached only by a text or a call that has had no report.}
            received: {type: integer}
            acknowledged: {type: integer, description: Since the last update.}
            listing: {type: boolean, description: Whether further people may still be found.}
            steps_to_come: {type: boolean}
    """#
}
