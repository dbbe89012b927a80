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
	const gathered = "mg/namespaces/openshift-kube-apiserver/pods/kube-apiserver-n1/"
	const gatheredLogs = gathered + "kube-apiserver/kube-apiserver/logs/"
	for name, test := range map[string]struct {
		files   []stored
		want    string
		skipped int
	}{
		"rotations inside lines, then restarts by number": {[]stored{
			{podDir + "10.log", d}, {podDir + "2.log", b[20:] + c},
			{podDir + "2.log.20261225-100000.gz", gzipped(t, a+b[:10])}, {podDir + "2.log.20261225-110000", b[10:20]},
		}, "|" + a + b + c + "|" + d, 0},
		"logrotate's numbers": {[]stored{
			{"kube-apiserver.log", d}, {"kube-apiserver.log.1", c}, {"kube-apiserver.log.10.gz", gzipped(t, a)}, {"kube-apiserver.log.2.gz", gzipped(t, b)},
		}, "|" + a + b + c + d, 0},
		"a lost newline joins no records": {[]stored{{"apiserver.log.1", strings.TrimSpace(a)}, {"apiserver.log", b}}, "|" + strings.TrimSpace(a) + "|" + b, 0},
		"plain, gzipped and half gzipped": {[]stored{
			{podDir + "0.log", b}, {podDir + "0.log.20261225-100000", a},
			{podDir + "0.log.20261225-100000.gz", gzipped(t, a)}, {podDir + "0.log.20261225-100000.tmp", gzipped(t, a)[:20]},
		}, "|" + a + b, 1},
		"a compressed namesake that is no copy": {[]stored{{"apiserver.log", a}, {"apiserver.log.gz", gzipped(t, b)}}, "|" + a + "|" + b, 0},
		"the same text on two nodes":            {[]stored{{"n1/apiserver.log", a}, {"n2/apiserver.log", a}}, "|" + a + "|" + a, 0},
		"kind, whose second copy is longer": {[]stored{
			{"n1/" + linkName, b + c}, {"n1/" + podDir + "0.log", b}, {"n1/" + podDir + "0.log.20261225-100000", a},
			{"n1/kubelet.log", d}, {"n1/inspect.json", "[{}]"}, {"kind-version.txt", "kind v0.30"},
		}, "|" + a + b + c, 3},
		"a name that says nothing": {[]stored{{"n1.txt", anyLine + leaseLine}}, "|" + anyLine + leaseLine, 0},
		"containers alone":         {[]stored{{linkName, a}}, "|" + a, 0},
		"must-gather": {[]stored{
			{gatheredLogs + "current.log", c}, {gatheredLogs + "previous.log", a}, {gatheredLogs + "previous.insecure.log", a},
			{gatheredLogs + "rotated/1.log.20261225-100000.gz", gzipped(t, b)},
			{gathered + "kube-apiserver-check-endpoints/kube-apiserver-check-endpoints/logs/current.log", d},
			{"mg/namespaces/openshift-apiserver/pods/apiserver-1/openshift-apiserver/openshift-apiserver/logs/current.log", d},
		}, "|" + a + "|" + b + c, 2},
		"tenants and other programs": {[]stored{
			{podDir + "0.log", a},
			{"pods/tenant_kube-apiserver-0_0a1b/kube-apiserver/0.log", b},
			{"containers/etcd-0_tenant_etcd-0123456789abcdef.log", etcdLine},
			{"pods/kube-system_metrics-server-x_0a1b/metrics-server/0.log", b},
			{"calico-apiserver.log", b}, {"kube-apiserver-cert-syncer.log", anyLine}, {"app.log", anyLine},
			{"kube-apiserver/audit.log", `{"kind":"Event","apiVersion":"audit.k8s.io/v1"}`}, {"etcd.yaml", "kind: Pod"}, {"etcd.db", "\x00\x01"},
		}, "|" + a, 9},
		"a syslog that starts with other things": {[]stored{
			{"syslog", strings.Repeat("Dec 25 10:00:00 n1 cron[1]: tick\n", headSize/30) + "Dec 25 10:00:00 n1 k3s[1]: " + a},
		}, "|" + strings.Repeat("Dec 25 10:00:00 n1 cron[1]: tick\n", headSize/30) + "Dec 25 10:00:00 n1 k3s[1]: " + a, 0},
		"a dump as a directory": {[]stored{
			{"nodes.json", `{"kind": "NodeList"}`}, {"kube-system/kube-apiserver-n1/logs.txt", dumpSection("kube-system", "kube-apiserver", a)},
			{"tenant/kube-apiserver-n1/logs.txt", dumpSection("tenant", "kube-apiserver", b)},
		}, "|" + a, 2},
	} {
		backwards := slices.Clone(test.files)
		slices.Reverse(backwards)
		for form, files := range map[string][]stored{
			"directory": test.files,
			"tar":       {{"bundle", gzipped(t, tarred(t, test.files...))}},
			"zip":       {{"bundle", zipped(t, zip.Deflate, backwards...)}},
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
	enter(t, stored{podDir + "0.log", apiserverLine(1)}, stored{"containers/empty", ""})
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
	enter(t, stored{podDir + "0.log", apiserverLine(2)}, stored{podDir + "0.log.20261225-100000", apiserverLine(1)},
		stored{podDir + "0.log.20261225-100000.tmp", "\x1f\x8b"}, stored{tenant + "/web/0.log", apiserverLine(3)})
	files, summary := readPaths(t, podDir+"0.log", podDir+"0.log.20261225-100000", podDir+"0.log.20261225-100000.tmp", tenant, tenant+"/web/0.log")
	wantText(t, files, summary, "|"+apiserverLine(1)+apiserverLine(2))

	files, summary = readPaths(t, tenant+"/web/0.log")
	wantText(t, files, summary, "|"+apiserverLine(3))
}

func TestAnotherProgramsLogIsNoHealthyControlPlane(t *testing.T) {
	enter(t, stored{"kubelet.log", anyLine})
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
		"(1 skipped)":        tarred(t, stored{"kubelet.log", anyLine}),
		"holds no files":     zipped(t, zip.Deflate),
	} {
		t.Run(want, func(t *testing.T) {
			enter(t, stored{"kube-apiserver.log", content}, stored{"good.log", apiserverLine(1)})
			files, summary := readPaths(t, "kube-apiserver.log", "good.log")
			wantProblem(t, summary, "kube-apiserver.log: ", want)
			if len(files) != 1 {
				t.Errorf("read %d files, want the good one", len(files))
			}
		})
	}
}

