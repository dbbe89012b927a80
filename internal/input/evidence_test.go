package input

import "testing"

func TestWhatAPodsYAMLQuotesIsNoLog(t *testing.T) {
	const record = "E1225 10:00:01.000000       1 storage_rbac.go:1] failure\n"
	const pod = "---\napiVersion: v1\nkind: Pod\nstatus:\n  message: |\n    " + record
	for name, test := range map[string]struct {
		content, path string
		want          int
	}{
		"found in a directory":       {content: pod, path: ".", want: 0},
		"named":                      {content: pod, path: "kube-apiserver-cp1.yaml", want: 1},
		"followed by the log":        {content: pod + record, path: ".", want: 1},
		"a log that starts with ---": {content: "---\n  " + record, path: ".", want: 1},
	} {
		t.Run(name, func(t *testing.T) {
			enter(t, stored{name: "kube-apiserver-cp1.yaml", content: test.content})
			if files, _ := readPaths(t, test.path); len(files) != test.want {
				t.Errorf("got %d files, want %d", len(files), test.want)
			}
		})
	}
}
