package trace

import (
	"bytes"

	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/resource"
)

// A trace's fields are "key:value" joined by commas, with nothing escaped, and
// several values come from the client. So they are found by their place in the
// order that the apiserver prints, never by searching for a key.

// readRequest reads the fields of a handler's trace. Up to 1.25 they are
//
//	url, user-agent, [audit-id,] client, [accept, protocol]
//
// and from 1.26
//
//	accept, audit-id, client, [api-group ... namespace,] protocol, resource, scope, url, user-agent, verb
func (a *Assembler) readRequest(fields []byte, cut bool) {
	r := &a.block.root
	var resourceField, fromAddress []byte
	fromURL, urlFirst := scan.CutPrefix(fields, "url:")
	if !urlFirst {
		if _, fromID, found := cutAtKey(fields, ",audit-id:", len(",audit")); found {
			fields = fromID
			fromAddress = r.setAuditID(fromID)
		}
		resourceField, fromURL = cutAtURL(fields)
	}
	url, fromAgent, hasAgent := cutAtKey(fromURL, ",user-agent:", 0)
	if urlFirst {
		r.setAuditID(afterKey(fromAgent, ",audit-id:"))
		if before, _, found := cutAtKey(fromAgent, ",client:", 0); found {
			fromAddress = fromAgent[len(before)+1:]
		}
	}

	urlIsWhole := hasAgent || !cut
	if !urlIsWhole {
		url, _, _ = scan.CutLastByte(url, '/')
	} else if a.context.KeepText {
		r.url = a.block.keep(url)
	}
	if a.context.KeepText {
		r.request.Address = a.context.addresses.Get(addressAt(fromAddress, cut))
	}
	r.request.Resource = requestResource(a.context.Resources, url, resourceField, urlIsWhole)
	r.request.Client = a.clientOf(fromAgent, cut)
}

// clientOf returns the first word of the user agent that fields start with.
func (a *Assembler) clientOf(fields []byte, cut bool) string {
	// Nearly every agent is NAME/VERSION, with a name that has passed the checks below before.
	name, _, hasVersion := scan.CutByte(fields, '/')
	known, found := a.context.clients.Recall(name)
	if found && hasVersion && known != "" {
		return known
	}
	name = fields[:clientEnd(fields)]
	isWhole := len(name) < len(fields) || !cut
	// The client is a label, and an e-mail address would put a person's name there.
	if len(name) == 0 || !isWhole || bytes.IndexByte(name, '@') >= 0 {
		return unknown
	}
	return a.context.clients.Get(name)
}

// addressAt returns the value of the field "client" if fields start with that.
func addressAt(fields []byte, cut bool) []byte {
	const longest = len("ffff:ffff:ffff:ffff:ffff:ffff:255.255.255.255")
	rest, found := scan.CutPrefix(fields, "client:")
	address, _, more := scan.CutByte(rest, ',')
	isWhole := more || !cut
	if !found || !isWhole || len(address) > longest || string(address) == "<nil>" {
		return nil
	}
	return address
}

// cutAtURL finds ",protocol:P,resource:R,scope:S,url:", whose values
// no client chooses, and returns R and what follows. A client that imitates
// the whole run in its Accept header can mislabel its own request.
func cutAtURL(fields []byte) (resourceField, fromURL []byte) {
	rest := fields
	for {
		_, fromProtocol, found := cutAtKey(rest, ",protocol:HTTP", len(",protocol:"))
		if !found {
			return nil, afterKey(fields, ",url:")
		}
		_, after, _ := scan.CutByte(fromProtocol, ',')
		after, hasResource := scan.CutPrefix(after, "resource:")
		resourceField, after, _ = scan.CutByte(after, ',')
		after, hasScope := scan.CutPrefix(after, "scope:")
		_, after, _ = scan.CutByte(after, ',')
		after, hasURL := scan.CutPrefix(after, "url:")
		if hasResource && hasScope && hasURL {
			return resourceField, after
		}
		rest = fromProtocol
	}
}

