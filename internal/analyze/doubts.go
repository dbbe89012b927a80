package analyze

import (
	"fmt"
	"strconv"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/report"
	"github.com/kubelogexporter/kubelog_exporter/internal/wording"
)

// mostDoubts is how many logs are named for each kind of doubt.
const mostDoubts = 3

const timezoneRemedy = "If a node is not on UTC, name its zone with --timezone, such as --timezone=Asia/Tokyo."

// doubts says which times and counts may be wrong even after the last reading.
func (p *plan) doubts(last *reading) []report.Doubt {
	var doubts []report.Doubt
	if log, other, by := p.survey.hoursApart(); by != 0 {
		hours := strconv.FormatFloat(by.Abs().Hours(), 'f', -1, 64)
		doubts = append(doubts, report.Doubt{
			Kind:   "time_zone",
			Format: "%s has no time zone, and looks " + hours + " h apart from %s, so one incident may show as two.",
			Logs:   []string{log, other},
			Remedy: timezoneRemedy,
		})
	}
	doubts = append(doubts, p.survey.doubtsOfSaves()...)
	if err := last.repeats.store.err; err != nil {
		doubts = append(doubts, report.Doubt{
			Kind:   "repeated_records",
			Format: "Some logs were saved twice, and the temporary file for comparing them failed, so their records may count twice.",
			Remedy: "Set TMPDIR to a writable directory with free space.",
		})
	}
	if !p.options.Input.Pipes.AreKept() && (len(p.survey.zones(p.assumedZone())) > 0 || len(newComparison(p.survey).searches) > 0) {
		doubts = append(doubts, report.Doubt{
			Kind:   "repeated_records",
			Format: "A pipe could not be read again, so times may be in the wrong zone, and a log that was saved twice may count twice.",
			Remedy: "Save the piped log to a file.",
		})
	}
	if p.survey.isFull {
		doubts = append(doubts, report.Doubt{
			Kind:   "limit_reached",
			Format: "Logs past the first " + wording.Number(maxTracks) + " were not compared with others, so a copy counts again.",
			Remedy: "Read fewer logs.",
		})
	}
	return doubts
}

func (s *survey) doubtsOfSaves() []report.Doubt {
	var jumps, undated []report.Doubt
	for _, save := range s.sortedSaves() {
		if j := save.jump; j != nil && len(jumps) < mostDoubts {
			jumps = append(jumps, report.Doubt{
				Kind: "time_jump",
				Format: fmt.Sprintf("Time jumps back by %s near line %d of %%s: a clock was set back, or saves were joined. "+
					"What the file holds twice counts twice.", j.back.Round(time.Second), j.line),
				Logs:   []string{j.file},
				Remedy: "Give each save as a file of its own.",
			})
		}
		if save.dating.Undated && len(undated) < mostDoubts {
			undated = append(undated, report.Doubt{
				Kind:   "undated_records",
				Format: "%s has records without a time, which were given the file's own date.",
				Logs:   []string{save.name},
				Remedy: "Save the log with its times, as kubectl logs --timestamps does.",
			})
		}
	}
	return append(jumps, undated...)
}
