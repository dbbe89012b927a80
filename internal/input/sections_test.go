package input

import (
	"strings"
	"testing"

	"github.com/kubelogexporter/kubelog_exporter/parser"
)

func TestOnlyTheControlPlaneSectionsOfMinikubeCount(t *testing.T) {
	sections := []stored{
		{name: "Last Start", content: apiserverLine(1)},
		{name: "etcd [0123456789ab]", content: etcdLine},
		{name: "describe nodes", content: "Name: minikube\n"},
		{name: "kube-apiserver [123456789abc]", content: apiserverLine(2)},
		{name: "kube-proxy [23456789abcd]", content: apiserverLine(3)},
		{name: "kube-scheduler [3456789abcde]", content: anyLine},
		{name: "storage-provisioner [456789abcdef]", content: apiserverLine(4)},
	}
	for name, format := range map[string]func(s stored) string{
		"plain":                   func(s stored) string { return "==> " + s.name + " <==\n" + s.content },
		"a bullet on every line":  func(s stored) string { return "* ==> " + s.name + " <==\n* " + s.content },
		"a bullet on the heading": func(s stored) string { return "* ==> " + s.name + " <==\r\n" + s.content },
		"no IDs": func(s stored) string {
			container, _, _ := strings.Cut(s.name, " [")
			return "==> " + container + " <==\n" + s.content
		},
	} {
		t.Run(name, func(t *testing.T) {
			// minikube's own log comes first if it was asked for.
			content := anyLine
			for _, s := range sections {
				content += format(s)
			}
			files, summary := readPiped(t, content)
			wantText(t, files, summary, "|"+etcdLine+"|"+apiserverLine(2)+"|"+anyLine)
			if f := files[len(files)-1]; f.Component != parser.Scheduler || f.LinesBefore != 12 {
				t.Errorf("the last section is %+v", f.File)
			}
		})
	}
}

func TestMinikubeWithoutAControlPlaneIsAProblem(t *testing.T) {
	_, summary := readPiped(t, "==> Last Start <==\n"+anyLine)
	wantProblem(t, summary, "minikube logs without a section of the control plane")
}

func TestTheHeadingsOfTailAreNotThoseOfMinikube(t *testing.T) {
	content := "==> n1.log <==\n" + apiserverLine(1) + "\n==> n2.log <==\n" + apiserverLine(2)
	files, summary := readPiped(t, content)
	wantText(t, files, summary, "|"+content)
}
