package export_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/export"
	"github.com/kubelogexporter/kubelog_exporter/internal/exporttest"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

const aLine = "W0310 09:00:01.000000       1 a.go:1] text"

// read returns the entries of an export, in which LINE stands for aLine.
func read(t *testing.T, name, file string) ([]export.Entry, error) {
	t.Helper()
	file = strings.ReplaceAll(file, "LINE", aLine)
	format := export.Detect([]byte(file))
	if format == nil {
		t.Fatalf("not taken for an export:\n%.300s", file)
	}
	var entries []export.Entry
	err := format.Read(name, strings.NewReader(file), func(e *export.Entry) error {
		kept := *e
		kept.Text = slices.Clone(e.Text)
		entries = append(entries, kept)
		return nil
	})
	return entries, err
}

func readOne(t *testing.T, name, file string) export.Entry {
	t.Helper()
	entries, err := read(t, name, file)
	if err != nil || len(entries) != 1 {
		t.Fatalf("got %d entries and error %v from %s", len(entries), err, file)
	}
	return entries[0]
}

// samples are the fixtures of what cannot hold a whole log, or differs from a form only in its spelling. Each ends with aLine.
var samples = []string{
	`{"insertId":"a","timestamp":"2026-03-10T09:00:01Z","protoPayload":{"methodName":"io.k8s.get","resourceName":"readyz"}}` +
		`{"insertId":"b","logName":"projects/p/logs/events"}{"insertId":"c","textPayload":"LINE"}`,
	`[{"__REALTIME_TIMESTAMP":"1773133201000000","MESSAGE":"LINE"}]`,
	"2026-03-10T09:00:01+00:00 kube-apiserver-0a LINE",
	`2026-03-10T10:00:01+01:00 {pod="etcd-a"} LINE`,
	"2026-03-10T10:00:01+01:00\ttag\t" + `{"log":"LINE\n","stream":"stderr"}`,
	"2026-03-10 09:00:01\tLINE",
	"LINE\tLINE\tLINE",
	"I0310 09:00:03.000000       1 a.go:1] c\nI0310 09:00:02.000000       1 a.go:1] b\nLINE",
	`{"level":"warn","ts":"2026-03-10T09:00:03Z","caller":"a.go:1","msg":"c"}` + "\n" +
		`{"level":"warn","ts":"2026-03-10T09:00:02Z","caller":"a.go:1","msg":"b"}` + "\nLINE",
}

func TestEveryShapeHasAFixture(t *testing.T) {
	lines := slices.Concat(labLogs[3].lines(t)[:2], labLogs[2].lines(t)[:2], labEtcd.lines(t)[:2])
	unused := export.RowsUnusedBy(func() {
		for name, form := range exporttest.Forms {
			held := form.Held(lines)
			if entries, err := read(t, "", form.Write(held)); err != nil || len(entries) != len(held) {
				t.Errorf("%s: got %d entries of %d, and error %v", name, len(entries), len(held), err)
			}
		}
		for _, sample := range samples {
			if entries, err := read(t, "", sample); err != nil || len(entries) == 0 || string(entries[len(entries)-1].Text) != aLine {
				t.Errorf("got %d entries and error %v from %s", len(entries), err, sample)
			}
		}
	})
	for _, row := range unused {
		t.Errorf("%s has no fixture; add one to exporttest.Forms", row)
	}
}

func TestReadingARecordAllocatesNextToNothing(t *testing.T) {
	lines := slices.Repeat(interleaved(t, labLogs[0], labLogs[3]), 10)
	for _, name := range []string{"EKS filter-log-events", "EKS logs tail", "AKS storage", "Fluent Bit", "Loki push"} {
		file := exporttest.Forms[name].Write(lines)
		format := export.Detect([]byte(file))
		allocations := testing.AllocsPerRun(1, func() {
			if err := format.Read("", strings.NewReader(file), func(*export.Entry) error { return nil }); err != nil {
				t.Error(err)
			}
		})
		if perRecord := allocations / float64(len(lines)); perRecord > 2 {
			t.Errorf("%s: %.1f allocations for each record", name, perRecord)
		}
	}
}

