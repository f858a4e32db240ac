# Two senders, a relay, a collector and an auditor. See docs/guide/cluster.md.
#
#   web1 (syslog-ng) --+
#                      +--> relay --> collector <--ssh-- auditor
#   db1 (rsyslog) -----+

x-build: &build
  context: ..
  dockerfile: docker/Dockerfile
  args:
    BASE: ${QUICKLOG_BASE:-debian:bookworm-slim}
    PREBUILT: ${QUICKLOG_PREBUILT:-no}

x-host: &host
  init: true
  networks: [fleet]
  environment:
    PATH: /cluster/bin:/usr/sbin:/usr/bin:/sbin:/bin

services:
  web1:
    <<: *host
    hostname: web1
    build: {<<: *build, target: syslog-ng}
    command: [/cluster/bin/start-sender, syslog-ng]
    volumes: [".:/cluster:ro", "web1:/data", "join-web1:/join"]

  db1:
    <<: *host
    hostname: db1
    build: {<<: *build, target: rsyslog}
    command: [/cluster/bin/start-sender, rsyslog]
    volumes: [".:/cluster:ro", "db1:/data", "join-db1:/join"]

  relay:
    <<: *host
    hostname: relay
    build: {<<: *build, target: syslog-ng}
    command: [/cluster/bin/start-relay]
    volumes: [".:/cluster:ro", "relay:/data"]

  collector:
    <<: *host
    hostname: collector
    build: {<<: *build, target: syslog-ng}
    command: [/cluster/bin/start-collector]
    volumes: [".:/cluster:ro", "collector:/data", "join-collector:/join"]

  auditor:
    <<: *host
    hostname: auditor
    build: {<<: *build, target: auditor}
    command: [/cluster/bin/start-auditor]
    volumes:
      - .:/cluster:ro
      - auditor:/data
      - join-web1:/join/web1
      - join-db1:/join/db1
      - join-collector:/join/collector

# No way in or out.
networks:
  fleet:
    internal: true

# A join- volume carries a seed to one host, which erases it, and brings back the installation's id.
volumes:
  web1:
  db1:
  relay:
  collector:
  auditor:
  join-web1:
  join-db1:
  join-collector:
