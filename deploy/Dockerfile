# Two images, built from the top of the repo:
#   docker build -f deploy/Dockerfile --target bloom -t bloom .
#   docker build -f deploy/Dockerfile --target bloom-host -t bloom-host .

# Debian, since Claude Code, the terminals and most toolchains are built for glibc.
ARG NODE_IMAGE=node:24-bookworm-slim

FROM ${NODE_IMAGE} AS dependencies
WORKDIR /src
COPY package.json package-lock.json .npmrc ./
# The secret is an optional private authority, for building behind a proxy that opens TLS.
RUN --mount=type=secret,id=ca \
    NODE_EXTRA_CA_CERTS=/run/secrets/ca npm ci --omit=dev --ignore-scripts --no-audit --no-fund
# Claude Code is the largest file by far, and only hosts run it.
RUN rm -rf node_modules/@anthropic-ai/claude-agent-sdk-*-musl \
    && mkdir agent \
    && mv node_modules/@anthropic-ai/claude-agent-sdk-linux-* agent/

FROM ${NODE_IMAGE} AS build
WORKDIR /src
COPY package.json package-lock.json .npmrc ./
RUN --mount=type=secret,id=ca \
    NODE_EXTRA_CA_CERTS=/run/secrets/ca npm ci --include=dev --ignore-scripts --no-audit --no-fund
COPY tsconfig.base.json tsconfig.json ./
COPY scripts scripts
COPY libs libs
COPY services services
RUN node scripts/build.js

FROM ${NODE_IMAGE} AS system
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates tini \
    && rm -rf /var/lib/apt/lists/*
RUN groupadd --gid 10001 bloom \
    && useradd --uid 10001 --gid 10001 --create-home --shell /bin/bash bloom \
    && install --directory --owner 10001 --group 10001 --mode 0700 /var/lib/bloom \
    && ln --symbolic ../lib/bloom/dist/bloom.js /usr/local/bin/bloom
# With the last two, Node, Claude Code and pip trust the same authorities as git and curl.
ENV HOME=/home/bloom \
    BLOOM_HOME=/var/lib/bloom \
    BLOOM_HOST=0.0.0.0 \
    LANG=C.UTF-8 \
    NODE_EXTRA_CA_CERTS=/etc/ssl/certs/ca-certificates.crt \
    REQUESTS_CA_BUNDLE=/etc/ssl/certs/ca-certificates.crt
WORKDIR /home/bloom
LABEL org.opencontainers.image.title=Bloom org.opencontainers.image.licenses=MIT
# tini collects the processes that agents orphan.
ENTRYPOINT ["tini", "--", "bloom"]
CMD ["--help"]

# Root owns all of it, and it lies under /usr, which the sandbox shows to agents read-only.
FROM scratch AS program
COPY --from=dependencies /src/node_modules /usr/local/lib/bloom/node_modules
COPY package.json LICENSE /usr/local/lib/bloom/
COPY schemas /usr/local/lib/bloom/schemas
COPY --from=build /src/dist /usr/local/lib/bloom/dist

# For agent-runner and git-worker.
FROM system AS bloom-host
RUN apt-get update \
    && apt-get install --yes --no-install-recommends \
        bubblewrap curl git git-lfs openssh-client procps util-linux \
    && rm -rf /var/lib/apt/lists/*
COPY --from=dependencies /src/agent /usr/local/lib/bloom/node_modules/@anthropic-ai
COPY --from=program / /
# By number, so that Kubernetes can tell that it is not root.
USER 10001:10001

# For the other four. It is last, and so the default.
FROM system AS bloom
COPY --from=program / /
USER 10001:10001
EXPOSE 7420
