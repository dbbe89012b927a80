package audit

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/parser/internal/intern"
)

// ordinary is a line of kube-apiserver 1.33.
const ordinary = `{"kind":"Event","apiVersion":"audit.k8s.io/v1","level":"Metadata","auditID":"a0892288-99a4-4e53-9582-f69e64c82393",` +
	`"stage":"ResponseComplete","requestURI":"/apis/rbac.authorization.k8s.io/v1/clusterroles/system:node-bootstrapper","verb":"get",` +
	`"user":{"username":"system:apiserver","uid":"fb449e89-eeaa-4eb5-8a90-8ddec46e8a0a","groups":["system:authenticated",` +
	`"system:masters"]},"sourceIPs":["127.0.0.1"],"userAgent":"kube-apiserver/v1.33.4 (linux/amd64) kubernetes/74cdb42",` +
	`"objectRef":{"resource":"clusterroles","name":"system:node-bootstrapper","apiGroup":"rbac.authorization.k8s.io",` +
	`"apiVersion":"v1"},"responseStatus":{"metadata":{},"code":200},"requestReceivedTimestamp":"2026-12-25T15:14:16.171603Z",` +
	`"stageTimestamp":"2026-12-25T15:14:16.173303Z","annotations":{"authorization.k8s.io/decision":"allow",` +
	`"authorization.k8s.io/reason":""}}`

func newEvent() *Event { return &Event{memory: memory{Names: &intern.Table{}}} }

func decode(t *testing.T, line string) *Event {
	t.Helper()
	event := newEvent()
	if !event.Decode([]byte(line)) {
		t.Fatalf("not an audit event: %.300s", line)
	}
	return event
}

// with returns ordinary with more members. Of two members with one name, the later wins.
func with(members string) string { return strings.TrimSuffix(ordinary, "}") + "," + members + "}" }

// describe holds all that an event tells, so that two can be compared.
func describe(e *Event) string {
	duration, known := e.Duration()
	text := [][]byte{e.ID, e.Verb, e.Group, e.Resource, e.Namespace, e.Path()}
	return fmt.Sprintf("%q %q %q %v", text, e.Sender, e.FailedOpen, []any{e.Code, e.Counts(), e.Time(), duration, known, e.Shares(), e.Admission()})
}

func recordedLines(t *testing.T) []string {
	t.Helper()
	file, err := os.Open("../../../testdata/audit/1.33.4/audit.log.gz")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	content, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	text, err := io.ReadAll(content)
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(string(text)), "\n")
}

// This holds the fast path for the usual order to the general one.
func TestKeyOrderAndSpacesDoNotMatter(t *testing.T) {
	for _, line := range recordedLines(t) {
		var members map[string]any
		if err := json.Unmarshal([]byte(line), &members); err != nil {
			t.Fatal(err)
		}
		sorted, err := json.MarshalIndent(members, "", " ")
		if err != nil {
			t.Fatal(err)
		}
		got := describe(decode(t, strings.ReplaceAll(string(sorted), "\n", " ")))
		if want := describe(decode(t, line)); got != want {
			t.Fatalf("got  %s\nwant %s", got, want)
		}
	}
	event := decode(t, ordinary)
	if duration, _ := event.Duration(); duration != 1700*time.Microsecond || event.User != "system:apiserver" {
		t.Errorf("%s took %v, want system:apiserver and 1.7ms", event.User, duration)
	}
}

func TestOtherJSONIsNoEvent(t *testing.T) {
	for _, line := range []string{
		`{"kind":"Event","apiVersion":"v1","reason":"Scheduled"}`,
		`{"kind":"Policy","apiVersion":"audit.k8s.io/v1","rules":[]}`,
		`{"ts":1798192801000.1,"msg":"HTTP","verb":"GET","auditID":"a"}`,
		`{"wrapped":` + ordinary + `}`,
	} {
		if new(Event).Decode([]byte(line)) {
			t.Errorf("taken for an audit event: %s", line)
		}
	}
}

func TestEachRequestCountsAtOneStage(t *testing.T) {
	stages := []string{"RequestReceived", "ResponseStarted", "ResponseComplete", "Panic"}
	for members, want := range map[string][]string{
		`"verb":"list"`:                      {"ResponseComplete", "Panic"},
		`"verb":"watch"`:                     {"ResponseStarted"},
		`"objectRef":{"subresource":"exec"}`: {"ResponseStarted"},
		`"objectRef":{"resource":""},"requestURI":"/debug/pprof/profile"`: {"ResponseStarted"},
		`"verb":"watch","responseStatus":{"code":401}`:                    {"ResponseStarted"},
		`"responseStatus":{"code":101}`:                                   {"ResponseComplete", "Panic"},
	} {
		got := slices.DeleteFunc(slices.Clone(stages), func(stage string) bool {
			return !decode(t, with(members+`,"stage":"`+stage+`"`)).Counts()
		})
		if !slices.Equal(got, want) {
			t.Errorf("%s counts at %v, want %v", members, got, want)
		}
	}
	for _, code := range []string{"400", "401"} {
		if !decode(t, with(`"stage":"ResponseStarted","responseStatus":{"code":`+code+`}`)).Counts() {
			t.Errorf("a %s does not count at its only stage", code)
		}
	}
}