// requestResource takes the group from the URL, and the resource from its field if there is one.
func requestResource(namer *resource.Namer, url, field []byte, urlIsWhole bool) resource.Resource {
	if len(field) == 0 {
		found := namer.OfURL(url)
		// In a cut URL, "namespaces" may be just the way to the resource.
		if !urlIsWhole && found.Name == "namespaces" {
			return resource.Unknown
		}
		return found
	}
	if rest, found := scan.CutPrefix(url, "/apis/"); found {
		group, _, _ := scan.CutByte(rest, '/')
		return namer.Named(group, field)
	}
	if scan.HasPrefix(url, "/api/") || string(url) == "/api" {
		return namer.Named(nil, field)
	}
	return namer.Named([]byte(unknown), field)
}

// clientEnd returns the length of a user agent's first word.
func clientEnd(agent []byte) int {
	for i, c := range agent {
		if c > '/' {
			continue
		}
		if c == '/' || c == ' ' || c == ',' && scan.HasAnyPrefix(agent[i:], ",verb:", ",audit-id:", ",client:") {
			return i
		}
	}
	return len(agent)
}

// cutAtKey is scan.Cut, but looks first for key[rare], a byte that the fields seldom hold.
func cutAtKey(fields []byte, key string, rare int) (before, after []byte, found bool) {
	for i := 0; i+rare < len(fields); i++ {
		n := bytes.IndexByte(fields[i+rare:], key[rare])
		if n < 0 {
			break
		}
		i += n
		if scan.HasPrefix(fields[i:], key) {
			return fields[:i], fields[i+len(key):], true
		}
	}
	return fields, nil, false
}

func afterKey(fields []byte, key string) []byte {
	_, after, _ := cutAtKey(fields, key, 0)
	return after
}

// setAuditID takes the value that fields start with, and returns the fields after it.
// Another field always follows, so a value with no comma was cut. A client may choose its own.
func (r *root) setAuditID(fields []byte) (rest []byte) {
	const longest = 64
	id, rest, complete := scan.CutByte(fields, ',')
	if complete && len(id) <= longest {
		r.auditID = append(r.auditID[:0], id...)
	}
	return rest
}

// webhookOf reads the fields of a webhook's span. Another field always follows its name.
func webhookOf(fields []byte) []byte {
	_, fromName, _ := cutAtKey(fields, ",webhook:", len(",webhoo"))
	name, _, complete := scan.CutByte(fromName, ',')
	if !complete {
		return nil
	}
	return name
}

// storageResource reads the fields of a storage span:
//
//	[audit-id, key,] type, [[group,] resource]
func storageResource(namer *resource.Namer, fields []byte, cut bool) resource.Resource {
	// The client's values come first, so the last field is the most certain.
	rest, last, _ := scan.CutLastByte(fields, ',')
	if name, found := scan.CutPrefix(last, "resource:"); found && !cut {
		_, previous, _ := scan.CutLastByte(rest, ',')
		group, separate := scan.CutPrefix(previous, "group:")
		if !separate {
			name, group, _ = scan.CutByte(name, '.')
		}
		if string(name) == "apiServerIPInfo" {
			return resource.MasterLeases
		}
		return namer.Named(group, name)
	}
	if fromKey, found := scan.CutPrefix(afterKey(fields, ",key:"), "/"); found {
		return resourceOfKeyField(namer, fromKey, cut)
	}
	if fromType, found := scan.CutPrefix(fields, "type:"); found {
		goType, _, _ := scan.CutByte(fromType, ',')
		goType, _, ended := scan.CutByte(goType, ' ')
		// A cut type could pass for another: *core.Pod for *core.PodTemplate.
		if ended || !cut {
			return resource.OfType(goType)
		}
	}
	return resource.Unknown
}

func resourceOfKeyField(namer *resource.Namer, fromKey []byte, cut bool) resource.Resource {
	key, _, complete := cutAtKey(fromKey, ",type:", 0)
	if cut && !complete {
		key, _, _ = scan.CutLastByte(key, '/')
		// Several resources share these first elements.
		if string(key) == "services" || string(key) == "ranges" {
			return resource.Unknown
		}
	}
	return namer.OfKey(key)
}
