package cluster

import "time"

const faultLasts = time.Minute

// A scenario is a fault, and what a report should say of it.
type scenario struct {
	name    string
	version string // of Kubernetes; by default the pinned one
	// inject returns when the fault has been mended.
	inject func(c *cluster) truth
}

func scenarios() []scenario {
	return []scenario{
		{"follower-etcd-frozen", "1.33.4", followerEtcdFrozen},
		{"disk-and-webhook", "", slowDiskAndDeadWebhook},
		{"healthy", "1.30.3", healthy},
		{"two-members-killed", "", twoMembersKilled},
		{"etcd-client-certificate", "1.33.4", expiredEtcdClientCertificate},
		{"wrong-encryption-key", "", wrongEncryptionKey},
		{"webhook-hangs-open", "1.30.3", webhookHangsAndFailsOpen},
		{"rolling-upgrade", "1.33.4", rollingUpgrade},
		{"bad-flag", "1.33.4", badFlag},
		{"follower-cut-off", "1.30.3", followerCutOff},
		{"leader-link-lossy", "", leaderLinkLossy},
		{"peer-certificate", "", expiredPeerCertificate},
		{"scheduler-crash-loop", "1.30.3", schedulerCrashLoop},
		{"leader-etcd-frozen", "1.30.3", leaderEtcdFrozen},
		{"apiserver-frozen", "", apiserverFrozen},
		{"kubeconfig-expired", "1.33.4", expiredKubeconfig},
		{"two-slow-disks", "1.30.3", twoSlowDisks},
		{"apiserver-cut-off", "", apiserverCutOffFromEtcd},
		{"wal-damaged", "", damagedWAL},
		{"kill-during-restart", "1.33.4", killDuringPlannedRestart},
	}
}

// endure lets faults last, and then mends them.
func (c *cluster) endure(mends ...func()) {
	c.runFor(faultLasts)
	for _, mend := range mends {
		mend()
	}
}

func healthy(c *cluster) truth {
	c.startWebhook("sidecar.mesh.example.com", "mutating", "Fail")
	c.endure()
	return truth{Severity: "none|info", Alerts: []string{}}
}

func rollingUpgrade(c *cluster) truth {
	c.upgrade("1.34.3")
	return truth{Severity: "none|info|warning", Alerts: []string{"none", "warning"}, Cause: "planned_restart"}
}

func followerEtcdFrozen(c *cluster) truth {
	_, followers := c.etcdRoles()
	c.endure(followers[1].etcd.freeze())
	return trouble("process_stopped", followers[1].name, "etcd")
}

// Neither node is more the origin than the other.
func twoMembersKilled(c *cluster) truth {
	c.nodes[0].etcd.kill(faultLasts)
	c.nodes[2].etcd.kill(faultLasts)
	c.endure()
	return trouble("process_stopped", "", "etcd")
}

func schedulerCrashLoop(c *cluster) truth {
	n := c.nodes[1]
	for range 4 {
		n.scheduler.kill(restartDelay)
		c.runFor(restartDelay + 8*time.Second)
	}
	return trouble("process_stopped", n.name, "scheduler")
}

// The two faults have nothing to do with each other, so each is the origin of an incident.
func slowDiskAndDeadWebhook(c *cluster) truth {
	_, followers := c.etcdRoles()
	hook := c.startWebhook("images.policy.example.com", "validating", "Fail")
	mendDisk := followers[0].slowDisk(1400 * time.Millisecond)
	c.runFor(10 * time.Second)
	c.endure(hook.die(), mendDisk)
	return truth{
		Severity: "warning|critical", Alerts: []string{"warning", "critical"}, Cause: "disk_slow|webhook",
		Origins: []truth{{Cause: "disk_slow", Node: followers[0].name}, {Cause: "webhook", Names: []string{hook.name}}},
	}
}

func webhookHangsAndFailsOpen(c *cluster) truth {
	hook := c.startWebhook("sidecar.mesh.example.com", "mutating", "Ignore")
	c.runFor(5 * time.Second)
	c.endure(hook.hang())
	return trouble("webhook", "", hook.name)
}

func expiredEtcdClientCertificate(c *cluster) truth {
	n := c.nodes[2]
	old := n.certificate("kube-apiserver-etcd-client", expired)
	c.endure(n.apiserver.misconfigure("--etcd-certfile="+old.cert, "--etcd-keyfile="+old.key))
	return trouble("certificate", n.name)
}

// Only the other members log why they refuse the node.
func expiredPeerCertificate(c *cluster) truth {
	n := c.nodes[0]
	old := n.certificate(n.name, expired)
	c.endure(n.etcd.misconfigure("--peer-cert-file="+old.cert, "--peer-key-file="+old.key))
	return trouble("certificate", n.name)
}

func wrongEncryptionKey(c *cluster) truth {
	n := c.nodes[1]
	c.endure(n.apiserver.misconfigure("--encryption-provider-config=" + c.encryptionConfig("another key")))
	return trouble("encryption", n.name)
}

// Kubernetes 1.24 removed this flag.
func badFlag(c *cluster) truth {
	n := c.nodes[1]
	c.endure(n.apiserver.misconfigure("--insecure-port=0"))
	return trouble("configuration", n.name, "apiserver")
}

func followerCutOff(c *cluster) truth {
	_, followers := c.etcdRoles()
	c.endure(followers[0].dropPackets(peerPort, 100))
	return trouble("network", followers[0].name)
}

// Once another member leads, the logs may show no more than that this node is slow.
func leaderLinkLossy(c *cluster) truth {
	leader, _ := c.etcdRoles()
	c.endure(leader.dropPackets(peerPort, 40))
	return trouble("network|unknown", leader.name)
}

func leaderEtcdFrozen(c *cluster) truth {
	leader, _ := c.etcdRoles()
	c.endure(leader.etcd.freeze())
	return trouble("process_stopped", leader.name, "etcd")
}

func apiserverFrozen(c *cluster) truth {
	n := c.nodes[2]
	c.endure(n.apiserver.freeze())
	return trouble("process_stopped", n.name, "apiserver")
}

func expiredKubeconfig(c *cluster) truth {
	n := c.nodes[2]
	old := n.certificate("system:kube-controller-manager", expired)
	c.endure(n.controllerManager.misconfigure("--kubeconfig=" + n.kubeconfig(old)))
	return trouble("certificate|credentials", n.name)
}

// The leader's own disk is fast, but it needs one of the others for each write.
func twoSlowDisks(c *cluster) truth {
	_, followers := c.etcdRoles()
	c.endure(followers[0].slowDisk(1200*time.Millisecond), followers[1].slowDisk(1200*time.Millisecond))
	return trouble("disk_slow", followers[0].name+"|"+followers[1].name+"|")
}

// etcd is healthy, and its peers see nothing wrong.
func apiserverCutOffFromEtcd(c *cluster) truth {
	n := c.nodes[1]
	c.endure(n.dropPackets(clientPort, 100))
	return trouble("network|unknown", n.name)
}

func damagedWAL(c *cluster) truth {
	_, followers := c.etcdRoles()
	c.endure(followers[0].damageWAL())
	return trouble("etcd_damaged", followers[0].name)
}

// A planned restart on one node must not excuse a crash on another.
func killDuringPlannedRestart(c *cluster) truth {
	planned, crashed := c.nodes[0], c.nodes[2]
	planned.scheduler.apply(planned.scheduler.manifest)
	crashed.etcd.kill(faultLasts)
	planned.apiserver.apply(planned.apiserver.manifest)
	c.runUntil("etcd to run again", crashed.etcd.running)
	return trouble("process_stopped", crashed.name, "etcd")
}