func TestAnEntryHasItsNode(t *testing.T) {
	loki := func(labels string) string {
		return `{"timestamp":"2026-03-10T09:00:01Z","line":"LINE","labels":{` + labels + `}}`
	}
	for file, want := range map[string]string{
		"2026-03-10T09:00:01.000000+00:00 kube-apiserver-audit-0a1b LINE":                                                  "0a1b",
		loki(`"cluster":"prod","pod":"etcd-cp1","host":"shipper-5d"`):                                                      "cp1",
		loki(`"cluster":"prod","container":"etcd"`):                                                                        "",
		`{"insertId":"a","textPayload":"LINE","resource":{"labels":{"component_name":"scheduler","cluster_name":"prod"}}}`: "prod",
		loki(`"container":"etcd","node_name":"cp2"`):                                                                       "cp2",
		loki(`"unit":"k3s.service","hostname":"cp3"`):                                                                      "cp3",
		loki(`"filename":"/var/log/pods/kube-system_etcd-cp4_0a/etcd/0.log"`):                                              "cp4",
		`{"category":"kube-apiserver","properties":{"log":"LINE"}}`:                                                        "",
	} {
		if got := readOne(t, "", file).Node; got != want {
			t.Errorf("got %q, want %q, for %s", got, want, file)
		}
	}
}

func TestWhoseEntryItIs(t *testing.T) {
	const foreign = "foreign"
	loki := func(labels string) string {
		return `{"timestamp":"2026-03-10T09:00:01Z","line":"LINE","labels":{` + labels + `}}`
	}
	tail := func(stream string) string { return "2026-03-10T09:00:01.000000+00:00 " + stream + " LINE" }
	azure := func(category string) string {
		return `{"category":"` + category + `","properties":{"log":"LINE","pod":"p-1"}}`
	}
	google := func(resource string) string {
		return `{"insertId":"a","timestamp":"2026-03-10T09:00:01Z","textPayload":"LINE","resource":` + resource + `}`
	}
	for _, c := range []struct{ path, file, want string }{
		{file: tail("kube-controller-manager-0a"), want: "kube-controller-manager kube-controller-manager-0a"},
		{file: tail("authenticator-0a"), want: foreign},
		{file: tail("cloud-controller-manager-0a"), want: foreign},
		{file: tail("i-0123"), want: "unknown i-0123"},
		{path: "task/kube-scheduler-0a/000000", file: "2026-03-10T09:00:01.000Z LINE", want: "kube-scheduler kube-scheduler-0a"},
		{path: "task/authenticator-0a/000000", file: "2026-03-10T09:00:01.000Z LINE", want: foreign},
		{file: azure("kube-scheduler"), want: "kube-scheduler p-1/kube-scheduler"},
		{file: azure("cloud-controller-manager"), want: foreign},
		{
			file: google(`{"type":"k8s_control_plane_component","labels":{"component_name":"scheduler","cluster_name":"c"}}`),
			want: "kube-scheduler c/kube-scheduler",
		},
		{file: google(`{"type":"k8s_control_plane_component","labels":{"component_name":"hpa-controller"}}`), want: foreign},
		{file: google(`{"type":"k8s_container","labels":{"namespace_name":"shop","container_name":"etcd"}}`), want: foreign},
		{file: google(`{"type":"k8s_node"}`), want: foreign},
		{file: `{"insertId":"a","protoPayload":{"serviceName":"compute.googleapis.com","methodName":"v1.disks.insert"}}`, want: foreign},
		{file: loki(`"namespace":"shop","pod":"etcd-0","container":"etcd"`), want: foreign},
		{file: loki(`"namespace":"kube-system","pod":"metrics-1","container":"apiserver"`), want: foreign},
		{file: loki(`"pod":"etcd-operator-5d"`), want: foreign},
		{file: loki(`"pod":"coredns-5d"`), want: foreign},
		{file: loki(`"filename":"/var/log/containers/etcd-0_shop_etcd-0a1b2c3d4e5f.log"`), want: foreign},
		{file: loki(`"unit":"kubelet.service"`), want: foreign},
		{file: loki(`"unit":"k3s.service","host":"cp1"`), want: "unknown cp1/k3s.service"},
		{file: loki(`"cluster":"prod","pod":"etcd-cp1"`), want: "etcd prod/etcd-cp1"},
		{file: loki(`"node_name":"cp1","container":"kube-apiserver"`), want: "kube-apiserver cp1/kube-apiserver"},
		// A tenant cannot pass for the control plane by printing a shipper's record.
		{
			file: `{"timestamp":"2026-03-10T09:00:01Z","labels":{"namespace":"shop"},` +
				`"line":"{\"log\":\"LINE\",\"kubernetes\":{\"namespace_name\":\"kube-system\",\"container_name\":\"etcd\"}}"}`,
			want: foreign,
		},
	} {
		e := readOne(t, c.path, c.file)
		got := string(e.Component) + " " + e.Writer
		if e.Foreign {
			got = foreign
		}
		if got != c.want {
			t.Errorf("got %q, want %q, for %s", got, c.want, c.file)
		}
	}
}

