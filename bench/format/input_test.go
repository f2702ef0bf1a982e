package format_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/shaderbench/shaderbench/bench/format"
)

func compressText(text string) []byte {
	var compressed bytes.Buffer
	w := gzip.NewWriter(&compressed)
	fmt.Fprint(w, text)
	w.Close()
	return compressed.Bytes()
}

// Gzip members concatenate, so a bomb is one member repeated.
func buildGzipBomb(header, line string, mebibytes int) []byte {
	return append(compressText(header), bytes.Repeat(compressText(strings.Repeat(line, 1<<20/len(line))), mebibytes)...)
}

func TestGzipBombIsRejectedInBoundedMemory(t *testing.T) {
	for _, c := range []struct {
		header, line string
		mebibytes    int
		maxBytes     int64
	}{
		{"", "\x00", 300, 256 << 20},
		{"", "\n", 300, 256 << 20},
		// These are under the size limit.
		{"", "a - FS shader: 1 inst\n", 1500, 0},
		{"Database,Pipeline hash,VGPRs\n", "a,1,2\n", 1500, 0},
		{"shader,cycles\n", ",", 1500, 0},
		{`{"version":1,"results":[{"shader":"`, "a", 1500, 0},
	} {
		bomb := buildGzipBomb(c.header, c.line, c.mebibytes)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := format.Read(bytes.NewReader(bomb), "in", format.Options{MaxBytes: c.maxBytes})
		runtime.ReadMemStats(&after)
		if allocatedMiB := (after.TotalAlloc - before.TotalAlloc) >> 20; !errors.Is(err, format.ErrTooLarge) || allocatedMiB > 200 {
			t.Errorf("%q: got %v after allocating %d MiB, expected ErrTooLarge within 200 MiB", c.line, err, allocatedMiB)
		}
	}
}

func TestLineNumbersSpanChunks(t *testing.T) {
	const lineCount = 30_000
	for _, c := range [][3]string{
		{"", "s%d - FS shader: 1 inst, 2 loops", "b - FS shader: x inst, 2 loops"},
		{"", "no result is in line %d", "b - FS shader: x inst, 2 loops"},
		{"shader,cycles", "some/long/name%d,1", "b,x"},
		{"", "BenchmarkA%d 1 2 ns/op", "BenchmarkB 1 x ns/op"},
		{`{"version":1,"results":[`, `{"shader":"s%d"},`, `{"shader":b}]}`},
	} {
		var text strings.Builder
		text.WriteString(c[0] + "\r\n")
		for i := range lineCount {
			fmt.Fprintf(&text, c[1]+"\r\n", i)
		}
		_, err := format.Read(strings.NewReader(text.String()+c[2]+"\r\n\r\n"), "in", format.Options{})
		if expected := fmt.Sprintf("in:%d: ", lineCount+2); err == nil || !strings.HasPrefix(err.Error(), expected) {
			t.Errorf("%s: got %v, expected %q", c[1], err, expected)
		}
	}
}

func TestJSONHeaderMayFollowResults(t *testing.T) {
	set, err := readString(`{"results":[{"shader":"a","values":{"score":1}}],"metrics":[{"name":"score","better":"higher"}],"shard":{"index":1,"count":2},"version":1}`)
	if err != nil || fmt.Sprint(set.ListMetrics()[0].Direction, " ", set.Shard) != "higher 1/2" {
		t.Errorf("got %+v, %v", set, err)
	}
}
