package redact

import (
	_ "embed"
	"regexp"
	"strings"
	"sync"
)

var (
	//go:embed public.txt
	publicList string
	//go:embed vocabulary.txt
	vocabularyList string

	publicNames = sync.OnceValue(func() map[string]bool { return setOf(publicList) })
	vocabulary  = sync.OnceValue(func() map[string]bool { return setOf(vocabularyList) })
)

func setOf(list string) map[string]bool {
	set := map[string]bool{}
	for line := range strings.Lines(list) {
		words, _, _ := strings.Cut(line, "#")
		for w := range strings.FieldsSeq(words) {
			set[w] = true
		}
	}
	return set
}

var (
	// publicForm is harmless wherever it stands. A long number may be an account's or a PIN, so it is not.
	publicForm = regexp.MustCompile(`^(` + strings.Join([]string{
		`[a-zA-Z]?`,
		`\d{1,5}(\.\d+)?`,
		`(\d+(\.\d+)?(ns|µs|us|ms|s|m|h))+`,
		`\d+(\.\d+)?([kKMGT]i?B?|B)`,
		`\d{4}-\d\d-\d\d(T\d\d)?|\d\d-[A-Z][a-z]{2}-\d{4}|\d\d(\.\d+)?(Z|[+-]\d{2,4})`,
		`v\d+((alpha|beta)\d+)?`,
		`v?\d+\.\d+(\.\d+)?(-(alpha|beta|rc|gke)\.\d+|-eks-[0-9a-f]{7}|\+(k3s|rke2r|k0s)\d*|-k3s\d+)?`,
		`[a-z0-9_]+\.go`,
		`0xc0[0-9a-f]*`,
	}, "|") + `)$`)
	// count is a revision, a size or an index, in a sentence.
	count    = regexp.MustCompile(`^\d{1,11}(\.\d+)?$`)
	randomID = regexp.MustCompile(`^([0-9a-f]{12,}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})$`)

	projectDomain = regexp.MustCompile(`^(?:(.+)\.)?(?:k8s|kubernetes|etcd)\.io$`)
	extension     = regexp.MustCompile(`(\.(log|previous|txt|jsonl?|ya?ml|conf|crt|key|pem|db|wal|snap|sock|tar|t?gz|zip|xz|zst|bz2)(\.\d[\d-]*)?)+$`)
	staticPod     = regexp.MustCompile(`^((?:kube-apiserver|kube-controller-manager|kube-scheduler|etcd)-)(.+)`)
	// fieldPath starts the path of a field in an object.
	fieldPath = regexp.MustCompile(`^(spec|metadata|status)\.`)
)

// isPublic reports whether every cluster has this name, such as kube-system, pods or leases.coordination.k8s.io.
func isPublic(name string) bool {
	if publicNames()[name] || publicForm.MatchString(name) {
		return true
	}
	if match := projectDomain.FindStringSubmatch(name); match != nil {
		return allParts(match[1], ".", func(label string) bool { return isPublic(label) || vocabulary()[label] })
	}
	// Such as deployments.apps and v1.apps.
	resource, group, hasGroup := strings.Cut(name, ".")
	return hasGroup && isPublic(resource) && publicNames()[group] && !strings.Contains(group, ".")
}

// isOfMessages reports whether a word is harmless in a sentence.
func isOfMessages(text string) bool {
	return count.MatchString(text) || isIdentifier(text) || allParts(text, "_", isInVocabulary)
}

func isInVocabulary(text string) bool {
	return vocabulary()[strings.ToLower(text)] || isPublic(text)
}

// isIdentifier is true of the likes of DeadlineExceeded, v1.PodList and spec.nodeName. No object or host has a capital in its name.
func isIdentifier(text string) bool {
	if text == strings.ToLower(text) && !fieldPath.MatchString(text) {
		return false
	}
	return allParts(strings.ReplaceAll(text, "_", "."), ".", func(part string) bool {
		return isInVocabulary(part) || allParts(splitHumps(part), " ", isHump)
	})
}

// isHump leaves out a single letter, of which any name can be made.
func isHump(text string) bool { return len(text) > 1 && vocabulary()[strings.ToLower(text)] }

var (
	beforeWord    = regexp.MustCompile(`([A-Za-z])([A-Z][a-z]{2})`)
	beforeCapital = regexp.MustCompile(`([a-z])([A-Z])`)
)

// splitHumps gives "Get API Group" for GetAPIGroup.
func splitHumps(text string) string {
	return beforeCapital.ReplaceAllString(beforeWord.ReplaceAllString(text, "$1 $2"), "$1 $2")
}

func allParts(text, separator string, isHarmless func(string) bool) bool {
	for part := range strings.SplitSeq(text, separator) {
		if !isHarmless(part) {
			return false
		}
	}
	return true
}

func isEmail(text string) bool { return strings.Contains(text, "@") }

func cutExtension(name string) (stem, ending string, found bool) {
	ending = extension.FindString(name)
	return strings.TrimSuffix(name, ending), ending, ending != ""
}

// cutStaticPod splits the name of a static pod, which ends in that of its node.
func cutStaticPod(name string) (component, node string, found bool) {
	match := staticPod.FindStringSubmatch(name)
	if match == nil {
		return "", "", false
	}
	return match[1], match[2], true
}
