package gen12

import (
	"slices"
	"testing"

	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/gen12"
)

func TestHalfResultIsPackedIfOnlyArithmeticReadsIt(t *testing.T) {
	code := compileIR(t, ir.Compute, laneIDText+`%a = load.b16 %x, _ space=shared
		%packed = fmul.b16 %a, %a
		%negatedLater = fadd.b16 %packed, %a
		%negated = fneg.b16 %negatedLater
		%inverse = frcp.b16 %negated
		%stored = fmax.b16 %inverse, %packed
		store %x, _, %stored space=shared`)
	var strides []uint8
	for _, in := range code {
		if in.Dst.Type == isa.HF && in.Channel == 0 {
			strides = append(strides, in.Dst.HStride)
		}
	}
	if expected := []uint8{1, 2, 2, 2}; !slices.Equal(strides, expected) {
		t.Errorf("the destination strides are %v, expected %v", strides, expected)
	}
}

func TestFrequentFloatConstantIsLoadedOnce(t *testing.T) {
	code := compileIR(t, ir.Compute, laneIDText+`%a = fmul %x, 0.3
		%b = fadd %a, 0.3
		%c = fmin %b, 0.3
		%d = fmul %c, 0.3
		%e = fadd %d, 0.7
		store %x, _, %e space=shared`)
	var opcodes []isa.Op
	for _, in := range code {
		if in.Dst.Type == isa.F && in.Src[1].File == isa.Imm {
			opcodes = append(opcodes, in.Op)
		}
	}
	if !slices.Equal(opcodes, []isa.Op{isa.Add}) {
		t.Errorf("%v have float immediates, expected only the last add", opcodes)
	}
}

func TestConstantsWithEqualHashesAreLoadedOnce(t *testing.T) {
	code := compileIR(t, ir.Compute, laneIDText+`%a = ffma %x, 0x3e232000, 0x42d7c000
		%b = ffma %a, 0x3e232000, 0x42d7c000
		%c = ffma %b, 0x3e232000, 0x42d7c000
		store %x, _, %c space=shared`)
	loadCount := 0
	for _, in := range code {
		if in.Op == isa.Mov && in.Src[0].File == isa.Imm && in.ExecSize == 1 {
			loadCount++
		}
	}
	if loadCount != 2 {
		t.Errorf("%d constant loads, expected 2", loadCount)
	}
}

func TestProductsShareTheirShiftedFactor(t *testing.T) {
	code := compileIR(t, ir.Compute, laneIDText+`%a = load %x, _ space=shared
		%b = load %x, _ space=shared offset=64
		%c = load %x, _ space=shared offset=128
		%ab = mul %a, %b
		%ca = mul %c, %a
		%both = xor %ab, %ca
		store %x, _, %both space=shared`)
	var opcodes []isa.Op
	for _, in := range code {
		if in.Op == isa.Mul || in.Op == isa.Mad || in.Op == isa.Shl && in.Src[1].Imm == 16 {
			opcodes = append(opcodes, in.Op)
		}
	}
	slices.Sort(opcodes)
	expected := []isa.Op{isa.Shl, isa.Mul, isa.Mul, isa.Mad, isa.Mad}
	if slices.Sort(expected); !slices.Equal(opcodes, expected) {
		t.Errorf("the products are %v, expected %v", opcodes, expected)
	}
}

func TestSignedSubwordIsNeverNegated(t *testing.T) {
	code := compileIR(t, ir.Compute, laneIDText+`%a = load %x, _ space=shared
		%word = sshr %a, 16
		%byte = sshr %a, 24
		%b = sub %x, %word
		%c = sub %byte, %b
		store %x, _, %c space=shared`)
	byteSourceCount := 0
	for _, in := range code {
		for _, source := range in.Src[:in.SourceCount()] {
			if source.Mod != 0 && source.Type.IsSigned() && source.Type.Size() < 4 {
				t.Errorf("%v has a modifier on a signed subword", &in)
			}
			if source.Type == isa.B {
				byteSourceCount++
			}
		}
	}
	if byteSourceCount != 1 {
		t.Errorf("%d sources are signed bytes, expected 1 for the minuend", byteSourceCount)
	}
}

func TestSingleUseFactorsAreAccumulated(t *testing.T) {
	const twoTerms = laneIDText + `%y = utof.b32 %x
		%a = fmul %y, 0.1
		%b = ffma %y, 0.2, %a
		%c = ffma %x, 0.3, %b
		`
	for text, expected := range map[string]int{
		twoTerms + "store %x, _, %c space=shared":                        0,
		twoTerms + "%d = ffma %y, 0.7, %c\nstore %x, _, %d space=shared": 3,
	} {
		code := compileIR(t, ir.Compute, text)
		if actual := len(slices.DeleteFunc(code, func(in isa.Inst) bool { return in.Op != isa.Mac })); actual != expected {
			t.Errorf("%d macs, expected %d for\n%s", actual, expected, text)
		}
	}
}
