package mesabin

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/shaderbench/shaderbench/bench/sim/gen12"
	"github.com/shaderbench/shaderbench/bench/toolchain/vulkan"
	"github.com/shaderbench/shaderbench/compiler/gen12/abi"
	"github.com/shaderbench/shaderbench/compiler/ir"
)

// anvLayout holds the sizes and byte offsets in an ANV shader's binary that differ between releases.
type anvLayout struct {
	// commonDataBytes is the size of the program data that all stages start with.
	commonDataBytes uint64
	// statisticsBytes is the size of one executable's statistics.
	statisticsBytes uint64
	// Within the program data of a fragment shader, and of a vertex shader.
	sourceDepthOffset, barycentricModesOffset, firstVertexOffset uint64
	// Within the block from which registers are pushed.
	groupCountsOffset, subgroupIDOffset, fragmentConfigOffset, boundSizesOffset uint32
	// The formats of descriptors other than buffers.
	sampledFormat, storageFormat abi.DescriptorFormat
}

// anvStages holds Mesa's number for each simulated stage.
var anvStages = map[ir.Stage]uint64{ir.Vertex: 0, ir.Fragment: 4, ir.Compute: 5}

// The offsets and values that all supported releases share.
const (
	anvProgramOffset = 8

	// Within the program data.
	anvScratchSizeOffset     = 20
	anvSharedSizeOffset      = 24
	anvProgramSizeOffset     = 28
	anvConstDataSizeOffset   = 32
	anvConstDataStartOffset  = 36
	anvRelocationCountOffset = 40
	anvPushRegisterOffset    = 64

	// Relative to the end of the common program data.
	anvSIMDMaskOffset   = 24
	anvComputeDataBytes = 72

	// Relative to the end of the statistics.
	anvSurfaceCountOffset = 118
	anvSamplerCountOffset = 119
	anvSurfacesOffset     = 122

	// Relative to the end of the surfaces and samplers.
	anvPushRangesOffset = 36
	anvTrailerBytes     = 105

	anvEntryBytes         = 16 // of a relocation, surface or sampler
	anvMaxDescriptorCount = 1 << 18
)

// The set numbers that the driver reserves.
const (
	anvPushPointerSet = 250 + iota
	anvPaddingSet
	anvNullSet
	anvPushConstantSet
	anvBufferTableSet
	anvRenderTargetSet
)

// ANVShader is one executable of a shader that ANV compiled for Tiger Lake.
type ANVShader struct {
	// Code is not relocated.
	Code, ConstData []byte

	stage  ir.Stage
	width  int
	layout *anvLayout
	// codeOffset is the position of Code in the program, which holds each width of a fragment shader.
	codeOffset uint64

	programData, relocationBytes, surfaceTableBytes, samplerTableBytes, pushRangeBytes []byte
}

// readUint returns the little-endian integer of size bytes at offset, or 0 if it is out of bounds.
func readUint(data []byte, offset, size uint64) uint64 {
	var value [8]byte
	if offset+size <= uint64(len(data)) {
		copy(value[:], data[offset:][:size])
	}
	return binary.LittleEndian.Uint64(value[:])
}

// ANVExecutable identifies code within a pipeline's binaries.
type ANVExecutable struct {
	Stage            ir.Stage
	Width, CodeBytes int
	Listing          string
}

// ParseANV finds an executable among a pipeline's binaries, and checks its code against the driver's listing.
func (l *Layout) ParseANV(binaries [][]byte, e ANVExecutable) (*ANVShader, error) {
	stage, isSimulated := anvStages[e.Stage]
	i := slices.IndexFunc(binaries, func(data []byte) bool { return readUint(data, 0, 4) == stage })
	if !isSimulated || i < 0 {
		return nil, fmt.Errorf("ANV's code is not simulated for %s shaders", e.Stage)
	}
	shader, err := l.anv.parseBinary(binaries[i], e)
	if err == nil && !matchesBRWListing(shader.Code, e.Listing) {
		return nil, errListingMismatch
	}
	return shader, err
}

