package mesabin

import (
	"bytes"
	"encoding/binary"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/shaderbench/shaderbench/bench/sim"
	"github.com/shaderbench/shaderbench/bench/sim/gen12"
	"github.com/shaderbench/shaderbench/bench/toolchain/vulkan"
	"github.com/shaderbench/shaderbench/compiler/gen12/abi"
	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/gen12"
)

func TestFindLayoutMatchesMajorAndMinorVersion(t *testing.T) {
	for version, release := range map[string]string{
		"Mesa 26.1.6": "26.1", "Mesa 26.3.3-1~bpo13+1": "26.3", "Mesa 26.3.0-devel (git-0123456789)": "26.3",
		"Mesa 26.2.0": "", "Mesa 26.10.0": "", "Mesa 27.0.1": "", "2025.Q2.1": "", "": "",
	} {
		layout, err := FindLayout(version)
		if layout != layoutsByRelease[release] || (err != nil) != (release == "") || err != nil && !strings.Contains(err.Error(), version) {
			t.Errorf("FindLayout(%q) = %v, %v; expected the layout of release %q", version, layout, err, release)
		}
	}
}

// anvSamples gives the offsets observed in each release's binaries, independently of the table under test.
var anvSamples = []anvSample{
	{version: "Mesa 26.1.6", workgroupSizeOffset: 80, simdMaskOffset: 104, relocationsOffset: 152, surfaceCountOffset: 346, surfacesOffset: 350, groupCountsOffset: 596, subgroupIDOffset: 612},
	{version: "Mesa 26.3.3", workgroupSizeOffset: 88, simdMaskOffset: 112, relocationsOffset: 160, surfaceCountOffset: 362, surfacesOffset: 366, groupCountsOffset: 264, subgroupIDOffset: 624},
}

type anvSample struct {
	version                                                                                                                         string
	workgroupSizeOffset, simdMaskOffset, relocationsOffset, surfaceCountOffset, surfacesOffset, groupCountsOffset, subgroupIDOffset int
}

var (
	sampleCode       = isa.Encode(nil, &isa.Inst{Op: isa.Nop}, false)
	sampleExecutable = ANVExecutable{Stage: ir.Compute, Width: 16, CodeBytes: len(sampleCode)}
	sampleConstData  = []byte{1, 2, 3, 4}
	sampleBindings   = []vulkan.Binding{{Set: 1, Binding: 2, Type: vulkan.StorageBuffer, Count: 1}, {Set: 1, Binding: 5, Type: vulkan.UniformBuffer, Count: 1}}
)

// samplePushRegisterCount covers the whole push block.
const samplePushRegisterCount = 20

// encodeBinary returns a SIMD16 shader with constant data, one relocation, one surface and a push range.
func (s anvSample) encodeBinary() []byte {
	program := slices.Concat(sampleCode, sampleConstData)
	end := 8 + len(program)
	base := end + 16
	surface := base + s.surfacesOffset
	trailer := surface + 16
	data := make([]byte, trailer+105)
	copy(data[8:], program)
	for offset, words := range map[int][]int{
		0: {5, len(program)}, end: {5}, end + 20: {1024, 512, len(program), len(sampleConstData), len(sampleCode), 1},
		end + s.workgroupSizeOffset: {8, 4, 2}, end + s.simdMaskOffset: {2}, end + s.relocationsOffset: {1, 1, 0, 3},
		base + s.relocationsOffset: {1}, surface: {1, 5, 16, 1},
	} {
		for i, word := range words {
			binary.LittleEndian.PutUint32(data[offset+4*i:], uint32(word))
		}
	}
	data[base+s.surfaceCountOffset], data[trailer+40], data[trailer+43] = 1, 253, samplePushRegisterCount
	return data
}

func (s anvSample) findLayout(t testing.TB) *Layout {
	layout, err := FindLayout(s.version)
	if err != nil {
		t.Fatal(err)
	}
	return layout
}

func TestParseANVReadsEachLayout(t *testing.T) {
	if len(anvSamples) != len(layoutsByRelease) {
		t.Errorf("%d samples for %d layouts", len(anvSamples), len(layoutsByRelease))
	}
	for i, sample := range anvSamples {
		t.Run(sample.version, func(t *testing.T) {
			shader, err := sample.findLayout(t).ParseANV([][]byte{sample.encodeBinary()}, sampleExecutable)
			if err != nil {
				t.Fatal(err)
			}
			if !bytes.Equal(shader.Code, sampleCode) || !bytes.Equal(shader.ConstData, sampleConstData) {
				t.Errorf("got code %x and constant data %x", shader.Code, shader.ConstData)
			}
			buffers := []abi.Descriptor{{Set: 1, Binding: 2}, {Set: 1, Binding: 5}}
			expected := &abi.Launch{
				Stage: ir.Compute, Width: 16, WorkgroupSize: [3]uint32{8, 4, 2}, SharedBytes: 512, ScratchBytes: 1024,
				Buffers: buffers, DescriptorFormats: make([]abi.DescriptorFormat, 2), ReadsPackedTexelsRaw: true,
				Surfaces: []abi.Surface{{Descriptor: buffers[1]}}, Push: make([]abi.Word, 8*samplePushRegisterCount),
			}
			for word := range 64 {
				expected.Push[word] = abi.Word{Kind: abi.WordPushConstant, Offset: uint32(4 * word)}
			}
			for axis := range 3 {
				expected.Push[sample.groupCountsOffset/4+axis] = abi.Word{Kind: abi.WordGroupCount, Offset: uint32(axis)}
			}
			expected.Push[sample.subgroupIDOffset/4] = abi.Word{Kind: abi.WordSubgroupID}
			if launch, err := shader.BuildLaunch(sampleBindings, &OutputMasks{}); !reflect.DeepEqual(launch, expected) {
				t.Errorf("got launch %+v, %v; expected %+v", launch, err, expected)
			}
			if _, err := shader.BuildLaunch(sampleBindings[:1], &OutputMasks{}); err == nil {
				t.Error("a surface outside the pipeline layout was accepted")
			}
			if patches, err := shader.ResolveRelocations(); !maps.Equal(patches, map[uint32]uint32{12: gen12.ConstantDataAddress>>32 + 3}) {
				t.Errorf("got relocations %v, %v", patches, err)
			}
			other := anvSamples[(i+1)%len(anvSamples)]
			if _, err := other.findLayout(t).ParseANV([][]byte{sample.encodeBinary()}, sampleExecutable); err == nil {
				t.Errorf("the layout of %s accepted the binary", other.version)
			}
		})
	}
}

func TestBRWListingMatchesInBothSyntaxes(t *testing.T) {
	var code []byte
	for _, op := range []isa.Op{isa.Else, isa.EndIf, isa.Nop} {
		code = isa.Encode(code, &isa.Inst{Op: op, ExecSize: 16}, false)
	}
	for listing, expected := range map[string]bool{
		"(+f0.0) else(16) JIP: LABEL0\nLABEL0:\nendif(16) JIP: LABEL0\n":                                      true,
		"(f0.0)  else (16) jip:L0\nL0:\n        endif (16) jip:L0\n        nop \n":                            true,
		"        else (16) jip:L0\n        while (16) jip:L0\n":                                               false,
		"else(16) JIP: LABEL0\n                hdc1 MsgDesc: (untyped surface read)\nendif(16) JIP: LABEL0\n": true,
		"        else (8) jip:L0\n        endif (8) jip:L0\n":                                                 false,
		"": false,
	} {
		if matchesBRWListing(code, listing) != expected {
			t.Errorf("listing %q: expected match = %v", listing, expected)
		}
	}
}

func TestACOListingMatchesWordsInOrder(t *testing.T) {
	code := []byte{0x80, 0x02, 0x00, 0x7e, 0x00, 0x00, 0x80, 0xbf, 0x00, 0x00, 0x81, 0xbf}
	const mov, end = "\tv_mov_b32 v0, 0 ; 7e000280\n", "\ts_endpgm ; bf810000\n"
	for listing, expected := range map[string]bool{"BB0:\n" + mov + end: true, end + mov: false} {
		if matchesACOListing(code, listing) != expected {
			t.Errorf("listing %q: expected match = %v", listing, expected)
		}
	}
}

func FuzzParseANV(f *testing.F) {
	for i, sample := range anvSamples {
		f.Add(sample.encodeBinary(), uint8(i))
	}
	f.Fuzz(func(t *testing.T, data []byte, sampleIndex uint8) {
		executable := sampleExecutable
		executable.Stage = []ir.Stage{ir.Compute, ir.Vertex, ir.Fragment}[int(sampleIndex)/len(anvSamples)%3]
		shader, err := anvSamples[int(sampleIndex)%len(anvSamples)].findLayout(t).anv.parseBinary(data, executable)
		if err != nil {
			return
		}
		patches, _ := shader.ResolveRelocations()
		for offset := range patches {
			if int(offset)+4 > len(shader.Code) {
				t.Fatalf("relocation offset %d is outside %d bytes of code", offset, len(shader.Code))
			}
		}
		if launch, err := shader.BuildLaunch(sampleBindings, &OutputMasks{}); err == nil {
			if _, err := gen12.New(shader.Code, shader.ConstData, launch, sim.Options{}); err != nil && sim.ExtractFaultKind(err) == 0 {
				t.Fatalf("error %v is not a sim.Fault", err)
			}
		}
	})
}