func TestOtherLogsAreNoExports(t *testing.T) {
	var unwrapper export.Live
	for _, line := range []string{
		aLine,
		"2026-03-10T09:00:01.123Z stderr F " + aLine,
		"2026-03-10T09:00:01.123456789Z " + aLine,
		"2026-03-10T09:00:01.123456+00:00 kube-apiserver-1 kube-apiserver[12]: " + aLine,
		"2026-03-10T09:00:01.123456+00:00 kube-apiserver-1 kernel: eth0 is up",
		"2026-03-10T09:00:01+00:00 cp1 k3s: " + aLine,
		"2026-03-10 09:00:01.123456 W | etcdserver: slow",
		`2026-03-10T09:00:01Z {"level":"info","ts":"2026-03-10T09:00:01Z","msg":"a"}`,
		`{"log":"text\n","stream":"stderr","time":"2026-03-10T09:00:01.123456789Z"}`,
		`{"log":"a piece","stream":"stderr","attrs":{"tag":"a"},"time":"2026-03-10T09:00:01.123456789Z"}`,
		`{"level":"info","ts":"2026-03-10T09:00:01Z","msg":"a","message":"b","timestamp":1}`,
		`{"level": "info", "ts": "2026-03-10T09:00:01Z", "msg": "a"}`,
		`{"ts":1773133201000.1,"caller":"a.go:1","msg":"a"}`,
		`{"kind":"Event","apiVersion":"audit.k8s.io/v1","auditID":"a","stage":"Panic","verb":"get"}`,
		`{"auditID":"a","stage":"Panic","verb":"get"}`,
		`{"__REALTIME_TIMESTAMP":"1773133201000000","MESSAGE":"a"}`,
		`{ "MESSAGE" : "a", "__REALTIME_TIMESTAMP" : "1773133201000000" }`,
		`{"kind":"List","items":[{"message":"a","timestamp":"2026-03-10T09:00:01Z"}]}`,
		"[pod/kube-apiserver-a/kube-apiserver] " + aLine,
		"name,value",
	} {
		if export.Detect([]byte(line+"\n")) != nil {
			t.Errorf("Detect takes %s", line)
		}
		if unwrapper.Unwrap([]byte(line), func(*parser.Entry) { t.Errorf("an entry in %s", line) }) != parser.NoExport {
			t.Errorf("Unwrap takes %s", line)
		}
	}
}

