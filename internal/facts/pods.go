package facts

import "github.com/kubelogexporter/kubelog_exporter/internal/cluster"

// applyFlags settles by its pod's flags whether an apiserver logs traces. Its log
// may not tell, since the start of a run is seldom in the window.
func (r *Reader) applyFlags(apiserver *Process) {
	for _, manifest := range r.manifests {
		for _, container := range manifest.Containers {
			if container.Flags == nil || container.Node != apiserver.Node {
				continue
			}
			for i := range apiserver.Runs {
				run := &apiserver.Runs[i]
				// Other files may hold the runs of an earlier pod, with other flags.
				if run.Last.Before(container.Began) || run.Traces() != TracesUnknown {
					continue
				}
				run.LogsTxns = container.Flags.Traces == cluster.On
				run.Silent = container.Flags.Traces == cluster.Off
			}
		}
	}
}
