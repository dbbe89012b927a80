package input

import (
	"archive/zip"
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/parser"
)

const (
	podDir    = "pods/kube-system_kube-apiserver-n1_0a1b/kube-apiserver/"
	linkName  = "containers/kube-apiserver-n1_kube-system_kube-apiserver-0123456789abcdef.log"
	etcdLine  = `{"level":"info","ts":"2026-12-25T10:00:00.000000Z","caller":"etcdserver/server.go:1","msg":"hello"}` + "\n"
	leaseLine = "I1225 10:00:00.000000       1 leaderelection.go:297] failed to renew lease kube-system/kube-scheduler: EOF\n"
	anyLine   = "I1225 10:00:00.000000       1 reflector.go:1] from any program\n"
)

func dumpSection(namespace, container, text string) string {
	marker := fmt.Sprintf("logs for container %s of pod %s/%s-n1 ====\n", container, namespace, container)
	return "==== START " + marker + text + "==== END " + marker
}

func TestLayouts(t *testing.T) {
	a, b, c, d := apiserverLine(1), apiserverLine(2), apiserverLine(3), apiserverLine(4)
	syslog := strings.Repeat("Dec 25 10:00:00 n1 cron[1]: tick\n", headSize/30) + "Dec 25 10:00:00 n1 k3s[1]: " + a
	const gathered = "mg/namespaces/openshift-kube-apiserver/pods/kube-apiserver-n1/"
	const gatheredLogs = gathered + "kube-apiserver/kube-apiserver/logs/"
	for name, test := range map[string]struct {
		files   []stored
		want    string
		skipped int
	}{
		"rotations inside lines, then restarts by number": {files: []stored{
			{name: podDir + "10.log", content: d},
			{name: podDir + "2.log", content: b[20:] + c},
			{name: podDir + "2.log.20261225-100000.gz", content: gzipped(t, a+b[:10])},
			{name: podDir + "2.log.20261225-110000", content: b[10:20]},
		}, want: "|" + a + b + c + "|" + d},
		"logrotate's numbers": {files: []stored{
			{name: "kube-apiserver.log", content: d},
			{name: "kube-apiserver.log.1", content: c},
			{name: "kube-apiserver.log.10.gz", content: gzipped(t, a)},
			{name: "kube-apiserver.log.2.gz", content: gzipped(t, b)},
		}, want: "|" + a + b + c + d},
		"a lost newline joins no records": {
			files: []stored{{name: "apiserver.log.1", content: strings.TrimSpace(a)}, {name: "apiserver.log", content: b}},
			want:  "|" + strings.TrimSpace(a) + "|" + b,
		},
		"plain, gzipped and half gzipped": {files: []stored{
			{name: podDir + "0.log", content: b},
			{name: podDir + "0.log.20261225-100000", content: a},
			{name: podDir + "0.log.20261225-100000.gz", content: gzipped(t, a)},
			{name: podDir + "0.log.20261225-100000.tmp", content: gzipped(t, a)[:20]},
		}, want: "|" + a + b, skipped: 1},
		"a compressed namesake that is no copy": {
			files: []stored{{name: "apiserver.log", content: a}, {name: "apiserver.log.gz", content: gzipped(t, b)}},
			want:  "|" + a + "|" + b,
		},
		"the same text on two nodes": {
			files: []stored{{name: "n1/apiserver.log", content: a}, {name: "n2/apiserver.log", content: a}},
			want:  "|" + a + "|" + a,
		},
		"kind, whose second copy is longer": {files: []stored{
			{name: "n1/" + linkName, content: b + c},
			{name: "n1/" + podDir + "0.log", content: b},
			{name: "n1/" + podDir + "0.log.20261225-100000", content: a},
			{name: "n1/kubelet.log", content: d},
			{name: "n1/inspect.json", content: "[{}]"},
			{name: "kind-version.txt", content: "kind v0.30"},
		}, want: "|" + a + b + c, skipped: 3},
		"a name that says nothing": {files: []stored{{name: "n1.txt", content: anyLine + leaseLine}}, want: "|" + anyLine + leaseLine},
		"containers alone":         {files: []stored{{name: linkName, content: a}}, want: "|" + a},
		"must-gather": {files: []stored{
			{name: gatheredLogs + "current.log", content: c},
			{name: gatheredLogs + "previous.log", content: a},
			{name: gatheredLogs + "previous.insecure.log", content: a},
			{name: gatheredLogs + "rotated/1.log.20261225-100000.gz", content: gzipped(t, b)},
			{name: gathered + "kube-apiserver-check-endpoints/kube-apiserver-check-endpoints/logs/current.log", content: d},
			{
				name:    "mg/namespaces/openshift-apiserver/pods/apiserver-1/openshift-apiserver/openshift-apiserver/logs/current.log",
				content: d,
			},
		}, want: "|" + a + "|" + b + c, skipped: 2},
		"tenants and other programs": {files: []stored{
			{name: podDir + "0.log", content: a},
			{name: "pods/tenant_kube-apiserver-0_0a1b/kube-apiserver/0.log", content: b},
			{name: "containers/etcd-0_tenant_etcd-0123456789abcdef.log", content: etcdLine},
			{name: "pods/kube-system_metrics-server-x_0a1b/metrics-server/0.log", content: b},
			{name: "calico-apiserver.log", content: b},
			{name: "kube-apiserver-cert-syncer.log", content: anyLine},
			{name: "app.log", content: anyLine},
			{name: "kube-apiserver/audit.log", content: "type=SYSCALL msg=audit(1798192800.000:1)\n"},
			{name: "etcd.yaml", content: "kind: Pod"},
			{name: "etcd.db", content: "\x00\x01"},
		}, want: "|" + a, skipped: 9},
		"a syslog that starts with other things": {files: []stored{
			{name: "syslog", content: syslog},
		}, want: "|" + syslog},
		"a dump as a directory": {files: []stored{
			{name: "nodes.json", content: `{"kind": "NodeList"}`},
			{name: "kube-system/kube-apiserver-n1/logs.txt", content: dumpSection("kube-system", "kube-apiserver", a)},
			{name: "tenant/kube-apiserver-n1/logs.txt", content: dumpSection("tenant", "kube-apiserver", b)},
		}, want: "|" + a, skipped: 2},
	} {
		backwards := slices.Clone(test.files)
		slices.Reverse(backwards)
		for form, files := range map[string][]stored{
			"directory": test.files,
			"tar":       {{name: "bundle", content: gzipped(t, tarred(t, test.files...))}},
			"zip":       {{name: "bundle", content: zipped(t, zip.Deflate, backwards...)}},
		} {
			t.Run(name+"/"+form, func(t *testing.T) {
				enter(t, files...)
				read, summary := readPaths(t, ".")
				wantText(t, read, summary, test.want)
				if summary.Skipped != test.skipped {
					t.Errorf("skipped %d files, want %d", summary.Skipped, test.skipped)
				}
			})
		}
	}
}

