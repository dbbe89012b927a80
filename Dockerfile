# For those who have Docker; `make image` builds the same image without it.
#   docker build -t localhost/kubelog_exporter:0.3.0 .
FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS TARGETARCH
# `demo` needs /tmp.
RUN GOOS=$TARGETOS GOARCH=$TARGETARCH make build BINARY=/image/kubelog_exporter && mkdir -m 1777 /image/tmp

FROM scratch
COPY --from=build /image/ /
# Group 0 can read the node's pod logs.
USER 65532:0
EXPOSE 10142
ENTRYPOINT ["/kubelog_exporter"]