func TestGKEAuditEntries(t *testing.T) {
	const start = `{"kind":"Event","apiVersion":"audit.k8s.io/v1","auditID":"9d",`
	const caller = `"user":{"username":"alice"},"sourceIPs":["192.0.2.1"],"userAgent":"kubectl",`
	const end = `"stageTimestamp":"2026-01-01T00:00:00.123456Z","annotations":{"authorization.k8s.io/decision":"allow"}}`
	for _, c := range []struct{ method, name, status, operation, want string }{
		{
			method: "io.k8s.core.v1.configmaps.update", name: "core/v1/namespaces/shop/configmaps/cart",
			operation: `"first":true,"last":true`,
			want: `"stage":"ResponseComplete","verb":"update",` + caller +
				`"objectRef":{"resource":"configmaps","namespace":"shop","name":"cart","apiVersion":"v1"},"responseStatus":{"code":200},`,
		},
		{
			method: "io.k8s.core.v1.namespaces.finalize.update", name: "core/v1/namespaces/shop/finalize",
			operation: `"first":true,"last":true`,
			status:    `"code":7,"message":"no"`,
			want: `"stage":"ResponseComplete","verb":"update",` + caller +
				`"objectRef":{"resource":"namespaces","name":"shop","apiVersion":"v1","subresource":"finalize"},` +
				`"responseStatus":{"message":"no","code":403},`,
		},
		{
			method: "io.k8s.apps.v1.deployments.watch", name: "apps/v1/deployments", operation: `"first":true`,
			want: `"stage":"ResponseStarted","verb":"watch",` + caller +
				`"objectRef":{"resource":"deployments","apiGroup":"apps","apiVersion":"v1"},"responseStatus":{"code":200},`,
		},
		{
			method: "io.k8s.get", name: "apis/example.test/v1", operation: `"last":true`, status: `"code":8`,
			want: `"stage":"ResponseComplete","requestURI":"/apis/example.test/v1","verb":"get",` + caller +
				`"responseStatus":{"code":429},`,
		},
	} {
		entry := fmt.Sprintf(`{"insertId":"9d","labels":{"authorization.k8s.io/decision":"allow"},"operation":{%s},"protoPayload":{`+
			`"authenticationInfo":{"principalEmail":"alice"},"methodName":%q,"resourceName":%q,"serviceName":"k8s.io","status":{%s},`+
			`"requestMetadata":{"callerIp":"192.0.2.1","callerSuppliedUserAgent":"kubectl"}},`+
			`"timestamp":"2026-01-01T00:00:00.123456Z","receiveTimestamp":"2026-01-01T00:00:02Z"}`, c.operation, c.method, c.name, c.status)
		if got := string(readOne(t, "", entry).Text); got != start+c.want+end {
			t.Errorf("got  %s\nwant %s", got, start+c.want+end)
		}
	}
}

func TestTimes(t *testing.T) {
	want := time.Date(2026, time.March, 10, 9, 0, 1, 0, time.UTC)
	for _, spelling := range []string{
		"1773133201", "1773133201.000", "1773133201000", "1773133201000000", "1773133201000000000", "1.773133201E9",
		"2026-03-10T10:00:01+01:00", "2026-03-10 09:00:01", "2026/3/10 9:00:01", "2026-03-10 10:00:01.000 +0100",
		"3/10/2026, 9:00:01.000\u202fAM", "10/03/2026, 09:00:01.000", "10.3.26 09:00:01", "Mar 10, 2026 @ 09:00:01.000",
	} {
		if got := readOne(t, "", "timestamp,message\n\""+spelling+"\",LINE\n").Time; !got.Equal(want) {
			t.Errorf("%s is %v", spelling, got)
		}
	}
}

