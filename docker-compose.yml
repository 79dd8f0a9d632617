# Kinesphere in production. docs/administration.md says how to start it.
name: kinesphere

x-service: &service
  restart: unless-stopped
  logging:
    driver: local
    options: {max-size: 20m, max-file: "5"}

x-confined: &confined
  <<: *service
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-application: &application
  <<: *confined
  build: {context: ., target: application}
  volumes: ["data:/data"]
  stop_grace_period: 20s
  environment:
    DATABASE_URL: postgres://kinesphere:${POSTGRES_PASSWORD:?see docs/administration.md}@${SERVICES_HOST:-postgres}:5432/kinesphere
    REDIS_URL: redis://:${REDIS_PASSWORD:?see docs/administration.md}@${SERVICES_HOST:-redis}:6379/0
    KINESPHERE_URL: https://${KINESPHERE_HOST:?see docs/administration.md}
    KINESPHERE_SECRET_KEY: ${KINESPHERE_SECRET_KEY:?see docs/administration.md}
    KINESPHERE_LOG_JOBS: "1"
    KINESPHERE_PROXY_SENDS_FILES: "1"
    KINESPHERE_METRICS_TOKEN: ${KINESPHERE_METRICS_TOKEN:-}
    KINESPHERE_S3_URL: ${KINESPHERE_S3_URL:-}
    KINESPHERE_S3_ENDPOINT: ${KINESPHERE_S3_ENDPOINT:-}
    KINESPHERE_S3_REGION: ${KINESPHERE_S3_REGION:-}
    KINESPHERE_S3_ACCESS_KEY: ${KINESPHERE_S3_ACCESS_KEY:-}
    KINESPHERE_S3_SECRET_KEY: ${KINESPHERE_S3_SECRET_KEY:-}
    KINESPHERE_CACHE_GB: ${KINESPHERE_CACHE_GB:-}
    KINESPHERE_MAIL_FROM: ${KINESPHERE_MAIL_FROM:-}
    EMAIL_URL: ${EMAIL_URL:-}

# Seldom, since each of our checks loads Django.
x-checked: &checked
  interval: 1m
  timeout: 25s
  retries: 2
  start_period: 2m

# Each service waits for what it needs, so none depends on another here.
services:
  proxy:
    <<: *confined
    build: {context: ., target: proxy}
    command: [caddy, run, --config, /etc/caddy/Caddyfile]
    environment:
      KINESPHERE_HOST: ${KINESPHERE_HOST:?see docs/administration.md}
      PROXY_OPTIONS: ${PROXY_OPTIONS:-}
    ports: ["80:80", "443:443"]
    sysctls: {net.ipv4.ip_unprivileged_port_start: 0}
    volumes: ["data:/data:ro", "certificates:/certificates"]
    healthcheck:
      <<: *checked
      test: [CMD, curl, --fail, --silent, --noproxy, "*", "http://127.0.0.1:2020/"]

  web:
    <<: *application
    command: [kinesphere, serve, --only, web, --host, 0.0.0.0, --port, "8000", --json]
    healthcheck:
      <<: *checked
      test: [CMD, kinesphere, check, --only, web, --port, "8000"]

  render:
    <<: *application
    command: [kinesphere, serve, --only, render, --json]
    # Niceness counts only within a container. Others have 1024 shares, so raters come first.
    cpu_shares: 128
    healthcheck:
      <<: *checked
      test: [CMD, kinesphere, check, --only, render]

  analysis:
    <<: *application
    command: [kinesphere, serve, --only, analysis, --json]
    cpu_shares: 128
    healthcheck:
      <<: *checked
      test: [CMD, kinesphere, check, --only, analysis]

  sweep:
    <<: *application
    command: [kinesphere, serve, --only, sweep, --json]
    healthcheck:
      <<: *checked
      test: [CMD, kinesphere, check, --only, sweep]

  postgres:
    <<: *service
    image: postgres:17
    # Web takes up to 64 connections, and a container of workers up to 66. Logs quote no row or query.
    command:
      - postgres
      - --max_connections=400
      - --shared_buffers=512MB
      - --log_error_verbosity=terse
      - --log_min_error_statement=panic
    environment:
      POSTGRES_USER: kinesphere
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?see docs/administration.md}
    shm_size: 256m
    stop_grace_period: 1m
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      <<: *checked
      test: [CMD, pg_isready, --host, 127.0.0.1, --port, "5432", --username, kinesphere]

  redis:
    <<: *service
    image: redis:7
    # It only wakes workers, so it keeps nothing.
    command: [redis-server, --port, "6379", --save, "", --requirepass, "${REDIS_PASSWORD:?see docs/administration.md}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?see docs/administration.md}
    healthcheck:
      <<: *checked
      test: [CMD, redis-cli, -e, -p, "6379", ping]

volumes:
  certificates:
  data:
  database:
