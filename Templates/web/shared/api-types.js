// The API's objects, as far as the pages use them. /openapi.json describes them in full.
// No page loads this file. It has no import or export, so the type checker knows `Api.Alert` and the rest everywhere.
// A time is a string in RFC 3339, and a priority is a number from 0 to 5.

/**
 * @template Item
 * @typedef {object} Api.List
 * @property {Item[]} items
 * @property {string | null} [next] The cursor of the next page.
 */

// Positions and areas

/**
 * @typedef {object} Api.Point
 * @property {number} lat
 * @property {number} lon
 */

/**
 * A position as a device measured it.
 * @typedef {object} Api.Fix
 * @property {number} lat
 * @property {number} lon
 * @property {number} accuracy A radius in metres.
 * @property {string} time
 * @property {number | null} [altitude]
 * @property {number} [battery] Per cent.
 */

/**
 * @typedef {object} Api.Circle
 * @property {undefined} [type] Only GeoJSON has a type, which tells the two kinds of area apart.
 * @property {number} lat
 * @property {number} lon
 * @property {number} radius In metres.
 */

/**
 * A geometry, a feature or a collection of features. A circle in it is a point with a `radius` property.
 * @typedef {object} Api.GeoJSON
 * @property {'Polygon' | 'MultiPolygon' | 'Feature' | 'FeatureCollection'} type
 * @property {unknown[]} [coordinates]
 * @property {unknown[]} [features]
 */

/** @typedef {Api.Circle | Api.GeoJSON} Api.Area */

/** @typedef {{type: 'FeatureCollection', features: unknown[]}} Api.Shapes */

/**
 * @typedef {object} Api.Zone
 * @property {string} name
 * @property {string | null} title
 */

/**
 * @typedef {object} Api.Building
 * @property {string} name
 * @property {string | null} site
 * @property {Api.Circle} area That of an alert to it.
 * @property {Api.GeoJSON | null} outline
 */

// Alerts

/**
 * @typedef {object} Api.Text
 * @property {string | null} [title]
 * @property {string | null} [subtitle]
 * @property {string} body
 */

/**
 * What a program can send beside the words. Each address is one of `https` or `http`.
 * @typedef {object} Api.Attachments
 * @property {string} [url]
 * @property {string} [image]
 * @property {{id: string, title: string, url?: string}[]} [actions]
 */

/**
 * @typedef {Api.Text & Api.Attachments & {translations: Record<string, Api.Text>}} Api.Wording
 */

/**
 * @typedef {object} Api.Audience
 * @property {boolean} [everyone]
 * @property {Api.Area} [area] An alert's answer only sums up polygons. `GET /v1/alerts/{id}/area` has their shape.
 * @property {string[]} [zones]
 * @property {string} [area_name] What people call the area or the zones.
 * @property {boolean} [unlocated] Adds the devices with no position of the last day.
 * @property {boolean} [stale] Adds the devices with no position of the last hour.
 * @property {string[]} [topics]
 * @property {string[]} [apps]
 * @property {string[]} [devices]
 * @property {string[]} [people]
 * @property {string[]} [external_people] By the ids of a roster.
 */

/** @typedef {'email' | 'sms' | 'voice'} Api.Way */

/**
 * One step of the ladder that follows a push.
 * @typedef {object} Api.Step
 * @property {Api.Way} by
 * @property {number} [after] In seconds.
 * @property {'received' | 'acknowledged' | null} [unless]
 */

/**
 * An alert as it is written, before it is published.
 * @typedef {object} Api.Draft
 * @property {number} priority
 * @property {string} [title]
 * @property {string} body
 * @property {Record<string, Api.Text>} translations By language tag.
 * @property {Api.Audience} [audience]
 * @property {boolean} drill
 * @property {boolean} [email] It stands for a step by email.
 * @property {Api.Step[]} [reach]
 * @property {boolean} check_in
 * @property {string} [nearest] A kind of place.
 * @property {number} [ttl] In seconds.
 * @property {string} [send_at]
 */

