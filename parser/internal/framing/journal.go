package framing

import (
	"bytes"

	"github.com/kubelogexporter/kubelog_exporter/internal/jsonscan"
	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/clock"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/record"
)

// readJournal reads a line of journalctl or syslog: "TIME HOST PROGRAM[PID]:
// CONTENT". The time has many forms and follows the locale, and any part but
// the program may be missing, so it goes by the word that ends in a colon.
func readJournal(r *Reader, line []byte) bool {
	const mostWords = 7
	// Only an ISO time has a zone. The others say nothing of the component's.
	stamp, rest := cutTimestamp(line)
	if line[0] == '{' || record.Starts(rest) || scan.HasPrefix(rest, kubectlPrefix) {
		return false
	}
	dated := stamp != nil
	// fromHost is the line from the previous word on, unless that was a time.
	var fromHost []byte
	for words := range mostWords {
		word, content := cutHeaderWord(rest)
		if len(word) == 0 {
			return false
		}
		if word[len(word)-1] != ':' {
			fromHost = rest
			if isTime(word) {
				dated = true
				fromHost = nil
			}
			rest = scan.TrimIndent(content)
			continue
		}
		program, _, hasPID := scan.CutByte(word[:len(word)-1], '[')
		// Prose has words that end in a colon too, so it takes one more sign.
		convincing := hasPID || record.Starts(content) || fromHost != nil && (r.Kind == Viewer || string(program) == "kernel")
		if len(program) == 0 || !dated && words > 0 || !convincing {
			return false
		}
		emitter := program
		if fromHost != nil {
			emitter = fromHost[:len(fromHost)-len(rest)+len(program)]
		}
		r.frame = Frame{
			Kind:        Viewer,
			Time:        stamp,
			PrintedTime: line[:len(line)-len(rest)],
			Emitter:     emitter,
			Program:     program,
			Content:     content,
		}
		return true
	}
	return false
}

// cutHeaderWord splits off the first word. It returns nothing if that has a quote or an equals sign, as no header does.
func cutHeaderWord(text []byte) (word, rest []byte) {
	for i, c := range text {
		switch c {
		case ' ':
			return text[:i], text[i+1:]
		case '"', '=':
			return nil, nil
		}
	}
	return text, nil
}

// isTime recognizes a time of day, and seconds since boot or since 1970 with six decimals.
func isTime(word []byte) bool {
	word = scan.TrimPrefix(word, "[")
	if clock.IsTimeOfDay(word) {
		return true
	}
	_, rest := scan.LeadingNumber(word)
	decimals, found := scan.CutPrefix(rest, ".")
	return len(rest) < len(word) && found && len(decimals) >= 6 && scan.IsDigit(decimals[5]) && !scan.Contains(decimals, ".")
}

// readJournalJSON reads an entry of `journalctl --output=json`.
func readJournalJSON(r *Reader, line []byte) bool {
	if !startsLikeJournalJSON(line) {
		return false
	}
	f := Frame{Kind: Viewer, Multiline: true}
	var host []byte
	o := jsonscan.NewObject(line)
	for o.Next() {
		switch string(o.Key) {
		case "__REALTIME_TIMESTAMP":
			f.Time = o.Value
		case "_HOSTNAME":
			host = o.Value
		case "SYSLOG_IDENTIFIER":
			f.Program = o.Value
		case "MESSAGE":
			f.Content = r.journalMessage(&o)
		}
	}
	f.Damaged = !o.Closed && !r.cut
	if f.Content == nil && !f.Damaged {
		return false
	}
	r.emitter = append(scan.Recycle(r.emitter), host...)
	r.emitter = append(r.emitter, ' ')
	r.emitter = append(r.emitter, f.Program...)
	f.Emitter = r.emitter
	r.frame = f
	return true
}

// startsLikeJournalJSON goes by the first key. The journal's are in capitals; those of klog and zap are not.
func startsLikeJournalJSON(line []byte) bool {
	members, found := scan.CutPrefix(line, "{")
	key := scan.TrimIndent(members)
	return found && len(key) > 1 && (key[1] == '_' || scan.IsUpper(key[1]))
}

// isUsualJournalJSON is stricter, since the columns of an export may start with a capital too.
func isUsualJournalJSON(line []byte) bool {
	name, isObject := scan.CutPrefix(line, `{"`)
	name = bytes.TrimLeft(name, "_")
	return isObject && len(name) > 1 && scan.IsUpper(name[0]) && (scan.IsUpper(name[1]) || name[1] == '_')
}

// journalMessage decodes a string, or the array of numbers by which the journal gives text that is not printable.
func (r *Reader) journalMessage(member *jsonscan.Object) []byte {
	if member.Kind != jsonscan.Array {
		return jsonscan.Unescape(&r.content, member.Value)
	}
	r.content = scan.Recycle(r.content)
	for element := range bytes.SplitSeq(member.Value[1:], []byte(",")) {
		element = scan.TrimIndent(element)
		if n, rest := scan.LeadingNumber(element); len(rest) < len(element) {
			r.content = append(r.content, byte(n))
		}
	}
	return r.content
}

// JournalEnd reads the time in "-- Logs begin at ..., end at Fri 2022-02-11 19:23:42 UTC. --",
// which gives the year of the lines below it.
func JournalEnd(line []byte) (clock.Instant, bool) {
	if !scan.HasAnyPrefix(line, "-- Logs begin", "-- Journal begins") {
		return clock.Never, false
	}
	_, end, _ := scan.Cut(line, ", end")
	_, end, _ = scan.Cut(end, " at ")
	_, end, _ = scan.CutByte(end, ' ')
	return clock.Parse(end)
}
