FROM rust:1.96-trixie AS build
RUN rustup target add wasm32-unknown-unknown
WORKDIR /source
COPY . .
RUN cargo build --locked --release

FROM debian:trixie-slim
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /source/target/release/berth /usr/local/bin/
RUN useradd --create-home --uid 10001 berth
USER 10001
ENV PORT=8080
EXPOSE 8080
# The shell reads PORT, which Cloud Run sets. `exec` lets Berth get SIGTERM and finish its changes.
ENTRYPOINT ["/bin/sh", "-c", "BERTH_LISTEN=${BERTH_LISTEN:-0.0.0.0:$PORT} exec berth \"$@\"", "berth"]
CMD ["serve"]
