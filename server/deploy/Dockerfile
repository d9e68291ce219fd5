# From the repository's root:
#
#   docker build -f server/deploy/Dockerfile -t pincer .
#   docker run -p 7777:7777 -v pincer-data:/data pincer
#
# That serves the built-in game. For your own, add `-v ./mygame:/game:ro -e PINCER_GAME=/game`, or
# build an image from this one that copies it in. It listens on $PORT, if that is set.

FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    --mount=type=cache,target=/source/target \
    cargo build --release --locked -p pincer-server && cp target/release/pincer /pincer

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates curl \
    && rm -rf /var/lib/apt/lists/* \
    && install -d -o 10001 -g 10001 /data
COPY --from=build /pincer /usr/local/bin/pincer
USER 10001:10001
ENV PINCER_LISTEN=0.0.0.0 PINCER_DATA=/data PINCER_LOG_FORMAT=json
VOLUME /data
EXPOSE 7777
HEALTHCHECK --interval=5s --timeout=3s CMD curl -fsS "http://127.0.0.1:${PORT:-7777}/readyz"
# With no shell in between, so that SIGTERM reaches the server and it saves.
ENTRYPOINT ["pincer"]
CMD ["serve"]
