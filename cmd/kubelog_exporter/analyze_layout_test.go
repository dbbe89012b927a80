package main

import (
	"html"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

func TestTheTextOfEachRecordingFitsItsLines(t *testing.T) {
	paths, err := filepath.Glob("../../testdata/cl*/*.tar.*")
	if err != nil || len(paths) < 40 {
		t.Fatalf("%d recordings: %v", len(paths), err)
	}
	uid := regexp.MustCompile(`_[0-9a-f]{32}|[0-9a-f]{8}(-[0-9a-f]{4}){3}`)
	for _, path := range paths {
		result := analyzeWith(t, nil, "--fail-on=warning", path)
		most := 15
		if result.status == statusFindings {
			most = 60
		}
		if lines := strings.Count(result.out, "\n"); lines > most || lines < 5 || uid.MatchString(result.out) {
			t.Errorf("%s gives %d lines, and may have %d and no uid:\n%s", path, lines, most, result.out)
		}
	}
}

func TestTheTextTellsAnIncidentInOrder(t *testing.T) {
	for path, want := range map[string]string{
		"cluster/follower-disk.tar.xz": `Slow disk on cp1\..*CRITICAL.*Cause Slow disk on cp1: etcd's disk.*Changed Not known without the audit log.*` +
			`Followed.*writes stalled.*Suffered.*Elsewhere The logs of cp3 show no warning.*Proof cp1/etcd:\d+: slow fdatasync.*Next A healthy`,
		"clients/webhook-installed-dead.tar.gz": `Changed As it began, platform-admin created mutatingwebhookconfigurations policy-hooks \(cp3/audit:\d+\)`,
		"quorum-loss-default":                   `Elsewhere No other node's logs were read.*What these logs cannot show - Apiserver traces are off`,
	} {
		text := analyzeWith(t, nil, "../../testdata/"+path).wantStatus(t, 0).out
		if !regexp.MustCompile(want).MatchString(strings.Join(strings.Fields(text), " ")) {
			t.Errorf("%s does not give %s:\n%s", path, want, text)
		}
	}
}

func TestANodeThatDidNotLogIsNotCleared(t *testing.T) {
	failure := `W1225 11:00:00.000000       1 dispatcher.go:225] Failed calling webhook, failing closed a.test: failed calling webhook "a.test": EOF` + "\n"
	crash := "F1225 11:00:00.000000       1 hooks.go:204] out of cheese\n"
	savedFiles{"cp1/kube-apiserver.log": bannerLine + failure + crash, "cp2/kube-apiserver.log": bannerLine}.enter(t)
	if text := analyzeWith(t, nil, ".").wantStatus(t, 0).out; !strings.Contains(text, "The logs of cp2 have no record of that time.") {
		t.Errorf("got:\n%s", text)
	}
}

func TestReferencesTellTheFilesOfOneProgramApart(t *testing.T) {
	text := analyzeWith(t, nil, "--details", "../../internal/demo/incident.tar.gz").wantStatus(t, 0).out
	for _, want := range []string{`cp3/kube-scheduler#1:\d`, `cp3/kube-scheduler#1 +cp3/kube-scheduler\.previous\.log\n`, `cp3/kube-scheduler#2 +cp3/kube-scheduler\.log\n`} {
		if !regexp.MustCompile(want).MatchString(text) {
			t.Errorf("nothing matches %s in:\n%s", want, text)
		}
	}
}

// excerptsOf returns the lines that a page holds, by their references.
func excerptsOf(page string) map[string]string {
	lines := map[string]string{}
	var name string
	for _, match := range regexp.MustCompile(`<ol data-name="([^"]*)"|<li value="(\d+)">(.*)</li>`).FindAllStringSubmatch(page, -1) {
		if match[1] != "" {
			name = match[1]
		} else {
			lines[name+":"+match[2]] = html.UnescapeString(match[3])
		}
	}
	return lines
}

func TestExcerptsAreTheLinesOfTheLogInAnyForm(t *testing.T) {
	log := analyzeFixture(t, "quorum-loss-default/etcd.log")
	lines := strings.Split(log, "\n")
	savedFiles{"etcd.log": log, "etcd.log.gz": gzipText(t, log), "dump.txt": "\n\n==== START logs for container etcd of pod kube-system/a ====\n" + log}.enter(t)
	for path, linesBefore := range map[string]int{"etcd.log": 0, "etcd.log.gz": 0, "-": 0, "dump.txt": 3} {
		excerpts := excerptsOf(analyzeWith(t, strings.NewReader(log), "--output=html", path).wantStatus(t, 0).out)
		if len(excerpts) < 50 {
			t.Errorf("%s has %d lines of excerpts", path, len(excerpts))
		}
		for reference, text := range excerpts {
			number, _ := strconv.Atoi(reference[strings.LastIndex(reference, ":")+1:])
			if want := lines[number-linesBefore-1]; !strings.HasPrefix(want, text[:80]) {
				t.Errorf("%s is\n%s\nwant\n%s", reference, text, want)
			}
		}
	}
}

func TestExcerptsAreBounded(t *testing.T) {
	var log strings.Builder
	for i := range 300 {
		at := "1225 1" + strconv.Itoa(i/60) + ":" + strconv.Itoa(100 + i%60)[1:] + ":00.000000       1 "
		log.WriteString("W" + at + `dispatcher.go:225] Failed calling webhook, failing closed a.test: failed calling webhook "a.test": EOF` + "\n")
		log.WriteString(strings.Repeat("I"+at+"x.go:1] "+strings.Repeat("y", 700)+"\n", 10))
	}
	excerpts := excerptsOf(analyzeWith(t, strings.NewReader(bannerLine+log.String()), "--output=html").wantStatus(t, 0).out)
	if len(excerpts) > 2000 || len(excerpts) < 1900 {
		t.Errorf("%d lines, want nearly 2,000", len(excerpts))
	}
	for reference, text := range excerpts {
		if len(text) > 500 {
			t.Fatalf("%s has %d bytes", reference, len(text))
		}
	}
}

func TestExcerptsHoldNoBodyOrQueryOfAnAuditEvent(t *testing.T) {
	const out, at = "2026-12-25T10:00:01.000000000Z stdout ", "2026-12-25T10:00:01.000000000Z stderr F "
	event := strings.Replace(auditLine("ResponseComplete", "alice"), `"verb"`,
		`"requestURI":"/api/v1/secrets?labelSelector=HIDDEN1","requestObject":{"data":"HIDDEN2"},"verb"`, 1)
	cut := strings.Index(event, "HIDDEN2")
	log := at + bannerLine + out + "F " + event + out + "P " + event[:cut] + "\n" + out + "F " + event[cut:] +
		at + "I1225 10:00:01.000000       1 db.go:1] using postgres://me:HIDDEN3@db/k3s\n" +
		at + "F1225 10:00:01.000000       1 hooks.go:204] out of cheese\n"
	savedFiles{"kube-apiserver.log": log}.enter(t)
	page := analyzeWith(t, nil, "--output=html", "kube-apiserver.log").wantStatus(t, 0).out
	if found := regexp.MustCompile(`HIDDEN\d`).FindString(page); found != "" {
		t.Errorf("the page holds %s", found)
	}
	excerpts := excerptsOf(page)
	for line, want := range map[string]string{"2": `get /api/v1/secrets user="alice"`, "3": "Left out", "4": "Left out", "5": "me:***@db", "6": "out of cheese"} {
		if got := excerpts["kube-apiserver.log:"+line]; !strings.Contains(got, want) {
			t.Errorf("line %s is %q, want %q in it", line, got, want)
		}
	}
}

func TestRedactedReferencesLeadToRedactedExcerpts(t *testing.T) {
	archive, err := os.Open(clusterFixtures + "/leader-disk.tar.xz")
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	page := analyzeWith(t, archive, "--redact", "--output=html").wantStatus(t, 0).out
	reference := regexp.MustCompile(`(host-3/etcd:\d+): slow fdatasync`).FindStringSubmatch(page)
	if reference == nil || !strings.Contains(excerptsOf(page)[reference[1]], `"msg":"slow fdatasync"`) {
		t.Errorf("the proof %q has no excerpt", reference)
	}
	if found := regexp.MustCompile(`\bcp[123]\b|192\.0\.2\.|shop`).FindString(page); found != "" {
		t.Errorf("the page holds %q", found)
	}
}