func TestDayAndMonthAreNeverGuessed(t *testing.T) {
	const audit = "AuditId,Verb,RequestReceivedTime [UTC],StageReceivedTime [UTC]\n" +
		"a,get,\"3/10/2026, 9:00:01.100 AM\",\"3/10/2026, 9:00:01.900 AM\"\n"
	_, err := read(t, "", audit)
	if err == nil || !strings.Contains(err.Error(), `line 2: "3/10/2026, 9:00:01.900 AM" could have the day or`) {
		t.Errorf("error = %v", err)
	}
	entries, err := read(t, "", audit+"b,get,\"13/10/2026, 9:00:01.100 AM\",\"13/10/2026, 9:00:01.900 AM\"\n")
	if err != nil || entries[0].Time.Month() != time.October {
		t.Errorf("a later row does not settle the order: %v, %v", entries, err)
	}
	local := strings.ReplaceAll(strings.ReplaceAll(audit, "[UTC]", "[Local Time]"), "3/10", "3/30")
	if _, err := read(t, "", local); err == nil || !strings.Contains(err.Error(), "local time zone") {
		t.Errorf("error = %v", err)
	}
}

func TestRoundedTimesGiveNoDuration(t *testing.T) {
	e := readOne(t, "", "AuditId,Verb,RequestReceivedTime,StageReceivedTime\na,get,3/30/2026 9:00,3/30/2026 9:01\n")
	if strings.Contains(string(e.Text), "requestReceivedTimestamp") {
		t.Errorf("got %s", e.Text)
	}
}

func TestDamageCostsOneRecordAndIsReported(t *testing.T) {
	const record = `{"timestamp":1773133201000,"message":"LINE"}`
	for name, file := range map[string]string{
		"a cut string":     record + "\n" + record[:42] + "\n" + record + "\n",
		"a cut object":     record + "\n" + record[:len(record)-1] + "\n" + record + "\n",
		"an unknown shape": record + "\n" + `{"a":1}` + "\n" + record + "\n",
		"a cut array":      "[" + record + "," + record + ",\n" + record[:20],
		"a huge record":    record + "\n" + `{"message":"` + strings.Repeat("x", export.MaxRecord+4<<20) + `"}` + "\n" + record,
		"a stray quote":    "timestamp,message\n1773133201000,a\"b\n1773133201000,LINE\n1773133201000,LINE\n",
		"a stray comma":    "timestamp,message\n1773133201000,a,b\n1773133201000,LINE\n1773133201000,LINE\n",
	} {
		t.Run(name, func(t *testing.T) {
			entries, err := read(t, "", file)
			if len(entries) != 2 || err == nil || !strings.Contains(err.Error(), "(1 in all)") {
				t.Errorf("got %d entries and error %v", len(entries), err)
			}
		})
	}
}

func TestTextAroundAnExportIsPassedOver(t *testing.T) {
	for _, file := range []string{
		"[me@host]$ aws logs get-log-events\n" + `{"events":[{"timestamp":1773133201000,"message":"LINE"}]}` + "\n{\"events\":[]}\n$\n",
		"Logs of Tuesday;;\n\n Timestamp ; Message ;\n;;\n1773133201000;\" LINE\";\n Timestamp ; Message ;\n```\n",
		"\x1b[33m2026-03-10T09:00:01.000000+00:00\x1b[0m \x1b[36mkube-apiserver-0a\x1b[0m LINE\r\n",
		`{"messageType":"CONTROL_MESSAGE","logStream":"","logEvents":[{"timestamp":1,"message":"CWL CONTROL MESSAGE"}]}` +
			`{"messageType":"DATA_MESSAGE","logStream":"kube-apiserver-0a","logEvents":[{"timestamp":1773133201000,"message":"LINE"}]}`,
	} {
		if got := string(readOne(t, "", file).Text); got != aLine {
			t.Errorf("got %q from %s", got, file)
		}
	}
}

func TestALiveLogsCopiesCountOnce(t *testing.T) {
	audit := interleaved(t, labLogs[2])[:5]
	all := exporttest.Forms["AKS storage"].Write(audit)
	var unwrapper export.Live
	entries := 0
	for line := range strings.Lines(all + strings.ReplaceAll(all, `"kube-audit"`, `"kube-audit-admin"`)) {
		unwrapper.Unwrap([]byte(strings.TrimSpace(line)), func(*parser.Entry) { entries++ })
	}
	if entries != len(audit) {
		t.Errorf("got %d entries, want %d", entries, len(audit))
	}
}