func TestAnUnknownDurationIsNotZero(t *testing.T) {
	for _, members := range []string{
		`"stageTimestamp":""`,
		`"requestReceivedTimestamp":"0001-01-01T00:00:00Z"`,
		`"requestReceivedTimestamp":"2026-12-25T15:15:00Z"`,
		`"requestReceivedTimestamp":"2020-01-01T00:00:00Z"`,
	} {
		if duration, known := decode(t, with(members)).Duration(); known {
			t.Errorf("%s gives %v", members, duration)
		}
	}
	event := decode(t, with(`"requestReceivedTimestamp":"","annotations":{"apiserver.latency.k8s.io\/total":"1m0.5s"}`))
	if duration, _ := event.Duration(); duration != 60500*time.Millisecond {
		t.Errorf("the total annotation gives %v", duration)
	}
}

func TestTimesAsALogStoreGivesThem(t *testing.T) {
	for _, stamp := range []string{"2026-12-25 15:14:17.171603Z", "2026-12-25T16:14:17.171603+0100", "2026-12-25T16:14:17.171603+01:00"} {
		if duration, _ := decode(t, with(`"stageTimestamp":"`+stamp+`"`)).Duration(); duration != time.Second {
			t.Errorf("%s gives %v, want 1s", stamp, duration)
		}
	}
}

func TestAdmission(t *testing.T) {
	const failure = `Internal error occurred: failed calling webhook "a.test": failed to call webhook: EOF`
	denial := Admission{Rejection: DeniedByWebhook, Webhook: []byte("b.test")}
	for message, want := range map[string]Admission{
		failure: {Rejection: WebhookFailedClosed, Webhook: []byte("a.test"), Error: []byte("failed to call webhook: EOF")},
		`admission webhook "b.test" denied the request: ` + failure:                              denial,
		`admission webhook "b.test" denied the request without explanation`:                      denial,
		`pods "a" is forbidden: ValidatingAdmissionPolicy 'p' with binding 'b' denied request: `: {Rejection: DeniedByPolicy},
		`pods "a" is forbidden: exceeded quota: compute`:                                         {},
		`Pod "a" is invalid: Invalid value: admission webhook "c.test" denied the request`:       {},
	} {
		quoted, _ := json.Marshal(message)
		got := decode(t, with(`"responseStatus":{"code":500,"message":`+string(quoted)+`}`)).Admission()
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %q, want %q", message, got, want)
		}
	}
}

func TestOnlyARequestThatCanHaveWrittenWaitsForEtcd(t *testing.T) {
	const slowCreate = `"verb":"create","annotations":{"apiserver.latency.k8s.io/total":"3s","apiserver.latency.k8s.io/etcd":"1s",` +
		`"apiserver.latency.k8s.io/serialize-response-object":"500ms","apiserver.latency.k8s.io/response-write":"400ms"},`
	const remainder = 1500 * time.Millisecond
	for members, want := range map[string]time.Duration{
		`"responseStatus":{"code":201}`:                       remainder,
		`"responseStatus":{"code":409}`:                       remainder,
		`"responseStatus":{"code":504}`:                       remainder,
		`"responseStatus":{"code":403}`:                       0,
		`"verb":"list"`:                                       0,
		`"requestURI":"/api/v1/namespaces/a/pods?dryRun=All"`: 0,
		`"objectRef":{"resource":"tokenreviews","apiGroup":"authentication.k8s.io"}`:                             0,
		`"objectRef":{"resource":"serviceaccounts","subresource":"token"}`:                                       0,
		`"responseStatus":{"code":500,"message":"conversion webhook for a/v1, Kind=B failed"}`:                   0,
		`"responseStatus":{"code":500,"message":"Internal error occurred: failed calling webhook \"a\": EOF"}`:   0,
		`"responseStatus":{"code":504},"annotations":{"mutation.webhook.admission.k8s.io/round_0_index_0":"{}"}`: 0,
	} {
		if got := decode(t, with(slowCreate+members)).Shares().Writing; got != want {
			t.Errorf("%s: got %v, want %v", members, got, want)
		}
	}
}

func TestTheLastAddressIsThePeer(t *testing.T) {
	event := decode(t, with(`"sourceIPs":["192.0.2.1", "192.0.2.2","10.0.0.7"]`))
	if event.Address != "10.0.0.7" || event.ForwardedFor != "192.0.2.1" {
		t.Errorf("peer %s, forwarded for %s", event.Address, event.ForwardedFor)
	}
}