/**
 * @typedef {object} Api.Template
 * @property {string} id
 * @property {string} name
 * @property {Partial<Api.Draft>} alert
 */

/**
 * @typedef {object} Api.WayForecast
 * @property {number} recipients
 * @property {number} [segments]
 * @property {number} [seconds] How long the pace makes them take.
 * @property {number} [over_limit] How many the daily cap would stop.
 */

/**
 * @typedef {object} Api.Reach
 * @property {number} recipients These are devices.
 * @property {{targeted: number, unreachable: number}} [people]
 * @property {Partial<Record<Api.Way, Api.WayForecast>>} [channels]
 */

/**
 * `held` says that it would need approval, and `approvers` how many could then be told.
 * @typedef {Api.Reach & {unlocated: number, stale: number, held: boolean, approvers?: number}} Api.DryRun
 */

/** @typedef {'pending' | 'accepted' | 'failed' | 'expired' | 'cancelled'} Api.Outcome */

/** @typedef {Record<Api.Outcome | 'targeted' | 'received', number> & {acknowledged?: number}} Api.Counts */

/**
 * @typedef {object} Api.PeopleCounts
 * @property {number} targeted
 * @property {number} reached Those for whom some provider has accepted a message.
 * @property {number} pending
 * @property {number} unreachable
 * @property {number} unconfirmed Those who are reached only by a text or a call that has had no report.
 * @property {number} received
 * @property {number} acknowledged Since the last update.
 */

/**
 * @typedef {object} Api.Attempt
 * @property {Api.Way | 'push'} by
 * @property {number} revision
 * @property {Api.Outcome} outcome
 * @property {boolean} received
 * @property {string | null} reason
 */

/**
 * @typedef {object} Api.Recipient
 * @property {string} name
 * @property {boolean} acknowledged
 * @property {boolean} acknowledged_latest
 * @property {'reached' | 'pending' | 'unreachable'} status
 * @property {Api.Attempt[]} attempts
 */

/**
 * An alert as its publisher sees it.
 * @typedef {object} Api.Alert
 * @property {string} id
 * @property {number} revision
 * @property {string} kind
 * @property {'held' | 'scheduled' | 'sending' | 'sent' | 'cancelled'} state
 * @property {'sender_lost_rights' | 'needs_second_person' | 'may_be_test' | 'restored' | null} held_because
 * @property {number} most_accepted The most pushes that providers have accepted of any one revision.
 * @property {boolean} may_approve Whether it is held, and the reader could approve it.
 * @property {number} [approvers] While it is held, how many who could approve it can be reached.
 * @property {Api.Text & {priority: number, author: string}} first What it was before any update or all-clear.
 * @property {boolean} live
 * @property {boolean} check_in
 * @property {number} priority
 * @property {string | null} [title]
 * @property {string} body
 * @property {Record<string, Api.Text>} translations By language tag.
 * @property {Api.Audience} audience
 * @property {string} author
 * @property {boolean} drill
 * @property {boolean} email
 * @property {boolean} public
 * @property {string} send_at
 * @property {string} expires_at
 * @property {Api.Counts} counts The outcomes of its pushes.
 * @property {Api.Step[]} [reach]
 * @property {Record<Api.Way, Api.Counts>} [channels] The outcomes by other ways. A list of alerts leaves them out.
 * @property {Api.PeopleCounts} [people] A list of alerts leaves them out.
 */

/** @typedef {{by: string, time: string}} Api.Deed */

/** @typedef {{counts: Api.Counts, seconds_to_half: number | null, seconds_to_most: number | null}} Api.Pace */

/**
 * @typedef {object} Api.Revision
 * @property {number} revision
 * @property {string} kind
 * @property {'first' | 'update' | 'quiet_update' | 'repeat' | 'reminder' | 'end'} step
 * @property {string | null} title
 * @property {string} body
 * @property {Record<string, Api.Text>} translations
 * @property {number} priority
 * @property {string} author
 * @property {string} time
 * @property {string} expires_at
 * @property {boolean} went_out
 * @property {Api.Audience} audience Named recipients are only counted.
 * @property {Api.Deed | null} approved
 * @property {Api.Deed | null} stopped
 * @property {Api.Counts} counts Those of its pushes.
 * @property {Partial<Record<Api.Way | 'push', Api.Pace>>} channels
 */

