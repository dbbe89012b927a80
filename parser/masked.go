package parser

import (
	"bytes"

	"github.com/kubelogexporter/kubelog_exporter/internal/credential"
	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
)

// maskedView is a record without its credentials. Rules match the record as it was logged, and take their subjects,
// labels and quotes from this, because a part of a text no longer shows that it was a password.
type maskedView struct{ *recordView }

// Message is asked for several times, and a flood repeats it, so it remembers the last one that held no credential.
func (v maskedView) Message() []byte {
	message := v.recordView.Message()
	if bytes.Equal(message, v.plainMessage) {
		return message
	}
	masked := credential.Mask(message)
	if bytes.Equal(masked, message) {
		v.plainMessage = append(scan.Recycle(v.plainMessage), message...)
	}
	return masked
}

func (v maskedView) Cause() []byte { return credential.Mask(v.recordView.Cause()) }

func (v maskedView) Attribute(key string) []byte {
	return credential.MaskValue(key, v.recordView.Attribute(key))
}
