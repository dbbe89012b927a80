package input

import (
	"strings"
	"testing"
)

func TestALargeArchiveKeepsItsLogsInOrder(t *testing.T) {
	large := strings.Repeat(apiserverLine(0), batchBytes/len(apiserverLine(0))+1)
	a, b, c := apiserverLine(1), apiserverLine(2), apiserverLine(3)
	const otherPod = "pods/kube-system_kube-apiserver-n2_0a1b/kube-apiserver/"
	for name, test := range map[string]struct {
		files []stored
		want  string
	}{
		"a large current file that starts inside a line": {
			files: []stored{
				{name: podDir + "0.log", content: a[20:] + large},
				{name: podDir + "0.log.20261225-100000", content: b + a[:20]},
			},
			want: "|" + b + a + large,
		},
		"a large file after its rotation": {
			files: []stored{
				{name: "apiserver.log.1", content: a},
				{name: "apiserver.log", content: large},
				{name: "apiserver.log.2", content: b},
			},
			want: "|" + b + a + large,
		},
		"a full batch ends with its directory": {
			files: []stored{
				{name: podDir + "0.log.20261225-110000", content: large},
				{name: podDir + "0.log.20261225-100000", content: a},
				{name: otherPod + "0.log", content: c},
				{name: otherPod + "0.log.20261225-100000", content: b},
			},
			want: "|" + a + large + "|" + b + c,
		},
		"a large file that is read at once loses nothing": {
			files: []stored{{name: "apiserver.log", content: large}, {name: "apiserver.log.1", content: a}},
			want:  "|" + large + "|" + a,
		},
	} {
		t.Run(name, func(t *testing.T) {
			files, summary := readPiped(t, tarred(t, test.files...))
			wantText(t, files, summary, test.want)
		})
	}
}

func TestACutInAMemberThatIsNoLogIsReported(t *testing.T) {
	archive := tarred(
		t,
		stored{name: "apiserver.log", content: apiserverLine(1)},
		stored{name: "core", content: strings.Repeat("\x01", 2*headSize)},
	)
	_, summary := readPiped(t, archive[:len(archive)-headSize/2])
	wantProblem(t, summary, "core: damaged tar data: it is cut short")
}
