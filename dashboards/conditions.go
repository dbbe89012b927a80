package main

import "fmt"

// The panels of this file are the only ones that call anything trouble. They do so by selecting
// the gauge kubelog_condition, as the alerts do, and never by judging a counter.

// The verdicts on a node, from best to worst.
const (
	healthy = iota
	unseen
	warning
	critical
)

func verdicts() []state {
	return []state{
		{value: healthy, text: "Healthy", color: green},
		{value: unseen, text: "Cannot tell", color: purple},
		{value: warning, text: "Warning", color: orange},
		{value: critical, text: "Critical", color: red},
	}
}

func conditions(severities string, matchers ...string) string {
	return series("kubelog_condition", append([]string{`severity=~"` + severities + `"`}, matchers...)...)
}

// trouble leaves out the notes.
func trouble(matchers ...string) string { return conditions("warning|critical", matchers...) }

// verdict gives each node's worst state during some time. The gauge is absent when nothing
// is wrong, so a node is healthy only if it is watched and not blind.
func verdict(during func(selector string) string, blind, watched string) string {
	return firstOf(
		perNode(critical, during(conditions("critical"))),
		perNode(warning, during(conditions("warning"))),
		perNode(unseen, blind),
		perNode(healthy, watched),
	)
}

const verdictHelp = "Critical and Warning are the exporter's verdicts, as in the alerts and the report. " +
	"Cannot tell means that no trouble shows, but that a node has a blind spot."

func nowTile() panel {
	up := exporterUp()
	return panel{
		title: "Now",
		description: "The worst chosen node at the end of the time range. Trouble shows for at least two minutes after its last sign. " +
			verdictHelp,
	}.banner("max("+verdict(atTheEnd, anyOf(blindSpots()), up.condition)+")", up, verdicts()...)
}

func worstTile() panel {
	up := exporterUp()
	oftenDown := fmt.Sprintf("avg_over_time(%s[$__range]) < 0.95", series("up"))
	return panel{
		title: "Worst in the range",
		description: "The worst that any chosen node was in the time range, for whatever reason. " + verdictHelp +
			" Here, so does an exporter that missed over 5% of its scrapes.",
	}.banner("max("+verdict(inTheRange, firstOf(anyOf(blindSpots()), oftenDown), up.condition)+")", up, verdicts()...)
}

// overviewTile heads the other dashboards.
func overviewTile() panel {
	p := worstTile()
	p.opens = overviewBoard
	return p
}

func stateByNode() panel {
	// The reading faults are those at the step's start, so the exporter must have been there by then.
	scraped := "(" + inTheStep(series("up")) + " and " + series("up") + ")"
	blind := firstOf(series("up")+" == 0", onNodesWith(anyOf(readingFaults()), scraped))
	return panel{
		title:  "State by node",
		height: 5,
		description: "The worst in each node's logs in each step. Trouble that starts on one node points to that node; on all at once, " +
			"to etcd's leader or quorum, a webhook or a client. A gap means that there was no exporter. " + verdictHelp,
	}.timeline(verdict(inTheStep, blind, scraped), exporterUp(), verdicts()...)
}

// row is the labels that make a row in a table of conditions. The severity is not one, since it rises while a condition lasts.
const row = node + ", condition, subject, cause"

func perRow(value int, condition string) string {
	return fmt.Sprintf("%d * group by (%s) (%s)", value, row, condition)
}