func (l *anvLayout) parseBinary(data []byte, e ANVExecutable) (*ANVShader, error) {
	// An out-of-bounds read gives 0, which fails the size check below.
	readWord := func(offset uint64) uint64 { return readUint(data, offset, 4) }
	readByte := func(offset uint64) uint64 { return readUint(data, offset, 1) }
	programBytes := readWord(4)
	programEnd := anvProgramOffset + programBytes
	relocations := programEnd + map[ir.Stage]uint64{ir.Vertex: anvVertexDataBytes, ir.Fragment: anvFragmentDataBytes, ir.Compute: l.commonDataBytes + anvComputeDataBytes}[e.Stage]
	relocationsEnd := relocations + anvEntryBytes*readWord(programEnd+anvRelocationCountOffset)
	statisticsEnd := relocationsEnd + 4 + l.statisticsBytes*readWord(relocationsEnd)
	if readWord(statisticsEnd) != 0 {
		return nil, errors.New("the transform feedback of a driver's code is not simulated")
	}
	surfacesEnd := statisticsEnd + anvSurfacesOffset + anvEntryBytes*readByte(statisticsEnd+anvSurfaceCountOffset)
	trailer := surfacesEnd + anvEntryBytes*readByte(statisticsEnd+anvSamplerCountOffset)
	constantOffset, constantBytes := readWord(programEnd+anvConstDataStartOffset), readWord(programEnd+anvConstDataSizeOffset)
	if readWord(programEnd) != anvStages[e.Stage] || readWord(programEnd+anvProgramSizeOffset) != programBytes ||
		constantOffset+constantBytes > programBytes || trailer+anvTrailerBytes != uint64(len(data)) {
		return nil, fmt.Errorf("ANV's pipeline binary of %d bytes does not match the layout of its Mesa release", len(data))
	}
	s := &ANVShader{
		ConstData: data[anvProgramOffset+constantOffset:][:constantBytes], stage: e.Stage, width: e.Width, layout: l,
		programData: data[programEnd:relocations], relocationBytes: data[relocations:relocationsEnd], surfaceTableBytes: data[statisticsEnd+anvSurfacesOffset : surfacesEnd],
		samplerTableBytes: data[surfacesEnd:trailer], pushRangeBytes: data[trailer+anvPushRangesOffset:][:anvPushRangeCount*anvPushRangeBytes],
	}
	if e.Stage == ir.Fragment {
		s.codeOffset, _ = s.locateFragmentCode()
	}
	if s.codeOffset+uint64(e.CodeBytes) > programBytes || e.Stage == ir.Compute && 8*s.readByte(l.commonDataBytes+anvSIMDMaskOffset) != e.Width {
		return nil, fmt.Errorf("ANV's pipeline binary has no SIMD%d code of %d bytes", e.Width, e.CodeBytes)
	}
	s.Code = data[anvProgramOffset+s.codeOffset:][:e.CodeBytes]
	return s, nil
}

func (s *ANVShader) readWord(offset uint64) uint32 { return uint32(readUint(s.programData, offset, 4)) }

func (s *ANVShader) readByte(offset uint64) int { return int(readUint(s.programData, offset, 1)) }

func (l *anvLayout) selectDescriptorFormat(b vulkan.Binding) (abi.DescriptorFormat, error) {
	if len(b.MutableTypes) > 0 {
		b.Type = vulkan.MutableDescriptor
	}
	switch b.Type {
	case vulkan.UniformBuffer, vulkan.StorageBuffer, vulkan.DynamicUniformBuffer, vulkan.DynamicStorageBuffer:
		return abi.BufferFormat, nil
	case vulkan.StorageImage, vulkan.StorageTexelBuffer:
		return l.storageFormat, nil
	case vulkan.Sampler, vulkan.CombinedImageSampler, vulkan.SampledImage, vulkan.UniformTexelBuffer, vulkan.InputAttachment:
		return l.sampledFormat, nil
	default:
		return 0, newDescriptorTypeError(b)
	}
}