func TestAnEventDoesNotDependOnThoseBefore(t *testing.T) {
	cutInAgent, _, _ := strings.Cut(ordinary, "74cdb42")
	// Each of these starts as the sender of ordinary does.
	lines := []string{
		ordinary,
		strings.Replace(ordinary, "127.0.0.1", "127.0.0.2", 1),
		strings.Replace(ordinary, "74cdb42", "74cdb42 and more", 1),
		strings.Replace(ordinary, `,"sourceIPs"`, `,"impersonatedUser":{"username":"bob"},"sourceIPs"`, 1),
		cutInAgent,
		with(`"userAgent":"curl","impersonatedUser":{"username":"eve"}`),
		ordinary,
	}
	reused := newEvent()
	for _, line := range slices.Concat(lines, recordedLines(t), lines) {
		for range 2 {
			reused.Decode([]byte(line))
			if got, want := describe(reused), describe(decode(t, line)); got != want {
				t.Fatalf("got  %s\nwant %s", got, want)
			}
		}
	}
}

func TestACutLineCountsOnlyWithItsStatus(t *testing.T) {
	status := strings.Index(ordinary, `"code":200}`) + len(`"code":200}`)
	stamped := strings.Index(ordinary, `,"annotations"`)
	for end := len(usualStart) + len(`v1"`); end < len(ordinary); end++ {
		event := decode(t, ordinary[:end])
		_, timed := event.Duration()
		if event.Closed || event.Counts() != (end >= status) || timed != (end >= stamped) {
			t.Fatalf("closed %t, counts %t, timed %t: %s", event.Closed, event.Counts(), timed, ordinary[:end])
		}
	}
}

func shrink(line string, pieceSize int) string {
	shrinker := NewShrinker(0)
	for piece := range slices.Chunk([]byte(line), pieceSize) {
		shrinker.Add(piece)
	}
	return string(shrinker.Bytes())
}

func TestShrinkerKeepsAllButTheBulk(t *testing.T) {
	secret := strings.Repeat(`s3cret \"}] \\`, 100_000)
	bulk := `"requestObject":[{"op":"add","value":"` + secret + `"}],"responseObject": {"stage":"Panic","data":"` + secret + `"},` +
		`"impersonatedUser":{"extra":{"a":["` + secret + `"]}},"unknown":"` + strings.Repeat(`\\x`, 100_000) + `",`
	line := strings.Replace(ordinary, `"requestReceivedTimestamp"`, bulk+`"requestReceivedTimestamp"`, 1)
	for _, pieceSize := range []int{1, 7, 16 << 10} {
		shrunk := shrink(line, pieceSize)
		if len(shrunk) > len(ordinary)+2*maxString || strings.Contains(shrunk, "s3cret") || !json.Valid([]byte(shrunk)) {
			t.Fatalf("pieces of %d bytes: kept %.4000s", pieceSize, shrunk)
		}
		if got, want := describe(decode(t, shrunk)), describe(decode(t, ordinary)); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestDecodeDoesNotAllocate(t *testing.T) {
	event := newEvent()
	line := []byte(ordinary)
	if allocations := testing.AllocsPerRun(10, func() { event.Decode(line) }); allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}

// FuzzShrinker holds a shrunk event to the whole one, wherever the line is valid JSON with no string to shorten.
func FuzzShrinker(f *testing.F) {
	f.Add(ordinary)
	f.Add(with(`"requestObject":{"a":["\"]",{}]},"annotations":{"failed-open.validating.webhook.admission.k8s.io/0":"a"}`))
	f.Fuzz(func(t *testing.T, line string) {
		whole, shrunk := newEvent(), newEvent()
		isEvent := whole.Decode([]byte(line))
		shrunk.Decode([]byte(shrink(line, 5)))
		// The addresses are the strings of a list at any depth, and a Shrinker keeps only the first level.
		shrunk.Address, shrunk.ForwardedFor = whole.Address, whole.ForwardedFor
		got, want := describe(shrunk), describe(whole)
		plain := json.Valid([]byte(line)) && len(line) < maxString && !strings.ContainsAny(line, "\r\n")
		if isEvent && plain && got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	})
}

// BenchmarkDecode compares Decode with encoding/json reading only the user:
//
//	go test -run='^$' -bench=Decode ./parser/internal/audit
func BenchmarkDecode(b *testing.B) {
	line := []byte(ordinary)
	b.Run("audit", func(b *testing.B) {
		b.SetBytes(int64(len(line)))
		event := newEvent()
		for b.Loop() {
			event.Decode(line)
		}
	})
	b.Run("audit-of-new-senders", func(b *testing.B) {
		lines := [][]byte{line, []byte(strings.Replace(ordinary, "74cdb42", "74cdb43", 1))}
		b.SetBytes(int64(len(line)))
		event := newEvent()
		for i := 0; b.Loop(); i++ {
			event.Decode(lines[i%len(lines)])
		}
	})
	b.Run("audit-in-any-order", func(b *testing.B) {
		spaced := []byte(strings.NewReplacer(`,"`, `, "`, `{"`, `{ "`).Replace(ordinary))
		b.SetBytes(int64(len(line)))
		event := newEvent()
		for b.Loop() {
			event.Decode(spaced)
		}
	})
	b.Run("encoding-json", func(b *testing.B) {
		b.SetBytes(int64(len(line)))
		var event struct{ User struct{ Username string } }
		for b.Loop() {
			if err := json.Unmarshal(line, &event); err != nil {
				b.Fatal(err)
			}
		}
	})
}
