package analyze

import (
	"errors"
	"fmt"

	"github.com/kubelogexporter/kubelog_exporter/internal/cluster"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/input"
)

// AddBundle adds what was just fetched, under the name that its logs are to have.
func (o *Options) AddBundle(name string, bundle cluster.Bundle) {
	o.Input.Opened = append(o.Input.Opened, input.Opened{Name: name, File: bundle.File})
	// The fetch has rounded what was asked for.
	o.Window.Since = bundle.Manifest.Since
	o.useManifests([]cluster.Manifest{bundle.Manifest})
}

// FindBundles reads the manifests of the saved bundles among the paths.
func (o *Options) FindBundles() error {
	var manifests []cluster.Manifest
	for _, path := range o.Input.Paths {
		manifest, err := cluster.ReadManifest(path)
		switch {
		case errors.Is(err, cluster.ErrNoBundle):
		case err != nil:
			return fmt.Errorf("%s: %w; to read its logs alone, unpack it and name its folder nodes", path, err)
		default:
			manifests = append(manifests, manifest)
		}
	}
	o.useManifests(manifests)
	return nil
}

// useManifests makes a bundle's window the default, so that it gives the report that it gave at first.
func (o *Options) useManifests(manifests []cluster.Manifest) {
	o.Manifests = manifests
	if len(manifests) > 0 {
		o.Input.Expected = cluster.ManifestName
	}
	if len(manifests) == 1 {
		o.Window = windowOf(manifests[0], o.Window)
	}
}

// windowOf fills in the bounds that were not asked for.
func windowOf(manifest cluster.Manifest, asked facts.Window) facts.Window {
	window := asked
	if asked.Since.IsZero() {
		window.Since = manifest.Since
	}
	if asked.Until.IsZero() && !window.Since.After(manifest.Until) {
		window.Until = manifest.Until
	}
	return window
}
