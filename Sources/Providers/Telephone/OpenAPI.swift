// swift-format-ignore-file

extension TelephoneProvider {
  package static let openAPI = #"""
    tag: {name: Telephones, description: "Verifying a number, and what Twilio and Kannel report."}
    paths:
      /v1/people/{id}/phone-verifications:
        post: {operationId: sendNumberCode, summary: Text a code to the person's `phone`, responses: {202: NumberInUse}}
      /v1/people/{id}/phone-verifications/confirm:
        post: {operationId: confirmNumber, summary: Verify the number with that code, body: NumberCode, responses: {200: Person}}
      /hooks/twilio/sms:
        post: {operationId: takeTwilioReply, form: AnyObject, summary: A text that someone has sent, responses: {200: text/xml}}
      /hooks/twilio/texts/{message}/{attempt}:
        post: {operationId: takeTwilioTextReport, form: AnyObject, summary: What has become of a text, responses: {204: {description: Recorded.}}}
      /hooks/twilio/calls/{message}/{attempt}:
        post: {operationId: takeTwilioCallReport, form: AnyObject, summary: How a call has ended, responses: {204: {description: Recorded.}}}
      /hooks/twilio/keys/{message}/{attempt}:
        post: {operationId: takeTwilioKey, form: AnyObject, summary: The key that was pressed on a call, responses: {200: text/xml}}
      /hooks/kannel/sms:
        get:
          operationId: takeKannelReply
          summary: A text that someone has sent
          query: {secret: {type: string}, from: {type: string}, text: {type: string}, coding: {type: integer}}
          responses: {200: text/plain}
      /hooks/kannel/status/{message}/{attempt}:
        get: {operationId: takeKannelReport, summary: What has become of a text, query: {status: {type: integer}, part: {type: boolean, description: It is of a segment before the last.}}, responses: {200: {description: Recorded.}}}
    components:
      schemas:
        NumberCode: {type: object, required: [code], properties: {code: {type: string}}}
        Line:
          type: object
          properties: {state: {enum: ["off", ok, failing]}, error: {type: [string, "null"]}, waiting: {type: integer}, undelivered: {type: integer}, used_today: {type: integer}, daily_limit: {type: integer}}
        Status: {properties: {sms: {$ref: Line}, voice: {$ref: Line}}}
        NumberInUse: {required: all, properties: {number: {type: string, description: Where the code is on its way to.}}}
    """#
}
