package opt

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/shaderbench/shaderbench/compiler/ir"
	"github.com/shaderbench/shaderbench/compiler/option"
)

var updateGolden = flag.Bool("update", false, "rewrite the expected results in testdata")

var passesByName = map[string]func(*Optimizer, *ir.Func) *ir.Func{
	"unroll": (*Optimizer).UnrollLoops, "promote": (*Optimizer).PromoteArrays, "relax": (*Optimizer).RelaxFloats,
	"flatten": (*Optimizer).Flatten, "atomics": (*Optimizer).CombineAtomics, "lower": (*Optimizer).Lower,
	"uniformity": (*Optimizer).AnalyzeUniformity, "merge": (*Optimizer).MergeAccesses,
	"forward": func(o *Optimizer, f *ir.Func) *ir.Func { return o.rebuild(o.ForwardMemory(f), nil) },
	"pair":    func(o *Optimizer, f *ir.Func) *ir.Func { o.Features.HasPackedFloat16 = true; return o.PairHalves(f) },
	"promote_shared": func(o *Optimizer, f *ir.Func) *ir.Func {
		o.Features.HasFastShuffles, f.Interface.WorkgroupSize, f.Interface.SharedBytes = true, [3]uint32{8, 1, 1}, 64
		return o.PromoteSharedMemory(f)
	},
	"move": func(o *Optimizer, f *ir.Func) *ir.Func { return o.MoveCode(o.MergeAccesses(f)) },
}

// TestPassesMatchGoldenOutput runs the cases in testdata/PASS.ir. Each has a title after "#", with any settings in brackets,
// then the input function, "=>", and the expected output. Every function starts with the prelude.
func TestPassesMatchGoldenOutput(t *testing.T) {
	for name, pass := range passesByName {
		path := filepath.Join("testdata", name+".ir")
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		var updated []string
		for _, example := range strings.Split(strings.ReplaceAll(string(text), "\r", ""), "# ")[1:] {
			title, rest, _ := strings.Cut(example, "\n")
			before, expected, _ := strings.Cut(rest, "=>\n")
			o, f := parseTestCase(t, title, before)
			f = pass(o, f)
			if err := ir.Verify(f); err != nil {
				t.Fatalf("%s: %s: %v\n%s", path, title, err, f)
			}
			o.eliminateDeadCode(f)
			got := formatAbbreviatedIR(f, name == "uniformity")
			if strings.TrimSpace(got) != strings.TrimSpace(expected) && !*updateGolden {
				t.Errorf("%s: %s: got\n%s", path, title, got)
			}
			updated = append(updated, "# "+title+"\n"+before+"=>\n"+got)
		}
		if *updateGolden {
			if err := os.WriteFile(path, []byte(strings.Join(updated, "\n")), 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
}

// In the prelude, %1, %6, %7 and the Bool %2 are divergent, and %3 and the Bool %4 are uniform.
// The outputs keep each value live and at its position.
const testCasePrelude = `%1 = system value=vertexindex
output %1
%2 = ult %1, 3
output %2
%3 = system value=groupid
output %3
%4 = ult %3, 3
output %4
%5 = descriptor 0
output %5
%6 = system value=instanceindex
output %6
%7 = system value=fragcoord
output %7
barrier
`

var settingPattern = regexp.MustCompile(`\[(.*?)\]`)

func parseTestCase(t *testing.T, title, text string) (*Optimizer, *ir.Func) {
	f, err := ir.Parse(testCasePrelude + text)
	if err != nil {
		t.Fatalf("%s: %v", title, err)
	}
	o := &Optimizer{Features: TargetFeatures{MaxUniformLoadBytes: 64}, Options: option.Default()}
	for _, found := range settingPattern.FindAllStringSubmatch(title, -1) {
		switch found[1] {
		case "fragment":
			f.Interface.Stage = ir.Fragment
		case "64-bit shifts":
			o.Features.HasInt64 = true
		case "packed integers":
			o.Features.HasPackedInt16 = true
		case "64 invocations":
			f.Interface.Stage, f.Interface.WorkgroupSize = ir.Compute, [3]uint32{64, 1, 1}
		case "sine of turns":
			o.Features.HasSineOfTurns = true
		case "scalar ALU":
			o.Features.HasScalarALU = true
		case "a block of 64 bytes":
			f.Interface.Resources[0].FixedBytes = 64
		case "arrays of 16 and 1024 bytes":
			f.Arrays, f.ScratchBytes = []ir.Range{{Offset: 0, Size: 16}, {Offset: 16, Size: 1024}}, 1040
		default:
			if err := o.Options.Assign(found[1]); err != nil {
				t.Fatal(err)
			}
		}
	}
	return o, f
}

var omittedTextPattern = regexp.MustCompile(`\.(b32|bool|handle)\b| space=buffer| align=(4|8|16)| *else\n( *endif)`)

func formatAbbreviatedIR(f *ir.Func, divergence bool) string {
	_, text, _ := strings.Cut(f.String(), "barrier\n")
	if !divergence {
		text = strings.ReplaceAll(text, " !divergent", "")
	}
	return omittedTextPattern.ReplaceAllString(text, "$3")
}
