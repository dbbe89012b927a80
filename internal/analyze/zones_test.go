package analyze

import (
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
)

// savedBetween returns a save with records from one minute of a day to another.
func savedBetween(log string, from, to int) *save {
	start := time.Date(2026, time.December, 25, 0, from, 0, 0, time.UTC)
	s := &save{saveID: saveID{name: log, log: log}}
	s.span = facts.Lasting(start, time.Duration(to-from)*time.Minute)
	s.tracks = []*track{{save: s, span: s.span}}
	return s
}

func TestALogThatEndedEarlyIsNotHoursApart(t *testing.T) {
	for name, test := range map[string]struct {
		isExcerpt bool
		beside    []*save
		want      time.Duration
	}{
		"nothing explains its end": {want: 90 * time.Minute},
		"it is an excerpt":         {isExcerpt: true},
		"the next pod follows it":  {beside: []*save{savedBetween("next", 41, 110)}},
	} {
		early := savedBetween("early", 0, 40)
		early.dating.AssumedZone = true
		early.place.IsExcerpt = test.isExcerpt
		s := &survey{saves: append(test.beside, early, savedBetween("late", 90, 110))}
		if _, _, by := s.hoursApart(); by != test.want {
			t.Errorf("%s: got %s, want %s", name, by, test.want)
		}
	}
}