func TestAFileCountsOnceUnderAllItsNames(t *testing.T) {
	enter(t, stored{name: podDir + "0.log", content: apiserverLine(1)}, stored{name: "containers/empty", content: ""})
	must(t, os.Symlink("../"+podDir+"0.log", linkName))
	must(t, os.Link(podDir+"0.log", "apiserver.log"))
	must(t, os.Symlink(".", "loop"))
	must(t, syscall.Mkfifo("apiserver.pipe", 0o600))
	files, summary := readPaths(t, ".", "apiserver.log", "pods", "./apiserver.log")
	wantText(t, files, summary, "|"+apiserverLine(1))
	if want := strings.TrimSuffix(podDir, "/"); files[0].Log != want {
		t.Errorf("the log is named %q, want %q", files[0].Log, want)
	}
}

func TestShellPatternsOverAPodTree(t *testing.T) {
	const tenant = "pods/tenant_web-0_0a1b"
	enter(
		t,
		stored{name: podDir + "0.log", content: apiserverLine(2)},
		stored{name: podDir + "0.log.20261225-100000", content: apiserverLine(1)},
		stored{name: podDir + "0.log.20261225-100000.tmp", content: "\x1f\x8b"},
		stored{name: tenant + "/web/0.log", content: apiserverLine(3)},
	)
	files, summary := readPaths(
		t,
		podDir+"0.log",
		podDir+"0.log.20261225-100000",
		podDir+"0.log.20261225-100000.tmp",
		tenant,
		tenant+"/web/0.log",
	)
	wantText(t, files, summary, "|"+apiserverLine(1)+apiserverLine(2))

	files, summary = readPaths(t, tenant+"/web/0.log")
	wantText(t, files, summary, "|"+apiserverLine(3))
}