func TestALogThatIsNotThereIsAProblem(t *testing.T) {
	enter(t, stored{podDir + "1.log", apiserverLine(1)})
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
		{"scheduler.log", anyLine, parser.Scheduler},
		{"kube-scheduler/n1.log", anyLine, parser.Scheduler},
		{"etcd-incident.log", anyLine + apiserverLine(1), parser.APIServer},
		{"etcd-incident.log", anyLine, parser.UnknownComponent},
		{"etcd.log", etcdLine, parser.Etcd},
		{"apiserver-down.log", banner, parser.UnknownComponent},
		{"kubelet-and-others.log", apiserverLine(1), parser.APIServer},
		{"apiserver.log", "Dec 25 10:00:00 n1 hyperkube[1]: " + anyLine, parser.APIServer},
		{"apiserver.log", "Dec 25 10:00:00 n1 kube-apiserver[1]: " + anyLine + "Dec 25 10:00:00 n1 kubelet[2]: " + anyLine, parser.UnknownComponent},
	} {
		enter(t, stored{c.name, c.content})
		if files, _ := readPaths(t, c.name); len(files) != 1 || files[0].Component != c.want {
			t.Errorf("%s holding %q: got %+v, want %s", c.name, c.content, files, c.want)
		}
	}
}

func TestTheDateGivesEarlyLinesTheYearOfATrace(t *testing.T) {
	const trace = `I1225 10:00:01.000000       1 trace.go:236] Trace[1]: "Get" url:/api (25-Dec-2021 10:00:00.000) (total time: 1000ms):` + "\n"
	for content, want := range map[string]int{apiserverLine(1): 2026, apiserverLines(10_000) + trace: 2021} {
		files, _ := readPiped(t, tarred(t, stored{"kube-apiserver.log", content}))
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
		files, _ := readPiped(t, tarred(t, stored{"etcd.log", etcd}, stored{"kube-apiserver.log", apiserverLine(1)}))
		// The date is half a year after the log.
		if got := files[1].Date.Year(); got != want {
			t.Errorf("beside a log of %s the date is in %d, want %d", day, got, want)
		}
	}
}
