package format_test

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/format"
)

func readString(text string) (*bench.Set, error) {
	return format.Read(strings.NewReader(text), "in", format.Options{MaxBytes: 1 << 20})
}

// formatSet formats one line for each result, with its values sorted by name.
func formatSet(set *bench.Set) string {
	var text strings.Builder
	for _, t := range set.Tables {
		for i := range t.Rows {
			r := t.BuildResult(i)
			fmt.Fprintf(&text, "%s|%s|%s|%s", t.Config, r.Shader, r.Stage, r.Status)
			for _, name := range slices.Sorted(maps.Keys(r.Values)) {
				fmt.Fprintf(&text, " %s=%v", name, r.Values[name])
			}
			text.WriteString("\n")
		}
	}
	return text.String()
}

func loadTestdata(t testing.TB, name string) string {
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

var expectedResults = map[string]string{
	"intel.log": `shader-db|my game - 2/1.shader_test|FS SIMD16|static code-bytes=2000 cycles=4000 fills=3 instructions=200 loops=1 promoted-constants=2 sends=7 spills=2 uncompacted-bytes=3200
shader-db|my game - 2/1.shader_test:2|FS SIMD16|static code-bytes=1000 cycles=900 fills=0 instructions=90 loops=0 promoted-constants=0 sends=4 spills=0 uncompacted-bytes=1440
shader-db|old/2.shader_test|VS vec4|static code-bytes=144 fills=0 instructions=10 loops=0 spills=0 uncompacted-bytes=160
`,
	"generated.log": `shader-db|a.shader_test|MESA_SHADER_FRAGMENT|static code-size=640 cycles=1.5 fills=0 instructions=80 preamble-inst=3 spills=0 ss-stall=4 threads=2
`,
	"nouveau.log": `shader-db|a.shader_test|FS|static bytes=800 gpr=12 instructions=75 local=0 shared=0
`,
	"radeonsi.log": `shader-db|a.shader_test||static code-bytes=100 max-waves=10 sgprs=16 spilled-vgprs=0 vgprs=8
shader-db|a.shader_test:2||static code-bytes=200 max-waves=10 sgprs=16 spilled-vgprs=1 vgprs=9
shader-db|b.shader_test|VS|static code-bytes=300 divergentloop=0 paramexports=2 sgprs=24 subgroup-size=64 vgprs=12
shader-db|b.shader_test|PS|static code-bytes=400 divergentloop=1 sgprs=32 subgroup-size=32 vgprs=16
shader-db|c.shader_test||failed
`,
	"fossilize.csv": `fossilize|a,b.foz:00000000000000aa|Fragment Shader|static code-bytes=1200 instructions=220 pso-duration-ns=5000 subgroup-size=64 vgprs=24
fossilize|c.foz:00000000000000bb|Mesh Shader|static cycles=70 instructions=31 sends=2 uses-discard=1
`,
	"go.bench": `gfx1100|Shader/app=cave-8||static b/op=16 code-bytes=1316 ns/op=20 waves=16
`,
	"shaderbench.csv": `gpu|a, "b"|compute|ok active-lanes=87.125 code-bytes=1200
gpu|=c|fragment|wrong code-bytes=8
`,
	"shaderbench.json": `gpu|a|compute|ok code-bytes=12 compile-ns=2
`,
}

func TestReadAcceptsAnyEncodingAndLineEnding(t *testing.T) {
	encodings := map[string]func(string) string{
		"clean": strings.Clone,
		"crlf":  strings.NewReplacer("\n", "\r\n").Replace,
		"cr":    strings.NewReplacer("\n", "\r").Replace,
		"blank": strings.NewReplacer("\n", "\n\n").Replace,
		"bom":   func(s string) string { return "\ufeff" + s },
		"utf-16": func(s string) string {
			encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
			return encoded
		},
		"gzip": func(s string) string { return string(compressText(s)) },
	}
	for name, expected := range expectedResults {
		for encoding, encode := range encodings {
			set, err := readString(encode(loadTestdata(t, name)))
			if err != nil {
				t.Errorf("%s, %s: %v", name, encoding, err)
			} else if got := formatSet(set); got != expected {
				t.Errorf("%s, %s:\n%sexpected\n%s", name, encoding, got, expected)
			}
		}
	}
}

func TestReadAcceptsSpreadsheetDialects(t *testing.T) {
	const expected = "gpu|a|compute|ok active-lanes=87.5 code-bytes=1200\n"
	for _, text := range []string{
		"Results for May;;\n;;\nShader;Stage;Target;Status;Code Bytes;Active Lanes;\n;;;\na;compute;gpu;OK;1200;87,5;\n",
		"sep=;\n\"shader\";\"stage\";\"target\";\"status\";\"code_bytes\";\"active-lanes\"\n\"a\";\"compute\";\"gpu\";\"ok\";\"1200\";\"87.5\"",
		"SHADER\tSTAGE\tTARGET\tREASON\tSTATUS\tCODE-BYTES\tACTIVE-LANES\na\tcompute\tgpu\t\tok\t1.2E+03\t87.5\n",
		"shader, stage, target, status, code-bytes, active-lanes, remarks\na, compute, gpu, ok, 1200, 87.5, checked\n",
		"\x1b[1mshader,stage,target,status,code-bytes,active-lanes\x1b[0m\n\x1b[32;1ma\x1b[0m,compute,gpu,ok,1200,87.5\x1b[K\n",
		`{"version":1,"results":[{"shader":" a ","stage":"compute ","target":" gpu","variant":" ","status":" OK ","values":{" Code Bytes ":1200,"active-lanes":87.5}}]}`,
	} {
		if set, err := readString(text); err != nil || formatSet(set) != expected {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestReadErrorsReportLineAndCause(t *testing.T) {
	const line = "a - FS SIMD8 shader: 1 inst, 2 loops\n"
	for text, expected := range map[string]string{
		"":                         "in: no results",
		"a - Recompiling shader\n": "in: no results",
		"shader,cycles\n":          "in: no results",
		line + "b - FS SIMD8 shader: x inst, 2 loops\n":     `in:2: cannot read "x inst"`,
		line + "b - FS SIMD8 shader: 1,200 inst\n":          "in:2: cannot read",
		line + "b - FS SIMD8 shader: 1 inst, 2 inst\n":      "in:2: instructions is given twice",
		line + "b - FS SIMD8 shader: 1 inst, 2 lo":          "in:2: the log ends in the middle",
		line + "b - FS SIMD8 shader: 1 inst; 2 loops\n":     "in:2: cannot read",
		line + "b - FS SIMD8 shader: 1e999 inst\n":          "in:2: inst: ",
		"a - Shader Stats: SGPRS: many\n":                   `in:1: SGPRS: "many" is not a number`,
		"shader,cycles\na,1\na,2\n":                         `in:3: "a" has a second result`,
		line + "b \u2013 FS SIMD8 SHADER: 1 inst\n":         "in:2: the result's spaces",
		"shader,cycles\na,1\nTotal,1\n":                     "in:3: a row of totals",
		"shader,sends\na,none\nb,1\n":                       "in:3: column sends has both",
		"shader,cycles\na,NaN\n":                            "in:2: column cycles:",
		"shader,cycles\na,\"1,20,0\"\n":                     "in:2: column cycles:",
		"shader;cycles\na;1.200\n":                          "thousands separator",
		"shader,cycles,loops\na,1\n":                        "in:2: the row has 2 cells and the header 3",
		"shader,status\na,fine\n":                           `in:2: column status: unknown status "fine"`,
		"shader,cycles\n\xe9,1\n":                           "not UTF-8",
		"commit,shader,cycles\nx,a,1\ny,b,1\n":              "a file holds one run",
		"BenchmarkA 1 2 ns/op\nBenchmarkB 1 x ns/op\n":      "in:2: bad benchfmt",
		`{"version":2,"results":[]}`:                        "needs a newer shaderbench",
		"{\"version\":1,\n\"results\":[{\"shader\":\"a\"},": "bad JSON",
		"{\n\"version\":\"1\"}":                             `in:2: bad JSON: "version" cannot take a JSON string`,
		`{"version":1,"results":[{"shader":7}]}`:            `in:1: "shader" cannot take a JSON number`,
		"\x1f\x8bnot gzip":                                  "bad gzip",
	} {
		if _, err := readString(text); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%q: got %v, expected %q", text, err, expected)
		}
	}
	if _, err := readString(strings.Repeat(line, 1<<16)); !errors.Is(err, format.ErrTooLarge) {
		t.Errorf("a large input: %v", err)
	}
}

func TestReadPreservesMetadata(t *testing.T) {
	log, _ := readString(loadTestdata(t, "intel.log"))
	if reason := log.Tables[0].Rows[0].Reason; log.CPUSeconds != 3.5 || reason != "scheduled with mode top-down" {
		t.Errorf("CPU time %v, reason %q", log.CPUSeconds, reason)
	}
	fossilize, _ := readString(loadTestdata(t, "fossilize.csv"))
	if rows := fossilize.Tables[0].Rows; rows[0].CodeHash != 255 || rows[1].SourceHash != 0xbeef {
		t.Errorf("hashes: %+v", rows)
	}
	set, _ := readString(loadTestdata(t, "go.bench"))
	table := set.Tables[0]
	if waves, times := table.FindColumn("waves"), table.FindColumn("ns/op"); waves.IsNoisy || waves.Direction != bench.HigherIsBetter || !times.IsNoisy || len(times.SamplesAt(0)) != 3 {
		t.Errorf("units: %+v %+v", waves, times)
	}
}

// bencher 610: a name with special characters must not corrupt a file.
func TestSpecialCharactersRoundTripInEveryFormat(t *testing.T) {
	set := &bench.Set{}
	source := []bench.SourceFile{{Name: "common.glsl", Text: "shared text"}}
	for _, name := range []string{"blur-16", "a b/c=d%41", "=1+1", "'=x", "-", "shader", "\"q\",; 2", "é漢\u00a0x", "x - FS shader: 1 inst", "<b>{{.}}"} {
		set.Add(bench.Result{
			Config: bench.Config{Toolchain: bench.BuiltinToolchain, Target: "gpu", Variant: "default+a=b"}, Versions: bench.Versions{TimingModel: "3"},
			Row: bench.Row{
				Key: bench.Key{Shader: name, Stage: "FS SIMD-16"}, Status: bench.Static, CodeHash: 0x1e5,
				Detail: &bench.Detail{Code: []byte{1, 2}, Sources: source},
			},
			Values:  map[string]float64{bench.CodeBytes: 0, bench.ActiveLanes: 12.125},
			Samples: map[string][]float64{bench.CompileNS: {3, 1, 2}},
		})
	}
	for _, name := range []format.OutputFormat{format.CSV, format.JSON, format.Bench} {
		var text strings.Builder
		if err := format.Write(&text, name, set); err != nil {
			t.Fatal(err)
		}
		decoded, err := readString(text.String())
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if formatSet(decoded) != formatSet(set) {
			t.Errorf("%s:\n%sexpected\n%s", name, formatSet(decoded), formatSet(set))
		}
		if name == format.CSV && strings.Contains(text.String(), "\n=") {
			t.Error("a cell would run as a formula")
		}
		if name == format.JSON && (!reflect.DeepEqual(decoded, set) || strings.Count(text.String(), "shared text") != 1) {
			t.Errorf("JSON lost or repeated something:\n%s", text.String())
		}
	}
}

// FuzzRead checks that whatever is accepted is valid, and can be written and read again.
func FuzzRead(f *testing.F) {
	for name := range expectedResults {
		f.Add(loadTestdata(f, name))
	}
	f.Add(" a  - type:  0, inst: -0")
	f.Fuzz(func(t *testing.T, text string) {
		set, err := readString(text)
		if err != nil {
			return
		}
		if err := set.Validate(); err != nil {
			t.Fatal(err)
		}
		for _, name := range format.ListOutputFormats() {
			var out bytes.Buffer
			if err := format.Write(&out, format.OutputFormat(name), set); err != nil {
				t.Fatal(err)
			}
			if format.OutputFormat(name) == format.JSON {
				if decoded, err := format.Read(&out, "written", format.Options{}); err != nil || formatSet(decoded) != formatSet(set) {
					t.Fatalf("JSON does not read back: %v", err)
				}
			}
		}
	})
}
