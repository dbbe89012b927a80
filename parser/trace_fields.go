package parser

import "bytes"

// A trace's fields are "key:value" joined by commas, with nothing escaped, and
// several values come from the client. So they are found by their place in the
// order that the apiserver prints, never by searching for a key.

// storage is a span that writes to etcd.
type storage struct {
	role     role
	resource Resource
}

// parseRoot parses `"NAME" FIELDS` of a header.
func (p *Parser) parseRoot(line []byte, isCut bool) {
	r := &p.current.block.root
	r.name, r.storage.resource = Unknown, unknownResource
	quoted, _ := cutPrefix(line, `"`)
	name, fields, complete := cutQuoted(quoted)
	if !complete {
		return
	}
	fields = trimIndent(fields)
	// Until mid-2019 the URL or the type was part of the name.
	if verb, url, found := cutByte(name, ' '); found && hasPrefix(url, "/") {
		name, fields = verb, append([]byte("url:"), url...)
	} else if goType, found := cutPrefix(name, "GuaranteedUpdate etcd3: "); found {
		name, fields = []byte("GuaranteedUpdate etcd3"), append([]byte("type:"), goType...)
	}
	if r.name, r.verb = requestVerb(name); r.verb != "" {
		p.parseRequest(r, fields, isCut)
		return
	}
	r.name = p.names.get(name)
	if rest, found := cutPrefix(fields, "audit-id:"); found {
		r.setAuditID(rest)
	}
	if r.storage.role = roleOfSpan(name); r.storage.role == createSpan || r.storage.role == updateSpan {
		r.storage.resource = p.storageResource(fields, isCut)
	}
}

func requestVerb(name []byte) (traceName, verb string) {
	switch string(name) {
	case "Get":
		return "Get", "get"
	case "List":
		return "List", "list"
	case "Create":
		return "Create", "create"
	case "Update":
		return "Update", "update"
	case "Patch":
		return "Patch", "patch"
	case "Delete":
		return "Delete", "delete"
	default:
		return "", ""
	}
}

// parseRequest reads the fields of a handler's trace. Up to 1.25 they are
//
//	url, user-agent, [audit-id,] client, [accept, protocol]
//
// and from 1.26
//
//	accept, audit-id, client, [api-group ... namespace,] protocol, resource, scope, url, user-agent, verb
func (p *Parser) parseRequest(r *root, fields []byte, isCut bool) {
	r.request = Request{Verb: r.verb, Resource: unknownResource, Client: Unknown}
	rest, old := cutPrefix(fields, "url:")
	var resource []byte
	if !old {
		if _, after, found := cutAtKey(fields, ",audit-id:", len(",audit")); found {
			r.setAuditID(after)
			fields = after
		}
		resource, rest = cutAtURL(fields)
	}
	url, agent, urlComplete := cutAtKey(rest, ",user-agent:", 0)
	if p.options.Detail && (urlComplete || !isCut) {
		r.request.URL = text(url)
	}
	if isCut && !urlComplete {
		url, _, _ = cutLastByte(url, '/')
	}
	r.request.Resource = p.requestResource(url, resource, urlComplete || !isCut)
	if old {
		r.setAuditID(afterKey(agent, ",audit-id:"))
	}
	if end := clientEnd(agent); end > 0 && (end < len(agent) || !isCut) {
		r.request.Client = p.names.get(agent[:end])
	}
}

// cutAtURL finds ",protocol:P,resource:R,scope:S,url:", whose values
// no client chooses, and returns R and what follows. A client that imitates
// the whole run in its Accept header can mislabel its own request.
func cutAtURL(fields []byte) (resource, url []byte) {
	for rest := fields; ; {
		var found bool
		if _, rest, found = cutAtKey(rest, ",protocol:HTTP", len(",protocol:")); !found {
			_, url, _ = cutAtKey(fields, ",url:", 0)
			return nil, url
		}
		_, after, _ := cutByte(rest, ',')
		after, hasResource := cutPrefix(after, "resource:")
		resource, after, _ = cutByte(after, ',')
		after, hasScope := cutPrefix(after, "scope:")
		_, after, _ = cutByte(after, ',')
		if url, found = cutPrefix(after, "url:"); hasResource && hasScope && found {
			return resource, url
		}
	}
}

// requestResource takes the group from the URL, and the resource from its
// field if there is one. In a cut URL, "namespaces" may be just the way to the resource.
func (p *Parser) requestResource(url, field []byte, complete bool) Resource {
	if len(field) > 0 {
		if rest, found := cutPrefix(url, "/apis/"); found {
			group, _, _ := cutByte(rest, '/')
			return p.resource(group, field)
		}
		if hasPrefix(url, "/api/") || string(url) == "/api" {
			return p.resource(nil, field)
		}
		return p.resource([]byte(Unknown), field)
	}
	if resource := p.resourceOfURL(url); complete || resource.Name != "namespaces" {
		return resource
	}
	return unknownResource
}

// clientEnd returns the length of a user agent's first word.
func clientEnd(agent []byte) int {
	for i, c := range agent {
		if c > '/' {
			continue
		}
		if c == '/' || c == ' ' || c == ',' && hasAnyPrefix(agent[i:], ",verb:", ",audit-id:", ",client:") {
			return i
		}
	}
	return len(agent)
}

// cutAtKey is cut, but looks first for key[rare], a byte that the fields seldom hold.
func cutAtKey(fields []byte, key string, rare int) (before, after []byte, found bool) {
	for i := 0; i+rare < len(fields); i++ {
		n := bytes.IndexByte(fields[i+rare:], key[rare])
		if n < 0 {
			break
		}
		if i += n; hasPrefix(fields[i:], key) {
			return fields[:i], fields[i+len(key):], true
		}
	}
	return fields, nil, false
}

func afterKey(fields []byte, key string) []byte {
	_, after, _ := cutAtKey(fields, key, 0)
	return after
}

// setAuditID takes the start of rest. Another field always follows, so a value
// with no comma after it was cut. A client may choose its own.
func (r *root) setAuditID(rest []byte) {
	const longest = 64
	if id, _, complete := cutByte(rest, ','); complete && len(id) <= longest {
		r.auditID = append(r.auditID[:0], id...)
	}
}

// storageResource reads the fields of a storage span:
//
//	[audit-id, key,] type, [[group,] resource]
//
// The client's values come first, so it reads from the right.
func (p *Parser) storageResource(fields []byte, isCut bool) Resource {
	if !isCut {
		rest, last, _ := cutLastByte(fields, ',')
		if name, found := cutPrefix(last, "resource:"); found {
			_, previous, _ := cutLastByte(rest, ',')
			group, separate := cutPrefix(previous, "group:")
			if !separate {
				name, group, _ = cutByte(name, '.')
			}
			if string(name) == "apiServerIPInfo" {
				return masterLeases
			}
			return p.resource(group, name)
		}
	}
	if key, found := cutPrefix(afterKey(fields, ",key:"), "/"); found {
		key, _, complete := cutAtKey(key, ",type:", 0)
		if isCut && !complete {
			if key, _, _ = cutLastByte(key, '/'); string(key) == "services" || string(key) == "ranges" {
				return unknownResource
			}
		}
		return p.resourceOfKey(key)
	}
	if goType, found := cutPrefix(fields, "type:"); found {
		goType, _, _ = cutByte(goType, ',')
		// A cut type could pass for another: *core.Pod for *core.PodTemplate.
		if goType, _, found = cutByte(goType, ' '); found || !isCut {
			return resourceOfType(goType)
		}
	}
	return unknownResource
}
