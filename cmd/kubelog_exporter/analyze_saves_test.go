package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/exporttest"
)

// recording is the logs of one node, by component.
type recording map[string][]exporttest.Line

func readRecording(t *testing.T, dir string) recording {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join("../../testdata", dir, "*.log*"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no logs in %s: %v", dir, err)
	}
	logs := recording{}
	for _, path := range paths {
		text, err := readPlain(path)
		if err != nil {
			t.Fatal(err)
		}
		name, _, _ := strings.Cut(filepath.Base(path), ".")
		component := strings.Replace(name, "audit", "kube-apiserver", 1)
		logs[name] = exporttest.Lines(text, component, component+"-cp1")
	}
	return logs
}

func eachLine(write func(l exporttest.Line, stamp string) string) exporttest.Form {
	return exporttest.Form{Write: func(lines []exporttest.Line) string {
		var out strings.Builder
		for _, l := range lines {
			out.WriteString(write(l, l.Time.Format("2006-01-02T15:04:05.000000000Z")) + "\n")
		}
		return out.String()
	}}
}

func jsonText(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

var (
	bareLines = eachLine(func(l exporttest.Line, _ string) string { return l.Text })
	// lineEnvelopes are those that are no export.
	lineEnvelopes = map[string]exporttest.Form{
		"bare":                 bareLines,
		"kubectl --timestamps": eachLine(func(l exporttest.Line, stamp string) string { return stamp + " " + l.Text }),
		"kubectl --prefix":     eachLine(func(l exporttest.Line, _ string) string { return "[pod/" + l.Pod + "/" + l.Component + "] " + l.Text }),
		"stern":                eachLine(func(l exporttest.Line, _ string) string { return l.Pod + " " + l.Component + " " + l.Text }),
		"CRI":                  eachLine(func(l exporttest.Line, stamp string) string { return stamp + " stderr F " + l.Text }),
		"Docker": eachLine(func(l exporttest.Line, stamp string) string {
			return `{"log":` + jsonText(l.Text+"\n") + `,"stream":"stderr","time":"` + stamp + `"}`
		}),
		"journalctl": eachLine(func(l exporttest.Line, _ string) string {
			return l.Time.Format(time.Stamp) + " cp1 " + l.Component + "[7]: " + l.Text
		}),
		"journalctl json": eachLine(func(l exporttest.Line, _ string) string {
			return fmt.Sprintf(`{"__REALTIME_TIMESTAMP":"%d","_HOSTNAME":"cp1","SYSLOG_IDENTIFIER":%q,"MESSAGE":%s}`,
				l.Time.UnixMicro(), l.Component, jsonText(l.Text))
		}),
	}

	// localStamps are the times that a program writes in the zone of its host. The second group is the time.
	localStamps = []struct {
		pattern *regexp.Regexp
		layout  string
	}{
		{regexp.MustCompile(`^([IWEF])(\d{4} \d\d:\d\d:\d\d)`), "0102 15:04:05"},
		{regexp.MustCompile(`(\()(\d\d-\w{3}-\d{4} \d\d:\d\d:\d\d)`), "02-Jan-2006 15:04:05"},
		{regexp.MustCompile(`^(Trace\[.*\()(\d\d:\d\d:\d\d)`), "15:04:05"},
		{regexp.MustCompile(`("ts":"|"start time":")([^"]+Z)`), "2006-01-02T15:04:05.000000Z0700"},
	}
)

// inZone returns the lines as a host with this offset from UTC would have written them.
func inZone(lines []exporttest.Line, offset time.Duration) []exporttest.Line {
	zone := time.FixedZone("", int(offset.Seconds()))
	lines = slices.Clone(lines)
	for i, l := range lines {
		for _, stamp := range localStamps {
			lines[i].Text = stamp.pattern.ReplaceAllStringFunc(lines[i].Text, func(match string) string {
				parts := stamp.pattern.FindStringSubmatch(match)
				at, err := time.Parse(stamp.layout, parts[2])
				if err != nil || l.IsAudit() {
					return match
				}
				return parts[1] + at.In(zone).Format(stamp.layout)
			})
		}
	}
	return lines
}

// overlappingSaves cuts a log at any lines, even within a trace. Each save shares a whole record with the one before.
func overlappingSaves(random *rand.Rand, lines []exporttest.Line) [][]exporttest.Line {
	var saves [][]exporttest.Line
	start := 0
	for range 1 + random.IntN(2) {
		next := start + random.IntN(len(lines)-start)
		end := next + 1 + random.IntN(1+(len(lines)-next)/2)
		for records := 0; records < 2 && end < len(lines); end++ {
			if lines[end].Time != lines[end-1].Time {
				records++
			}
		}
		if end >= len(lines) {
			break
		}
		saves = append(saves, lines[start:end])
		start = next
	}
	return append(saves, lines[start:], lines[start:][(len(lines)-start)/2:])
}

// outcome is what must not depend on how the logs in the working directory were saved.
func outcome(t *testing.T) []string {
	t.Helper()
	totals := analyzeWith(t, nil, "--output=prom", ".").wantStatus(t, 0)
	lines := slices.DeleteFunc(strings.Split(totals.out+totals.err, "\n"), func(line string) bool {
		return strings.HasPrefix(line, "kubelog_source_read_bytes") || strings.HasPrefix(line, "kubelog_source_files")
	})
	v := verdictOf(t, ".")
	return append(lines, fmt.Sprint("severity ", v.Severity, ", incidents ", v.Incidents))
}

func TestOverlappingSavesInAnyZoneAndEnvelopeGiveTheResultOfTheLogs(t *testing.T) {
	envelopes := maps.Clone(lineEnvelopes)
	maps.Copy(envelopes, exporttest.Forms)
	lineForms := slices.Sorted(maps.Keys(lineEnvelopes))
	offsets := []time.Duration{0, -11 * time.Hour, -5 * time.Hour, 5*time.Hour + 45*time.Minute, 9 * time.Hour, 14 * time.Hour}

	recordings := []recording{
		readRecording(t, "quorum-loss-v2"), readRecording(t, "outages/etcd-restarted"), readRecording(t, "audit/1.33.4"),
	}
	var wants [][]string
	for _, logs := range recordings {
		files := savedFiles{}
		for name, lines := range logs {
			files["cp1/"+name+".log"] = bareLines.Write(lines)
		}
		files.enter(t)
		wants = append(wants, outcome(t))
	}
	for seed, envelope := range slices.Sorted(maps.Keys(envelopes)) {
		t.Run(envelope, func(t *testing.T) {
			random := rand.New(rand.NewPCG(uint64(seed), 1))
			offset := offsets[random.IntN(len(offsets))]
			if strings.HasPrefix(envelope, "GKE") {
				// GKE takes the header off each record, and its control planes are on UTC.
				offset = 0
			}
			logs, want := recordings[seed%len(recordings)], wants[seed%len(recordings)]
			files := savedFiles{}
			for _, name := range slices.Sorted(maps.Keys(logs)) {
				saves := overlappingSaves(random, inZone(logs[name], offset))
				wrapped := random.IntN(len(saves))
				for i, save := range saves {
					form := envelopes[envelope]
					if i != wrapped || len(form.Held(save)) < len(save) {
						form = lineEnvelopes[lineForms[random.IntN(len(lineForms))]]
					}
					files[fmt.Sprintf("cp1/%s-%d.log", name, random.Uint32())] = form.Write(save)
				}
			}
			files.enter(t)
			got := outcome(t)
			for _, line := range got {
				if !slices.Contains(want, line) {
					t.Errorf("at %v from UTC, the logs themselves do not give %s", offset, line)
				}
			}
			if len(got) != len(want) {
				t.Errorf("%d lines, want %d", len(got), len(want))
			}
		})
	}
}

// failures returns n records, one each second from a time.
func failures(from time.Time, n int) string {
	var out strings.Builder
	for i := range n {
		at := from.Add(time.Duration(i) * time.Second)
		fmt.Fprintf(&out, "E%s       1 cacher.go:1] failure\n", at.Format("0102 15:04:05.000000"))
	}
	return out.String()
}

func etcdMinute(from time.Time) string {
	var out strings.Builder
	for i := range 60 {
		at := from.Add(time.Duration(i) * time.Second)
		fmt.Fprintf(&out, `{"level":"info","ts":%q,"caller":"mvcc/index.go:1","msg":"x"}`+"\n", at.Format("2006-01-02T15:04:05.000000Z0700"))
	}
	return out.String()
}

type reading struct {
	Sources []struct {
		Component, Node string
		Records         int
		Start           time.Time
	}
	BlindSpots []struct{ Kind, Text, Remedy string } `json:"blind_spots"`
	Findings   []struct{ Kind, Title string }
}

func (a analyzed) reading(t *testing.T) reading {
	t.Helper()
	var r reading
	if err := json.Unmarshal([]byte(a.wantStatus(t, 0).out), &r); err != nil {
		t.Fatal(err)
	}
	return r
}

func (r reading) blindSpot(kind string) string {
	for _, spot := range r.BlindSpots {
		if spot.Kind == kind {
			return spot.Text + " " + spot.Remedy
		}
	}
	return ""
}

var tenOClock = time.Date(2026, 12, 25, 10, 0, 0, 0, time.UTC)

func TestARecordCountsOnceAcrossFiles(t *testing.T) {
	const pod = "pods/kube-system_kube-apiserver-%s_0a/kube-apiserver/0.log"
	log := failures(tenOClock, 40)
	twice := regexp.MustCompile(`.*\n`).ReplaceAllString(log, "$0$0")
	// The digests of this one do not all stay in memory.
	large := failures(tenOClock.AddDate(0, 0, -7), 300_000)
	for name, c := range map[string]struct {
		files savedFiles
		want  []int
	}{
		"a name proves no node":      {savedFiles{"apiserver-cp1.log": log, "apiserver-cp2.log": log}, []int{40}},
		"current and previous":       {savedFiles{"kube-apiserver.log": log, "kube-apiserver.previous.log": log}, []int{40}},
		"one shared record":          {savedFiles{"b.log": log, "a.log": failures(tenOClock.Add(39*time.Second), 11)}, []int{50}},
		"a save that is cut short":   {savedFiles{"a.log": log[:len(log)/2-3], "b.log": log[len(log)/4:]}, []int{40}},
		"equal lines within one log": {savedFiles{"a.log": log, "b.log": twice}, []int{80}},
		"two nodes' pods":            {savedFiles{fmt.Sprintf(pod, "a"): log, fmt.Sprintf(pod, "b"): log}, []int{40, 40}},
		"two nodes' folders":         {savedFiles{"cp1/apiserver.log": log, "cp2/apiserver.log": log}, []int{40, 40}},
		"two nodes with an equal line": {
			savedFiles{"a.log": log, "b.log": failures(tenOClock, 1) + failures(tenOClock.Add(time.Millisecond), 39)}, []int{40, 40},
		},
		"large": {savedFiles{"a.log": large, "b.log": large}, []int{300_000}},
	} {
		t.Run(name, func(t *testing.T) {
			c.files.enter(t)
			var got []int
			for _, source := range analyzeWith(t, nil, "--output=json", ".").reading(t).Sources {
				got = append(got, source.Records)
			}
			if !slices.Equal(got, c.want) {
				t.Errorf("the sources have %v records, want %v", got, c.want)
			}
		})
	}
}

func TestAPipeIsComparedWithFiles(t *testing.T) {
	savedFiles{"kube-apiserver.log": failures(tenOClock, 40)}.enter(t)
	if err := os.Chtimes("kube-apiserver.log", time.Now(), time.Now()); err != nil {
		t.Fatal(err)
	}
	piped := strings.NewReader(failures(tenOClock.Add(30*time.Second), 20))
	analyzeWith(t, piped, "--output=prom", "-", "kube-apiserver.log").wantStatus(t, 0).wantSum(t, "kubelog_log_lines_total", 50)
}

func TestTheZoneOfALog(t *testing.T) {
	tokyo := tenOClock.In(time.FixedZone("", 9*60*60))
	local := failures(tokyo, 60)
	for name, c := range map[string]struct {
		files savedFiles
		flag  string
		// isApart is set if the apiserver's zone cannot be known.
		isApart bool
	}{
		"a later record":        {files: savedFiles{"k3s.log": local + `time="` + tokyo.Add(time.Minute).Format(time.RFC3339) + `" level=info msg=x`}},
		"its node":              {files: savedFiles{"apiserver-cp1.log": local, "etcd-cp1.log": etcdMinute(tokyo)}},
		"logs that name none":   {files: savedFiles{"apiserver.log": local, "etcd.log": etcdMinute(tokyo)}},
		"the flag":              {files: savedFiles{"apiserver.log": local}, flag: "Asia/Tokyo"},
		"the node over a flag":  {files: savedFiles{"apiserver.log": local, "etcd.log": etcdMinute(tokyo)}, flag: "-05:00"},
		"the flag as a remedy":  {files: savedFiles{"apiserver.log": local, "etcd.log": etcdMinute(tenOClock)}, flag: "+09:00"},
		"a container on UTC":    {files: savedFiles{"apiserver.log": local, "etcd.log": etcdMinute(tenOClock)}, isApart: true},
		"not from another node": {files: savedFiles{"apiserver-cp1.log": local, "etcd-cp2.log": etcdMinute(tokyo)}, isApart: true},
	} {
		t.Run(name, func(t *testing.T) {
			c.files.enter(t)
			args := []string{"--output=json", "."}
			if c.flag != "" {
				args = append(args, "--timezone="+c.flag)
			}
			r := analyzeWith(t, nil, args...).reading(t)
			if isRight := r.Sources[0].Start.Equal(tenOClock); isRight == c.isApart {
				t.Errorf("the apiserver's log starts at %v", r.Sources[0].Start)
			}
			if spot := r.blindSpot("time_zone"); (strings.Contains(spot, "9 h apart") && strings.Contains(spot, "--timezone")) != c.isApart {
				t.Errorf("the blind spot is %q", spot)
			}
		})
	}
	analyzeWith(t, nil, "--timezone=Tokio", ".").wantStatus(t, statusUsage)
}

func TestNeitherJoinedSavesNorManyLogsAreRestarts(t *testing.T) {
	log := bannerLine + failures(tenOClock.Add(time.Second), 300)
	many := savedFiles{}
	for i := range 2100 {
		many[fmt.Sprintf("kube-apiserver-%d.log", i)] = strings.Replace(bannerLine, ".000000", fmt.Sprintf(".%06d", i), 1)
	}
	for spot, files := range map[string]savedFiles{"time_jump": {"kube-apiserver.log": log + log + log}, "limit_reached": many} {
		files.enter(t)
		r := analyzeWith(t, nil, "--output=json", ".").reading(t)
		if r.blindSpot(spot) == "" {
			t.Errorf("no %s among %v", spot, r.BlindSpots)
		}
		if text := fmt.Sprint(r.Findings); strings.Contains(text, "start") || strings.Contains(text, "loop") {
			t.Errorf("with %s: %s", spot, text)
		}
	}
}

func TestTheFilesDateIsNotUsedInSilence(t *testing.T) {
	savedFiles{"kube-apiserver.log": "Error: unknown flag: --insecure-port\n"}.enter(t)
	if spot := analyzeWith(t, nil, "--output=json", ".").reading(t).blindSpot("undated_records"); !strings.Contains(spot, "file's own date") {
		t.Errorf("the blind spot is %q", spot)
	}
}
