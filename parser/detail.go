package parser

import (
	"cmp"
	"strings"

	"github.com/kubelogexporter/kubelog_exporter/internal/jsonscan"
	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
)

// failureDetail drops the words with which the apiserver leads into the error of a webhook call.
func failureDetail(err string) string {
	rest, named := strings.CutPrefix(err, `failed calling webhook "`)
	_, cause, found := strings.Cut(rest, `": `)
	if !named || !found {
		return err
	}
	return strings.TrimPrefix(cause, "failed to call webhook: ")
}

// matchDetail finds Match.Detail in the match's Text.
func matchDetail(m *Match) string {
	switch {
	case m.Signal() == WebhookDenial:
		// The denial is logged as a Go value, which has the webhook's words in a field.
		_, rest, _ := strings.Cut(m.Text, " Message:")
		return cmp.Or(leadingString(rest), rest, m.Text)
	case m.Signal() == LeaseLost:
		return strings.TrimPrefix(m.Text, "failed to renew lease "+m.Value+": ")
	case m.Signal() == EtcdServerEvent && strings.HasPrefix(m.Value, "leader_"):
		_, rest, _ := strings.Cut(m.Text, " leader ")
		id, _, _ := strings.Cut(rest, " ")
		return id
	default:
		return ""
	}
}

// leadingString returns the Go string that text starts with, as far as text goes.
func leadingString(text string) string {
	quoted, found := strings.CutPrefix(text, `"`)
	if !found {
		return ""
	}
	var buffer []byte
	inside, _, _ := scan.CutQuoted([]byte(quoted))
	return string(jsonscan.Unescape(&buffer, inside))
}
