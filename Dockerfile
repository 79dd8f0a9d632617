# Two images with one user, so that the proxy can read the files that the application stores.
FROM python:3.11-slim-bookworm AS base
RUN useradd --uid 10001 --create-home kinesphere \
    && install -d -o kinesphere -g kinesphere -m 700 /data /certificates
ENV KINESPHERE_HOME=/data

# Debian's Caddy, which is the one that the tests run.
FROM base AS proxy
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates caddy curl \
    && rm -r /var/lib/apt/lists
# The clone may be readable by its owner alone.
COPY --chown=10001 deploy/Caddyfile /etc/caddy/Caddyfile
ENV XDG_DATA_HOME=/certificates
USER 10001
CMD ["caddy", "run", "--config", "/etc/caddy/Caddyfile"]

FROM base AS build
COPY . /source
RUN python -m venv /opt/kinesphere \
    && /opt/kinesphere/bin/pip install --no-cache-dir --constraint /source/constraints.txt '/source[s3]'

FROM base AS application
COPY --from=build /opt/kinesphere /opt/kinesphere
# What numba and matplotlib prepare once is kept on the volume, since the code is read-only.
ENV PATH=/opt/kinesphere/bin:$PATH NUMBA_CACHE_DIR=/data/run/numba MPLCONFIGDIR=/data/run/matplotlib
USER 10001
WORKDIR /data
CMD ["kinesphere", "serve", "--host", "0.0.0.0"]
