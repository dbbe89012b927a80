package cluster

import (
	"errors"
	"strings"
	"testing"
	"time"
)

// lateAlerts is how long a test waits for a notification that should not come:
// a scrape, an evaluation and Alertmanager's group_wait, with some to spare.
const lateAlerts = 75 * time.Second

// first waits for a notification, and returns it.
func (c *cluster) first(what string, received func() []notification) notification {
	c.t.Helper()
	c.runUntil(what, func() error {
		if len(received()) == 0 {
			return errors.New("there is none")
		}
		return nil
	})
	return received()[0]
}

func (n notification) expectWithin(t *testing.T, limit time.Duration, start time.Time) {
	t.Helper()
	if took := n.received.Sub(start); took > limit {
		t.Errorf("the notification took %s, want at most %s", took.Round(time.Second), limit)
	}
}

// expectToName checks that each alert in the notification says all the words.
func (n notification) expectToName(t *testing.T, words ...string) {
	t.Helper()
	for _, a := range n.Alerts {
		for _, word := range words {
			if !strings.Contains(a.text(), word) {
				t.Errorf("%s from %s does not name %q: %s", a.Labels["alertname"], a.Labels["instance"], word, a.text())
			}
		}
	}
}

func TestLeadersSlowDiskPagesOnceAndNamesItsNode(t *testing.T) {
	t.Parallel()
	c := startCluster(t, "")
	onCall := c.startMonitoring()
	leader, _ := c.etcdRoles()

	mend := leader.slowDisk(1300 * time.Millisecond)
	c.first("a page", onCall.pages).expectToName(t, leader.name, "disk")
	c.runFor(faultLasts / 2)
	mend()
	c.runFor(lateAlerts)
	if pages := onCall.pages(); len(pages) != 1 {
		t.Errorf("there were %d pages", len(pages))
	}
}

func TestFrozenEtcdPagesInTime(t *testing.T) {
	t.Parallel()
	c := startCluster(t, "")
	onCall := c.startMonitoring()
	_, followers := c.etcdRoles()

	start := time.Now()
	followers[0].etcd.freeze()
	page := c.first("a page", onCall.pages)
	page.expectWithin(t, 75*time.Second, start)
	page.expectToName(t, followers[0].name, "etcd")
}

func TestDeadWebhookNotifiesInTime(t *testing.T) {
	t.Parallel()
	c := startCluster(t, "")
	hook := c.startWebhook("images.policy.example.com", "validating", "Fail")
	onCall := c.startMonitoring()

	start := time.Now()
	hook.die()
	first := c.first("a notification", onCall.notifications)
	first.expectWithin(t, time.Minute, start)
	first.expectToName(t, hook.name)
}

func TestRollingRestartPagesNobody(t *testing.T) {
	t.Parallel()
	c := startCluster(t, "1.33.4")
	onCall := c.startMonitoring()

	c.upgrade("1.34.3")
	c.runFor(lateAlerts)
	if pages := onCall.pages(); len(pages) > 0 {
		t.Errorf("there were %d pages", len(pages))
	}
}
