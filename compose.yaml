# The receiver, PostgreSQL and two workers. It needs the .env that `patchexplainer setup` wrote,
# with a POSTGRES_PASSWORD of letters and digits added.
x-app: &app
  build: .
  env_file: .env
  environment:
    PATCHEXPLAINER_DATABASE_URL: postgresql://patchexplainer:${POSTGRES_PASSWORD:?add it to .env}@database/patchexplainer
  volumes:
    - data:/data
  depends_on:
    database:
      condition: service_healthy
  restart: unless-stopped
  stop_grace_period: 35s

services:
  receiver:
    <<: *app
    command: [serve, --host, 0.0.0.0, --port, "8080", --no-worker]
    ports:
      - 127.0.0.1:8080:8080
      - 127.0.0.1:9464:9464 # /metrics

  worker:
    <<: *app
    command: [worker]
    healthcheck:
      disable: true # a worker listens on no port; `patchexplainer status` counts them
    deploy:
      replicas: 2
      # For a GPU:
      # resources:
      #   reservations:
      #     devices: [{ driver: nvidia, count: 1, capabilities: [gpu] }]

  database:
    image: postgres:15
    environment:
      POSTGRES_USER: patchexplainer
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?add it to .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, patchexplainer]
      interval: 5s
    restart: unless-stopped

volumes:
  data:
  database:
