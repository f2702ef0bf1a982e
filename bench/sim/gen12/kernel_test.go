package gen12

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/shaderbench/shaderbench/bench/sim"
	isa "github.com/shaderbench/shaderbench/compiler/isa/gen12"
)

func chooseRandomElement[T any](random *rand.Rand, choices ...T) T {
	return choices[random.IntN(len(choices))]
}

func generateWord(random *rand.Rand) uint32 {
	return chooseRandomElement(random, random.Uint32(), random.Uint32(), random.Uint32N(40), 0, 1<<31, 0xffffffff, 0x7fc00001, 0x3f800000, 0x3c007e01)
}

func generateInstruction(random *rand.Rand) isa.Inst {
	in := isa.Inst{
		Op: chooseRandomElement(random, isa.Mov, isa.Mov, isa.Sel, isa.Sel, isa.Not, isa.And, isa.Or, isa.Xor, isa.Shr, isa.Shl, isa.Asr, isa.Cmp, isa.Csel,
			isa.Bfe, isa.Rol, isa.Ror, isa.Add, isa.Mul, isa.Mad, isa.Frc, isa.Rndd, isa.Rnde, isa.Lzd, isa.Cbit, isa.Bfrev, isa.Math),
		ExecSize: chooseRandomElement[uint8](random, 1, 4, 8, 16), Pred: chooseRandomElement(random, isa.PredNone, isa.PredNone, isa.PredNormal),
		Saturate: random.IntN(6) == 0, PredInvert: random.IntN(2) == 0, NoMask: random.IntN(4) == 0, Flag: uint8(random.IntN(2)),
	}
	if in.Op == isa.Math {
		in.Function, in.SWSB.Mode = isa.MathInv+isa.Function(random.IntN(7)), isa.TokenSet
	} else if random.IntN(2) == 0 {
		in.Cond = isa.CondEQ + isa.Condition(random.IntN(6))
	}
	integers, floats := []isa.Type{isa.D, isa.D, isa.UD, isa.UD, isa.W, isa.UW, isa.UB, isa.B}, []isa.Type{isa.F, isa.F, isa.HF}
	types := chooseRandomElement(random, integers, floats)
	in.Dst = isa.Operand{File: isa.GRF, Num: 8, Type: chooseRandomElement(random, chooseRandomElement(random, types, types, types, integers, floats)...)}
	in.Dst.HStride = chooseRandomElement(random, 1, uint8(4/in.Dst.Type.Size()))
	in.Dst.Sub = uint8(in.Dst.Type.Size() * random.IntN(2))
	for i := range in.SourceCount() {
		o := isa.Operand{File: isa.GRF, Num: chooseRandomElement[uint8](random, 2, 4, 8), Type: chooseRandomElement(random, types...), Mod: isa.Modifier(max(random.IntN(12)-8, 0))}
		if o.Region = chooseRandomElement(random, isa.Scalar, isa.Packed, isa.Region{VStride: 4, Width: 4, HStride: 1}, isa.Region{VStride: 16, Width: 8, HStride: 2}); random.IntN(2) == 0 {
			o.Sub = uint8(random.IntN(2) * o.Type.Size())
		}
		if in.Src[i] = o; i > 0 && random.IntN(4) == 0 {
			in.Src[i] = isa.NewImmediate(o.Type, generateWord(random))
		}
	}
	return in
}

func TestKernelsMatchInterpreter(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	e, err := New(isa.Encode(nil, &isa.Inst{Op: isa.Nop}, false), nil, newComputeLaunch(), sim.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for testedCount := 0; testedCount < 20000; {
		fast := instruction{Inst: generateInstruction(random)}
		if e.prepareInstruction(&fast) != nil || !new(kernel).selectOps(&fast) {
			continue
		}
		testedCount++
		slow := fast
		e.appendStage(planStage{instruction: &slow, fallback: fallbackInterpret})
		slow.plan = e.finishPlan(len(e.stages) - 1)
		a, b := e.launchThread(0, 16, nil), e.launchThread(1, 16, nil)
		for i := range 10 * wordsPerRegister {
			a.registerFile[i] = generateWord(random)
		}
		a.registerFile[flagRegister*wordsPerRegister], a.executionMask = random.Uint32(), chooseRandomElement(random, 0xffff, random.Uint32N(1<<16))
		sparse := func() uint64 {
			return chooseRandomElement(random, 0, 0, random.Uint64()&random.Uint64()&random.Uint64(), math.MaxUint64)
		}
		a.poisonMask[0], a.poisonMask[1], a.poisonMask[flagPoisonWord] = sparse(), sparse(), sparse()
		*b.registerFile, b.executionMask, b.poisonMask = *a.registerFile, a.executionMask, a.poisonMask
		data := basicBlock{instructions: []instruction{fast}}
		data.plan = e.planArithmetic(data.instructions)
		e.runBlockBody(a, &data)
		const general = isa.RegisterCount * wordsPerRegister
		if b.executeWithPoison(&slow) != nil || !slices.Equal(a.registerFile[:general], b.registerFile[:general]) || a.readFlags() != b.readFlags() || a.poisonMask != b.poisonMask {
			t.Fatalf("%v:\nfast %x %x\nslow %x %x", &fast.Inst, a.readFlags(), a.registerFile[64:80], b.readFlags(), b.registerFile[64:80])
		}
	}
}