func TestAnotherProgramsLogIsNoHealthyControlPlane(t *testing.T) {
	enter(t, stored{name: "kubelet.log", content: anyLine})
	_, summary := readPaths(t, "kubelet.log")
	wantProblem(t, summary, "kubelet.log: ", "another program")
}

func TestANamedPipeIsRead(t *testing.T) {
	enter(t)
	must(t, syscall.Mkfifo("pipe", 0o600))
	written := make(chan error)
	content := gzipped(t, apiserverLine(1))
	go func() { written <- os.WriteFile("pipe", []byte(content), 0) }()
	files, summary := readPaths(t, "pipe")
	must(t, <-written)
	wantText(t, files, summary, "|"+apiserverLine(1))
}

func TestOnlyTheControlPlaneSectionsOfADumpCount(t *testing.T) {
	unterminated := strings.TrimSpace(apiserverLine(1)) + strings.Repeat(" long", bufferSize)
	for name, nodeLines := range map[string]int{"few nodes": 1, "nodes beyond the head": headSize / 4} {
		t.Run(name, func(t *testing.T) {
			files, summary := readPiped(t, `{"kind": "NodeList",`+strings.Repeat("\n    ", nodeLines)+"}\n"+
				dumpSection("kube-system", "coredns", apiserverLine(2))+
				dumpSection("kube-system", "etcd", etcdLine)+`{"kind": "EventList"}`+"\n"+
				dumpSection("kube-system", "kube-apiserver", unterminated)+
				dumpSection("tenant", "kube-apiserver", apiserverLine(3)))
			wantText(t, files, summary, "|"+etcdLine+"|"+unterminated)
			if f := files[1]; f.Component != parser.APIServer || f.LinesBefore != int64(nodeLines+9) ||
				f.Log != "standard input:kube-system/kube-apiserver-n1/kube-apiserver" {
				t.Errorf("the section is %+v", f.File)
			}
		})
	}
}

func TestAnEndMarkerIsFoundWhereverTheBufferEnds(t *testing.T) {
	for size := bufferSize - 150; size < bufferSize; size += 10 {
		text := strings.TrimSpace(apiserverLine(1)) + strings.Repeat("x", size)
		files, summary := readPiped(t, dumpSection("kube-system", "kube-apiserver", text)+apiserverLine(2))
		wantText(t, files, summary, "|"+text)
	}
}

func TestWhatIsNoLogIsDescribed(t *testing.T) {
	for want, content := range map[string]string{
		"an empty file":      "",
		"YAML":               "apiVersion: v1\nkind: Pod\n",
		"JSON":               `{"kind": "Pod"}`,
		"a binary file":      "\x7fELF\x02\x01\x01\x00\x00\x00",
		"journalctl --file":  "LPKSHHRH\x00\x00",
		"the error message":  `Error from server (NotFound): pods "kube-apiserver" not found`,
		"a managed cluster":  dumpSection("kube-system", "coredns", anyLine),
		"text of some other": "Dear diary",
		"(1 skipped)":        tarred(t, stored{name: "kubelet.log", content: anyLine}),
		"holds no files":     zipped(t, zip.Deflate),
	} {
		t.Run(want, func(t *testing.T) {
			enter(t, stored{name: "kube-apiserver.log", content: content}, stored{name: "good.log", content: apiserverLine(1)})
			files, summary := readPaths(t, "kube-apiserver.log", "good.log")
			wantProblem(t, summary, "kube-apiserver.log: ", want)
			if len(files) != 1 {
				t.Errorf("read %d files, want the good one", len(files))
			}
		})
	}
}

