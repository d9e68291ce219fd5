# Three nodes behind nginx, with Postgres, Redis and Prometheus. In this folder:
#
#   printf 'DATABASE_PASSWORD=%s\nADMIN_TOKEN=%s\n' $(openssl rand -hex 24) $(openssl rand -hex 24) > .env
#   docker compose up --build
#
# The game is then at http://localhost:8080/, the consoles at /n1/admin to /n3/admin, and
# Prometheus at http://localhost:9090/. For players on other machines, add PUBLIC_URL=ws://HOST:8080
# to .env.

x-environment: &environment
  PINCER_DATABASE: postgres://pincer:${DATABASE_PASSWORD:?set it in .env}@postgres/pincer
  PINCER_REDIS: redis://redis
  PINCER_TRUSTED_PROXIES: 172.28.0.10
  PINCER_METRICS_FROM: 172.28.0.20
  PINCER_ADMIN_TOKEN: ${ADMIN_TOKEN:-}

x-node: &node
  build:
    context: ../..
    dockerfile: server/deploy/Dockerfile
  restart: unless-stopped
  # Longer than --stop-timeout. Add any --drain-timeout.
  stop_grace_period: 15s
  ulimits:
    nofile: 65536
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_started

services:
  node1:
    <<: *node
    environment:
      <<: *environment
      PINCER_PUBLIC_URL: ${PUBLIC_URL:-ws://localhost:8080}/n1/ws
    volumes:
      - node1:/data
    networks:
      default:
        ipv4_address: 172.28.0.11

  node2:
    <<: *node
    environment:
      <<: *environment
      PINCER_PUBLIC_URL: ${PUBLIC_URL:-ws://localhost:8080}/n2/ws
    volumes:
      - node2:/data
    networks:
      default:
        ipv4_address: 172.28.0.12

  node3:
    <<: *node
    environment:
      <<: *environment
      PINCER_PUBLIC_URL: ${PUBLIC_URL:-ws://localhost:8080}/n3/ws
    volumes:
      - node3:/data
    networks:
      default:
        ipv4_address: 172.28.0.13

  nginx:
    image: nginx:stable-alpine
    restart: unless-stopped
    ports:
      - "8080:80"
    ulimits:
      nofile: 65536
    volumes:
      - ./nginx/nginx.conf:/etc/nginx/nginx.conf:ro
      - ./nginx/cluster.conf:/etc/nginx/cluster.conf:ro
    networks:
      default:
        ipv4_address: 172.28.0.10

  postgres:
    image: postgres:17-alpine
    restart: unless-stopped
    environment:
      POSTGRES_USER: pincer
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD:?set it in .env}
    volumes:
      - saves:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, which the image's first, temporary server does not listen on.
      test: ["CMD", "pg_isready", "-h", "127.0.0.1", "-U", "pincer"]
      interval: 2s
      retries: 30

  redis:
    image: redis:7-alpine
    restart: unless-stopped
    # It holds only what the nodes write again.
    command: ["redis-server", "--save", ""]

  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    ports:
      - "127.0.0.1:9090:9090"
    volumes:
      - ./prometheus:/etc/prometheus:ro
      - metrics:/prometheus
    networks:
      default:
        ipv4_address: 172.28.0.20

# Fixed addresses: nginx looks a name up only once, and a container that is made again may move.
networks:
  default:
    ipam:
      config:
        - subnet: 172.28.0.0/24
          ip_range: 172.28.0.128/25

volumes:
  saves:
  metrics:
  # Saves that the database could not take at a stop wait in these for the node's next start.
  node1:
  node2:
  node3:
