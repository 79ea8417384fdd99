# Tocsin on PostgreSQL, for a front on the same machine. docs/install.md has the steps.
name: tocsin

services:
  tocsin:
    build: {context: .., dockerfile: Deploy/Dockerfile}
    environment:
      TOCSIN_LISTEN: 0.0.0.0:8470
      TOCSIN_TRUSTED_PROXIES: 172.28.47.1
      TOCSIN_PUBLIC_URL: ${PUBLIC_URL:?Set PUBLIC_URL in Deploy/.env}
      TOCSIN_DATABASE: postgres://tocsin@database/tocsin
      PGPASSWORD: ${DATABASE_PASSWORD:?Set DATABASE_PASSWORD in Deploy/.env}
    ports: ["127.0.0.1:8470:8470"]
    volumes: ["settings:/etc/tocsin", "backups:/var/lib/tocsin"]
    depends_on: {database: {condition: service_healthy}}
    restart: unless-stopped
    stop_grace_period: 45s
    read_only: true
    tmpfs: [/tmp] # Workbooks and map files are converted there.
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

  database:
    image: postgres:15-bookworm
    environment:
      POSTGRES_USER: tocsin
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD}
    volumes: ["data:/var/lib/postgresql/data"]
    healthcheck: {test: [CMD, pg_isready, --host=127.0.0.1, --username=tocsin], interval: 2s, retries: 30}
    restart: unless-stopped

# The machine's own requests arrive from the gateway's address.
networks:
  default: {ipam: {config: [{subnet: 172.28.47.0/24, gateway: 172.28.47.1}]}}

volumes: {settings: {}, backups: {}, data: {}}
