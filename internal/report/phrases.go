package report

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/wording"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// maxEvidence is how many like things a finding lists.
const maxEvidence = 4

func (d *draft) when(span facts.Interval) string { return d.When(periodOf(span)) }

// listCounts gives "a (3 times), b (once) and 5 more", the most frequent first.
func listCounts(rows []row, name func(row) string) string {
	counts := convert(mostFrequentFirst(rows), func(r row) string { return name(r) + " (" + wording.Times(r.count) + ")" })
	return wording.First(counts, maxEvidence)
}

// wereCounted gives "1 request was" or "3 requests were".
func wereCounted(n uint64, noun string) string {
	if n == 1 {
		return "1 " + noun + " was"
	}
	return wording.Count(n, noun) + " were"
}

func rowName(r row) string { return r.name }

// asSentence starts a clause with a capital, unless it starts with a name that has none.
func asSentence(clause string) string {
	firstWord, _, _ := strings.Cut(clause, " ")
	isName := strings.HasPrefix(firstWord, "etcd") || strings.ContainsAny(firstWord, "-./0123456789")
	if isName || clause == "" {
		return clause
	}
	first, size := utf8.DecodeRuneInString(clause)
	return string(unicode.ToUpper(first)) + clause[size:]
}

// asClause lets a title stand inside a sentence. A first word such as KMS keeps its capitals.
func asClause(title string) string {
	firstWord, rest, _ := strings.Cut(title, " ")
	lower := strings.ToLower(firstWord)
	if rest != "" && firstWord == asSentence(lower) {
		return lower + " " + rest
	}
	return title
}

// causePhrase says what the time of a slow request went on.
func causePhrase(cause string) string {
	switch parser.Cause(cause) {
	case parser.CauseEtcdWrite:
		return "writing to etcd"
	case parser.CauseStorageRead:
		return "reading from storage"
	case parser.CauseWebhook:
		return "calling webhooks"
	case parser.CauseStorageDelete:
		return "deleting from storage"
	case parser.CauseResponse:
		return "sending the response"
	case parser.CauseQueue:
		return "waiting in a priority and fairness queue"
	case parser.CauseAuthentication, parser.CauseAuthorization:
		return cause
	default:
		return "work that the log does not explain"
	}
}
