# The receiver, PostgreSQL and two workers. It needs the .env that `patchexplainer setup` wrote,
# with a POSTGRES_PASSWORD of letters and digits added.
#
#   docker compose up -d                        the built-in model
#   COMPOSE_PROFILES=gpu docker compose up -d   a chat model on this machine's NVIDIA GPU
x-app: &app
  build: .
  env_file: .env
  environment:
    PATCHEXPLAINER_DATABASE_URL: postgresql://patchexplainer:${POSTGRES_PASSWORD:?add it to .env}@database/patchexplainer
    # These follow the variable, because a file cannot tell that `--profile` was given.
    PATCHEXPLAINER_ENDPOINT: ${PATCHEXPLAINER_ENDPOINT:-${COMPOSE_PROFILES:+http://ollama:11434/v1}}
    PATCHEXPLAINER_MODEL: ${PATCHEXPLAINER_MODEL:-${COMPOSE_PROFILES:+gpt-oss:20b}}
  volumes:
    - data:/data
  depends_on:
    database:
      condition: service_healthy
    download:
      condition: service_completed_successfully
      required: false # only in the profile gpu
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
      # To run the built-in model on a GPU:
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

  ollama:
    profiles: [gpu]
    image: ollama/ollama:0.24.0
    environment:
      OLLAMA_CONTEXT_LENGTH: 32768
      OLLAMA_KEEP_ALIVE: -1
      OLLAMA_NO_CLOUD: 1
    volumes:
      - ollama:/root/.ollama
    deploy:
      resources:
        reservations:
          devices: [{ driver: nvidia, count: all, capabilities: [gpu] }]
    healthcheck:
      test: [CMD, ollama, list]
      interval: 5s
    restart: unless-stopped

  download:
    profiles: [gpu]
    image: ollama/ollama:0.24.0
    environment:
      OLLAMA_HOST: ollama
      MODEL: ${COMPOSE_PROFILES:+${PATCHEXPLAINER_MODEL:-gpt-oss:20b}}
    entrypoint: [sh, -c]
    command:
      - ollama show "$${MODEL:?set COMPOSE_PROFILES=gpu in place of --profile}" || ollama pull "$$MODEL"
    depends_on:
      ollama:
        condition: service_healthy

volumes:
  ollama:
  data:
  database:
