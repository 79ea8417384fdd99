// swift-format-ignore-file

extension AccountsFeature {
  package static let openAPI = #"""
    tag: {name: Accounts, description: "People, sessions, keys and the audit log."}
    paths:
      /v1/sign-in:
        get: {operationId: getSignInOptions, summary: How people sign up and in here, responses: {200: SignInOptions}}
      /v1/sessions:
        post: {operationId: signIn, summary: Sign in with a password or an ID token, body: SignIn, responses: {201: NewSession}}
        get: {operationId: listSessions, summary: Your sessions, responses: {200: [Session]}}
      /v1/sessions/{id}:
        delete:
          operationId: endSession
          summary: End one of your sessions, or `current`, and untie the devices that it tied
          responses: {204: {description: Ended.}}
      /v1/people/{id}/sessions:
        delete: {operationId: endAllSessions, summary: End all of someone's sessions, responses: {204: {description: Ended.}}}
      /v1/second-factor:
        get: {operationId: getSecondFactor, summary: Whether you have a second factor and need one, responses: {200: SecondFactor}}
        post: {operationId: beginSecondFactor, summary: Make the secret for an authenticator app, body: FactorProof, responses: {200: FactorSetUp}}
        delete: {operationId: removeSecondFactor, summary: Turn your second factor off, body: FactorProof, responses: {204: {description: Removed.}}}
      /v1/second-factor/confirm:
        post: {operationId: confirmSecondFactor, summary: Turn it on with the app's first code, body: FactorCode, responses: {200: RecoveryCodes}}
      /v1/second-factor/codes:
        post: {operationId: showSecondFactor, summary: Give a code in a session that is older than the factor, body: FactorCode, responses: {204: {description: The roles work.}}}
      /v1/people/{id}/second-factor:
        delete: {operationId: resetSecondFactor, summary: Remove someone's second factor, responses: {204: {description: Removed.}}}
      /v1/password:
        put: {operationId: changePassword, summary: Change your password, body: PasswordChange, responses: {204: {description: Changed.}}}
      /v1/password-resets:
        post: {operationId: askForReset, summary: Ask for a link by email. The answer is the same for any address, body: Address, responses: {202: AnyObject}}
      /v1/password-resets/confirm:
        post: {operationId: resetPassword, summary: Set a password with a link's token, body: Link, responses: {204: {description: Set.}}}
      /v1/email-verifications:
        post: {operationId: askForVerification, summary: Mail the link again, responses: {202: AnyObject}}
      /v1/email-verifications/confirm:
        post: {operationId: verifyAddress, summary: Verify an address, body: Link, responses: {204: {description: Verified.}}}
      /account/reset:
        get: {operationId: getResetPage, query: {token: {type: string}}, summary: The page behind a reset link, responses: {200: text/html}}
        post: {operationId: postResetPage, form: Link, summary: Its form, responses: {200: text/html, 400: text/html}}
      /account/verify:
        get: {operationId: getVerifyPage, query: {token: {type: string}}, summary: The page behind a verification link, responses: {200: text/html}}
        post: {operationId: postVerifyPage, form: Link, summary: Its form, responses: {200: text/html, 400: text/html}}
      /auth/{provider}:
        get: {operationId: startOpenID, summary: Send a browser to a provider, responses: {303: {description: To the provider.}}}
      /auth/{provider}/callback:
        get: {operationId: finishOpenID, summary: Where the provider sends it back, responses: {303: {description: Signed in.}}}
        post: {operationId: finishOpenIDByForm, form: AnyObject, summary: The same as a form, responses: {303: {description: Signed in.}}}
      /v1/people:
        post: {operationId: signUp, summary: "Sign up, or with a session make a dependant", body: NewPerson, responses: {201: Person}}
        get:
          operationId: listPeople
          summary: The accounts, without dependants
          query: {search: {type: string}, staff: {type: boolean, description: Only those with a role.}}
          responses: {200: [Person]}
      /v1/external-people/{external_id}:
        get: {operationId: getExternalPerson, summary: A backend's person, query: {app: {type: string}}, responses: {200: Person}}
        put: {operationId: putExternalPerson, summary: Make or change a backend's person, query: {app: {type: string}}, body: Profile, responses: {200: Person, 201: Person}}
      /v1/people/{id}:
        get: {operationId: getPerson, summary: A person. The id `me` is yourself, responses: {200: Person}}
        patch: {operationId: changePerson, summary: Change yourself or a dependant, body: Profile, responses: {200: Person}}
        delete: {operationId: removePerson, summary: Delete a person and their data, responses: {204: {description: Deleted.}}}
      /v1/people/{id}/roles:
        put: {operationId: setRoles, summary: Replace a person's roles, body: Grant, responses: {200: Person}}
      /v1/people/{id}/photo:
        get: {operationId: getPhoto, summary: A person's photo, responses: {200: "image/*"}}
      /v1/people/{id}/export:
        get: {operationId: exportPerson, summary: All that is stored of a person, responses: {200: AnyObject}}
      /v1/people/{id}/alerts:
        get:
          operationId: listInbox
          summary: One list for all of a person's devices, with `read` on each item and `unread` beside them
          query: {language: {type: string}}
          responses: {200: Inbox}
      /v1/people/{id}/read-marker:
        put: {operationId: markRead, summary: Mark an alert and all before it as read, body: Marker, responses: {204: {description: Marked.}}}
      /v1/people/{id}/devices:
        get: {operationId: listOwnDevices, summary: A person's devices, responses: {200: [Device]}}
      /v1/people/{id}/devices/{device}:
        delete: {operationId: dropOwnDevice, summary: Untie a device from afar, responses: {204: {description: Untied.}}}
      /v1/people/{id}/devices/{device}/confirm:
        post: {operationId: confirmDevice, summary: Answer for a device that a former caretaker tied, responses: {204: {description: Confirmed.}}}
      /v1/devices/{id}/person:
        put: {operationId: tieDevice, summary: Tie a device to a person, body: Tie, responses: {204: {description: Tied.}}}
        delete: {operationId: untieDevice, summary: Untie a device, responses: {204: {description: Untied.}}}
      /v1/audit:
        get:
          operationId: listAudit
          summary: Who did what, newest first
          query: {subject: {type: string, description: "Only the entries about this alert, key, person or device."}, action: {type: string, description: "The start of an action, such as session."}}
          responses: {200: [AuditEntry]}
      /v1/keys:
        post: {operationId: createKey, summary: Make an API key, body: NewKey, responses: {201: Key}}
        get: {operationId: listKeys, summary: The keys without their secrets, responses: {200: [Key]}}
      /v1/keys/{id}:
        delete: {operationId: revokeKey, summary: Revoke a key at once, responses: {204: {description: Revoked.}}}
    components:
      schemas:
        Device:
          properties:
            person: {type: [string, "null"]}
            confirmed: {type: boolean, description: "Only in a person's list. False once the caretaker who tied it has left."}
            tied_by: {type: [string, "null"], description: "Only in a person's list. The caretaker who tied it."}
            tied_by_name: {type: [string, "null"]}
        SecondFactor:
          type: object
          properties:
            enabled: {type: boolean}
            required: {type: boolean}
            roles_locked: {type: boolean, description: Whether the person's roles do not work in this session.}
            has_password: {type: boolean}
            recovery_codes_left: {type: integer}
        FactorCode: {type: object, required: [code], properties: {code: {type: string}}}
        FactorProof: {type: object, properties: {current_password: {type: string}, code: {type: string, description: To turn it off.}}}
        FactorSetUp:
          type: object
          properties: {uri: {type: string}, secret: {type: string}, qr_code: {type: [string, "null"], description: An image as a data URL.}}
        RecoveryCodes: {type: object, properties: {recovery_codes: {type: array, items: {type: string}}}}
        Scope:
          type: object
          minProperties: 1
          properties:
            apps: {type: array, minItems: 1, items: {type: string}}
            topics: {$ref: Topics}
            zones: {type: array, minItems: 1, maxItems: 1000, items: {type: string}}
        SignInOptions:
          type: object
          properties:
            sign_up: {type: boolean}
            terms_url: {type: [string, "null"]}
            terms_version: {type: [string, "null"]}
            password_reset: {type: boolean}
            providers: {type: array, items: {type: string}}
        SignIn:
          type: object
          properties:
            email: {type: string}
            username: {type: string}
            password: {type: string}
            provider: {type: string}
            id_token: {type: string}
            nonce: {type: string}
            name: {type: string, description: For an ID token that has none.}
            code: {type: string, description: "From the authenticator app, or a recovery code."}
            cookie: {type: boolean, description: Set a cookie and show no token.}
        NewSession:
          type: object
          properties: {token: {type: [string, "null"]}, expires_at: {$ref: Time}, person: {$ref: Person}}
        Session:
          type: object
          properties:
            id: {type: string}
            agent: {type: [string, "null"]}
            current: {type: boolean}
            created_at: {$ref: Time}
            expires_at: {$ref: Time}
        Password: {type: string, minLength: 8, maxLength: 1024}
        PasswordChange:
          type: object
          required: [current_password, password]
          properties: {current_password: {type: string}, password: {$ref: Password}}
        Address: {type: object, required: [email], properties: {email: {type: string}}}
        Link: {type: object, required: [token], properties: {token: {type: string}, password: {$ref: Password}}}
        Profile:
          type: object
          properties:
            name: {type: string, maxLength: 200}
            email: {type: [string, "null"]}
            username: {type: [string, "null"]}
            phone: {type: [string, "null"]}
            language: {type: [string, "null"]}
            time_zone: {type: [string, "null"], examples: [Europe/Madrid]}
            photo: {type: [string, "null"], contentEncoding: base64, writeOnly: true}
            quiet_hours:
              type: [object, "null"]
              description: Priorities 0 to 3 wait until they end, in `time_zone`.
              properties: {from: {type: string, examples: ["22:00"]}, to: {type: string, examples: ["07:00"]}}
            accept_terms: {type: boolean, writeOnly: true}
            current_password: {type: string, writeOnly: true, description: Needed to change the address.}
        NewPerson:
          extends: [Profile]
          required: [name]
          properties: {password: {$ref: Password}, dependant: {type: boolean}}
        Grant:
          type: object
          required: [roles]
          properties: {roles: {type: array, items: {$ref: Role}}, max_priority: {$ref: Priority}, scope: {$ref: "Scope?"}}
        Person:
          extends: [Profile, Grant]
          properties:
            id: {type: string}
            external_id: {type: [string, "null"]}
            email_verified: {type: boolean}
            phone_verified: {type: boolean}
            text_number: {type: [string, "null"], description: Where texts and calls go.}
            texts_stopped: {type: boolean, description: Whether that number has replied STOP.}
            topics: {$ref: Topics}
            on_roster: {type: boolean}
            second_factor: {type: boolean}
            has_photo: {type: boolean}
            dependant: {type: boolean}
            terms: {type: [object, "null"]}
            created_at: {$ref: Time}
        Marker: {type: object, required: [alert], properties: {alert: {type: string}}}
        Tie:
          type: object
          description: A device gives `session`, and an admin the `person` of a backend.
          properties: {session: {type: string}, person: {type: string}}
        NewKey:
          type: object
          required: [name, roles]
          properties:
            name: {type: string, maxLength: 200}
            roles: {type: array, minItems: 1, items: {$ref: Role}}
            max_priority: {$ref: Priority}
            scope: {$ref: "Scope?"}
            expires_at: {type: [string, "null"], format: date-time}
        Key:
          extends: [NewKey]
          properties:
            id: {type: string}
            key: {type: string, description: The secret. It is shown only when the key is made.}
            created_by: {type: [string, "null"]}
            created_by_name: {type: [string, "null"]}
            last_used_at: {type: [string, "null"], format: date-time}
            created_at: {$ref: Time}
        AuditEntry:
          type: object
          properties:
            time: {$ref: Time}
            actor: {type: string}
            actor_name: {type: string}
            action: {type: string, examples: [alert.send]}
            subject: {type: [string, "null"]}
            detail: {type: object}
        InboxNotice: {extends: [Notice], properties: {read: {type: boolean}, acknowledged: {type: boolean}}}
        Inbox: {pageOf: InboxNotice, properties: {unread: {type: integer}}}
    """#
}
