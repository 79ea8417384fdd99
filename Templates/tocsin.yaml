# Tocsin's configuration. Paths count from this file, and `tocsin check` tests it.
# A variable overrides any key: TOCSIN_LISTEN, TOCSIN_APPS_MAIN_APNS_KEY_FILE, and so on.

# Plain HTTP is allowed only on loopback or behind trusted_proxies.
listen: 127.0.0.1:8470
# public_url: https://alerts.example.org
# tls: {cert_file: cert.pem, key_file: key.pem}
# trusted_proxies: [127.0.0.1]

# A SQLite file, or postgres://user:password@host/database
database: tocsin.db

# One line: the first API key, with the role admin.
admin_key_file: admin.key

apps:
  main:
    # Browsers, and the web app at /app. The subject is whom a push service writes to about trouble.
    webpush:
      key_file: vapid.pem
      subject: mailto:safety@example.org

    # An Android app of your own, with a service account's key from the Firebase console.
    # fcm:
    #   service_account_file: firebase.json

    # An iPhone app of your own: its bundle id, and the key from "Keys" in your Apple developer account.
    # apns:
    #   topic: org.example.app
    #   team_id: ABCDE12345
    #   key_id: KEY1234567
    #   key_file: AuthKey.p8 # or cert_file and cert_password in place of these three
    #   environment: production # for devices that name none. Builds run from Xcode are in the sandbox
    #   critical_alerts: false # true only if the app holds Apple's entitlement
    #   connections: 2

# web_app: {emergency_number: "112", topics: [residents, north-campus]}
# webhooks:
#   - {name: sms, url: "http://127.0.0.1:8090/", secret: whsec_…, events: [alert.sent], min_priority: 4}
#   - {name: office, url: "https://hooks.slack.com/services/…", format: slack, topics: [staff]}

# The web pages.
# name: Campus safety
map:
  # Each browser that shows a map fetches its streets from OpenStreetMap, which so learns the viewer's address and the
  # place that they look at, such as a patient's home. To keep that to yourself, and to have a map when the internet is
  # down, give `mbtiles` a file of image tiles. It is served in place of `tiles`.
  tiles: "https://tile.openstreetmap.org/{z}/{x}/{y}.png"
  attribution: "© OpenStreetMap contributors, openstreetmap.org/copyright"
  # mbtiles: campus.mbtiles
  # lat: 40.3325 # where maps start
  # lon: -3.766
  # zoom: 15
# approval_from: 5 # a second person approves emergencies

# Whether a device can register without a key, and how many can.
registration:
  open: true
  per_address: 120 # in an hour
  max_devices: 2000000
  # origins: [https://www.example.org] # sites of your own whose pages may register a browser

# Many phones behind one address, as on a campus, need an exemption.
# rate_limits:
#   exempt: [10.8.0.0/16]

# An outside monitor, which tells you when this server is down. Tocsin fetches the address while it is ready.
# heartbeat: {url: "https://monitor.example.org/ping/SECRET", interval: 60}

# Email, for password resets and for caretakers whom no push reaches.
# smtp: {url: "smtp://mail.example.org:587", from: tocsin@example.org, username: tocsin, password: secret}
# accounts: {open: true, second_factor: staff, terms_url: "https://example.org/terms"}

# Texts and calls, for those whom no push reaches. Without `url` they go to Twilio itself, and not to its mock.
# phone_region: US
# sms: {from: "+15005550006", per_second: 1, twilio: {account_sid: AC123, auth_token: secret, url: "http://127.0.0.1:8444"}}
# voice: {from: "+15005550006", twilio: {account_sid: AC123, auth_token: secret, url: "http://127.0.0.1:8444"}}

# retention: {alert_days: 90, audit_days: 730, history_days: 90}
# proxy: http://proxy.example.org:3128

# Official sources. None is on until you remove the # before it. The weather services name zones, which you load with
# `tocsin import zones`.
# feeds:
#   - name: usgs
#     url: https://earthquake.usgs.gov/earthquakes/feed/v1.0/summary/2.5_hour.geojson
#     min_magnitude: 4.5
#     region: {lat: 34.05, lon: -118.24, radius: 30000}
#     audience: {topics: [residents]} # also those who share no position
#   - name: nws
#     url: https://api.weather.gov/alerts/active/area/MN
#     cancels: true # also polls /alerts?area=MN&message_type=cancel, for the all-clears
#     min_severity: severe
#     ignore_events: [small craft]
#   - name: gdacs
#     url: https://www.gdacs.org/xml/rss.xml
#     interval: 300
#     min_severity: severe
#     hold: true # a person approves each alert
#   - name: meteoalarm
#     url: https://feeds.meteoalarm.org/feeds/meteoalarm-legacy-atom-france
#     interval: 120
#     priorities: {moderate: 2}
