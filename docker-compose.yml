# One match, with the broker, the world and each predator in a container of its own.
# docs/docker.md explains the PURSUIT_ variables.

x-contained: &contained
  image: adhoc-pursuit
  pull_policy: never
  user: "10001:10001"
  read_only: true
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  tmpfs: ["/tmp:size=256m,mode=1777,exec"]
  mem_limit: 1g
  memswap_limit: 1g
  pids_limit: 128
  logging:
    driver: json-file
    options: {max-size: 10m}

x-predator: &predator
  <<: *contained
  networks: [field]
  environment: &client
    PURSUIT_CONNECT: tcp://broker:5555
    PURSUIT_TOKEN_FILE: /run/pursuit/token
    PURSUIT_PATIENCE: 20
  depends_on:
    broker: {condition: service_healthy}

# Only a small wrapper is root here, to give the results to whoever owns this folder. It runs
# `pursuit` itself as an ordinary user, with no capabilities.
x-writer: &writer
  <<: *contained
  user: "0:0"
  cap_add: [CHOWN, DAC_OVERRIDE, KILL, SETGID, SETUID]
  working_dir: /project

# In memory, so that a token is gone once the last container that holds it has stopped.
x-secret: &secret
  driver_opts: {type: tmpfs, device: tmpfs, o: "size=64k,uid=10001,gid=10001,mode=0700"}

services:
  broker:
    <<: *contained
    build: &build
      context: .
      args:
        BASE: ${PURSUIT_BASE:-python:3.11-slim-bookworm}
    command: [pursuit-service, broker]
    mem_limit: 256m
    memswap_limit: 256m
    networks: [field, backstage]
    ports: ["127.0.0.1:${PURSUIT_OPEN_SEAT:-}:5555"]
    environment:
      PURSUIT_CONNECT: tcp://127.0.0.1:5555
    healthcheck: {interval: 2s, start_period: 60s}
    volumes:
      - world:/run/pursuit/world
      - newcomer:/run/pursuit/0
      - teammate1:/run/pursuit/1
      - teammate2:/run/pursuit/2
      - teammate3:/run/pursuit/3

  world:
    <<: *writer
    entrypoint: [pursuit-service, world]
    networks: [backstage]
    ports: ["127.0.0.1:${PURSUIT_WATCH:-}:${PURSUIT_WATCH:-8737}"]
    environment:
      <<: *client
      PURSUIT_SCENARIO: ${PURSUIT_SCENARIO:-herding}
      PURSUIT_SEED: ${PURSUIT_SEED:-}
      PURSUIT_SET: ${PURSUIT_SET:-}
      PURSUIT_OPEN_SEAT: ${PURSUIT_OPEN_SEAT:-}
      PURSUIT_RECORD: ${PURSUIT_RECORD:-}
      PURSUIT_WATCH: ${PURSUIT_WATCH:-}
    volumes:
      - world:/run/pursuit:ro
      - .:/project:ro
      - ./results:/results
    depends_on: [broker, newcomer, teammate1, teammate2, teammate3]

  newcomer:
    <<: *predator
    image: ${PURSUIT_IMAGE:-adhoc-pursuit}
    environment:
      <<: *client
      PURSUIT_AGENT: ${PURSUIT_AGENT:-adhoc}
      PURSUIT_OPEN_SEAT: ${PURSUIT_OPEN_SEAT:-}
    volumes: ["newcomer:/run/pursuit:ro"]

  teammate1:
    <<: *predator
    volumes: ["teammate1:/run/pursuit:ro"]

  teammate2:
    <<: *predator
    volumes: ["teammate2:/run/pursuit:ro"]

  teammate3:
    <<: *predator
    volumes: ["teammate3:/run/pursuit:ro"]

  # A tournament on a Dask cluster: docker compose run --rm tournament FILE
  tournament:
    <<: *writer
    profiles: [cluster]
    entrypoint: [pursuit-service, tournament]
    networks: [cluster]
    volumes: [".:/project:ro", "./results:/results"]
    depends_on: [scheduler, worker]

  scheduler:
    <<: *contained
    profiles: [cluster]
    build: *build
    command: [dask, scheduler, --no-dashboard, --idle-timeout, 60s]
    networks: [cluster]

  worker:
    <<: *contained
    profiles: [cluster]
    image: ${PURSUIT_WORKER_IMAGE:-adhoc-pursuit}
    command: [dask, worker, "tcp://scheduler:8786", --nthreads=1, --no-dashboard, --death-timeout=60]
    deploy:
      replicas: ${PURSUIT_WORKERS:-2}
    tmpfs: ["/tmp:size=1g,mode=1777,exec"]
    mem_limit: 4g
    memswap_limit: 4g
    pids_limit: 1024
    networks: [cluster]
    depends_on: [scheduler]

networks:
  # The predators reach the broker, and neither the world nor the internet.
  field: {internal: true}
  backstage: {}
  cluster: {internal: true}

volumes:
  world: *secret
  newcomer: *secret
  teammate1: *secret
  teammate2: *secret
  teammate3: *secret
