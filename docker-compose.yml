name: cardarena

x-secret: &secret
  CARDARENA_SECRET: ${CARDARENA_SECRET:?set it in .env}

x-database: &database
  CARDARENA_DATABASE_URL: postgresql://cardarena:${POSTGRES_PASSWORD:?set it in .env}@postgres:5432/cardarena

x-broker: &broker
  CARDARENA_BROKER_URL: redis://redis:6379/0

x-peers: &peers
  CARDARENA_ENGINE_ADDRESS: engine:7002
  CARDARENA_MATCHMAKING_ADDRESS: matchmaking:7003
  CARDARENA_RATING_ADDRESS: rating:7004
  CARDARENA_RUNNER_ADDRESS: runner:7005
  CARDARENA_GATEWAY_ADDRESS: gateway:50051
  CARDARENA_PUBLIC_URL: ${CARDARENA_PUBLIC_URL:-http://127.0.0.1:8000}
  CARDARENA_PUBLIC_SERVER: ${CARDARENA_PUBLIC_SERVER:-127.0.0.1:50051}

x-runner-secret: &runner-secret
  CARDARENA_RUNNER_SECRET: ${CARDARENA_RUNNER_SECRET:?set it in .env}

x-service: &service
  image: cardarena
  pull_policy: never
  init: true
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 30s
  depends_on:
    migrate: { condition: service_completed_successfully }
    redis: { condition: service_healthy }

x-health: &health
  interval: 30s
  timeout: 10s
  start_period: 30s

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: cardarena
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      # The server that sets the database up listens only on a socket, so ask over TCP.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, cardarena]
      interval: 3s
      retries: 20

  redis:
    image: redis:7
    restart: unless-stopped
    # It only wakes workers, so it need keep nothing.
    command: [redis-server, --save, "", --appendonly, "no"]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 3s
      retries: 20

  migrate:
    <<: *service
    build: { context: ., dockerfile: deploy/Dockerfile }
    pull_policy: build
    restart: "no"
    command: [cardarena, migrate]
    environment:
      <<: *database
      CARDARENA_LADDERS_FILE: /etc/cardarena/ladders.toml
    volumes: ["./deploy/ladders.toml:/etc/cardarena/ladders.toml:ro"]
    depends_on:
      postgres: { condition: service_healthy }

  engine:
    <<: *service
    command: [cardarena, serve, engine]
    environment:
      <<: *secret
      CARDARENA_LISTEN: 0.0.0.0:7002
    healthcheck: { <<: *health, test: [CMD, cardarena, health, engine] }

  matchmaking:
    <<: *service
    command: [cardarena, serve, matchmaking]
    networks: [default, hosting]
    environment:
      <<: [*secret, *runner-secret, *database, *broker, *peers]
      CARDARENA_LISTEN: 0.0.0.0:7003
    healthcheck: { <<: *health, test: [CMD, cardarena, health, matchmaking] }

  rating:
    <<: *service
    command: [cardarena, serve, rating]
    environment:
      <<: [*secret, *database]
      CARDARENA_LISTEN: 0.0.0.0:7004
    healthcheck: { <<: *health, test: [CMD, cardarena, health, rating] }

  house-worker:
    <<: *service
    command: [cardarena, serve, worker, --queue, house]
    environment:
      <<: [*secret, *database, *broker, *peers]
    healthcheck: { <<: *health, test: [CMD, cardarena, health, worker] }

  network-worker:
    <<: *service
    command: [cardarena, serve, worker, --queue, network]
    networks: [default, hosting]
    environment:
      <<: [*secret, *runner-secret, *database, *broker, *peers]
    healthcheck: { <<: *health, test: [CMD, cardarena, health, worker] }

  runner:
    <<: *service
    command: [cardarena, serve, runner]
    # Untrusted code runs here, so it can reach neither Postgres, Redis nor the internet.
    networks: [hosting]
    environment:
      <<: *runner-secret
      CARDARENA_LISTEN: 0.0.0.0:7005
    # Unpacked bots and their scratch folders. A bot may be an executable.
    tmpfs: ["/tmp:exec,size=3g"]
    mem_limit: 8g
    pids_limit: 2048
    depends_on: {}
    healthcheck: { <<: *health, test: [CMD, cardarena, health, runner] }

  gateway:
    <<: *service
    command: [cardarena, serve, gateway]
    networks: [default, hosting]
    environment:
      <<: [*secret, *runner-secret, *database, *peers]
      CARDARENA_LISTEN: 0.0.0.0:50051
      CARDARENA_RELAY_LISTEN: 0.0.0.0:7001
    ports: ["127.0.0.1:50051:50051"]
    healthcheck: { <<: *health, test: [CMD, cardarena, health, gateway] }

  web:
    <<: *service
    command: [cardarena, serve, web]
    networks: [default, hosting]
    environment:
      <<: [*secret, *runner-secret, *database, *peers]
      CARDARENA_LISTEN: 0.0.0.0:8000
    ports: ["127.0.0.1:8000:8000"]
    healthcheck: { <<: *health, test: [CMD, cardarena, health, web] }

networks:
  hosting: { internal: true }

volumes:
  database:
