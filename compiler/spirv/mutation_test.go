package spirv

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/shaderbench/shaderbench/compiler/ir"
	"github.com/shaderbench/shaderbench/compiler/spirv/spv"
)

var (
	mutationDirectory = flag.String("spirv", "", "mutate the .spv files under this directory instead of the built-in modules")
	mutantCount       = flag.Int("mutants", 100, "number of mutants of each module")
)

// featureShaders use the instructions that the built-in corpus lacks, by stage.
var featureShaders = map[string]string{
	"comp": `
		#extension GL_KHR_shader_subgroup_ballot : enable
		#extension GL_KHR_shader_subgroup_clustered : enable
		#extension GL_KHR_shader_subgroup_quad : enable
		#extension GL_EXT_buffer_reference : enable
		#extension GL_EXT_shader_explicit_arithmetic_types : enable
		#extension GL_AMD_shader_trinary_minmax : enable
		layout(local_size_x_id = 0) in;
		layout(constant_id = 1) const int N = 3;
		layout(buffer_reference) buffer Node;
		layout(buffer_reference) buffer Node { Node next; uvec2 value; };
		layout(binding = 0) buffer B { mat3 m; Node list; uint o[]; };
		layout(binding = 1, r32ui) uniform uimage2D counters[2];
		shared uint partial[N + 1];
		struct Pair { float key; uint count; };
		uint classify(inout Pair p) {
			switch (p.count) { case 1: p.key++; case 2: return 7; default: break; }
			return p.key > 1 && o[1] > 2 ? 1 : 0;
		}
		void main() {
			const uint table[6] = {2, 3, 5, 7, 11, 13};
			uint i = gl_GlobalInvocationID.x, carry;
			int exponent;
			Pair p = Pair(frexp(determinant(m), exponent), o.length());
			for (uint k = 0; k < i; k++) { if (classify(p) == k) continue; if (o[k] == 0) return; }
			partial[i] = subgroupClusteredAdd(i, 2) + subgroupQuadSwapVertical(i) + subgroupBallotBitCount(gl_SubgroupLtMask);
			o[0] = atomicCompSwap(partial[0], i, table[i]) + imageAtomicAdd(counters[1], ivec2(i), uaddCarry(i, i, carry));
			o[1] = packHalf2x16((inverse(m) * transpose(m)[1]).zx) + uint(pack64(list.next.value)) + mid3(i, carry, 4u);
			imageStore(counters[0], imageSize(counters[0]), uvec4(bitfieldExtract(i, exponent, 3)));
		}`,
	"frag": `
		#extension GL_ARB_sparse_texture2 : enable
		layout(binding = 0) uniform texture2D image;
		layout(binding = 1) uniform sampler filtering;
		layout(binding = 2) uniform samplerCube cube;
		layout(binding = 3) uniform sampler2DShadow shadow;
		layout(binding = 4, input_attachment_index = 0) uniform subpassInput previous;
		layout(location = 0) in vec4 v[2];
		layout(location = 0) out vec4 color;
		#define combined sampler2D(image, filtering)
		void main() {
			if (gl_FrontFacing) discard;
			vec4 a = interpolateAtOffset(v[gl_SampleID], gl_FragCoord.xy);
			if (sparseTexelsResidentARB(sparseTextureARB(combined, a.xy, color)))
				color += textureGatherOffsets(combined, a.xy, ivec2[](ivec2(0), ivec2(1), ivec2(2), ivec2(3)));
			color += textureGrad(cube, a.xyz, dFdx(a.xyz), a.zyx) + textureProj(shadow, a) + subpassLoad(previous);
			color += texelFetchOffset(combined, ivec2(a), 1, ivec2(1)) + refract(a, color, textureQueryLod(combined, a.xy).x);
		}`,
}

func loadSeedModules(t testing.TB) (modules [][]byte) {
	t.Helper()
	for _, module := range append(loadBuiltinModules(t), compileGLSL(t, "comp", featureShaders["comp"]), compileGLSL(t, "frag", featureShaders["frag"])) {
		modules = append(modules, stripDebugInfo(module))
	}
	return modules
}

// checkRead returns an error unless the reader either rejects a module or gives valid IR, with and without folding.
func checkRead(r *Reader, module []byte) (err error) {
	defer func() {
		if recovered := recover(); recovered != nil {
			err = fmt.Errorf("panic: %v\n%s", recovered, debug.Stack())
		}
	}()
	options := newTestOptions(nil)
	for _, options.FoldConstants = range []bool{false, true} {
		options.PreserveUndefined = !options.FoldConstants && len(module)/4%2 == 0
		if f, err := r.Read(module, options); (f == nil) == (err == nil) {
			return errors.New("expected either a function or an error")
		} else if err == nil {
			if err := ir.Verify(f); err != nil {
				return fmt.Errorf("invalid IR: %w", err)
			}
		}
	}
	_, _ = ListEntryPoints(module)
	_, _ = ListSpecConstantTypes(module)
	return nil
}

func FuzzRead(f *testing.F) {
	for _, module := range loadSeedModules(f) {
		f.Add(module)
	}
	var r Reader
	f.Fuzz(func(t *testing.T, module []byte) {
		if err := checkRead(&r, module); err != nil {
			t.Fatal(err)
		}
	})
}

// mutateInstruction returns one instruction with a changed operand, opcode or length, or nothing, or the instruction twice.
func mutateInstruction(random *rand.Rand, instructions []spv.Instruction, index int, idBound uint32) []spv.Instruction {
	mutant, donor := instructions[index], instructions[random.IntN(len(instructions))]
	mutant.Operands = slices.Clone(mutant.Operands)
	switch choice := random.IntN(12); {
	case choice == 0:
		return nil
	case choice == 1:
		return []spv.Instruction{mutant, donor}
	case choice == 2 || len(mutant.Operands) == 0:
		mutant.Op = donor.Op
	case choice == 3:
		mutant.Op += spv.Op(random.IntN(17) - 8)
	case choice == 4:
		mutant.Operands = mutant.Operands[:random.IntN(len(mutant.Operands))]
	case choice == 5:
		mutant.Operands = append(mutant.Operands, random.Uint32N(idBound))
	default:
		position := random.IntN(len(mutant.Operands))
		word := mutant.Operands[position]
		// An earlier instruction with the same opcode supplies an operand of the right kind.
		for _, other := range instructions[random.IntN(index+1):] {
			if other.Op == mutant.Op {
				donor = other
				break
			}
		}
		values := []uint32{0, random.Uint32N(8), word - 1, word + 1, idBound, 1 << random.IntN(32), math.MaxUint32,
			random.Uint32N(idBound), random.Uint32N(idBound), donor.Operands.GetWordOrZero(position), donor.Operands.GetWordOrZero(position)}
		mutant.Operands[position] = values[random.IntN(len(values))]
	}
	return []spv.Instruction{mutant}
}

func loadModulesFromDirectory(t *testing.T, directory string) (modules [][]byte) {
	t.Helper()
	err := filepath.WalkDir(directory, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".spv" {
			return err
		}
		module, err := os.ReadFile(path)
		modules = append(modules, module)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return modules
}

func TestReadReturnsErrorOrValidIRForMutatedModules(t *testing.T) {
	modules := loadSeedModules(t)
	if *mutationDirectory != "" {
		modules = loadModulesFromDirectory(t, *mutationDirectory)
	}
	var r Reader
	for moduleIndex, module := range modules {
		words, err := spv.Decode(module, nil)
		if err != nil {
			t.Fatal(err)
		}
		var instructions []spv.Instruction
		for _, instruction := range words.IterateInstructions() {
			instructions = append(instructions, instruction)
		}
		random := rand.New(rand.NewPCG(1, uint64(moduleIndex)))
		for range *mutantCount {
			index := random.IntN(len(instructions))
			replacement := mutateInstruction(random, instructions, index, words.IDBound())
			section := make(spv.Section, 0, len(words))
			for _, instruction := range slices.Concat(instructions[:index], replacement, instructions[index+1:]) {
				section.Add(instruction.Op, instruction.Operands...)
			}
			if err := checkRead(&r, spv.Encode(spv.Version13, words.IDBound(), section)); err != nil {
				t.Errorf("module %d with %v replaced by %v: %v", moduleIndex, instructions[index], replacement, err)
				break
			}
		}
	}
}

func TestSeedModulesAreAccepted(t *testing.T) {
	for _, module := range loadSeedModules(t) {
		readAndVerify(t, module, nil)
	}
}

func TestRuntimeErrorIsNotReportedAsMalformedInput(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("Read recovered from the call of a nil Options.Width, expected a panic")
		}
	}()
	_, _ = new(Reader).Read(loadBuiltinModules(t)[0], Options{})
}
