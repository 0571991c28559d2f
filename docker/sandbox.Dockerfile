# Where a tournament's entrants run: our image, with Node.js and a JDK.
FROM adhoc-pursuit
USER root
RUN apt-get update \
    && apt-get install --yes --no-install-recommends nodejs default-jdk-headless \
    && rm -rf /var/lib/apt/lists/*
USER 65534:65534
