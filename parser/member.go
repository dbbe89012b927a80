package parser

import (
	"bytes"

	"github.com/kubelogexporter/kubelog_exporter/internal/identity"
	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/record"
)

// learnMember takes what a record of etcd says about the member that logged it. The record must have been counted.
func (p *Parser) learnMember(r *record.Record) {
	who := p.current.who
	if scan.HasAnyPrefix(r.Message, "starting an etcd server", etcdTextBanner) {
		// A member that is replaced comes back with another ID.
		who.writer.Member = ""
	}
	learned := identity.Writer{MemberName: p.names.Get(memberName(r))}
	if who.writer.Member == "" {
		learned.Member = p.names.Get(memberID(r))
	}
	who.writer.Learn(learned)
	p.tally.Writer.Learn(learned)
}

func memberName(r *record.Record) []byte {
	switch {
	case scan.HasAnyPrefix(r.Message, "starting an etcd server", "closing etcd server"):
		return r.RawAttr("name")
	case scan.HasPrefix(r.Message, "name = "):
		return r.Message[len("name = "):]
	default:
		return nil
	}
}

// memberID finds the member's own ID, with which raft starts its lines, and which many other records hold.
func memberID(r *record.Record) []byte {
	const attribute = "local-member-id"
	var id []byte
	switch {
	case string(r.Logger) == "raft", string(r.Caller) == "raft":
		id, _, _ = scan.CutByte(scan.TrimPrefix(r.Message, "raft.node: "), ' ')
	case scan.HasAnyPrefix(r.Message, "starting member ", "restarting member "):
		id = scan.Between(r.Message, "member ", " ")
	case scan.Contains(r.Attributes, attribute):
		id = r.RawAttr(attribute)
	}
	// An ID is a random number of 64 bits without its leading zeros.
	const fewestDigits, mostDigits = 12, 16
	if len(id) < fewestDigits || len(id) > mostDigits || len(bytes.Trim(id, "0123456789abcdef")) > 0 {
		return nil
	}
	return id
}
