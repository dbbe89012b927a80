module github.com/kubelogexporter/kubelog_exporter/deploy

go 1.26.0

require (
	github.com/google/go-containerregistry v0.22.1
	github.com/prometheus/common v0.74.0
)

require (
	github.com/prometheus/client_model v0.6.3 // indirect
	go.yaml.in/yaml/v3 v3.0.6 // indirect
	google.golang.org/protobuf v1.36.12 // indirect
)

require (
	github.com/docker/cli v29.7.2+incompatible // indirect
	github.com/docker/docker-credential-helpers v0.9.3 // indirect
	github.com/google/go-cmp v0.7.0 // indirect
	github.com/klauspost/compress v1.20.5 // indirect
	github.com/opencontainers/go-digest v1.0.0 // indirect
	github.com/opencontainers/image-spec v1.1.1 // indirect
	github.com/kubelogexporter/kubelog_exporter v0.0.0
	github.com/sirupsen/logrus v1.9.4 // indirect
	golang.org/x/sync v0.25.0 // indirect
	golang.org/x/sys v0.51.0 // indirect
	gotest.tools/v3 v3.5.2 // indirect
)

replace github.com/kubelogexporter/kubelog_exporter => ../
