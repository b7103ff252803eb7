# Run deploy/make-env.sh once, then `docker compose up -d`. See docs/operations.md.
name: cardarena

x-secret: &secret
  CARDARENA_SECRET: ${CARDARENA_SECRET:?run deploy/make-env.sh}

x-runner-secret: &runner-secret
  CARDARENA_RUNNER_SECRET: ${CARDARENA_RUNNER_SECRET:?run deploy/make-env.sh}

x-database: &database
  CARDARENA_DATABASE_URL: postgresql://cardarena:${POSTGRES_PASSWORD:?run deploy/make-env.sh}@postgres:5432/cardarena

x-broker: &broker
  CARDARENA_BROKER_URL: redis://:${REDIS_PASSWORD:?run deploy/make-env.sh}@redis:6379/0

x-metrics: &metrics
  CARDARENA_METRICS_LISTEN: 0.0.0.0:9100

x-games: &games
  CARDARENA_GAMES: /etc/cardarena/games
  CARDARENA_LADDERS_FILE: /etc/cardarena/ladders.toml

x-peers: &peers
  CARDARENA_ENGINE_ADDRESS: engine:7002
  CARDARENA_MATCHMAKING_ADDRESS: matchmaking:7003
  CARDARENA_RATING_ADDRESS: rating:7004
  CARDARENA_RUNNER_ADDRESS: runner:7005
  CARDARENA_GATEWAY_ADDRESS: gateway:50051
  CARDARENA_PROXY_ADDRESS: proxy:8081
  CARDARENA_PUBLIC_URL: ${CARDARENA_PUBLIC_URL:-http://127.0.0.1:8000}
  CARDARENA_PUBLIC_SERVER: ${CARDARENA_PUBLIC_SERVER:-127.0.0.1:50051}

x-confined: &confined
  init: true
  restart: unless-stopped
  read_only: true
  tmpfs: ["/tmp:size=256m"]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  mem_limit: 1g
  pids_limit: 1024
  logging:
    driver: json-file
    options: { max-size: 20m, max-file: "5" }

x-service: &service
  <<: *confined
  image: cardarena
  pull_policy: never
  user: "10001"
  # Every service reads it, the Runner too, so it must hold no secret.
  env_file: [deploy/settings.env]
  volumes:
    - ./deploy/games:/etc/cardarena/games:ro
    - ./deploy/ladders.toml:/etc/cardarena/ladders.toml:ro
  # Longer than CARDARENA_DRAIN_SECONDS.
  stop_grace_period: 30s
  depends_on:
    migrate: { condition: service_completed_successfully }
    redis: { condition: service_healthy }

x-health: &health
  interval: 30s
  # Each check starts Python, which is slow on a busy host.
  timeout: 30s
  start_period: 60s

services:
  proxy:
    <<: *confined
    build: deploy/proxy
    user: "10001"
    environment:
      PROXY_TLS: ${PROXY_TLS:-none}
      PROXY_HOST: ${PROXY_HOST:-localhost}
    # Each port serves both the dashboard and bots.
    ports:
      - ${PUBLISH_HTTP:-127.0.0.1:8000:8080}
      - ${PUBLISH_GRPC:-127.0.0.1:50051:8080}
    volumes: ["./deploy/proxy:/etc/caddy:ro", "certificates:/state"]
    depends_on: [gateway, web]
    healthcheck: { <<: *health, test: [CMD, wget, -q, --spider, "http://127.0.0.1:8081"] }

  postgres:
    <<: *confined
    image: postgres:17
    user: postgres
    # A replica of any service opens up to 10 connections.
    command: [postgres, -c, max_connections=300]
    environment:
      POSTGRES_USER: cardarena
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?run deploy/make-env.sh}
    volumes: ["database:/var/lib/postgresql/data"]
    tmpfs: ["/tmp:size=64m", "/var/run/postgresql:mode=1777"]
    shm_size: 256m
    mem_limit: 4g
    stop_grace_period: 60s
    healthcheck:
      # The server that sets the database up listens only on a socket, so ask over TCP.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, cardarena]
      interval: 3s
      retries: 20

  redis:
    <<: *confined
    image: redis:7
    user: redis
    # It only wakes workers, so it need keep nothing.
    command: [redis-server, --save, "", --appendonly, "no", --requirepass, "${REDIS_PASSWORD:?run deploy/make-env.sh}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?run deploy/make-env.sh}
    mem_limit: 256m
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 3s
      retries: 20

  migrate:
    <<: *service
    build:
      context: .
      dockerfile: deploy/Dockerfile
      args:
        GAME_PACKAGES: ${GAME_PACKAGES:-}
        BOT_PACKAGES: ${BOT_PACKAGES:-}
    restart: "no"
    command: [cardarena, migrate]
    environment:
      <<: [*database, *games]
    depends_on:
      postgres: { condition: service_healthy }

  engine:
    <<: *service
    command: [cardarena, serve, engine]
    # It reaches a Runner for a hosted bot that meets a connected one.
    networks: [default, hosting]
    environment:
      <<: [*secret, *runner-secret, *peers, *metrics, *games]
      CARDARENA_LISTEN: 0.0.0.0:7002
    # A process for each match.
    mem_limit: 4g
    pids_limit: 4096
    healthcheck: { <<: *health, test: [CMD, cardarena, health, engine] }

  matchmaking:
    <<: *service
    command: [cardarena, serve, matchmaking]
    networks: [default, hosting]
    environment:
      <<: [*secret, *runner-secret, *database, *broker, *peers, *metrics, *games]
      CARDARENA_LISTEN: 0.0.0.0:7003
    healthcheck: { <<: *health, test: [CMD, cardarena, health, matchmaking] }

  rating:
    <<: *service
    command: [cardarena, serve, rating]
    environment:
      <<: [*secret, *database, *metrics, *games]
      CARDARENA_LISTEN: 0.0.0.0:7004
    mem_limit: 2g
    healthcheck: { <<: *health, test: [CMD, cardarena, health, rating] }

  house-worker:
    <<: *service
    command: [cardarena, serve, worker, --queue, house]
    environment:
      <<: [*secret, *database, *broker, *peers, *metrics, *games]
    healthcheck: { <<: *health, test: [CMD, cardarena, health, worker] }

  network-worker:
    <<: *service
    command: [cardarena, serve, worker, --queue, network]
    networks: [default, hosting]
    environment:
      <<: [*secret, *runner-secret, *database, *broker, *peers, *metrics, *games]
    mem_limit: 2g
    healthcheck: { <<: *health, test: [CMD, cardarena, health, worker] }

  runner:
    <<: *service
    command: [cardarena, serve, runner]
    # Untrusted code runs here, so it can reach neither Postgres, Redis nor the internet.
    networks: [hosting]
    environment:
      <<: [*runner-secret, *games]
      CARDARENA_LISTEN: 0.0.0.0:7005
    # Unpacked bots and their scratch folders. A bot may be an executable.
    tmpfs: ["/tmp:exec,size=3g"]
    mem_limit: 8g
    pids_limit: 2048
    # Only so that the image has been built.
    depends_on:
      migrate: { condition: service_completed_successfully }
    healthcheck: { <<: *health, test: [CMD, cardarena, health, runner] }

  gateway:
    <<: *service
    command: [cardarena, serve, gateway]
    networks: [default, hosting]
    environment:
      <<: [*secret, *runner-secret, *database, *peers, *metrics, *games]
      CARDARENA_LISTEN: 0.0.0.0:50051
      CARDARENA_RELAY_LISTEN: 0.0.0.0:7001
      CARDARENA_BEHIND_PROXY: "true"
    mem_limit: 2g
    healthcheck: { <<: *health, test: [CMD, cardarena, health, gateway] }

  web:
    <<: *service
    command: [cardarena, serve, web]
    networks: [default, hosting]
    environment:
      <<: [*secret, *runner-secret, *database, *peers, *metrics, *games]
      CARDARENA_LISTEN: 0.0.0.0:8000
      CARDARENA_BEHIND_PROXY: "true"
      CARDARENA_ORGANISER_PASSWORD: ${CARDARENA_ORGANISER_PASSWORD:-}
    mem_limit: 2g
    healthcheck: { <<: *health, test: [CMD, cardarena, health, web] }

  prometheus:
    <<: *confined
    profiles: [monitoring]
    image: prom/prometheus:v3.5.0
    user: nobody
    volumes: ["./deploy/monitoring/prometheus:/etc/prometheus:ro", "metrics:/prometheus"]
    healthcheck: { <<: *health, test: [CMD, wget, -q, --spider, "http://127.0.0.1:9090/-/ready"] }

  grafana:
    <<: *confined
    profiles: [monitoring]
    image: grafana/grafana:12.1.0
    user: "472"
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?run deploy/make-env.sh}
      GF_ANALYTICS_REPORTING_ENABLED: "false"
    volumes: ["./deploy/monitoring/grafana:/etc/grafana/provisioning:ro", "charts:/var/lib/grafana"]
    # For the operator alone: from elsewhere, reach it through an SSH tunnel.
    ports: ["127.0.0.1:3000:3000"]
    healthcheck: { <<: *health, test: [CMD, wget, -q, --spider, "http://127.0.0.1:3000/api/health"] }

networks:
  hosting: { internal: true }

volumes:
  certificates:
  charts:
  database:
  metrics:
