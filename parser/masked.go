package parser

import "github.com/kubelogexporter/kubelog_exporter/internal/credential"

// maskedView is a record without its credentials. Rules match the record as it was logged, and take their subjects,
// labels and quotes from this, because a part of a text no longer shows that it was a password.
type maskedView struct{ *recordView }

func (v maskedView) Message() []byte { return credential.Mask(v.recordView.Message()) }
func (v maskedView) Cause() []byte   { return credential.Mask(v.recordView.Cause()) }

func (v maskedView) Attribute(key string) []byte {
	return credential.MaskValue(key, v.recordView.Attribute(key))
}
