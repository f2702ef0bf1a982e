package amber

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/shaderbench/shaderbench/bench/workload"
)

const scriptHeader = "#!amber\n"

const sampleScript = scriptHeader + `SHADER compute double GLSL
void main() { /* the END is near */ }
END
SHADER vertex v PASSTHROUGH
STRUCT pair
  vec3<float> at
  int32 id
END
BUFFER pairs DATA_TYPE pair STD140 DATA 1 2 3 -4 END
BUFFER in DATA_TYPE uint32 SIZE 4 SERIES_FROM 1 INC_BY 2  # odd
IMAGE picture FORMAT B8G8R8A8_UNORM DIM_2D WIDTH 2 HEIGHT 2 FILL 255
SAMPLER s MAG_FILTER linear
PIPELINE compute p
  ATTACH double SPECIALIZE 3 AS float 1
  BIND BUFFER in AS storage DESCRIPTOR_SET 0 \
    BINDING 1
  BIND BUFFER picture AS combined_image_sampler SAMPLER s DESCRIPTOR_SET 0 BINDING 2
END
PIPELINE graphics g
  ATTACH v
  STENCIL front_and_back
    PASS_OP replace
  END
END
REPEAT 2
  RUN p 1 2 3
END
RUN g DRAW_GRID POS 0 0 SIZE 8 8 CELLS 2 2
EXPECT in IDX 4 EQ 3 5
EXPECT picture IDX 0 0 SIZE 2 2 EQ_RGBA 255 255 255 255
`

func readFile(name string) ([]byte, error) {
	if name == "values.txt" {
		return []byte("1, 2\r\n3\r\n"), nil
	}
	return nil, fs.ErrNotExist
}

func mustParse(t *testing.T, text string) *workload.Workload {
	t.Helper()
	script, err := Parse([]byte(text), readFile)
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return script.Workload
}

func expandFillPattern(b *workload.Buffer) []byte {
	if b.FillPattern == nil {
		return make([]byte, b.Size())
	}
	return bytes.Repeat(b.FillPattern, b.Size()/len(b.FillPattern))
}

func TestParseReadsShadersCommandsAndConstants(t *testing.T) {
	file, err := Parse([]byte(sampleScript), readFile)
	if err != nil {
		t.Fatal(err)
	}
	script := file.Workload
	if got := file.Shaders[0].Source; got != "void main() { /* the END is near */ }\n" {
		t.Errorf("unexpected shader source %q", got)
	}
	run := script.Commands[1].(*workload.Dispatch)
	if len(script.Commands) != 5 || run.GroupCount != [3]uint32{1, 2, 3} || run.Line() != 27 || run.Pipeline.Bindings[0].Binding != 1 {
		t.Errorf("%d commands, the second %+v", len(script.Commands), run)
	}
	if got := script.Programs[0].SpecConstants[3]; got != 0x3f800000 {
		t.Errorf("constant 3 is %#x, expected 0x3f800000", got)
	}
}

func TestHashIgnoresCommentsAndShaders(t *testing.T) {
	expected := mustParse(t, sampleScript).Hash
	for text, same := range map[string]bool{
		"\uFEFF" + strings.ReplaceAll(sampleScript, "\n", "\r\n"):          true,
		strings.Replace(sampleScript, "# odd", "\n\n", 1):                  true,
		strings.Replace(sampleScript, "void main()", "void main( )", 1):    true,
		strings.Replace(sampleScript, "RUN p 1 2 3", "RUN p 1 2 4", 1):     false,
		strings.Replace(sampleScript, "SERIES_FROM 1", "SERIES_FROM 2", 1): false,
	} {
		script, err := Parse([]byte(text), readFile)
		if got := err == nil && script.Workload.Hash == expected; got != same {
			t.Errorf("hashes are equal: %v, expected %v (error %v) for\n%s", got, same, err, text)
		}
	}
}

func TestDataTypesFollowStd140AndStd430(t *testing.T) {
	const structs = "STRUCT inner\nfloat a\nEND\nSTRUCT outer\nvec3<float> a\nfloat b\nfloat c\ninner d\nint8 e OFFSET 60\nEND\n"
	for declaration, expected := range map[string][]int{ // the offsets, then the stride
		"float[] STD140":        {0, 16},
		"float[]":               {0, 4},
		"vec3<uint16>":          {0, 2, 4, 8},
		"mat2x2<float>":         {0, 4, 8, 12, 16},
		"mat2x2<float> STD140":  {0, 4, 16, 20, 32},
		"R8G8B8_SNORM":          {0, 1, 2, 3},
		"A8B8G8R8_UNORM_PACK32": {0, 4},
		"outer":                 {0, 4, 8, 12, 16, 20, 60, 64},
		"outer STD140":          {0, 4, 8, 12, 16, 32, 60, 64},
	} {
		ty := mustParse(t, scriptHeader+structs+"BUFFER b DATA_TYPE "+declaration+" SIZE 1 FILL 0").Buffers[0].Type
		var got []int
		for _, f := range ty.Fields {
			got = append(got, f.Offset)
		}
		if got = append(got, ty.Stride); !slices.Equal(got, expected) {
			t.Errorf("%s: got %v, expected %v", declaration, got, expected)
		}
	}
}

