package rdna2

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/amdgpu"
	"github.com/shaderbench/shaderbench/compiler/object"
	"github.com/shaderbench/shaderbench/compiler/opt"
	"github.com/shaderbench/shaderbench/compiler/option"
)

var updateGolden = flag.Bool("update", false, "rewrite the expected assembly in testdata")

// compileIR compiles IR text. Each of words is "fragment", "textures", "wave64" or PASS=VALUE.
func compileIR(t *testing.T, text string, words ...string) (object.Object, int) {
	t.Helper()
	f, err := ir.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	opts := option.Default()
	opts.Schedule = false
	for _, word := range words {
		switch word {
		case "fragment":
			f.Interface.Stage = ir.Fragment
		case "textures":
			for i := range f.Interface.Resources {
				f.Interface.Resources[i].Kind, f.Interface.Resources[i].Image.Dim = ir.CombinedImageSampler, ir.Dim2D
			}
		case "wave64":
			f.Width = 64
		default:
			if err := opts.Assign(word); err != nil {
				t.Fatal(err)
			}
		}
	}
	new(opt.Optimizer).AnalyzeUniformity(f)
	o, _, err := new(Backend).Compile(f, opts, true)
	if err != nil {
		t.Fatal(err)
	}
	return o, f.Width
}

// In each file of testdata, a section named "ir" is the input of the sections after it. Their names
// hold the compiler options, and their contents the expected assembly.
func TestPassesMatchGoldenAssembly(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			var input string
			for i := range archive.Files {
				section := &archive.Files[i]
				if section.Name == "ir" {
					input = string(section.Data)
					continue
				}
				o, wave := compileIR(t, input, strings.Fields(section.Name)...)
				actual, err := isa.RDNA2.FormatListing(o.Code, wave)
				if err != nil || actual != string(section.Data) && !*updateGolden {
					t.Errorf("%s: %v\ngot\n%sexpected\n%s", section.Name, err, actual, section.Data)
				}
				section.Data = []byte(actual)
			}
			if *updateGolden {
				if err := os.WriteFile(path, txtar.Format(archive), 0o666); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}

// A loop too long for a 16-bit offset, inside an if, needs a long jump in each direction.
func TestLongJumpsResolveToTargets(t *testing.T) {
	var text strings.Builder
	text.WriteString("%x = system value=localid\n%c = ult %x, 3\nif %c\nloop\n%v0 = phi %x, %v20000\n")
	for i := range 20000 {
		fmt.Fprintf(&text, "%%v%d = mul %%v%d, %%v%d\n", i+1, i, i)
	}
	text.WriteString("store 0, _, %v20000 space=shared\n%done = eq %v20000, 0\nif %done\nbreak\nendif\nendloop\nendif\n")
	o, _ := compileIR(t, text.String())
	var targets []isa.Op
	var base int
	err := isa.RDNA2.WalkInstructions(o.Code, func(pc int, in *isa.Inst) {
		switch in.Op {
		case isa.SGetpcB64:
			base = pc + 4
		case isa.SAddU32:
			target, _ := isa.RDNA2.Decode(o.Code[base+int(int32(in.Literal)):])
			targets = append(targets, target.Op)
		}
	})
	if err != nil || len(targets) != 2 || targets[0] != isa.SEndpgm || targets[1] != isa.VMulLoU32 {
		t.Errorf("long jump targets are %v (error %v), expected s_endpgm and v_mul_lo_u32", targets, err)
	}
}

func TestEveryFusionPatternIsSelected(t *testing.T) {
	for _, f := range fusionPatterns {
		text := fmt.Sprintf("%%a = load 0 space=scratch\n%%x = bitcount %%a\n%%i = %s %%x, %d\n%%o = %s %%i, 5\nstore 0, _, %%o space=shared",
			f.innerOp, selectValue(f.innerOp == ir.UMin || f.innerOp == ir.SMin, 9, 3), f.outerOp)
		o, _ := compileIR(t, text)
		if listing, _ := isa.RDNA2.FormatListing(o.Code, 32); !strings.Contains(listing, f.fusedOp.String()) {
			t.Errorf("%s of %s: expected %s in the listing:\n%s", f.outerOp, f.innerOp, f.fusedOp, listing)
		}
	}
}

func TestAvoidHazardsInsertsNopBetweenExecWriteAndNSA(t *testing.T) {
	restore := asmInst{Inst: newInst(isa.SMovB32, isa.Exec, isa.NewSGPR(0), 0)}
	sample := func(words uint8) asmInst {
		return asmInst{Inst: isa.Inst{Op: isa.ImageSampleD, Format: isa.MIMG, NSAWordCount: words}}
	}
	a := assembler{code: []asmInst{{role: roleLabel}, restore, sample(2), sample(2), restore, sample(1)}}
	a.avoidHazards()
	for i, in := range a.code {
		if in.needsNop != (i == 2) {
			t.Errorf("entry %d: needsNop is %v, expected %v", i, in.needsNop, i == 2)
		}
	}
}