func TestALogThatIsNotThereIsAProblem(t *testing.T) {
	enter(t, stored{name: podDir + "1.log", content: apiserverLine(1)})
	_, summary := readPaths(t, "missing.log")
	wantProblem(t, summary, "missing.log: no such file")

	must(t, os.Symlink("/nowhere", podDir+"0.log"))
	_, summary = readPaths(t, ".")
	wantProblem(t, summary, podDir+"0.log: it links to a file that is not there")
}

func TestContentOutweighsAMisleadingName(t *testing.T) {
	const banner = `I1225 10:00:00.000000       1 server.go:1] "Starting Kubernetes Scheduler" version="v1.34.3"` + "\n"
	for _, c := range []struct {
		name, content string
		want          parser.Component
	}{
		{name: "scheduler.log", content: anyLine, want: parser.Scheduler},
		{name: "kube-scheduler/n1.log", content: anyLine, want: parser.Scheduler},
		{name: "etcd-incident.log", content: anyLine + apiserverLine(1), want: parser.APIServer},
		{name: "etcd-incident.log", content: anyLine, want: parser.UnknownComponent},
		{name: "etcd.log", content: etcdLine, want: parser.Etcd},
		{name: "apiserver-down.log", content: banner, want: parser.UnknownComponent},
		{name: "kubelet-and-others.log", content: apiserverLine(1), want: parser.APIServer},
		{name: "apiserver.log", content: "Dec 25 10:00:00 n1 hyperkube[1]: " + anyLine, want: parser.APIServer},
		{
			name:    "apiserver.log",
			content: "Dec 25 10:00:00 n1 kube-apiserver[1]: " + anyLine + "Dec 25 10:00:00 n1 kubelet[2]: " + anyLine,
			want:    parser.UnknownComponent,
		},
	} {
		enter(t, stored{name: c.name, content: c.content})
		if files, _ := readPaths(t, c.name); len(files) != 1 || files[0].Component != c.want {
			t.Errorf("%s holding %q: got %+v, want %s", c.name, c.content, files, c.want)
		}
	}
}

func TestTheDateGivesEarlyLinesTheYearOfATrace(t *testing.T) {
	const trace = `I1225 10:00:01.000000       1 trace.go:236] Trace[1]: "Get" url:/api ` +
		`(25-Dec-2021 10:00:00.000) (total time: 1000ms):` + "\n"
	for content, want := range map[string]int{apiserverLine(1): 2026, apiserverLines(10_000) + trace: 2021} {
		files, _ := readPiped(t, tarred(t, stored{name: "kube-apiserver.log", content: content}))
		var first time.Time
		p := parser.New(parser.Options{Date: files[0].Date}, func(e parser.Event) { first = e.From().Time })
		_, _ = p.Write([]byte(apiserverLine(1)))
		if first.Year() != want {
			t.Errorf("the first line is dated %s, want %d", first, want)
		}
	}
}

func TestALogWithNoYearTakesThatOfItsNeighbour(t *testing.T) {
	for day, want := range map[string]int{"2021-12-24": 2022, "2021-06-01": 2026} {
		etcd := `{"level":"info","ts":"` + day + `T10:00:00Z","caller":"mvcc/index.go:1","msg":"compact tree index"}` + "\n"
		files, _ := readPiped(
			t,
			tarred(t, stored{name: "etcd.log", content: etcd}, stored{name: "kube-apiserver.log", content: apiserverLine(1)}),
		)
		// The date is half a year after the log.
		if got := files[1].Date.Year(); got != want {
			t.Errorf("beside a log of %s the date is in %d, want %d", day, got, want)
		}
	}
}
