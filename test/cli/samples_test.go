package cli

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
	"github.com/kubelogexporter/kubelog_exporter/test/internal/totals"
)

const readBytes = "kubelog_source_read_bytes_total"

func apiserverSamples() []string { return []string{"versions/", "ci-v1.28/"} }

func TestSampleAsNamedFile(t *testing.T) {
	t.Parallel()
	totals.Each(t, apiserverSamples(), func(t *testing.T, sample totals.Sample) {
		e := harness.StartExporter(t, "serve", "--source.file="+sample.Path)
		e.WaitForSum(t, readBytes, nil, float64(len(readLog(t, sample.Path))))
		m := e.WaitForScrape(t, "the totals", sample.Check)
		harness.Must(t, m.Expect(sourceFiles, component("kube-apiserver"), 1))
	})
}

func TestSampleAsRotatingPodLog(t *testing.T) {
	t.Parallel()
	totals.Each(t, apiserverSamples(), func(t *testing.T, sample totals.Sample) {
		const rotations = 40
		text := unflatten(readLog(t, sample.Path))
		pods := t.TempDir()
		log := harness.NewPodLog(t, pods, harness.PodLogOptions{
			Container: "kube-apiserver", MaxRecord: 300, MaxFiles: rotations + 2, Clock: harness.LineClock(yearOf(text)),
		})
		e := harness.StartExporter(t, "serve", "--source.pods-dir="+pods)

		// Rotations fall by turns anywhere, which is inside a line, and before the next line of a block.
		random, written := rand.New(rand.NewPCG(1, 1)), 0
		for i := range rotations {
			end := i*len(text)/rotations + random.IntN(len(text)/rotations)
			if n := strings.Index(text[end:], "\nTrace["); i%2 == 0 && n >= 0 && n < len(text)/rotations {
				end += n + 1
			}
			end = max(end, written)
			late := written + random.IntN(end-written+1)
			log.Print(text[written:late])
			log.Rename()
			log.Print(text[late:end])
			log.Flush()
			log.Reopen()
			written = end
			if i%10 == 0 {
				e.Eventually(t, "the exporter to open the new file", func() error { return checkOpen(e, log.Path()) })
			}
		}
		log.Print(text[written:], "I0101 00:00:00.000000       1 server.go:150] Version: v1.99.0\n")
		harness.Must(t, sample.Check(e.WaitForSum(t, "kubelog_component_info", harness.Labels{"version": "v1.99.0"}, 1)))
	})
}

func checkOpen(e *harness.Exporter, path string) error {
	descriptors, err := filepath.Glob("/proc/" + strconv.Itoa(e.Pid()) + "/fd/*")
	for _, descriptor := range descriptors {
		if target, _ := os.Readlink(descriptor); target == path {
			return nil
		}
	}
	return errors.Join(err, errors.New("it is not open"))
}

func TestQuorumLossInAnyOrder(t *testing.T) {
	t.Parallel()
	const apiserver, etcd, manager, scheduler = "kube-apiserver", "etcd", "kube-controller-manager", "kube-scheduler"
	orders := map[string][]string{
		"apiserver first": {apiserver, manager, scheduler, etcd},
		"etcd first":      {etcd, scheduler, manager, apiserver},
		"all at once":     nil,
	}
	totals.Each(t, []string{"quorum-loss-"}, func(t *testing.T, sample totals.Sample) {
		// The state takes ten seconds to turn off, which the exporters spend side by side.
		exporters := map[string]*harness.Exporter{}
		for name, order := range orders {
			pods, size := t.TempDir(), 0
			write := func(container string) {
				paths, err := filepath.Glob(filepath.Join(sample.Path, container+".log*"))
				harness.Must(t, err)
				log := harness.NewPodLog(t, pods, harness.PodLogOptions{Container: container, Clock: harness.LineClock(labYear)})
				log.Print(readLog(t, paths[0]))
				size += len(harness.ReadFile(t, log.Path()))
			}
			if order == nil {
				for _, container := range orders["etcd first"] {
					write(container)
				}
			}
			e := harness.StartExporter(t, "serve", "--source.pods-dir="+pods, "--source.start=beginning")
			for _, container := range order {
				write(container)
				e.WaitForSum(t, readBytes, nil, float64(size))
			}
			e.WaitForSum(t, readBytes, nil, float64(size))
			exporters[name] = e
		}
		state := harness.Value("on")
		if *sample.Traces == 0 {
			state = "off"
		}
		for name, e := range exporters {
			m := e.WaitForSum(t, "kubelog_apiserver_traces_state", harness.Labels{"state": state}, 1)
			if err := errors.Join(sample.Check(m),
				m.Expect("kubelog_leases_lost_total", harness.Labels{"lease": "kube-system/" + scheduler}, 1),
				m.Expect("kubelog_leases_lost_total", harness.Labels{"lease": "kube-system/" + manager}, 1),
				m.Expect("kubelog_etcd_stall_observable", nil, 1),
				m.Expect(sourceFiles, nil, 4),
			); err != nil {
				t.Errorf("%s: %v", name, err)
			}
			if state == "off" {
				e.WaitForOutput(t, `level=warn.*traces are off.*--vmodule=trace=2`)
			}
		}
	})
}

func readLog(t *testing.T, path string) string {
	t.Helper()
	content := harness.ReadFile(t, path)
	if strings.HasSuffix(path, ".gz") {
		reader, err := gzip.NewReader(bytes.NewReader(content))
		harness.Must(t, err)
		content, err = io.ReadAll(reader)
		harness.Must(t, err)
	}
	return string(content)
}

// unflatten gives back the newlines that a log lost after the runtime wrote it.
func unflatten(text string) string {
	if !strings.Contains(text, "\n") {
		text = regexp.MustCompile(` ([IWEF]\d{4} \d\d:|\{"level")`).ReplaceAllString(text, "\n$1")
		text = regexp.MustCompile(`([^\]]|\D\]) (Trace\[\d+\]: )`).ReplaceAllString(text, "$1\n$2")
	}
	return strings.TrimSuffix(text, "\n") + "\n"
}

// labYear is when the fixtures were recorded.
const labYear = 2026

// yearOf reads the year from a trace header, if there is one.
func yearOf(text string) int {
	if match := regexp.MustCompile(`\(\d\d-\w{3}-(\d{4}) `).FindStringSubmatch(text); match != nil {
		year, _ := strconv.Atoi(match[1])
		return year
	}
	return labYear
}
