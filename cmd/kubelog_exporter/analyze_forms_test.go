package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf16"
)

// savedForms turns a clean apiserver log into the files that people end up with.
func savedForms(t *testing.T, clean string) map[string]savedFiles {
	t.Helper()
	// each rewrites the lines, given the time of their record.
	each := func(rewrite func(stamp, line string) string) string {
		var out strings.Builder
		var stamp string
		for line := range strings.Lines(clean) {
			if len(line) > 21 && strings.ContainsRune("IWEF", rune(line[0])) && line[5] == ' ' {
				stamp = "2026-" + line[1:3] + "-" + line[3:5] + "T" + line[6:21] + "Z"
			}
			out.WriteString(rewrite(stamp, strings.TrimSuffix(line, "\n")) + "\n")
		}
		return out.String()
	}
	quote := func(s string) string {
		quoted, err := json.Marshal(s)
		if err != nil {
			t.Fatal(err)
		}
		return string(quoted)
	}
	var powerShell []byte
	for _, unit := range utf16.Encode([]rune("\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n"))) {
		powerShell = append(powerShell, byte(unit), byte(unit>>8))
	}
	one := func(content string) savedFiles { return savedFiles{"saved.txt": content} }
	journal := func(host string) string {
		return each(func(stamp, line string) string {
			return "Dec 25 " + stamp[11:19] + " " + host + " k3s[7]: " + line + "\nDec 25 " + stamp[11:19] + " " + host + " cron[9]: tick"
		})
	}
	isoJournal := each(func(stamp, line string) string { return stamp + " n1.example k3s[7]: " + line })
	indented := each(func(_, line string) string { return "    " + line + "\n" })
	timestamped := each(func(stamp, line string) string { return stamp + " " + line })
	cri := each(func(stamp, line string) string {
		return stamp + " stderr P " + line[:len(line)/2] + "\n" + stamp + " stderr F " + line[len(line)/2:]
	})

	// Each rotation falls inside a line inside a trace block.
	const pod = "pods/kube-system_kube-apiserver-n1_0a1b/kube-apiserver/"
	cut := func(from int) int {
		at := from + strings.Index(cri[from:], "stderr P Trace[")
		return at + strings.IndexByte(cri[at:], '\n') + 1
	}
	first, second := cut(len(cri)/3), cut(2*len(cri)/3)
	tree := savedFiles{
		pod + "0.log.20261225-100000.gz": gzipText(t, cri[:first]),
		pod + "0.log.20261225-100000":    cri[:first],
		pod + "0.log.20261225-110000":    cri[first:second],
		pod + "0.log":                    cri[second:],
		"containers/kube-apiserver-n1_kube-system_kube-apiserver-0123456789ab.log": cri[second:],
		"pods/tenant_kube-apiserver-0_0a1b/kube-apiserver/0.log":                   cri,
		"kubelet.log": clean,
	}
	section := func(namespace string) string {
		marker := " logs for container kube-apiserver of pod " + namespace + "/kube-apiserver-n1 ====\n"
		return "==== START" + marker + clean + "==== END" + marker
	}
	dump := `{"kind": "NodeList"}` + "\n" + section("tenant") + section("kube-system") + `{"kind": "EventList"}` + "\n"
	return map[string]savedFiles{
		"gzip":                 one(gzipText(t, clean)),
		"PowerShell":           one(string(powerShell)),
		"UTF-8 BOM":            one("\uFEFF" + clean),
		"no last newline":      one(strings.TrimSpace(clean)),
		"colour":               one(each(func(_, line string) string { return "\x1b[31m" + line + "\x1b[0m" })),
		"ticket":               one("# Outage\n\n```\n$ kubectl logs kube-apiserver-n1\n" + indented + "```\n"),
		"kubectl --timestamps": one(timestamped),
		"kubectl --prefix":     one(each(func(_, line string) string { return "[pod/kube-apiserver-n1/kube-apiserver] " + line })),
		"CRI":                  one(cri),
		"Docker": one(each(func(stamp, line string) string {
			return `{"log":` + quote(line+"\n") + `,"stream":"stderr","time":"` + stamp + `"}`
		})),
		"journalctl":           one(journal("n1")),
		"journalctl short-iso": one(isoJournal),
		"journalctl json": one(each(func(stamp, line string) string {
			micros := strconv.FormatInt(mustParseTime(t, stamp).UnixMicro(), 10)
			return `{"__REALTIME_TIMESTAMP":"` + micros + `","_HOSTNAME":"n1","SYSLOG_IDENTIFIER":"k3s","MESSAGE":` + quote(line) + `}`
		})),
		"cluster-info dump":  one(dump),
		"kind export":        tree,
		"kind export as tgz": one(gzipText(t, tree.tar(t))),
		"kind export as zip": one(tree.zip(t)),
		"sosreport with three views of a journal": {
			"sos/sos_commands/logs/journalctl_--no-pager":                  isoJournal,
			"sos/sos_commands/kubernetes/journalctl_--no-pager_--unit_k3s": journal("n1"),
			"sos/var/log/syslog": journal("n1"),
		},
		"sosreport with two views of a pod": {
			"sos/sos_commands/kubernetes/podlogs/kubectl_--namespace_kube-system_logs_kube-apiserver-n1": timestamped,
			"sos/var/log/" + pod + "0.log": cri,
		},
	}
}

func TestEachSavedFormGivesTheTotalsOfTheCleanLog(t *testing.T) {
	clean := analyzeFixture(t, "versions/kube-apiserver-1.29.4-default.log")
	totals := func(t *testing.T, files savedFiles) []string {
		t.Helper()
		files.enter(t)
		path := "."
		if len(files) == 1 {
			path = "saved.txt"
		}
		result := analyzeWith(t, nil, "--output=prom", path).wantStatus(t, 0)
		return slices.DeleteFunc(strings.Split(result.out, "\n"), func(line string) bool {
			return strings.HasPrefix(line, "kubelog_source_read_bytes") || strings.HasPrefix(line, "kubelog_source_files")
		})
	}
	want := totals(t, savedFiles{"saved.txt": clean})
	if !slices.ContainsFunc(want, func(line string) bool { return strings.HasPrefix(line, "kubelog_etcd_txn_duration_seconds_count") }) {
		t.Fatal("the clean log has no txns")
	}
	for name, files := range savedForms(t, clean) {
		t.Run(name, func(t *testing.T) {
			got := totals(t, files)
			for _, line := range got {
				if !slices.Contains(want, line) {
					t.Errorf("the clean log does not give %s", line)
				}
			}
			if len(got) != len(want) {
				t.Errorf("%d lines, want %d", len(got), len(want))
			}
		})
	}
}

func gzipText(t *testing.T, text string) string {
	t.Helper()
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, err := io.WriteString(w, text)
	if err := errors.Join(err, w.Close()); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// tar and zip store the files by name, which puts a current log before its rotated ones.
func (files savedFiles) tar(t *testing.T) string {
	t.Helper()
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	return files.pack(t, &out, w, func(name string) (io.Writer, error) {
		return w, w.WriteHeader(&tar.Header{Name: name, Size: int64(len(files[name]))})
	})
}

func (files savedFiles) zip(t *testing.T) string {
	t.Helper()
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	return files.pack(t, &out, w, w.Create)
}

func (files savedFiles) pack(t *testing.T, out *bytes.Buffer, archive io.Closer, create func(string) (io.Writer, error)) string {
	t.Helper()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		w, err := create(name)
		if err == nil {
			_, err = io.WriteString(w, files[name])
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}
