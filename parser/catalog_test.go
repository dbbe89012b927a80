package parser

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
)

func withRules(t testing.TB, rules string) *catalog.Catalog {
	t.Helper()
	c, err := catalog.Parse(catalog.File{Name: "my.yaml", Text: []byte(rules)})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func parseAs(component Component, lines ...string) *recorder {
	return parseWith(Options{Component: component}, strings.Join(lines, "\n")+"\n")
}

func inCRI(lines ...string) string {
	return mapLines(strings.Join(lines, "\n"), prefixed("2026-12-25T10:00:01.123456789Z stderr F "))
}

func TestARuleCountsTheHeadersOfTraces(t *testing.T) {
	rules := withRules(t, "rules:\n  - {name: slow_lists, starts_with: 'Trace[', contains: '\"List\"'}\n")
	const tail = ` url:/api/v1/pods (25-Dec-2026 10:00:00.000) (total time: 600ms):`
	list := infoHeader + `Trace[7]: "List"` + tail
	log := inCRI(list, endLine, infoHeader+`Trace[7]: "Get"`+tail, endLine, list, endLine)
	for _, c := range []*catalog.Catalog{rules, rules.CountingRoutine()} {
		r := parseWith(Options{Component: APIServer, Catalog: c}, log)
		if len(only[*Match](r)) != 2 || len(only[*Trace](r)) != 3 {
			t.Errorf("got %q, want two matches and three traces", r.briefs())
		}
	}
}

func TestOneRuleFitsEveryFormat(t *testing.T) {
	rules := withRules(t, `rules:
  - name: kms
    starts_with: KMS "check" failed
    pattern: 'for (?P<provider>\S+)'
    metric: {name: kms_seconds, labels: [provider, pod, absent], observe: took}
`)
	for _, line := range []string{
		errorHeader + `"KMS \"check\" failed for vault" took="1.5s" pod="a/b"`,
		infoHeader + `"KMS \"check\" failed for vault" pod="a/b" took=1.5`,
		errorHeader + `"Unhandled Error" err="KMS \"check\" failed for vault" took="1.5s" pod="a/b"`,
		`{"ts":1798192801000.1,"msg":"KMS \"check\" failed for vault","v":0,"took":"1.5s","pod":{"name":"b","namespace":"a"}}`,
		`{"level":"info","ts":"2026-12-25T10:00:01Z","msg":"KMS \"check\" failed for vault","took":1.5,"pod":"a/b"}`,
		`time="2026-12-25T10:00:01Z" level=info msg="KMS \"check\" failed for vault" took=1.5s pod=a/b`,
	} {
		// The first line of a pod log takes the plain path, and the second the fast one.
		r := parseWith(Options{Component: APIServer, Catalog: rules}, inCRI(line, line))
		matches := only[*Match](r)
		if len(matches) != 2 || len(r.unexplained) > 0 {
			t.Fatalf("%s: got %q and %q", line, r.briefs(), r.unexplained)
		}
		if m := matches[1]; m.Amount != 1.5 || !slices.Equal(m.Labels, []string{"vault", "a/b", Unknown}) {
			t.Errorf("%s: got %+v", line, m)
		}
	}
}

func TestTheFastPathMissesNoRuleOfAComponent(t *testing.T) {
	rules := withRules(t, `rules:
  - {name: of_etcd, component: etcd, starts_with: Gadget polished}
  - {name: of_both, component: [etcd, kube-apiserver], starts_with: Widget sorted}
`)
	log := inCRI(infoHeader+"first", infoHeader+"Gadget polished", infoHeader+"Widget sorted")
	for component, want := range map[Component][]string{Etcd: {"of_etcd", "of_both"}, APIServer: {"of_both"}} {
		var got []string
		for _, match := range only[*Match](parseWith(Options{Component: component, Catalog: rules}, log)) {
			got = append(got, match.Rule.Name)
		}
		expectLines(t, got, want...)
	}
}

func TestEveryRuleThatFitsCounts(t *testing.T) {
	rules := withRules(t, `rules:
  - {name: quiet, contains: webhook, severity: routine}
  - {name: loud, starts_with: Failed calling webhook}
  - {name: traced, contains: Trace}
  - {name: elsewhere, contains: webhook, component: kube-scheduler}
`)
	r := parseWith(Options{Component: APIServer, Catalog: rules}, refused+"\n"+createBlock()+"\n")
	var got []string
	for _, match := range only[*Match](r) {
		got = append(got, match.Rule.Name)
	}
	expectLines(t, got, "loud", "traced")
	if len(only[*WebhookFailure](r)) != 1 || len(only[*Trace](r)) != 1 {
		t.Errorf("users' rules hid built-in events: %q", r.briefs())
	}
}

func TestRulesChangeBetweenRecords(t *testing.T) {
	var r recorder
	p := New(Options{Component: APIServer}, r.observe)
	line := inCRI(errorHeader + "Check failed")
	_, _ = io.WriteString(p, line)
	p.SetCatalog(withRules(t, "rules: [{name: mine, starts_with: Check}]"))
	_, _ = io.WriteString(p, line)
	p.SetCatalog(nil)
	_, _ = io.WriteString(p, line)
	if len(r.unexplained) != 2 || len(only[*Match](&r)) != 1 {
		t.Errorf("got %q and %q", r.unexplained, r.briefs())
	}
}

func TestWhatNoRuleExplains(t *testing.T) {
	const at = "1225 10:00:01.000000       1 "
	r := parseAs(APIServer,
		"I"+at+"a.go:1] only information",
		"W"+at+"a.go:1] Skipping API batch/v1beta1 because it has no resources.",
		refused,
		"W"+at+`b.go:2] "Something new" err="a \"cause\"" more="x"`,
		`{"ts":1798192801000.1,"caller":"pkg/c.go:3","msg":"Unhandled Error","err":"wrapped"}`,
		"E"+at+`d.go:4] "Several lines" err=<`, "\tthe first", "\tthe second", " >",
		"E"+at+`e.go:5] "Unhandled Error" err=<`, "\tonly once", " >",
		"F"+at+`f.go:6] "Cut off" err=<`,
	)
	expectLines(t, r.unexplained,
		`4 kube-apiserver warning b.go Something new: a "cause"`,
		"5 kube-apiserver error c.go wrapped",
		"6 kube-apiserver error d.go Several lines: the first",
		"10 kube-apiserver error e.go only once",
		"13 kube-apiserver fatal f.go Cut off: <",
	)
}

func TestALongMessageLeavesRoomForItsError(t *testing.T) {
	r := parseAs(APIServer, errorHeader+`"`+strings.Repeat("x", 5000)+`" err="the cause"`)
	if got := r.unexplained[0]; len(got) > 1100 || !strings.HasSuffix(got, "x: the cause") {
		t.Errorf("got %d bytes: %s", len(got), got)
	}
}

func TestFailedDialOverSeveralLines(t *testing.T) {
	lines := []string{
		warnHeader + "[core] [Channel #46 SubChannel #47] grpc: addrConn.createTransport failed to connect to {",
		`  "Addr": "10.0.0.1:2379",`,
		`  "Metadata": null`,
		`}. Err: connection error: desc = "transport: Error while dialing dial tcp 10.0.0.1:2379: connect: connection refused"`,
	}
	journal := mapLines(strings.Join(lines, "\n"), prefixed("Dec 25 10:00:01 a kube-apiserver[1]: "))
	for _, log := range []string{strings.Join(lines, "\n") + "\n", inCRI(lines...), journal} {
		r := parseWith(Options{Component: APIServer}, log)
		expectLines(t, append(r.briefs(), r.unexplained...), "match etcd_connection_refused 10.0.0.1:2379")
	}
}

func TestAFloodCountsOnceASecond(t *testing.T) {
	var lines []string
	for tenth := range 25 {
		const flood = "E1225 10:00:%02d.%d00000       1 watcher.go:335] watch chan error: etcdserver: no leader"
		lines = append(lines, fmt.Sprintf(flood, tenth/10, tenth%10))
	}
	for _, log := range []string{strings.Join(lines, "\n") + "\n", inCRI(lines...)} {
		r := parseWith(Options{Component: APIServer}, log)
		if len(only[*Match](r)) != 3 || r.records[Error] != 25 {
			t.Errorf("got %q from %v records", r.briefs(), r.records)
		}
	}
}

func TestBlameInACombinedLog(t *testing.T) {
	const k3s = "Dec 25 10:00:01 a k3s[1]: "
	const at = "1225 10:00:01.000000       1 "
	r := parse(
		k3s+infoHeader+"Version: v1.31.4+k3s1",
		k3s+"E"+at+`pod_workers.go:1301] "Error syncing pod, skipping" err="CrashLoopBackOff"`,
		k3s+"E"+at+"garbagecollector.go:1] something new",
		k3s+"E"+at+"leaderelection.go:436] error retrieving resource lock kube-system/kube-scheduler: connection refused",
		k3s+"F"+at+"controllermanager.go:287] leaderelection lost",
	)
	var got []string
	for _, match := range only[*Match](r) {
		got = append(got, fmt.Sprint(match.Component, " ", match.Rule.Name))
	}
	expectLines(t, got, "kube-scheduler apiserver_unreachable", "kube-controller-manager leader_election_lost")
	expectLines(t, r.unexplained, "3 kube-controller-manager error garbagecollector.go something new")
}

func TestEtcdClientOfAnotherProgramIsNotTheAPIServers(t *testing.T) {
	expectLines(t, parseAs(Etcd, clientError("code = Unavailable desc = connection refused")).briefs())
}

func TestAFloodOfUnexplainedRecordsAllocatesNothing(t *testing.T) {
	data := []byte(inCRI(errorHeader+`"Something new" err="a \"cause\""`, warnHeader+"and another"))
	p := New(Options{Component: APIServer}, func(Event) {})
	if n := testing.AllocsPerRun(10, func() { _, _ = p.Write(data) }); n > 0 {
		t.Errorf("%v allocations", n)
	}
}

// go test ./parser -run '^$' -bench UsersRules
func BenchmarkUsersRules(b *testing.B) {
	data := []byte(inCRI(strings.Split(strings.TrimSpace(fixture(b, "versions/kube-apiserver-1.29.4-default.log")), "\n")...))
	for _, c := range []struct {
		key   string
		count int
	}{{"starts_with", 0}, {"starts_with", 100}, {"contains", 10}} {
		var rules strings.Builder
		rules.WriteString("rules:\n")
		for i := range c.count {
			fmt.Fprintf(&rules, "  - {name: r%d, %s: 'Failed to do thing %d'}\n", i, c.key, i)
		}
		p := New(Options{Component: APIServer, Catalog: withRules(b, rules.String())}, func(Event) {})
		b.Run(fmt.Sprint(c.count, "_", c.key), func(b *testing.B) {
			b.SetBytes(int64(len(data)))
			for b.Loop() {
				_, _ = p.Write(data)
			}
		})
	}
}
