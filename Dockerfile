# One image for the broker, the world and the predators. Any base with Python 3.11 will do.
ARG BASE=python:3.11-slim-bookworm
FROM ${BASE}

# Kernels for a generic CPU, so that the image runs on any machine of its architecture.
ENV PATH=/opt/pursuit/bin:$PATH \
    PURSUIT_CACHE=/opt/pursuit/kernels \
    NUMBA_CPU_NAME=generic \
    OPENBLAS_NUM_THREADS=1 \
    PYTHONUNBUFFERED=1 \
    MPLCONFIGDIR=/tmp/matplotlib

WORKDIR /opt/source
COPY pyproject.toml constraints.txt docker/requirements.py ./
RUN python3 -m venv /opt/pursuit \
    && python requirements.py > requirements.txt \
    && pip install --no-cache-dir --quiet -c constraints.txt -r requirements.txt

COPY protocols protocols
COPY broker broker
COPY world world
COPY agents agents
COPY pursuit pursuit
RUN touch README.md \
    && pip install --no-cache-dir --quiet --no-deps --no-build-isolation . \
    && pursuit compile

COPY docker/service.py /opt/pursuit/bin/pursuit-service
RUN chmod 755 /opt/pursuit/bin/pursuit-service

WORKDIR /agent
USER 10001:10001
HEALTHCHECK --interval=15s --timeout=10s CMD ["pursuit-service", "probe"]
CMD ["pursuit-service", "predator"]