func conditionsTable() panel {
	listed := inTheRange(trouble())
	worst := firstOf(perRow(critical, inTheRange(conditions("critical"))), perRow(warning, listed))
	bonus := func(points int, condition string) string {
		return "\n+ (" + firstOf(perRow(points, condition), perRow(0, listed)) + ")"
	}
	// A program often stops because of other trouble, so that cause earns no place on top.
	rank := "(" + worst + ")" + bonus(10, inTheRange(trouble(`cause!~"|process_stopped"`))) + bonus(100, atTheEnd(trouble()))
	return panel{
		title: "Conditions",
		description: "Each kind of trouble in the time range: first what still goes on, and within that what names a cause. " +
			"A row without a cause is a symptom. The node is the one whose log shows it; a peer that is at fault is the subject. " +
			"Since is when it last began. The report weighs the rows against each other, and gives advice.",
	}.table("No trouble showed in this time range. That means health only if there is no blind spot.",
		column{title: "Worst", expression: withPeersNamed(worst), states: verdicts(), pixels: 80},
		column{title: "Condition", label: "condition", pixels: 235},
		column{title: "Cause", label: "cause", pixels: 145},
		column{title: "Subject", label: "about"},
		column{title: "Seen on", label: "instance", pixels: 190},
		column{
			title: "Since", unit: unitTime, pixels: 165, order: smallestFirst,
			expression: firstOf(lastBegan()+"\nand "+perRow(1, listed), perRow(0, listed)),
			states:     []state{{value: 0, text: "Earlier", color: plain}},
		},
		column{
			title: "Until", unit: unitTime, pixels: 165,
			expression: firstOf(perRow(0, atTheEnd(trouble())), lastShown()+"\nand "+perRow(1, listed)),
			states:     []state{{value: 0, text: "Ongoing", color: orange}},
		},
		column{title: "Cluster", label: "cluster", pixels: 110},
		column{label: "subject"},
		column{expression: rank, order: largestFirst},
	)
}

// lastBegan gives the latest time at which each row appeared, up to a day before the end if that was not in the time range.
func lastBegan() string {
	shown := func(offset string) string {
		return fmt.Sprintf("group by (%s) (last_over_time(%s[1m1s]%s))", row, trouble(), offset)
	}
	began := fmt.Sprintf("(1000 * time() * (%s unless %s))", shown(""), shown(" offset 15s"))
	return fmt.Sprintf("(max_over_time(%[1]s[$__range:15s]%[2]s)\nor max_over_time(%[1]s[1d:15s]))", began, pastTheEnd)
}

func lastShown() string {
	return fmt.Sprintf("1000 * max by (%s) (max_over_time(timestamp(%s)[$__range:15s]))", row, trouble())
}

// withPeersNamed adds the label "about": the node of the etcd member whose ID is the subject, or else the subject.
func withPeersNamed(rows string) string {
	// The peer need not be among the chosen nodes.
	const members = `last_over_time(kubelog_etcd_member_info{job=~"$job", cluster=~"$cluster"}[1d])`
	peers := fmt.Sprintf(`topk by (cluster, subject) (1, label_join(label_join(%s, "subject", "", "member"), "about", "", "instance"))`,
		members)
	return fmt.Sprintf(`(%[1]s)
* on (cluster, subject) group_left (about) %[2]s
or ignoring (about) label_join(%[1]s, "about", "", "subject")`, rows, peers)
}

func notesTable() panel {
	return panel{
		title: "Notes",
		width: 14,
		description: "What the exporter noticed in the time range and does not count as trouble, such as an election or " +
			"the effects of a planned restart. A condition that grew worse is listed above too.",
	}.ranked(anyLogRead(), []string{"condition", "subject", "cause"},
		numberColumn("Nodes", unitCount, "count by (condition, subject, cause) ("+inTheRange(conditions("info"))+")"))
}

// leaderTimeline shows one kind of condition, notes included.
func leaderTimeline() panel {
	const note = 1
	noLeader := func(severity string) string { return inTheStep(conditions(severity, `condition="etcd_leader"`)) }
	etcdLog := etcdLogRead()
	return panel{
		title: "Time without a leader",
		description: "When each member of etcd had no leader, by how long that lasted. A short gap is an election, or a planned restart. " +
			"Each shows for at least two minutes after the leader is back; the report has the exact time.",
	}.timeline(firstOf(
		perNode(critical, noLeader("critical")),
		perNode(warning, noLeader("warning")),
		perNode(note, noLeader("info")),
		perNode(healthy, onNodesWith(etcdLog.condition, inTheStep(series("up")))),
	), etcdLog,
		// Not green, because a frozen member logs nothing either.
		state{value: healthy, text: "No loss logged", color: "#35507A"},
		state{value: note, text: "Brief or planned", color: gray},
		state{value: warning, text: "Over 1 s", color: orange},
		state{value: critical, text: "Over 5 s", color: red})
}
