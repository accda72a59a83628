# evalsite on PostgreSQL and Redis. See docs/deployment.md for the three settings in .env.
x-evalsite: &evalsite
  build: .
  init: true
  restart: unless-stopped
  # For HF_TOKEN, an LLM's key, mirrors and proxies.
  env_file: [{path: metrics.env, required: false}]
  environment:
    EVALSITE_URL: ${EVALSITE_URL:?set it in .env to the public address}
    EVALSITE_SECRET_KEY: ${EVALSITE_SECRET_KEY:?set it in .env to 50 or more random characters}
    EVALSITE_DATABASE_URL: postgresql://evalsite:${POSTGRES_PASSWORD}@postgres/evalsite
    EVALSITE_REDIS_URL: redis://redis:6379/0
  volumes:
    - data:/data  # `restore --replace` leaves its copy there
    - models:/data/environments  # can be fetched again, so it needs no backup
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_started}

services:
  web:
    <<: *evalsite
    command: [serve, --bind, "0.0.0.0:8000", --no-worker]
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 30s

  worker:
    <<: *evalsite
    command: [worker, --queue, default]

  learned:
    <<: *evalsite
    command: [worker, --queue, learned]
    # gpus: all

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: evalsite
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env to random letters and digits}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, evalsite]
      interval: 5s

  redis:
    image: redis:7
    restart: unless-stopped
    # Jobs live in PostgreSQL, so Redis has nothing worth saving.
    command: [redis-server, --save, ""]

volumes:
  data:
  models:
  postgres:
