// swift-format-ignore-file

extension PlacesFeature {
  package static let openAPI = ##"""
    tag: {name: Places, description: "Places, buildings and guides."}
    paths:
      /v1/places:
        get: {operationId: listPlaces, summary: "Search by name, building or address", query: {kind: {type: string}, search: {type: string}}, responses: {200: [Place]}}
        post: {operationId: addPlace, summary: Add a point or an outline, body: PlaceFields, responses: {201: Place}}
      /v1/places/{id}:
        get: {operationId: getPlace, summary: One place, responses: {200: Place}}
        patch: {operationId: changePlace, summary: Change fields. Null clears one, body: PlaceFields, responses: {200: Place}}
        delete: {operationId: deletePlace, summary: Delete it with its guides, responses: {204: {description: Deleted.}}}
      /v1/places/import:
        post:
          operationId: importPlaces
          summary: Add and update places from a table or a file of features
          query: {kind: {type: string}, site: {type: string}, columns: {type: string}, dry_run: {type: boolean}, charset: {$ref: Charset}, layer: {$ref: Layer}}
          upload: "CSV, GeoJSON or another format."
          responses: {200: PlaceReport}
      /v1/places/walk:
        get:
          operationId: walkingSteps
          summary: The way on foot, from the router of `router_url`
          query: {lat: {$ref: Degrees}, lon: {$ref: Degrees}, to_lat: {$ref: Degrees}, to_lon: {$ref: Degrees}}
          responses: {200: Walk}
      /v1/places/nearest:
        get:
          operationId: nearestPlaces
          summary: The nearest first
          query: {lat: {$ref: Degrees}, lon: {$ref: Degrees}, kind: {type: string}, site: {type: string}, building: {type: string}, floor: {type: string}, category: {type: string}, group: {type: string}, limit: {type: integer}}
          responses: {200: PlaceList}
      /v1/places/serving:
        get:
          operationId: servingPlaces
          summary: The places that serve a role and an insurance
          query: {role: {type: string}, insurance: {type: string}, kind: {type: string}, lat: {$ref: Degrees}, lon: {$ref: Degrees}, limit: {type: integer}}
          responses: {200: PlaceList}
      /v1/places/buildings:
        get: {operationId: nearestBuildings, summary: Buildings by distance, query: {lat: {$ref: Degrees}, lon: {$ref: Degrees}, limit: {type: integer}}, responses: {200: PlaceList}}
      /v1/places/facing:
        get:
          operationId: facingPlace
          summary: The outline that a visitor is looking at
          query: {lat: {$ref: Degrees}, lon: {$ref: Degrees}, heading: {type: number}, kind: {type: string}}
          responses: {200: Facing}
      /v1/buildings:
        get: {operationId: listBuildings, summary: "Up to 500 buildings by name, each with its `outline` and an `area` for alerts", query: {search: {type: string}}, responses: {200: Buildings}}
      /v1/places/kinds:
        get: {operationId: listPlaceKinds, summary: Each kind and its count, responses: {200: PlaceKinds}}
      /v1/places/bundle:
        get:
          operationId: getBundle
          summary: "All places, guides and media, with an ETag"
          query: {media: {type: boolean}}
          responses: {200: Bundle, 304: {description: Unchanged.}}
      /v1/guides:
        get: {operationId: listGuideTopics, summary: The topics that have a guide, query: {language: {type: string}}, responses: {200: GuideTopics}}
      /v1/guides/{subject}:
        get: {operationId: getGuide, summary: The best edition for a reader, query: {language: {type: string}, level: {$ref: Level}}, responses: {200: GuideEdition}}
      /v1/guides/{subject}/{language}/{level}:
        put: {operationId: putGuide, summary: Write one edition, body: Guide, responses: {204: {description: Stored.}}}
        delete: {operationId: deleteGuide, summary: Delete one edition, responses: {204: {description: Deleted.}}}
      /v1/guide-media:
        post:
          operationId: addGuideMedia
          summary: "Upload a photo, audio or video for a guide"
          upload: "The file."
          responses: {201: GuideFile}
      /v1/guide-media/{id}:
        get: {operationId: getGuideMedia, summary: A guide's file, responses: {200: "*/*", 206: "*/*"}}
      /v1/devices/{id}/guide:
        put: {operationId: startGuide, summary: Get a push on approaching a place with a guide, body: Visitor, responses: {204: {description: On.}}}
        delete: {operationId: stopGuide, summary: Get none, responses: {204: {description: Off.}}}
    components:
      schemas:
        Degrees: {type: number, minimum: -180, maximum: 180}
        Level: {enum: [child, adult, student, advanced, expert]}
        Visitor: {type: object, properties: {level: {$ref: Level}}}
        PlaceFields:
          type: object
          properties:
            kind: {type: string}
            name: {type: string}
            lat: {$ref: Degrees}
            lon: {$ref: Degrees}
            outline: {type: [object, "null"], description: GeoJSON polygons.}
            site: {type: [string, "null"]}
            building: {type: [string, "null"]}
            floor: {type: [string, "null"]}
            category: {type: [string, "null"]}
            phone: {type: [string, "null"]}
            opening_hours: {type: [string, "null"]}
            address: {type: [string, "null"]}
            description: {type: [string, "null"]}
            reference: {type: [string, "null"], description: Its id in the file that it came from.}
            groups: {type: array, items: {type: string}}
        Place:
          extends: [PlaceFields]
          properties: {id: {type: string}, distance: {type: number}, bearing: {type: number}, directions_url: {type: string}, guide: {type: boolean}}
        PlaceList: {extends: [Whole], required: all, properties: {items: {type: array, items: {$ref: Place}}}}
        Walk:
          type: object
          properties:
            distance: {type: number}
            line: {type: array, items: {type: array, items: {type: number}}, description: Pairs of a latitude and a longitude.}
            steps:
              type: array
              items: {type: object, properties: {type: {type: string}, modifier: {type: [string, "null"]}, name: {type: [string, "null"]}, lat: {type: number}, lon: {type: number}, distance: {type: number}}}
        PlaceReport:
          type: object
          extends: [FileReading]
          properties: {imported: {type: integer}, updated: {type: [integer, "null"]}, rejected: {type: array, items: {$ref: Rejection}}, rejected_count: {type: integer}, columns: {type: object}, sample: {type: array, items: {type: string}}}
        Guide:
          type: object
          required: [title]
          properties:
            title: {type: string}
            text: {type: string}
            steps: {type: array, maxItems: 50, items: {type: string}, description: "What to do, in order. The web app shows one to a screen."}
            facts: {type: array, items: {type: object, properties: {name: {type: string}, value: {type: string}}}}
            media: {type: array, items: {type: object, properties: {id: {type: string}, type: {type: string, readOnly: true}, caption: {type: [string, "null"]}}}}
        Facing:
          required: all
          properties:
            place: {$ref: "Place?"}
            exhibits: {type: array, items: {$ref: Place}, description: The other places with a guide that stand inside it.}
        Building:
          required: all
          properties: {name: {type: string}, site: {type: [string, "null"]}, area: {$ref: Area}, outline: {$ref: "GeoJSON?"}}
        Buildings: {extends: [Whole], required: all, properties: {items: {type: array, items: {$ref: Building}}}}
        PlaceKinds:
          extends: [Whole]
          required: all
          properties: {items: {type: array, items: {required: all, properties: {kind: {type: string}, places: {type: integer}}}}}
        GuideTopics:
          extends: [Whole]
          required: all
          properties: {items: {type: array, items: {required: all, properties: {subject: {type: string}, title: {type: string}}}}}
        Bundle:
          properties:
            places: {type: array, items: {$ref: Place}}
            guides: {type: array, items: {$ref: GuideEdition}}
            media: {type: array, items: {properties: {id: {type: string}, type: {type: string}, content: {type: string, description: In base64.}}}}
        GuideFile: {required: all, properties: {id: {type: string}, type: {type: string, description: Its media type.}}}
        GuideEdition:
          extends: [Guide]
          properties:
            subject: {type: string}
            language: {type: string}
            level: {$ref: Level}
            editions: {type: array, items: {properties: {language: {type: string}, level: {$ref: Level}}}, description: All that the subject has.}
    """##
}
