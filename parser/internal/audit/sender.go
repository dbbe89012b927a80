package audit

import (
	"bytes"
	"hash/maphash"

	"github.com/kubelogexporter/kubelog_exporter/internal/jsonscan"
	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
)

// Sender says who sent a request, and from where. Its strings are plain text, and may be kept.
type Sender struct {
	// User is the real caller, who may have acted as Impersonated.
	User         string
	Impersonated string
	UserAgent    string
	// Address is the other end of the connection. ForwardedFor is the first address
	// in the request's forwarding headers, where a client can write whatever it likes.
	Address      string
	ForwardedFor string
}

// knownSenders remembers the members that named recent senders. They are a third of
// an event, and a client repeats them in each request. BenchmarkDecode shows the gain.
// The pods of one service account share a slot, so they gain only while one sends several in a row.
type knownSenders struct {
	seed  maphash.Seed
	slots [512]knownSender
}

type knownSender struct {
	Sender
	text []byte
}

// longestKnownSender is in bytes of text. Only a user with dozens of groups has more.
const longestKnownSender = 1024

// slot returns where the sender that text starts with may be.
func (k *knownSenders) slot(text []byte) *knownSender {
	// This reaches past the name of a service account.
	const hashed = 96
	hash := maphash.Bytes(k.seed, text[:min(len(text), hashed)])
	return &k.slots[hash%uint64(len(k.slots))]
}

// decodeUsualSender takes the members from "user" to "userAgent".
func (e *Event) decodeUsualSender(members *jsonscan.Object) {
	if e.Names == nil {
		e.decodeNewSender(members)
		return
	}
	if e.senders == nil {
		e.senders = &knownSenders{seed: maphash.MakeSeed()}
	}
	text := members.Unread()
	known := e.senders.slot(text)
	if len(known.text) > 0 && bytes.HasPrefix(text, known.text) {
		e.Sender = known.Sender
		*members = jsonscan.Resume(text[len(known.text):])
		return
	}
	isWhole := e.decodeNewSender(members)
	length := len(text) - len(members.Unread())
	if isWhole && length <= longestKnownSender {
		known.Sender = e.Sender
		known.text = append(known.text[:0], text[:length]...)
	}
}

// decodeNewSender reports whether it got as far as the end of the user agent.
func (e *Event) decodeNewSender(members *jsonscan.Object) (isWhole bool) {
	hasUser := members.Skip(`,"user":{`)
	if hasUser {
		e.User = e.decodeUser(members)
		members.Leave()
	}
	e.decodeAddresses(members.TakeArray(`,"sourceIPs":[`))
	agent := members.TakeString(`,"userAgent":"`)
	e.UserAgent = e.Plain(agent)
	return agent != nil
}

func (e *Event) decodeUser(members *jsonscan.Object) string {
	name := members.TakeString(`"username":"`)
	members.TakeString(`,"uid":"`)
	members.TakeArray(`,"groups":[`)
	for members.Next() {
		if string(members.Key) == "username" && isWholeString(members) {
			name = members.Value
		}
	}
	return e.Plain(name)
}

// decodeAddresses takes the array of source IPs, which ends with the peer.
func (e *Event) decodeAddresses(array []byte) {
	var peer, forwardedFor []byte
	_, rest, more := scan.CutByte(array, '"')
	for more {
		if forwardedFor == nil {
			forwardedFor = peer
		}
		peer, rest, _ = scan.CutQuoted(rest)
		_, rest, more = scan.CutByte(rest, '"')
	}
	e.Address = e.Plain(peer)
	e.ForwardedFor = e.Plain(forwardedFor)
}
