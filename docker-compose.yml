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
  depends_on:
    broker: {condition: service_healthy}

# In memory, so that a token is gone once the last container that holds it has stopped.
x-secret: &secret
  driver_opts: {type: tmpfs, device: tmpfs, o: "size=64k,uid=10001,gid=10001,mode=0700"}

services:
  broker:
    <<: *contained
    build:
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
    <<: *contained
    entrypoint: [pursuit-service, world]
    # Only the wrapper is root, to give the results to whoever owns this folder.
    # It runs the world itself as user 10001, with no capabilities.
    user: "0:0"
    cap_add: [CHOWN, DAC_OVERRIDE, KILL, SETGID, SETUID]
    networks: [backstage]
    environment:
      <<: *client
      PURSUIT_SCENARIO: ${PURSUIT_SCENARIO:-herding}
      PURSUIT_SEED: ${PURSUIT_SEED:-}
      PURSUIT_SET: ${PURSUIT_SET:-}
      PURSUIT_OPEN_SEAT: ${PURSUIT_OPEN_SEAT:-}
    working_dir: /project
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

networks:
  # The predators reach the broker, and neither the world nor the internet.
  field: {internal: true}
  backstage: {}

volumes:
  world: *secret
  newcomer: *secret
  teammate1: *secret
  teammate2: *secret
  teammate3: *secret
