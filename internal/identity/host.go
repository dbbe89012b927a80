package identity

import "strings"

// programOfServerUnit holds the units in which a supervisor runs only on a control-plane node.
var programOfServerUnit = map[string]string{"k3s-server": "k3s", "rke2-server": "rke2", "k0scontroller": "k0s"}

// ProgramOfUnit returns the name under which a systemd service logs, if it is a
// part of the control plane. The unit's name has no ".service".
func ProgramOfUnit(unit string) string {
	if program, isServer := programOfServerUnit[unit]; isServer {
		return program
	}
	program := strings.TrimPrefix(unit, "snap.")
	daemon, isMicroK8s := strings.CutPrefix(program, "microk8s.daemon-")
	switch {
	case IsSupervisor(program), OfContainer(strings.TrimSuffix(program, ".daemon")) != Unknown:
		return program
	case isMicroK8s && OfProgram(daemon) != Unknown:
		return program
	default:
		return ""
	}
}

// ProgramOfProcess is ProgramOfUnit for the kernel's name of a process, which has at most 15 bytes.
func ProgramOfProcess(name string) string {
	switch name {
	case "kube-controller":
		return string(ControllerManager)
	case "kubelite", "k8s-dqlite":
		return "microk8s.daemon-" + name
	default:
		return ProgramOfUnit(name)
	}
}
