FROM rust:1.96-trixie AS toolchain
RUN rustup target add wasm32-unknown-unknown && cargo install --locked cargo-chef@0.1.78
WORKDIR /source

# The recipe changes only with the manifests, so the layers of dependencies outlive edits to the source.
FROM toolchain AS recipe
COPY . .
RUN cargo chef prepare

FROM toolchain AS build
COPY --from=recipe /source/recipe.json .
RUN cargo chef cook --locked --release
# The islands' dependencies, with the flags and folder that server/build.rs gives them.
RUN CARGO_ENCODED_RUSTFLAGS=--cfg=erase_components cargo chef cook --locked --package frontend \
    --profile wasm --target wasm32-unknown-unknown --target-dir target/wasm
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
