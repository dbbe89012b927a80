package main

import (
	"fmt"
	"strings"
)

// krewManifest describes the plugin to kubectl's plugin manager.
func (r release) krewManifest(archives map[platform]artifact) artifact {
	var text strings.Builder
	fmt.Fprintf(&text, `apiVersion: krew.googlecontainertools.github.com/v1alpha2
kind: Plugin
metadata:
  name: kubelog
spec:
  version: v%s
  homepage: %s
  shortDescription: Explain control-plane trouble from its logs
  description: |
    Reads the logs of the apiserver, etcd, controller manager and scheduler on
    each control-plane node, and reports what broke, on which node, and why.
    It installs nothing in the cluster and only reads.
  platforms:
`, r.version, r.homepage)
	for _, p := range r.platforms {
		fmt.Fprintf(&text, `    - selector:
        matchLabels: {os: %s, arch: %s}
      uri: %s/releases/download/v%s/%s
      sha256: "%s"
      bin: %s
`, p.os, p.arch, r.homepage, r.version, archives[p].name, archives[p].sum(), plugin)
	}
	return artifact{name: "kubelog.yaml", content: []byte(text.String())}
}
