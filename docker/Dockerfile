# The images of the cluster. The context is the top of the source tree.
ARG BASE=debian:bookworm-slim

FROM ${BASE} AS packages
# With "yes", takes what scripts/package has built for the base's release.
ARG PREBUILT=no
COPY . /src/quicklog
RUN cd /src/quicklog && . /etc/os-release && \
    { [ "$PREBUILT" = yes ] || DEB_BUILD_OPTIONS=nocheck scripts/package --here; } && \
    mv "build/packages/$VERSION_ID" /packages

FROM ${BASE} AS auditor
ARG DEBIAN_FRONTEND=noninteractive
COPY --from=packages /packages/*.deb /packages/
RUN apt-get update && apt-get install -y --no-install-recommends \
    /packages/libquicklog0_*.deb /packages/quicklog_*.deb openssh-client

FROM auditor AS rsyslog
ARG DEBIAN_FRONTEND=noninteractive
RUN apt-get install -y --no-install-recommends /packages/rsyslog-quicklog_*.deb

# The auditor pulls the collector's files over ssh. A host key is made at the first start.
FROM auditor AS syslog-ng
ARG DEBIAN_FRONTEND=noninteractive
RUN apt-get install -y --no-install-recommends /packages/syslog-ng-mod-quicklog_*.deb \
    openssh-server && rm /etc/ssh/ssh_host_*
