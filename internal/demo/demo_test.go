package demo

import (
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// TestReplayLoopsWithCurrentTimes runs for some fake minutes, decades from the recording.
func TestReplayLoopsWithCurrentTimes(t *testing.T) {
	dir := t.TempDir()
	synctest.Test(t, func(t *testing.T) {
		replay, err := New(dir)
		if err != nil {
			t.Fatal(err)
		}
		began := time.Now()
		go func() {
			if err := replay.Run(t.Context()); err != nil {
				t.Error(err)
			}
		}()
		audited := 0
		read := func() (txns, leases int) {
			synctest.Wait()
			paths, _ := filepath.Glob(dir + "/*/*/*")
			for _, path := range paths {
				data, _ := os.ReadFile(path)
				p := parser.New(parser.Options{Framed: true}, func(event parser.Event) {
					if at := event.From().Time; at.Before(began.Add(-time.Minute)) || at.After(time.Now().Add(time.Second)) {
						t.Errorf("%s: %+v is not of now", path, event)
					}
					switch e := event.(type) {
					case *parser.Trace:
						txns += len(e.Txns)
					case *parser.Match:
						if e.Signal() == parser.LeaseLost {
							leases++
						}
					case *parser.AuditedRequest:
						audited++
					case *parser.Malformed:
						t.Errorf("%s: %+v", path, e)
					}
				})
				_, _ = p.Write(data)
			}
			if len(paths) > 2*12 {
				t.Errorf("files pile up: %v", paths)
			}
			return txns, leases
		}
		time.Sleep(5 * time.Second)
		if txns, _ := read(); txns == 0 {
			t.Error("no txn in the first seconds")
		}
		began = time.Now().Add(2 * time.Minute)
		time.Sleep(5 * time.Minute)
		if _, leases := read(); leases == 0 {
			t.Error("no lost lease in the last loop")
		}
		if audited == 0 {
			t.Error("the audit log shows no request")
		}
	})
}
