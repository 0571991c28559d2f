# Where a tournament's entrants run: our image, with Node.js, a JDK and ZeroMQ for C.
FROM adhoc-pursuit
USER root
RUN apt-get update \
    && apt-get install --yes --no-install-recommends nodejs default-jdk-headless libzmq5 \
    && rm -rf /var/lib/apt/lists/*
USER 65534:65534