/**
 * @typedef {object} Api.AfterActionReport
 * @property {string} id
 * @property {string} title
 * @property {boolean} drill
 * @property {number} priority
 * @property {string} created_at
 * @property {string} started_at
 * @property {string | null} ended_at
 * @property {'all_clear' | 'retraction' | 'stopped' | 'expired' | 'never_sent' | null} ending
 * @property {string} made_at
 * @property {Api.Revision[]} revisions
 * @property {Api.PeopleCounts} people
 * @property {Record<Api.CheckInStatus, number> | null} roll_call
 */

/**
 * An alert as its reader sees it.
 * @typedef {object} Api.Notice
 * @property {string} [nearest] The kind of place that it sends its readers to.
 * @property {boolean} drill
 * @property {string} id
 * @property {number} revision
 * @property {string} kind
 * @property {number} priority
 * @property {string | null} [title]
 * @property {string} [subtitle]
 * @property {string} body
 * @property {string} [url]
 * @property {string} [image]
 * @property {Api.Attachments['actions']} [actions]
 * @property {string} author
 * @property {{url?: string, place?: string} | null} [data]
 * @property {boolean} check_in Whether it asks who is safe.
 * @property {string | null} [directions] The way to the nearest place that the alert asks for.
 * @property {boolean} live
 * @property {boolean} cancelled
 * @property {string} sent_at
 * @property {string} updated_at
 * @property {boolean} [acknowledged] Only a person's inbox has it.
 */

/** @typedef {Api.Notice & {outcome: Api.Outcome, reason: string | null}} Api.DeviceOutcome */

/**
 * @typedef {object} Api.Reason
 * @property {string} reason
 * @property {number} devices
 */

/**
 * An event from an official source.
 * @typedef {object} Api.Event
 * @property {string} id
 * @property {string} identifier
 * @property {string | null} [title]
 * @property {string} body
 * @property {number} priority
 * @property {string} reason
 * @property {string} expires_at
 */

// Devices

/**
 * @typedef {object} Api.Device
 * @property {string} id
 * @property {string} app
 * @property {'apns' | 'fcm' | 'webpush' | 'tracker'} platform
 * @property {'active' | 'suspended' | 'gone' | 'direct'} state
 * @property {string[]} topics
 * @property {string | null} person
 * @property {string} registered_at
 */

/**
 * @typedef {object} Api.Tie
 * @property {boolean} confirmed False from when the caretaker who tied the device leaves until someone confirms it.
 * @property {string | null} tied_by
 * @property {string | null} tied_by_name
 */

/** @typedef {Api.Device & Api.Tie} Api.TiedDevice A device as its person and their caretakers see it. */

/**
 * @typedef {object} Api.Registered
 * @property {string} id
 * @property {string} secret
 */

/**
 * @typedef {object} Api.Topic
 * @property {string} name
 * @property {number} devices
 * @property {Api.Coverage} people
 */

/**
 * @typedef {object} Api.Rejection
 * @property {number} line
 * @property {string} reason
 */

/**
 * @typedef {object} Api.FileReading
 * @property {string} encoding
 * @property {string[]} ignored_columns
 * @property {string[]} notes
 */

/**
 * @typedef {object} Api.ImportCounts
 * @property {number} imported
 * @property {Api.Rejection[]} rejected
 * @property {number} rejected_count
 * @property {Record<string, string>} [columns] The heading that each field was read from.
 * @property {string[]} [sample] The names of the first few.
 */

/** @typedef {Api.FileReading & Api.ImportCounts} Api.ImportReport */

/** @typedef {{accepted: number, pending: number, refusal: string | null}} Api.TestOutcome */

/**
 * @typedef {object} Api.Reached
 * @property {string} id
 * @property {number} devices
 * @property {Api.Way[]} [ways] Those that a test alert takes beside the push.
 */

// People and access

/** @typedef {'admin' | 'publisher' | 'responder'} Api.Role */

/**
 * An audience is narrowed to the apps, and must stay within the topics or within the zones.
 * @typedef {object} Api.Scope
 * @property {string[]} [apps]
 * @property {string[]} [topics]
 * @property {string[]} [zones]
 */

/**
 * @typedef {object} Api.Grant
 * @property {Api.Role[]} roles
 * @property {number} max_priority
 * @property {Api.Scope | null} scope
 */

/**
 * @typedef {object} Api.Person
 * @property {string} id
 * @property {string} name
 * @property {string | null} email
 * @property {boolean} dependant Whether they have no sign-in.
 * @property {boolean} email_verified
 * @property {string | null} phone
 * @property {boolean} phone_verified
 * @property {string | null} text_number Where texts and calls go.
 * @property {boolean} texts_stopped
 * @property {string[]} topics
 * @property {boolean} on_roster
 * @property {{from: string, to: string} | null} quiet_hours
 * @property {string | null} time_zone
 * @property {Api.Role[]} roles
 * @property {number} max_priority
 * @property {Api.Scope | null} scope
 * @property {boolean} second_factor Whether they have one.
 */

/**
 * @typedef {object} Api.SecondFactor
 * @property {boolean} enabled
 * @property {boolean} required Whether this person's roles need one.
 * @property {boolean} roles_locked Whether this session must show one before its roles work.
 * @property {boolean} has_password
 * @property {number} recovery_codes_left
 */

/**
 * @typedef {object} Api.NewSecondFactor
 * @property {string} uri It opens an authenticator app.
 * @property {string} secret
 * @property {string | null} qr_code A picture of `uri`, as a data URL.
 */

/**
 * @typedef {object} Api.RecoveryCodes
 * @property {string[]} recovery_codes
 */

/**
 * @typedef {object} Api.KeyFacts
 * @property {string} id
 * @property {string} name
 * @property {string} created_at
 * @property {string | null} created_by_name
 * @property {string | null} last_used_at
 * @property {string | null} expires_at
 */

/** @typedef {Api.Grant & Api.KeyFacts} Api.Key */

/** @typedef {Api.Key & {key: string}} Api.NewKey Only the answer that makes a key has its secret. */

/**
 * @typedef {object} Api.Session
 * @property {string} id
 * @property {string | null} agent
 * @property {boolean} current
 * @property {string} created_at
 */

/**
 * @typedef {object} Api.SignInOptions
 * @property {boolean} sign_up
 * @property {string | null} terms_url
 * @property {boolean} password_reset
 * @property {string[]} providers
 */

/**
 * @typedef {object} Api.AuditEntry
 * @property {string} time
 * @property {string} actor_name
 * @property {string} action Such as `alert.send`.
 * @property {string | null} subject
 * @property {{title?: string, body?: string, name?: string, [other: string]: unknown}} detail
 */

// Rosters

/**
 * How many people can be reached by each way, and by none.
 * @typedef {Record<Api.Way | 'push' | 'total' | 'unreachable', number>} Api.Coverage
 */

/**
 * @typedef {object} Api.Roster
 * @property {string} source
 * @property {number} people
 * @property {string} imported_at
 */

/** @typedef {Api.List<Api.Roster> & {everyone: Api.Coverage}} Api.Rosters */

/** @typedef {Api.Rejection & {column?: string | null, cell?: string | null}} Api.RosterRejection */

/**
 * @typedef {object} Api.RosterReport
 * @property {number} created
 * @property {number} updated
 * @property {number} unchanged
 * @property {number} removed
 * @property {string[]} removed_names The first few.
 * @property {boolean} needs_force Whether it removes or empties so much that the import needs `force`.
 * @property {Api.RosterRejection[]} rejected
 * @property {string} encoding
 * @property {number} rejected_count
 * @property {string[]} notes
 * @property {string[]} ignored_columns
 * @property {Record<string, string>} columns The heading that each field was read from.
 */

// The server's health

/**
 * @typedef {object} Api.PartStatus
 * @property {string} state `ok`, `idle`, `starting`, `off`, or one of the ways to fail.
 * @property {string | null} [error]
 */

/**
 * @typedef {object} Api.ChannelStatus
 * @property {string} app
 * @property {string} platform
 * @property {'production' | 'sandbox'} environment
 * @property {'ok' | 'idle' | 'parked' | 'failing'} state
 * @property {string | null} error
 * @property {string | null} warning
 * @property {number[]} queued The pushes that wait at each priority.
 * @property {number} accepted
 * @property {number} failed
 */

/** @typedef {Api.PartStatus & {name: string}} Api.NamedStatus */

/** @typedef {Api.PartStatus & {waiting?: number, undelivered?: number}} Api.WayStatus */

/** @typedef {Api.NamedStatus & {last_success_at: string | null}} Api.FeedStatus */

/**
 * @typedef {object} Api.Status
 * @property {{code: string, text: string}[]} warnings Each way in which someone would go untold.
 * @property {Api.PartStatus} store
 * @property {Api.WayStatus} mail
 * @property {Api.WayStatus} sms
 * @property {Api.WayStatus} voice
 * @property {Api.ChannelStatus[]} channels
 * @property {Api.FeedStatus[]} feeds
 * @property {Api.NamedStatus[]} webhooks
 */

// Care

/**
 * @typedef {object} Api.CareLink
 * @property {string} id
 * @property {string} patient
 * @property {string} patient_name
 * @property {boolean} dependant Whether the patient has no account.
 * @property {string} caretaker
 * @property {string} caretaker_name
 * @property {string | null} caretaker_phone
 */

/**
 * @typedef {object} Api.PairingCode
 * @property {string} code
 */

/**
 * @typedef {object} Api.Care
 * @property {string} person
 * @property {string} name
 * @property {boolean} may_act False for someone who may only view.
 * @property {'unknown' | 'inside' | 'outside' | 'uncertain' | 'silent'} state
 * @property {string | null} trouble
 * @property {string | null} last_good_fix_at
 * @property {string | null} checking_until When a doubtful exit will raise its alarm.
 * @property {boolean} absence_unconfirmed
 * @property {{reason: string, with: string | null, until: string, note: string | null} | null} outing
 * @property {{name: string, until: string} | null} journey
 * @property {Api.Incident[]} incidents The open ones.
 * @property {Api.Notice[]} notices Those that wait for an acknowledgement, and are no incident's alarm.
 * @property {string[]} inside The names of safe zones.
 * @property {Api.Fix | null} fix
 * @property {number} unconfirmed_devices
 * @property {Api.Fix | null} unconfirmed_fix The newest from such a device.
 * @property {string[]} open_alerts
 * @property {Record<string, number>} thresholds
 * @property {Api.Step[] | null} reach Null stands for `usual_reach`.
 * @property {Api.Step[]} usual_reach
 * @property {Api.Way[]} over_limit The ways whose daily limit is used up.
 */

/** @typedef {{id: string, name: string, phone: string | null}} Api.Caretaker */

/**
 * @typedef {object} Api.Incident
 * @property {string} id
 * @property {'zone_exit' | 'sos' | 'fall' | 'strap_removed'} kind
 * @property {string} opened_at
 * @property {string | null} closed_at
 * @property {'returned' | 'found' | 'false_alarm' | null} outcome
 * @property {Api.Caretaker[]} on_it
 * @property {boolean} answered
 * @property {Api.Notice | null} alarm
 */

/**
 * @typedef {{time: string, event: string, by: string | null, note: string | null, fix: Api.Fix | null}}
 *   Api.LogEntry
 */
/** @typedef {Api.Incident & {log: Api.LogEntry[], trail: Api.Fix[]}} Api.IncidentRecord */

/**
 * @typedef {object} Api.Tracker
 * @property {boolean} battery_low
 * @property {boolean} old_position
 * @property {string} device
 * @property {Api.Device['platform']} platform
 * @property {boolean} confirmed
 * @property {Api.Care['state'] | 'unheard'} state
 * @property {string | null} last_heard_at
 * @property {Api.Fix | null} fix
 * @property {number | null} battery
 * @property {'ahead' | 'behind' | null} clock
 */

/**
 * @typedef {object} Api.Readiness
 * @property {string[]} zones
 * @property {Api.Tracker[]} trackers
 * @property {(Api.Caretaker & {on_call: boolean, view_only: boolean, ways: ('push' | Api.Way)[]})[]} caretakers
 * @property {{id: string, name: string}[]} teams
 * @property {boolean} described
 */

/**
 * @typedef {{text: string | null, phone: string | null, contact_phone: string | null, has_photo: boolean}}
 *   Api.Description
 */
/** @typedef {{id: string, url: string | null, made_by: string, expires_at: string}} Api.Search */
/** @typedef {{id: string, name: string, zone: string, hours: NonNullable<Api.SafeZone['hours']>}} Api.Journey */
/** @typedef {{person: string, name: string, role: 'manager' | 'staff' | 'viewer', on_duty: boolean}} Api.Member */
/**
 * @typedef {{id: string, name: string, members: Api.Member[], residents: {person: string, name: string}[]}}
 *   Api.Team
 */

/**
 * @typedef {object} Api.SafeZone
 * @property {string} id
 * @property {string} name
 * @property {Api.Area} area
 * @property {{days: string[], from: string, to: string} | null} hours
 */

/**
 * @typedef {object} Api.Bookmark
 * @property {string} id
 * @property {string} name
 * @property {string | null} address
 * @property {number} lat
 * @property {number} lon
 * @property {boolean} home
 * @property {number | null} distance In metres from the newest fix.
 * @property {string} directions_url
 */

/**
 * @typedef {object} Api.Report
 * @property {{name: string, seconds: number}[]} bookmarks
 * @property {{lat: number, lon: number, visits: number, seconds: number}[]} spots
 * @property {{kind: string, count: number}[]} alerts
 */

// Check-ins, help and messages

/**
 * @typedef {object} Api.HelpCall
 * @property {number} called How many people can be reached and are being called.
 * @property {string} message The same in words.
 */

/** @typedef {'safe' | 'help' | 'silent'} Api.CheckInStatus */

/**
 * @typedef {object} Api.CheckIn
 * @property {string} id
 * @property {Api.CheckInStatus} status
 * @property {string | null} name
 * @property {boolean} [name_vouched] Whether the name is that of an account.
 * @property {string} [time]
 * @property {Api.Point | null} [location]
 * @property {boolean} [photo]
 * @property {string} [person] For the silent, and for those who were marked.
 * @property {string | null} phone
 * @property {string | null} [building]
 * @property {string | null} [marked_by]
 */

/** @typedef {Api.List<Api.CheckIn> & {counts: Record<Api.CheckInStatus, number>, alert: Api.Notice}} Api.RollCall */

/**
 * @typedef {object} Api.HelpRequest
 * @property {string} id
 * @property {'open' | 'taken' | 'closed'} state
 * @property {string | null} name
 * @property {boolean} name_vouched Whether the name is that of an account.
 * @property {string | null} text
 * @property {Api.Point | null} location
 * @property {string} time
 * @property {string | null} taken_by
 * @property {{by: string, text: string}[]} notes
 * @property {boolean} photo
 * @property {string | null} phone
 * @property {string | null} building
 * @property {string | null} defibrillator The way to the nearest one.
 */

/**
 * @typedef {object} Api.Hazard
 * @property {string} id
 * @property {string} name
 * @property {string} text
 * @property {Api.Point} location
 * @property {string} time
 * @property {boolean} photo
 */

/**
 * @typedef {object} Api.Named
 * @property {string} id
 * @property {string} name
 */

/**
 * @typedef {object} Api.Conversation
 * @property {string} id
 * @property {string | null} subject
 * @property {Api.Named | null} with
 * @property {number} unread
 */

/**
 * @typedef {object} Api.Message
 * @property {string} id
 * @property {string} from
 * @property {string} text
 * @property {Api.Point | null} location
 * @property {string} time
 * @property {string | null} attachment Its media type.
 */

// Places and guides

/**
 * @typedef {object} Api.Place
 * @property {string} id
 * @property {string} kind
 * @property {string} name
 * @property {number} lat
 * @property {number} lon
 * @property {Api.GeoJSON} [outline]
 * @property {string} [site]
 * @property {string} [building]
 * @property {string} [floor]
 * @property {string} [category]
 * @property {string} [phone]
 * @property {string} [opening_hours]
 * @property {string} [address]
 * @property {string} [description]
 * @property {string[]} [groups]
 * @property {number} [distance] In metres, if the request named a position.
 * @property {number} [bearing] In degrees from north, if the request named a position.
 * @property {string} directions_url
 * @property {boolean} guide Whether it has one.
 */

/**
 * @typedef {object} Api.PlaceKind
 * @property {string} kind
 */

/** @typedef {Api.ImportReport & {updated: number | null}} Api.PlaceReport */

/**
 * @typedef {object} Api.GuideTopic
 * @property {string} subject
 * @property {string} title
 */

/**
 * @typedef {object} Api.GuideMedia
 * @property {string} id
 * @property {string} type Its media type.
 * @property {string | null} [caption]
 */

/**
 * One language and one level of a guide.
 * @typedef {object} Api.Guide
 * @property {string[]} [steps]
 * @property {string} subject A place's id, or a topic's short name.
 * @property {string} language
 * @property {string} level
 * @property {string} title
 * @property {string} text
 * @property {{name: string, value: string}[]} facts
 * @property {Api.GuideMedia[]} media
 */

/**
 * What a phone keeps for when it is offline.
 * @typedef {object} Api.Bundle
 * @property {Api.Place[]} places
 * @property {Api.Guide[]} guides
 * @property {Api.GuideMedia[]} media
 */

// Runs

/**
 * Lengths are in metres and times in seconds. What a file could not tell is null.
 * @typedef {object} Api.RunFigures
 * @property {number} distance
 * @property {number | null} duration
 * @property {number | null} ascent
 * @property {number} calories
 */

/** @typedef {Api.RunFigures & {runs: number}} Api.RunTotals */

/**
 * @typedef {object} Api.RunFacts
 * @property {string} id
 * @property {'recording' | 'paused' | 'finished'} state
 * @property {string | null} name
 * @property {string | null} description
 * @property {string | null} started_at
 * @property {number | null} descent
 * @property {number | null} mean_speed In metres a second.
 * @property {number | null} max_speed In metres a second.
 * @property {number} dropped How many fixes were impossible or vague.
 * @property {number[]} splits The seconds for each kilometre.
 */

/** @typedef {Api.RunFigures & Api.RunFacts} Api.Run */

/** @typedef {[lat: number, lon: number, height: number | null, along: number]} Api.TrackPoint */

/**
 * @typedef {object} Api.ContactState
 * @property {boolean | null} contact_agreed Null if the run has no contact, or is over.
 * @property {string | null} warning What it means that the contact has not agreed, in the runner's language.
 */

/** @typedef {Api.Run & Api.ContactState} Api.StartedRun */

/** @typedef {Api.StartedRun & {track: Api.TrackPoint[][]}} Api.RunWithTrack */

/**
 * A runner as their contact sees them.
 * @typedef {object} Api.RunContact
 * @property {string} runner
 * @property {string} runner_name
 * @property {boolean} agreed
 */

/**
 * @typedef {object} Api.Runner
 * @property {number | null} weight In kilograms.
 * @property {'female' | 'male' | null} sex
 */

/** @typedef {Api.Notice & {area: Api.Circle | {bbox: number[]} | null}} Api.Disaster */

/** @typedef {{feed: string, title: string, summary: string, url: string | null, published_at: string}} Api.NewsItem */

/** @typedef {Api.Point & {type: string, modifier: string | null, name: string | null}} Api.WalkStep */

/** @typedef {{line: [lat: number, lon: number][], steps: Api.WalkStep[]}} Api.Walk */

/** @typedef {{id: string, text: string, contact: string | null, details: string | null, time: string}} Api.Feedback */
