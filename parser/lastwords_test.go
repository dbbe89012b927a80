package parser

import (
	"strings"
	"testing"
)

func TestALineThatStartsWithErrorIsACrashOnlyIfTheProcessEnds(t *testing.T) {
	const (
		denial    = errorHeader + `sync "a/b" failed with admission webhook "a.test" denied the request: image check failed` + "\n"
		failure   = errorHeader + "error syncing 'a/b': the plugin exited with status 1, and printed:\n"
		event     = infoHeader + "Event(v1.ObjectReference{Kind:\"Job\"}): type: 'Warning' reason: 'FailedCreate' the check said\n"
		errorLine = "Error: no matching signatures\n"
		goesOn    = infoHeader + "Caches are synced\n"
		restart   = infoHeader + "Generated self-signed cert in-memory\n"
	)
	tests := map[string]struct {
		log  string
		want uint64
	}{
		"a denial at the end":       {denial + errorLine + errorLine, 0},
		"an error's second line":    {failure + errorLine + goesOn, 0},
		"an event's later lines":    {event + "details\n" + errorLine + errorLine + "more\n" + goesOn + goesOn, 0},
		"a message, then a crash":   {failure + errorLine + goesOn + errorLine, 1},
		"the end of the log":        {goesOn + errorLine, 1},
		"a restart":                 {restart + errorLine + restart + errorLine + restart + goesOn, 2},
		"a refused flag":            {goesOn + "Error: unknown flag: --x\n" + goesOn, 1},
		"no record before":          {errorLine + goesOn, 1},
		"a crash loop of bare ends": {goesOn + strings.Repeat(errorLine, 40), 40},
	}
	for name, test := range tests {
		for _, frame := range []string{"", "2026-12-25T10:00:00.000000000Z stderr F "} {
			var log strings.Builder
			for line := range strings.Lines(test.log) {
				log.WriteString(frame + line)
			}
			got := parseWith(Options{Component: ControllerManager, Framed: frame != ""}, log.String()).records[Fatal]
			if got != test.want {
				t.Errorf("%s: %d fatal records, want %d, in\n%s", name, got, test.want, &log)
			}
		}
	}
}

func TestLastWordsKeepTheirLineWhenARestartConfirmsThem(t *testing.T) {
	const restart = infoHeader + "Generated self-signed cert in-memory\n"
	r := parseWith(Options{Component: ControllerManager}, restart+"Error: no such file\nUsage:\n"+restart)
	matches := only[*Match](r)
	if len(matches) != 1 || matches[0].Line != 2 {
		t.Errorf("matches = %+v, want one on line 2", matches)
	}
}
