package diagnosis

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/conditions"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// warning returns a condition of half a minute that begins so many seconds into a test.
func warning(t *testing.T, kind, node string, second int) *conditions.Condition {
	t.Helper()
	declared := catalog.Builtin().Kind(kind)
	if declared == nil {
		t.Fatalf("there is no kind %s", kind)
	}
	span := facts.Lasting(time.Date(2026, 3, 10, 9, 0, second, 0, time.UTC), 30*time.Second)
	return &conditions.Condition{
		Kind: declared, Node: node, Component: parser.Etcd, Reason: &catalog.Reason{}, Severity: catalog.Warning, Interval: span,
		Marks: []*conditions.Mark{{Events: conditions.Events{Interval: span, Count: 1}, Source: kind + " on " + node}},
	}
}

// explains reports whether trouble of one kind is blamed for that of another which begins soon after, as far away as an edge reaches.
func explains(t *testing.T, graph *catalog.Graph, edge catalog.Edge) bool {
	t.Helper()
	cause := warning(t, edge.From, "cp1", 0)
	effect := warning(t, edge.To, "cp1", 5)
	switch edge.Reach {
	case catalog.AnyNode:
		effect.Node = "cp2"
	case catalog.SameNode:
		effect.Component = parser.APIServer
	default:
	}
	return findCauses(graph, []*conditions.Condition{cause, effect})[effect] == cause
}

func describeEdge(edge catalog.Edge) string {
	return fmt.Sprint(edge.From, " ", edge.Reach, " ", edge.To)
}

var update = flag.Bool("update", false, "rewrite testdata/edges.txt")

// testdata/edges.txt lists what can cause what and how far away, so that no edge is lost or added unseen.
func TestEachEdgeIsNeeded(t *testing.T) {
	rules := catalog.Builtin()
	if *update {
		var lines []string
		for _, edge := range rules.Graph().Edges {
			lines = append(lines, describeEdge(edge)+"\n")
		}
		slices.Sort(lines)
		if err := os.WriteFile("testdata/edges.txt", []byte(strings.Join(lines, "")), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	text, err := os.ReadFile("testdata/edges.txt")
	if err != nil {
		t.Fatal(err)
	}
	listed := strings.Split(strings.TrimSpace(string(text)), "\n")
	for _, line := range listed {
		words := strings.Fields(line)
		reach := slices.Index([]string{"none", "program", "node", "any"}, words[1])
		if !explains(t, rules.Graph(), catalog.Edge{From: words[0], To: words[2], Reach: catalog.Reach(reach)}) {
			t.Errorf("the catalog lacks: %s", line)
		}
	}

	var kinds []*catalog.Kind
	for _, edge := range rules.Graph().Edges {
		kinds = append(kinds, rules.Kind(edge.From), rules.Kind(edge.To))
	}
	for i, edge := range rules.Graph().Edges {
		if !slices.Contains(listed, describeEdge(edge)) {
			t.Errorf("testdata/edges.txt lacks: %s", describeEdge(edge))
		}
		without := catalog.NewGraph(kinds, slices.Delete(slices.Clone(rules.Graph().Edges), i, i+1))
		// A planned stop excuses on other nodes only what it causes directly.
		excuses := rules.Kind(edge.From).ReportedAs == catalog.Restarts && edge.Reach == catalog.AnyNode
		if explains(t, without, edge) && !excuses {
			t.Errorf("other edges already say: %s", describeEdge(edge))
		}
	}
}

func TestNothingOutsideEtcdIsBlamedForItsTrouble(t *testing.T) {
	outside := []catalog.Cause{"webhook", "aggregated_api", "encryption", "permissions", "credentials", "workers_lost"}
	rules := catalog.Builtin()
	for _, kind := range rules.Kinds() {
		for _, trouble := range []string{catalog.NoLeader, catalog.WriteStall, catalog.EtcdUnavailable, catalog.SlowDisk, "etcd_calls_failing"} {
			isBlamed := rules.Graph().Link(kind, rules.Kind(trouble)) != catalog.Link{}
			if isBlamed && slices.Contains(outside, kind.Cause) {
				t.Errorf("%s leads to %s", kind.Name, trouble)
			}
		}
	}
}

func origins(all ...*conditions.Condition) []string {
	var described []string
	for _, in := range Diagnose(catalog.Builtin().Graph(), all) {
		described = append(described, fmt.Sprint(in.Origin.Cause, " on ", cmp.Or(in.Origin.Node, "no node"), " hurt ", in.Nodes))
	}
	return described
}

func TestOrigins(t *testing.T) {
	note := func(c *conditions.Condition) *conditions.Condition {
		c.Severity = catalog.Info
		return c
	}
	for name, c := range map[string]struct {
		conditions []*conditions.Condition
		want       []string
	}{
		"only symptoms": {
			[]*conditions.Condition{warning(t, catalog.WriteStall, "cp2", 0), warning(t, catalog.SlowRequests, "cp2", 1)},
			[]string{"unknown on cp2 hurt [cp2]"},
		},
		"the same symptom everywhere": {
			[]*conditions.Condition{warning(t, catalog.WriteStall, "cp1", 0), warning(t, catalog.WriteStall, "cp2", 0)},
			[]string{"unknown on no node hurt [cp1 cp2]"},
		},
		"a leader's disk": {
			[]*conditions.Condition{warning(t, catalog.SlowDisk, "cp3", 0), warning(t, catalog.WriteStall, "cp1", 1)},
			[]string{"disk_slow on cp3 hurt [cp1 cp3]"},
		},
		"a cause that was over": {
			[]*conditions.Condition{warning(t, catalog.SlowDisk, "cp3", 0), warning(t, catalog.WriteStall, "cp1", 50)},
			[]string{"disk_slow on cp3 hurt [cp3]", "unknown on cp1 hurt [cp1]"},
		},
		"a cause that came later": {
			[]*conditions.Condition{warning(t, catalog.WriteStall, "cp1", 0), warning(t, catalog.SlowDisk, "cp3", 20)},
			[]string{"unknown on cp1 hurt [cp1]", "disk_slow on cp3 hurt [cp3]"},
		},
		"a note": {
			[]*conditions.Condition{note(warning(t, "etcd_late_heartbeats", "cp3", 0)), warning(t, catalog.WriteStall, "cp1", 1)},
			[]string{"unknown on cp1 hurt [cp1]"},
		},
		"another's expired certificate": {
			[]*conditions.Condition{warning(t, "etcd_certificate_expired", "cp2", 0)},
			[]string{"certificate on no node hurt [cp2]"},
		},
		"two faults": {
			[]*conditions.Condition{warning(t, catalog.WebhookRejecting, "cp1", 0), warning(t, catalog.SlowDisk, "cp2", 1)},
			[]string{"webhook on no node hurt [cp1]", "disk_slow on cp2 hurt [cp2]"},
		},
		"an unexplained pattern beside a cause": {
			[]*conditions.Condition{warning(t, catalog.UnexplainedRecords, "cp1", 0), warning(t, catalog.SlowDisk, "cp2", 1)},
			[]string{"disk_slow on cp2 hurt [cp1 cp2]"},
		},
	} {
		if got := origins(c.conditions...); !slices.Equal(got, c.want) {
			t.Errorf("%s gives %q, want %q", name, got, c.want)
		}
	}
}
