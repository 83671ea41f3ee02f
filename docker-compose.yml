# One container for each service. docs/operations.md has the steps.
x-fleet: &fleet
  image: zao-fleet
  pull_policy: never
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  environment:
    FLEET_HOME: /fleet
    DATABASE_URL: postgres://fleet:${POSTGRES_PASSWORD:?set it in .env to letters and digits}@postgres:5432/fleet
    REDIS_URL: redis://:${REDIS_PASSWORD:?set it in .env to letters and digits}@redis:6379
    FLEET_HOST: 0.0.0.0
    # A proxy on the host arrives from Docker's private network.
    TRUSTED_PROXIES: loopback,uniquelocal
    PORT: '3000'
    GATEWAY_PORT: '3001'
    BACKUPS_KEPT: '7'
    HEALTH_FILE: /tmp/healthy
  volumes:
    - home:/fleet
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }
  healthcheck:
    test: [CMD-SHELL, 'find "$$HEALTH_FILE" -mmin -1 | grep -q .']
    interval: 10s
    start_period: 60s

services:
  postgres:
    image: postgres:18
    restart: unless-stopped
    # Each replica may open ten connections.
    command: [postgres, -c, max_connections=300, -c, log_min_error_statement=panic]
    environment:
      POSTGRES_USER: fleet
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env to letters and digits}
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      # By TCP, because the image first runs a temporary server on the socket alone.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, fleet]
      interval: 5s
      start_period: 60s

  redis:
    image: redis:8
    restart: unless-stopped
    command:
      - redis-server
      - --appendonly
      - 'yes'
      - --maxmemory-policy
      - noeviction
      - --requirepass
      - ${REDIS_PASSWORD:?set it in .env to letters and digits}
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in .env to letters and digits}
    volumes:
      - redis:/data
    healthcheck:
      test: [CMD-SHELL, 'redis-cli ping | grep -q PONG']
      interval: 5s

  telegram-ingress:
    <<: *fleet
    command: [up, telegram-ingress]

  classifier:
    <<: *fleet
    command: [up, classifier]

  responder:
    <<: *fleet
    command: [up, responder]

  guardrail:
    <<: *fleet
    command: [up, guardrail]

  telegram-egress:
    <<: *fleet
    command: [up, telegram-egress]

  devz-dispatcher:
    <<: *fleet
    command: [up, devz-dispatcher]

  research-intake:
    <<: *fleet
    command: [up, research-intake]

  bonfire-gateway:
    <<: *fleet
    command: [up, bonfire-gateway]
    ports: ['127.0.0.1:3001:3001']

  consolidator:
    <<: *fleet
    command: [up, consolidator]

  admin:
    <<: *fleet
    command: [up, admin]
    # The one image, which the others share.
    build: .
    ports: ['127.0.0.1:3000:3000']

volumes:
  home:
  postgres:
  redis:
