package parser

import "testing"

// BenchmarkClassify takes the most common error, that of a webhook that does not answer.
//
//	go test -run='^$' -bench=. ./parser/internal/webhook
func BenchmarkClassify(b *testing.B) {
	err := []byte(`failed calling webhook "a.test": failed to call webhook: Post "https://a.svc:443/x?timeout=10s": context ` +
		`deadline exceeded`)
	b.Run("remembered", func(b *testing.B) {
		var c webhookClassifier
		for b.Loop() {
			c.classify(err)
		}
	})
	b.Run("plain", func(b *testing.B) {
		for b.Loop() {
			cause, transport, _ := cutCause(err)
			reasonOfCause(cause, transport)
		}
	})
}
