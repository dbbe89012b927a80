package main

import (
	"errors"
	"time"
	_ "time/tzdata" // The image has no zone files.

	"github.com/alecthomas/kingpin/v2"
)

// timezoneFlag is the value of --timezone. Its location is nil unless the flag was given.
type timezoneFlag struct {
	location *time.Location
}

func (f *timezoneFlag) register(clause *kingpin.CmdClause) {
	clause.Flag("timezone", "The zone of records that have none, where nothing in the logs gives it: a name such as Asia/Tokyo, "+
		"an offset such as +09:00, or Local. Without it they are in UTC.").PlaceHolder("ZONE").SetValue(f)
}

func (f *timezoneFlag) String() string { return f.location.String() }

func (f *timezoneFlag) Set(text string) error {
	for _, layout := range []string{"Z07:00", "Z0700", "Z07", "UTCZ07:00", "UTCZ07"} {
		if t, err := time.Parse(layout, text); err == nil {
			_, offset := t.Zone()
			f.location = time.FixedZone(text, offset)
			return nil
		}
	}
	location, err := time.LoadLocation(text)
	if err != nil {
		return errors.New("--timezone takes a name such as Asia/Tokyo, an offset such as +09:00, or Local")
	}
	f.location = location
	return nil
}
