package parser

import "testing"

func TestAVersionIsABannerOnlyInTheControlPlane(t *testing.T) {
	for _, test := range []struct {
		component Component
		file      string
		want      Component
		starts    int
	}{
		{component: UnknownComponent, file: "server.go", want: APIServer, starts: 1},
		{component: UnknownComponent, file: "controllermanager.go", want: ControllerManager, starts: 1},
		{component: Scheduler, file: "main.go", want: Scheduler, starts: 1},
		{component: UnknownComponent, file: "main.go"},
		{component: UnknownComponent, file: "csi-provisioner.go"},
	} {
		line := "I1225 10:00:01.000000       1 " + test.file + ":1] Version: v1.20.4\n"
		starts := only[*Start](parseWith(Options{Component: test.component}, line))
		if len(starts) != test.starts || len(starts) > 0 && starts[0].Component != test.want {
			t.Errorf("%+v: got %+v", test, starts)
		}
	}
}
