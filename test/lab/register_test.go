package lab

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

const (
	hookedCollection = "/api/v1/namespaces/default/configmaps"
	emptyService     = "empty"
	externalService  = "external"
)

type clientConfig struct {
	URL      string           `json:"url,omitempty"`
	Service  serviceReference `json:"service,omitzero"`
	CABundle []byte           `json:"caBundle"` // default the lab's authority
}

type serviceReference struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	Port      int    `json:"port"`
}

func at(address string) clientConfig { return clientConfig{URL: "https://" + address} }

// service refers to a Service. None of the lab's has an endpoint, so none is ever dialled.
func service(name string, port int) clientConfig {
	return clientConfig{Service: serviceReference{"default", name, port}}
}

// A hook is one registered webhook. It is called only for ConfigMaps labelled with its name.
type hook struct {
	fault
	mutating, failClosed bool
}

func (h hook) webhook() string {
	return fmt.Sprintf("%s.%s.%s.lab.test", h.name, strings.ToLower(h.kind()), strings.ToLower(h.policy()))
}

func (h hook) kind() string {
	if h.mutating {
		return "Mutating"
	}
	return "Validating"
}

func (h hook) policy() string {
	if h.failClosed {
		return "Fail"
	}
	return "Ignore"
}

// request creates an object that calls this webhook and no other.
func (h hook) request(name string) harness.Request {
	return harness.Request{
		Method: http.MethodPost, Path: hookedCollection,
		Body: fmt.Sprintf(`{"metadata":{"name":%q,"labels":{"hook":%q}},"data":{"key":"value"}}`, name, h.webhook()),
	}
}

func (h hook) manifest(t *testing.T, ca harness.Certificate) string {
	if h.target.CABundle == nil {
		h.target.CABundle = []byte(ca.CertPEM)
	}
	target, err := json.Marshal(h.target)
	harness.Must(t, err)
	var conditions string
	if h.condition != "" {
		conditions = fmt.Sprintf(`{"name": "condition", "expression": %q}`, h.condition)
	}
	return fmt.Sprintf(`{
		"name": %q, "objectSelector": {"matchLabels": {"hook": %[1]q}},
		"clientConfig": %s, "failurePolicy": %q, "timeoutSeconds": %d, "matchConditions": [%s],
		"rules": [{"apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"], "operations": ["CREATE", "UPDATE"]}],
		"sideEffects": "None", "admissionReviewVersions": ["v1"]}`,
		h.webhook(), target, h.policy(), cmp.Or(h.timeoutSeconds, 30), conditions)
}

// register installs webhooks and waits until the apiserver uses them. To tell,
// each configuration also gets a probe whose Service is the newest, and which
// fails for want of endpoints once the apiserver has seen them both.
func (l *lab) register(t *testing.T, ca harness.Certificate, name string, hooks []hook) {
	probeName := "probe-" + name
	l.createService(t, probeName, `"ports": [{"port": 443}]`)
	for _, mutating := range []bool{false, true} {
		probe := hook{fault{name: probeName, target: service(probeName, 443)}, mutating, true}
		manifests := []string{probe.manifest(t, ca)}
		for _, h := range hooks {
			if h.mutating == mutating {
				manifests = append(manifests, h.manifest(t, ca))
			}
		}
		l.create(t, "/apis/admissionregistration.k8s.io/v1/"+strings.ToLower(probe.kind())+"webhookconfigurations",
			fmt.Sprintf(`{"metadata": {"name": %q}, "webhooks": [%s]}`, name, strings.Join(manifests, ",")))

		request := probe.request("probe")
		request.Path += "?dryRun=All"
		l.apiserver.Eventually(t, "the webhooks to be in use", func() error {
			response, err := l.apiserver.Do(t.Context(), request)
			if err == nil && !strings.Contains(response.Body, "endpoints") {
				return fmt.Errorf("the probe got %s", response.Body)
			}
			return err
		})
	}
}

func (l *lab) createService(t *testing.T, name, spec string) {
	l.create(t, "/api/v1/namespaces/default/services", fmt.Sprintf(`{"metadata": {"name": %q}, "spec": {%s}}`, name, spec))
}