// BuildLaunch resolves the tables and the push ranges against a pipeline layout, in order of set and binding.
// Of a graphics stage's outputs, it keeps the components in outputMasks.
func (s *ANVShader) BuildLaunch(bindings []vulkan.Binding, outputMasks *OutputMasks) (*abi.Launch, error) {
	launch := &abi.Launch{Stage: s.stage, Width: s.width, ScratchBytes: s.readWord(anvScratchSizeOffset), ReadsPackedTexelsRaw: true}
	for _, binding := range bindings {
		format, err := s.layout.selectDescriptorFormat(binding)
		if err != nil {
			return nil, err
		}
		if count := uint64(len(launch.Buffers)) + uint64(binding.Count); count > anvMaxDescriptorCount {
			return nil, fmt.Errorf("descriptor count %d exceeds the limit of %d for simulation", count, anvMaxDescriptorCount)
		}
		for element := range binding.Count {
			launch.Buffers = append(launch.Buffers, abi.Descriptor{Set: binding.Set, Binding: binding.Binding, Element: element})
			launch.DescriptorFormats = append(launch.DescriptorFormats, format)
		}
	}
	for entry := range slices.Chunk(s.surfaceTableBytes, anvEntryBytes) {
		surface, err := resolveTableEntry(entry, launch.Buffers)
		if err != nil {
			return nil, err
		}
		launch.Surfaces = append(launch.Surfaces, surface)
	}
	for entry := range slices.Chunk(s.samplerTableBytes, anvEntryBytes) {
		sampler, err := resolveTableEntry(entry, launch.Buffers)
		if err != nil {
			return nil, err
		}
		launch.Samplers = append(launch.Samplers, sampler.Descriptor)
	}
	if err := s.describePushRanges(launch); err != nil {
		return nil, err
	}
	switch s.stage {
	case ir.Vertex:
		return launch, s.describeVertexShader(launch, outputMasks)
	case ir.Fragment:
		return launch, s.describeFragmentShader(launch, outputMasks)
	}
	launch.SharedBytes = s.readWord(anvSharedSizeOffset)
	for axis := range uint64(3) {
		launch.WorkgroupSize[axis] = s.readWord(s.layout.commonDataBytes + 4*axis)
	}
	return launch, nil
}

// findDescriptor returns the descriptor with an index among those of its set.
func findDescriptor(descriptors []abi.Descriptor, set uint32, index uint64) (d abi.Descriptor, isFound bool) {
	first := slices.IndexFunc(descriptors, func(d abi.Descriptor) bool { return d.Set == set })
	if i := first + int(index); first >= 0 && i < len(descriptors) && descriptors[i].Set == set {
		return descriptors[i], true
	}
	return d, false
}

// resolveTableEntry reads an entry's index among the descriptors of its set, its binding and its set.
func resolveTableEntry(entry []byte, descriptors []abi.Descriptor) (abi.Surface, error) {
	index, binding, set := readUint(entry, 0, 4), uint32(readUint(entry, 4, 4)), uint32(entry[12])
	switch set {
	case anvBufferTableSet:
		return abi.Surface{Kind: abi.SurfaceBufferTable, Descriptor: abi.Descriptor{Set: uint32(index)}}, nil
	case anvRenderTargetSet:
		return abi.Surface{Kind: abi.SurfaceRenderTarget, Descriptor: abi.Descriptor{Element: uint32(index)}}, nil
	}
	if d, isFound := findDescriptor(descriptors, set, index); isFound && d.Binding == binding {
		return abi.Surface{Descriptor: d}, nil
	}
	return abi.Surface{}, fmt.Errorf("ANV's table entry for set %d, binding %d does not match the pipeline layout", set, binding)
}

// ResolveRelocations returns the 32-bit words to patch into Code, by byte offset.
func (s *ANVShader) ResolveRelocations() (map[uint32]uint32, error) {
	const movImmediate, immediateOffset = 1, 12
	patches := map[uint32]uint32{}
	for entry := range slices.Chunk(s.relocationBytes, anvEntryBytes) {
		// The ids 0 and 1 are the low and high halves of the constant data's address.
		id, kind, offset, delta := readUint(entry, 0, 4), readUint(entry, 4, 4), readUint(entry, 8, 4)-s.codeOffset, readUint(entry, 12, 4)
		if s.stage == ir.Fragment && offset >= uint64(len(s.Code)) {
			continue // in the code of another width
		}
		if offset += immediateOffset; id > 1 || kind != movImmediate || offset+4 > uint64(len(s.Code)) {
			return nil, fmt.Errorf("ANV's relocation with id %d and type %d at offset %d is not supported", id, kind, offset)
		}
		patches[uint32(offset)] = uint32(uint64(gen12.ConstantDataAddress)>>(32*id) + delta)
	}
	return patches, nil
}
