# Bloom on one machine, in containers. README.md, beside this file, says how to start it.
# Secrets come from `.env`, and go only to the services that name them. A name with no value is
# optional. Every other setting goes in `settings.env`, which all six services read.
name: bloom

x-confined: &confined
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ['no-new-privileges:true']
  logging: { driver: local }

x-service: &service
  <<: *confined
  image: ${BLOOM_IMAGE:-bloom}
  env_file: [{ path: settings.env, required: false }]
  tmpfs: ['/tmp:exec,mode=1777', '/home/bloom:uid=10001,gid=10001,mode=0700']
  depends_on: [nats]
  # Bloom takes at most a minute more than BLOOM_DRAIN_SECONDS.
  stop_grace_period: 2m
  healthcheck:
    test:
      - CMD
      - node
      - -e
      - "fetch('http://127.0.0.1:9464/readyz').then(({ ok }) => process.exit(ok ? 0 : 1))"
    interval: 15s
    timeout: 10s
    start_period: 2m

x-host: &host
  <<: *service
  image: ${BLOOM_HOST_IMAGE:-bloom-host}
  volumes: ['host:/var/lib/bloom']

x-shared: &shared
  BLOOM_NATS_URL: nats://nats:4222
  BLOOM_OPERATIONS_PORT: '9464'
  OTEL_EXPORTER_OTLP_ENDPOINT: http://collector:4318

x-secret-key: &secret-key
  BLOOM_SECRET_KEY: ${BLOOM_SECRET_KEY:?Run deploy/make-secrets}

x-bots: &bots
  BLOOM_TELEGRAM_TOKEN:
  BLOOM_SLACK_BOT_TOKEN:
  BLOOM_DISCORD_BOT_TOKEN:

services:
  ingress:
    <<: *service
    command: [serve, ingress]
    # One service builds each image, for all that use it.
    build: { context: .., dockerfile: deploy/Dockerfile, target: bloom }
    # It speaks plain HTTP, so only this machine, and a TLS proxy on it, may reach it.
    ports: ['${BLOOM_LISTEN:-127.0.0.1:7420}:7420']
    environment:
      <<: [*shared, *secret-key, *bots]
      BLOOM_NATS_USER: ingress
      BLOOM_NATS_PASSWORD: ${NATS_INGRESS_PASSWORD:?Run deploy/make-secrets}
      BLOOM_INGRESS_URL: http://ingress:7420
      # For `docker compose exec ingress bloom ...`.
      BLOOM_URL: http://127.0.0.1:7420
      BLOOM_TOKEN: ${BLOOM_TOKEN:?Run deploy/make-secrets}
      BLOOM_OIDC_CLIENT_SECRET:
      BLOOM_GITHUB_WEBHOOK_SECRET:
      BLOOM_TELEGRAM_WEBHOOK_SECRET:
      BLOOM_SLACK_APP_TOKEN:
      BLOOM_SLACK_SIGNING_SECRET:

  orchestrator:
    <<: *service
    command: [serve, orchestrator]
    environment:
      <<: *shared
      BLOOM_NATS_USER: orchestrator
      BLOOM_NATS_PASSWORD: ${NATS_ORCHESTRATOR_PASSWORD:?Run deploy/make-secrets}

  projection:
    <<: *service
    command: [serve, projection]
    depends_on: [nats, postgres]
    environment:
      <<: *shared
      BLOOM_NATS_USER: projection
      BLOOM_NATS_PASSWORD: ${NATS_PROJECTION_PASSWORD:?Run deploy/make-secrets}
      BLOOM_DATABASE_URL: postgres://bloom:${POSTGRES_PASSWORD:?Run deploy/make-secrets}@postgres:5432/bloom

  notifier:
    <<: *service
    command: [serve, notifier]
    environment:
      <<: [*shared, *bots]
      BLOOM_NATS_USER: notifier
      BLOOM_NATS_PASSWORD: ${NATS_NOTIFIER_PASSWORD:?Run deploy/make-secrets}

  git-worker:
    <<: *host
    command: [serve, git-worker]
    environment:
      <<: [*shared, *secret-key]
      BLOOM_NATS_USER: git-worker
      BLOOM_NATS_PASSWORD: ${NATS_GIT_WORKER_PASSWORD:?Run deploy/make-secrets}
      BLOOM_GITHUB_TOKEN:
      BLOOM_GITHUB_PRIVATE_KEY:

  agent-runner:
    <<: *host
    command: [serve, agent-runner]
    build: { context: .., dockerfile: deploy/Dockerfile, target: bloom-host }
    # bubblewrap keeps each agent from the others' work and from this service's secrets. It makes a
    # user namespace and mounts /proc there, which Docker's three defaults forbid. The container
    # still has no root and no capability.
    security_opt:
      - no-new-privileges:true
      - seccomp=unconfined
      - apparmor=unconfined
      - systempaths=unconfined
    pids_limit: 4096
    environment:
      <<: [*shared, *secret-key]
      BLOOM_NATS_USER: agent-runner
      BLOOM_NATS_PASSWORD: ${NATS_AGENT_RUNNER_PASSWORD:?Run deploy/make-secrets}
      BLOOM_SANDBOX: ${BLOOM_SANDBOX:-required}
      # Well under `pids_limit`, so that one workspace cannot leave this service none.
      BLOOM_SANDBOX_PROCESSES: ${BLOOM_SANDBOX_PROCESSES:-2048}
      BLOOM_SANDBOX_TMP_MB:
      BLOOM_SANDBOX_MEMORY_MB:
      BLOOM_SETUP_CACHE_MB:
      BLOOM_PACKAGE_CACHE_MB:
      ANTHROPIC_API_KEY:
      ANTHROPIC_AUTH_TOKEN:
      CLAUDE_CODE_OAUTH_TOKEN:
      BLOOM_LLM_API_KEY:
      OPENAI_API_KEY:
      OPENCLAW_GATEWAY_TOKEN:
      BLOOM_FIGMA_TOKEN:

  # For commands that need NATS itself: `docker compose run --rm operator backup ...`.
  operator:
    <<: *host
    profiles: [operator]
    restart: 'no'
    healthcheck: { disable: true }
    environment:
      BLOOM_NATS_URL: nats://nats:4222
      BLOOM_NATS_USER: operator
      BLOOM_NATS_PASSWORD: ${NATS_OPERATOR_PASSWORD:?Run deploy/make-secrets}

  nats:
    <<: *confined
    image: nats:2.15-alpine
    command: [--config, /etc/nats/bloom.conf]
    environment:
      INGRESS_PASSWORD: ${NATS_INGRESS_PASSWORD:?Run deploy/make-secrets}
      ORCHESTRATOR_PASSWORD: ${NATS_ORCHESTRATOR_PASSWORD:?Run deploy/make-secrets}
      PROJECTION_PASSWORD: ${NATS_PROJECTION_PASSWORD:?Run deploy/make-secrets}
      NOTIFIER_PASSWORD: ${NATS_NOTIFIER_PASSWORD:?Run deploy/make-secrets}
      GIT_WORKER_PASSWORD: ${NATS_GIT_WORKER_PASSWORD:?Run deploy/make-secrets}
      AGENT_RUNNER_PASSWORD: ${NATS_AGENT_RUNNER_PASSWORD:?Run deploy/make-secrets}
      OPERATOR_PASSWORD: ${NATS_OPERATOR_PASSWORD:?Run deploy/make-secrets}
    volumes:
      - ./compose-nats.conf:/etc/nats/bloom.conf:ro
      - ../k8s/base/nats/users.conf:/etc/nats/users.conf:ro
      - nats:/data
    stop_grace_period: 30s

  postgres:
    <<: *confined
    image: postgres:17-alpine
    user: postgres
    environment:
      POSTGRES_USER: bloom
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Run deploy/make-secrets}
    tmpfs: ['/tmp:mode=1777', '/run/postgresql:mode=1777']
    volumes: ['postgres:/var/lib/postgresql/data']
    shm_size: 256m

  collector:
    <<: *confined
    image: otel/opentelemetry-collector-contrib:0.135.0
    command: [--config, /etc/collector.yaml]
    volumes: ['./observability/collector.yaml:/etc/collector.yaml:ro']
    # The metrics, for Prometheus.
    ports: ['127.0.0.1:8889:8889']

volumes:
  nats:
  postgres:
  host:
