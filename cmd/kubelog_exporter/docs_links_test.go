package main

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	repository = os.DirFS("../..")

	codeBlock    = regexp.MustCompile("(?ms)^ *```.*?^ *```")
	markdownLink = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading      = regexp.MustCompile(`(?m)^#+ (.+)`)
	htmlAnchor   = regexp.MustCompile(`<a id="([^"]+)"`)
	notInAnchor  = regexp.MustCompile(`[^a-z0-9_ -]`)
	// pageMention is how alerts, dashboards, messages and comments refer to a page.
	pageMention = regexp.MustCompile(`\bdocs/[a-z-]+\.md(#[a-z0-9_-]+)?`)
)

func TestDocsLinkToWhatExists(t *testing.T) {
	pages, err := fs.Glob(repository, "docs/*.md")
	if err != nil || len(pages) == 0 {
		t.Fatalf("there are no pages: %v", err)
	}
	readme := readText(t, "README.md")
	for _, page := range pages {
		if !strings.Contains(readme, "]("+page+")") {
			t.Errorf("README.md does not list %s", page)
		}
	}
	for _, page := range append(pages, "README.md", "CONTRIBUTING.md") {
		for _, link := range markdownLink.FindAllStringSubmatch(proseOf(t, page), -1) {
			switch target := link[1]; {
			case strings.Contains(target, "://"):
			case strings.HasPrefix(target, "#"):
				checkTarget(t, page, page+target)
			default:
				checkTarget(t, page, path.Join(path.Dir(page), target))
			}
		}
	}
}

func TestDocsHaveWhatTheProductRefersTo(t *testing.T) {
	check := func(file string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || strings.HasSuffix(file, "_test.go") {
			return err
		}
		for _, target := range pageMention.FindAllString(readText(t, file), -1) {
			checkTarget(t, file, target)
		}
		return nil
	}
	for _, dir := range []string{"cmd", "collector", "dashboards", "deploy", "internal", "parser"} {
		if err := fs.WalkDir(repository, dir, check); err != nil {
			t.Error(err)
		}
	}
}

// checkTarget takes a path from the top of the repository, with or without an anchor.
func checkTarget(t *testing.T, from, target string) {
	t.Helper()
	file, anchor, hasAnchor := strings.Cut(target, "#")
	if _, err := fs.Stat(repository, file); err != nil {
		t.Errorf("%s refers to %s: %v", from, target, err)
		return
	}
	if hasAnchor && !slices.Contains(anchorsOf(proseOf(t, file)), anchor) {
		t.Errorf("%s refers to %s, but that page has no such anchor", from, target)
	}
}

// anchorsOf names headings as GitHub does.
func anchorsOf(prose string) []string {
	var anchors []string
	for _, match := range heading.FindAllStringSubmatch(prose, -1) {
		words := notInAnchor.ReplaceAllString(strings.ToLower(match[1]), "")
		anchors = append(anchors, strings.ReplaceAll(words, " ", "-"))
	}
	for _, match := range htmlAnchor.FindAllStringSubmatch(prose, -1) {
		anchors = append(anchors, match[1])
	}
	return anchors
}

func proseOf(t *testing.T, page string) string {
	t.Helper()
	return codeBlock.ReplaceAllString(readText(t, page), "")
}

func readText(t *testing.T, file string) string {
	t.Helper()
	text, err := fs.ReadFile(repository, file)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}
