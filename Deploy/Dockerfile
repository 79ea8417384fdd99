# From the top of the checkout: docker build -f Deploy/Dockerfile -t tocsin .
FROM swift:6.3-bookworm AS build
RUN apt-get update && apt-get install -y --no-install-recommends make
WORKDIR /source
COPY . .
RUN make deb

FROM debian:bookworm-slim
# With /etc/tocsin there, the package makes no keys, which every copy of the image would share.
RUN --mount=from=build,source=/source/.build,target=/built \
    mkdir /etc/tocsin \
    && apt-get update \
    && apt-get install -y --no-install-recommends curl gdal-bin /built/tocsin_*.deb \
    && chown tocsin: /etc/tocsin \
    && rm -rf /var/lib/apt/lists/*
USER tocsin
WORKDIR /etc/tocsin
VOLUME ["/etc/tocsin", "/var/lib/tocsin"]
EXPOSE 8470
HEALTHCHECK CMD ["curl", "--fail", "--silent", "http://127.0.0.1:8470/readyz"]
ENTRYPOINT ["tocsin"]
CMD ["serve"]
