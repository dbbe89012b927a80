package input

import (
	"archive/zip"
	"io"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestEveryPackagingGivesTheSameText(t *testing.T) {
	text := fixture(t, "plain.log")
	log := stored{name: "logs/kube-scheduler.log", content: text}
	utf16 := func(order unicode.Endianness, bom unicode.BOMPolicy) string {
		encoded, err := unicode.UTF16(order, bom).NewEncoder().String(text)
		must(t, err)
		return encoded
	}
	forms := map[string]string{
		"plain":            text,
		"gzip":             gzipped(t, text),
		"carriage returns": strings.ReplaceAll(text, "\n", "\r"),
		"no-break spaces":  strings.ReplaceAll(text, " ", "\u00a0"),
		"joined gzip":      gzipped(t, text[:100]) + gzipped(t, text[100:]),
		"padded gzip":      gzipped(t, text) + strings.Repeat("\x00", 9000),
		"gzip three times": gzipped(t, gzipped(t, gzipped(t, text))),
		"tar":              tarred(t, log),
		"zip":              zipped(t, zip.Deflate, stored{name: "logs/", content: ""}, log),
		"zip of unknown sizes": zipped(
			t,
			zip.Store,
			stored{name: "logs/", content: ""},
			stored{name: "decoy", content: "PK\x07\x08 is no descriptor here"},
			log,
		),
		"zip from Windows": zipped(
			t,
			zip.Deflate,
			stored{name: `logs\kube-scheduler.log`, content: utf16(unicode.LittleEndian, unicode.UseBOM)},
		),
		"three archives deep": gzipped(t, tarred(t, stored{name: "a", content: zipped(t, zip.Store,
			stored{name: "b", content: gzipped(t, tarred(t, stored{name: "kube-scheduler.log.gz", content: gzipped(t, text)}))})})),
		"UTF-16LE": utf16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE": utf16(unicode.BigEndian, unicode.UseBOM),
	}
	for _, name := range []string{"plain.log.bz2", "plain.log.xz", "plain.log.zst"} {
		forms[name] = fixture(t, name)
	}
	for name, content := range forms {
		t.Run(name, func(t *testing.T) {
			files, summary := readPiped(t, content)
			wantText(t, files, summary, "|"+text)
		})
	}
	for _, name := range []string{"plain.tgz", "zip64.zip", "stored.zip", "piped.zip"} {
		t.Run(name, func(t *testing.T) {
			var read []byte
			summary := Read(t.Context(), Options{Paths: []string{"testdata/" + name}}, func(f *File) (used bool, err error) {
				read, err = io.ReadAll(f)
				return true, err
			})
			wantText(t, []got{{text: string(read)}}, summary, "|"+text)
		})
	}
}

func TestLimitsAreRefusedByName(t *testing.T) {
	deep := apiserverLine(0)
	for _, name := range []string{"kube-apiserver.log", "c.tar", "b.tar", "a.tar"} {
		deep = tarred(t, stored{name: name, content: deep})
	}
	for name, c := range map[string]struct{ content, member, limit string }{
		"archives": {content: deep, member: "standard input:a.tar:b.tar:c.tar: ", limit: "limit of 3"},
		"compression": {
			content: gzipped(t, gzipped(t, gzipped(t, gzipped(t, apiserverLine(0))))),
			member:  "standard input: ",
			limit:   "limit of 3",
		},
		"zstd window": {
			content: tarred(t, stored{name: "big.zst", content: fixture(t, "window.zst")}),
			member:  ":big.zst: ",
			limit:   "256 MiB",
		},
		"xz window":  {content: tarred(t, stored{name: "big.xz", content: fixture(t, "window.xz")}), member: ":big.xz: ", limit: "256 MiB"},
		"encryption": {content: fixture(t, "encrypted.zip"), member: "plain.log", limit: "encrypted"},
	} {
		t.Run(name, func(t *testing.T) {
			_, summary := readPiped(t, c.content)
			wantProblem(t, summary, c.member, c.limit)
		})
	}
}

func TestACutFileGivesWhatCameBefore(t *testing.T) {
	text := apiserverLines(100_000)
	first, second := stored{name: "a/kube-apiserver.log", content: apiserverLine(7)}, stored{name: "b/kube-apiserver.log", content: text}
	for name, c := range map[string]struct {
		content, says string
		files         int
	}{
		"gzip":   {content: gzipped(t, text), says: "input: damaged gzip", files: 1},
		"zstd":   {content: zstdPacked(t, text), says: "input: damaged zstd", files: 1},
		"tar":    {content: tarred(t, first, second), says: "b/kube-apiserver.log: damaged tar", files: 2},
		"tar.gz": {content: gzipped(t, tarred(t, first, second)), says: "b/kube-apiserver.log: damaged gzip", files: 2},
	} {
		t.Run(name, func(t *testing.T) {
			files, summary := readPiped(t, c.content[:len(c.content)*3/4])
			wantProblem(t, summary, c.says, "cut short")
			if len(files) != c.files {
				t.Fatalf("read %d files, want %d", len(files), c.files)
			}
			if read := files[len(files)-1].text; len(read) < len(text)/2 || !strings.HasPrefix(text, read) {
				t.Errorf("read %d of %d bytes, or other bytes", len(read), len(text))
			}
		})
	}
}

func TestNoCutPassesInSilence(t *testing.T) {
	log := stored{name: "kube-apiserver.log", content: apiserverLines(20)}
	archive, zipFile := tarred(t, log, stored{name: "kubelet.log", content: "x"}), zipped(t, zip.Deflate, log)
	for name, content := range map[string]string{
		"gzip":  gzipped(t, archive),
		"bzip2": fixture(t, "plain.log.bz2"),
		"xz":    fixture(t, "plain.log.xz"),
		"zstd":  fixture(t, "plain.log.zst"),
		"tar":   archive,
		"zip":   zipFile,
	} {
		// The step hits the end of the first xz block, and the ends of tar's blocks.
		step := 8
		if name == "tar" {
			step = 128
		}
		for size := 0; size < len(content); size += step {
			if _, summary := readPiped(t, content[:size]); len(summary.Problems) == 0 {
				t.Errorf("%s cut to %d of %d bytes: no problem", name, size, len(content))
			}
		}
	}
}

func TestADamagedMemberSparesTheOthers(t *testing.T) {
	bad, good := stored{
		name:    "a/kube-apiserver.log",
		content: apiserverLine(1),
	}, stored{name: "b/kube-apiserver.log", content: apiserverLine(2)}
	for name, content := range map[string]string{
		"cut gzip in a tar":    tarred(t, stored{name: bad.name + ".gz", content: gzipped(t, bad.content)[:20]}, good),
		"wrong checksum (zip)": strings.Replace(zipped(t, zip.Store, bad, good), "line 1", "line X", 1),
	} {
		t.Run(name, func(t *testing.T) {
			files, summary := readPiped(t, content)
			wantProblem(t, summary, bad.name, "damaged")
			if !strings.HasSuffix(joined(files), "|"+good.content) {
				t.Errorf("read %q", joined(files))
			}
		})
	}
}

func FuzzRead(f *testing.F) {
	log := stored{name: podDir + "0.log", content: apiserverLine(1)}
	for _, seed := range []string{
		tarred(f, log),
		zipped(f, zip.Store, log),
		zipped(f, zip.Deflate, log),
		gzipped(f, log.content),
		fixture(f, "zip64.zip"),
		fixture(f, "plain.log.xz"),
		fixture(f, "plain.log.zst"),
		dumpSection("kube-system", "kube-apiserver", log.content),
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		if _, summary := readPiped(t, content); summary.Read == 0 && len(summary.Problems) == 0 {
			t.Error("neither a log nor a problem")
		}
	})
}