func TestExpectationsReportFirstMismatch(t *testing.T) {
	const buffers = scriptHeader + `BUFFER i DATA_TYPE int8 DATA -1 2 3 END
BUFFER j DATA_TYPE int8 SIZE 3 FILE TEXT values.txt
BUFFER f DATA_TYPE vec3<float> DATA 1 2 3  4 5 nan END
IMAGE p FORMAT B8G8R8A8_UNORM DIM_2D WIDTH 2 HEIGHT 1 DATA 1 2 3 4  1 2 9 4 END
EXPECT `
	for expect, expected := range map[string]string{
		"i IDX 0 EQ 0xff 2":                                "",
		"i IDX 0 LT 0":                                     "",
		"i IDX 1 GT 2":                                     "buffer i, offset 1: got 2, expected GT 2",
		"i IDX 2 NE 0 0":                                   "buffer i: offset 3 is out of range for its size of 3 bytes",
		"f IDX 0 EQ 1 2 3 4 5 nan":                         "",
		"f IDX 16 EQ 4 5 6":                                "buffer f, offset 24: got NaN, expected EQ 6",
		"f IDX 16 TOLERANCE 3% EQ 4.1":                     "",
		"f IDX 16 TOLERANCE 0.05 EQ 4.1":                   "buffer f, offset 16: got 4, expected EQ 4.1",
		"f IDX 0 TOLERANCE 0.01 1 0.01 EQ 1 2.5 3 4 5.5":   "",
		"f IDX 0 TOLERANCE 1 0.01 1 EQ 1 2.5 3":            "buffer f, offset 4: got 2, expected EQ 2.5",
		"f IDX 0 TOLERANCE 1 0 EQ 1.5 2 3.5":               "buffer f, offset 8: got 3, expected EQ 3.5",
		"f IDX 0 TOLERANCE 0.6 EQ 1.5 2.5 3.5":             "",
		"p IDX 0 0 SIZE 1 1 EQ_RGB 3 9 1 TOLERANCE 0 0.03": "",
		"p IDX 0 0 SIZE 1 1 EQ_RGBA 3 2 1 4":               "",
		"p IDX 0 0 SIZE 2 1 EQ_RGB 3 2 1":                  "image p, pixel 1,0: R is 9, expected 3",
		"p IDX 0 0 SIZE 2 1 EQ_RGB 3 2 1 TOLERANCE 0.03":   "",
		"p IDX 0 1 SIZE 1 1 EQ_RGB 3 2 1":                  "the 1x1 rectangle at 0,1 is outside image p, which is 2x1",
		"i EQ_BUFFER j":                                    "buffer i, offset 0: got -1 (0xffffffffffffffff), but j has 1 (0x1)",
		"i RMSE_BUFFER j TOLERANCE 1.2":                    "",
		"i RMSE_BUFFER j TOLERANCE 1.1":                    "buffers i and j have a distance of 1.155, which exceeds TOLERANCE 1.1",
		"i EQ_HISTOGRAM_EMD_BUFFER j TOLERANCE 0.3":        "buffers i and j have a distance of 0.3307, which exceeds TOLERANCE 0.3",
	} {
		got := ""
		if err := mustParse(t, buffers+expect).Commands[0].(workload.Expectation).Check(expandFillPattern); err != nil {
			got = err.Error()
		}
		if got != expected {
			t.Errorf("%s: got %q, expected %q", expect, got, expected)
		}
	}
}

func TestParseErrorsIncludeLineNumber(t *testing.T) {
	nested := "STRUCT s0\nint8 a\nEND\n"
	for i := range 40 {
		nested += fmt.Sprintf("STRUCT s%d\ns%d a\ns%[2]d b\nEND\n", i+1, i)
	}
	for text, expected := range map[string]string{
		"RUN p 1 1 1":                                                                       `line 2: there is no pipeline named "p"`,
		"\nSHADER compute s GLSL\nvoid":                                                     "line 3: this source text has no END",
		"BUFFER b DATA_TYPE int32 DATA\n1\n1.5\nEND":                                        `line 4: expected an integer, found "1.5"`,
		"BUFFER b DATA_TYPE vec2<int32> DATA 1 END":                                         "line 2: value count 1 is not a multiple of the 2 components in an element",
		"BUFFER b DATA_TYPE int32 SIZE 1 FILL 0 0":                                          `line 2: expected the end of the line, found "0"`,
		"BUFFER b DATA_TYPE int32 SIZE 1 FILE TEXT no":                                      "line 2: file does not exist",
		"BUFFER b DATA_TYPE int32 SIZE 99999999 FILL 0":                                     "line 2: total buffer size exceeds the limit of 256 MiB",
		"BUFFER b DATA_TYPE int8 DATA 1 END\nREPEAT 1000000\nCOPY b TO b\nCOPY b TO b\nEND": "line 6: command count 1048578 exceeds the limit of 1048576",
		nested: "line 55: structure size 131072 exceeds the limit of 65536 bytes",
	} {
		if _, err := Parse([]byte(scriptHeader+text), readFile); err == nil || err.Error() != expected {
			t.Errorf("%.60q: got %v, expected %s", text, err, expected)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sampleScript)
	f.Add(scriptHeader + "BUFFER a FORMAT D24_UNORM_S8_UINT MIP_LEVELS 2\nBUFFER b DATA_TYPE mat2x3<float16> SIZE 2 FILE BINARY values.txt\nEXPECT a RMSE_BUFFER b TOLERANCE 1")
	f.Fuzz(func(t *testing.T, text string) {
		file, err := Parse([]byte(text), readFile)
		if err != nil {
			if e, ok := errors.AsType[*Error](err); !ok || e.Line < 1 {
				t.Fatalf("error without a line: %v", err)
			}
			return
		}
		script := file.Workload
		for _, b := range script.Buffers {
			if b.Size() > MaxBufferBytes || len(b.FillPattern) > 0 && b.Size()%len(b.FillPattern) != 0 {
				t.Fatalf("buffer of %d bytes with a pattern of %d", b.Size(), len(b.FillPattern))
			}
		}
		for _, c := range script.Commands[:min(len(script.Commands), 20)] {
			if e, ok := c.(workload.Expectation); ok {
				_ = e.Check(expandFillPattern) // It may fail, but not panic.
			}
		}
	})
}
