package manifests

import (
	"fmt"
	"net/http"
	"path"
	"strings"
	"testing"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

// dryRun submits an object to the apiserver's validation and admission.
func dryRun(t *testing.T, server *harness.APIServer, o object) harness.Response {
	t.Helper()
	root := "/apis"
	if o.APIVersion == "v1" {
		root = "/api"
	}
	resource := strings.ReplaceAll(strings.ToLower(o.Kind)+"s", "policys", "policies")
	objectPath := path.Join(root, o.APIVersion, "namespaces/kube-system", resource, o.Metadata.Name)
	response, err := server.Do(t.Context(), harness.Request{
		Method:      http.MethodPatch,
		Path:        objectPath + "?dryRun=All&fieldValidation=Strict&fieldManager=test",
		ContentType: "application/apply-patch+yaml",
		Body:        o.text,
	})
	harness.Must(t, err)
	return response
}

// podOf returns the pod that a DaemonSet would create, which passes more checks than its template.
func podOf(t *testing.T, daemonSet object) object {
	t.Helper()
	const podHeader = `"apiVersion":"v1","kind":"Pod","metadata":{"name":"exporter",`
	template := strings.Replace(string(daemonSet.Spec.Template), `"metadata":{`, podHeader, 1)
	return parseObjects(t, template)[0]
}

func TestRealAPIServer(t *testing.T) {
	t.Parallel()
	server := harness.StartAPIServer(t, harness.APIServerOptions{})
	for _, name := range []string{"kubelog-exporter", "whole", "release-name-part"} {
		server.MustDo(t, harness.Request{
			Method: http.MethodPost,
			Path:   "/api/v1/namespaces/kube-system/serviceaccounts",
			Body:   fmt.Sprintf(`{"metadata":{"name":%q}}`, name),
		})
	}
	install := parseObjects(t, string(harness.ReadFile(t, harness.Root(t, "deploy", "install.yaml"))))

	ways := map[string][]object{
		"install.yaml": install,
		"the chart's own values": renderChart(t, "webConfigSecret=web", "port=9999", "extraArgs={--log.level=debug}",
			"podLabels.team=a", "podAnnotations.note=b", "imagePullSecrets[0].name=pull",
			"dashboards.enabled=true", "dashboards.annotations.grafana_folder=Kubernetes"),
	}
	for _, o := range options() {
		ways["chart with "+o.name] = renderChart(t, o.values...)
		ways["kustomize with "+o.name] = renderKustomize(t, o.components...)
	}
	for _, v := range chartValues() {
		ways["chart with "+v.name] = renderChart(t, v.values...)
	}
	for way, objects := range ways {
		t.Run("accepts "+way, func(t *testing.T) {
			for _, o := range append(objects, podOf(t, find(t, objects, "DaemonSet"))) {
				if strings.HasPrefix(o.APIVersion, "monitoring.coreos.com/") || strings.HasPrefix(o.APIVersion, "security.openshift.io/") {
					continue // Not built in.
				}
				if err := dryRun(t, server, o).Err(); err != nil {
					t.Errorf("%s %s: %v", o.Kind, o.Metadata.Name, err)
				}
			}
		})
	}

	for _, version := range []string{"0.1.0", "0.2.0"} {
		t.Run("upgrades the chart "+version, func(t *testing.T) { testUpgrade(t, server, version) })
	}
	t.Run("installs the packaged chart as the docs say", func(t *testing.T) { testPackagedChart(t, server) })
	t.Run("holds two releases in a namespace", func(t *testing.T) { testTwoReleases(t, server) })

	t.Run("refuses a misspelt field", func(t *testing.T) {
		misspelt := find(t, install, "DaemonSet")
		misspelt.text = strings.Replace(misspelt.text, "readOnlyRootFilesystem", "readOnlyRootFileSystem", 1)
		response := dryRun(t, server, misspelt)
		if response.Err() == nil || !strings.Contains(response.Body, "readOnlyRootFileSystem") {
			t.Errorf("HTTP %d: %s", response.Status, response.Body)
		}
	})

	t.Run("finds the pod restricted but for its log mount", func(t *testing.T) {
		server.MustDo(t, harness.Request{
			Method: http.MethodPatch, Path: "/api/v1/namespaces/kube-system", ContentType: "application/merge-patch+json",
			Body: `{"metadata":{"labels":{"pod-security.kubernetes.io/warn":"restricted"}}}`,
		})
		const want = `\"restricted:latest\": restricted volume types (volume \"pod-logs\" uses restricted volume type \"hostPath\")"`
		server.Eventually(t, "the one Pod Security warning", func() error {
			warnings := dryRun(t, server, podOf(t, find(t, install, "DaemonSet"))).Header.Values("Warning")
			if !strings.Contains(strings.Join(warnings, "\n"), want) {
				return fmt.Errorf("the warnings are %q", warnings)
			}
			return nil
		})
	})
}
