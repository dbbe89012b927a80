package wording

import (
	"testing"
	"time"
)

func TestWording(t *testing.T) {
	letters := []string{"a", "b", "c", "d"}
	for _, c := range []struct{ got, want string }{
		{Duration(537 * time.Millisecond), "537 ms"},
		{Duration(24076 * time.Millisecond), "24.1 s"},
		{Duration(104 * time.Second), "1 min 44 s"},
		{Duration(119700 * time.Millisecond), "2 min"},
		{Duration(3 * time.Hour), "3 h"},
		{Duration(185 * time.Minute), "3 h 5 min"},
		{Duration(50 * time.Hour), "2 days 2 h"},
		{Number(999), "999"},
		{Number(uint64(1048576)), "1,048,576"},
		{Count(1, "episode"), "1 episode"},
		{Count(8192, "start"), "8,192 starts"},
		{Times(2), "twice"},
		{Times(1000), "1,000 times"},
		{And(nil), ""},
		{And(letters[:1]), "a"},
		{Or(letters[:3]), "a, b or c"},
		{First(letters, 3), "a, b, c and d"},
		{First(letters, 2), "a, b and 2 more"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}
