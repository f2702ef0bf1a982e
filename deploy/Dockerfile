# From the repository's root: docker build -f deploy/Dockerfile -t shaderbench .
FROM golang:1.26-trixie AS build
WORKDIR /source
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN go build -trimpath -o /shaderbench ./cmd/shaderbench

FROM debian:trixie-slim
RUN apt-get update \
 && apt-get install -y --no-install-recommends ca-certificates git glslang-tools openssh-client spirv-tools tini \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --uid 1000 --create-home --home-dir /data shaderbench
COPY --from=build /shaderbench /usr/local/bin/
USER 1000
WORKDIR /data
VOLUME /data
EXPOSE 8080
# tini reaps the processes that builds leave behind.
ENTRYPOINT ["tini", "--", "shaderbench"]
CMD ["serve", "--addr", "0.0.0.0:8080"]
