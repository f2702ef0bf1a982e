package mesabin

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"

	"github.com/shaderbench/shaderbench/bench/sim"
	"github.com/shaderbench/shaderbench/compiler/gen12/abi"
	"github.com/shaderbench/shaderbench/compiler/ir"
)

// OutputMasks has a bit for each component of a slot that a shader writes. ANV's messages carry all four.
type OutputMasks [ir.NumSlots]uint8

// The layout of a fragment shader's program data.
const (
	// Relative to the end of the common program data.
	anvInputCountOffset     = 4
	anvPushRegister16Offset = 8
	anvCodeOffset16Offset   = 12
	anvDepthModeOffset      = 20
	anvStencilOffset        = 23
	anvSamplePositionOffset = 31
	anvSampleMaskOffset     = 32

	// Relative to anvLayout.sourceDepthOffset. The flags from 2 to 5 each add coefficients to the payload.
	anvSourceWOffset       = 1
	anvInputCoverageOffset = 6

	anvInputIndicesOffset = 184
	anvFragmentDataBytes  = 512
)

// The layout of a vertex shader's program data.
const (
	// Relative to the end of the common program data.
	anvEntryVaryingsOffset  = 124
	anvEntrySlotCountOffset = 236

	anvAttributeMaskOffset   = 368
	anvDoubleMaskOffset      = 376
	anvVertexIDOffset        = 384
	anvComponentMasksOffset  = 392
	anvVertexDataBytes       = 408
	anvMaxPackedElementCount = 32
)

const (
	mesaVaryingCount          = 64
	mesaFirstGenericAttribute = 15
	// unusedSlot fills a gap in a list of inputs or outputs. It reads as 0, and a vertex has no such output.
	unusedSlot = ir.SlotDepth
)

// convertMesaVarying returns the slot of one of Mesa's varyings.
func convertMesaVarying(varying int) ir.Slot {
	if varying >= mesaFirstGenericSlot && varying < mesaVaryingCount {
		return ir.Slot(varying - mesaFirstGenericSlot)
	}
	slot, isKnown := map[int]ir.Slot{0: ir.SlotPosition, 12: abi.SlotHeader, 17: ir.SlotClip0, 18: ir.SlotClip1, 21: ir.SlotPrimitiveID, 25: ir.SlotPointCoord}[varying]
	if !isKnown {
		return unusedSlot
	}
	return slot
}

// locateFragmentCode returns where the code of the shader's width starts in the program, and its first pushed register.
func (s *ANVShader) locateFragmentCode() (codeOffset uint64, pushRegister int) {
	if s.width == 8 {
		return 0, int(s.readWord(anvPushRegisterOffset))
	}
	base, index := s.layout.commonDataBytes, uint64(s.width/32)
	return uint64(s.readWord(base + anvCodeOffset16Offset + 4*index)), s.readByte(base + anvPushRegister16Offset + index)
}

func (s *ANVShader) describeFragmentShader(launch *abi.Launch, outputMasks *OutputMasks) error {
	base, flags := s.layout.commonDataBytes, s.layout.sourceDepthOffset
	if s.readByte(base+anvSamplePositionOffset) != 0 || s.readWord(flags+anvSourceWOffset+1) != 0 {
		return errors.New("the sample positions and interpolation offsets of ANV's code are not simulated")
	}
	// Each kind of barycentrics has a bit for the pixel's centre, its centroid and its sample.
	modes := s.readWord(s.layout.barycentricModesOffset)
	perspectiveCount, linearCount := bits.OnesCount32(modes&7), bits.OnesCount32(modes>>3&7)
	launch.Perspective, launch.PerspectiveCopyCount = perspectiveCount > 0, max(perspectiveCount-1, 0)
	launch.Linear, launch.LinearCopyCount = linearCount > 0, max(linearCount-1, 0)
	launch.SourceDepth, launch.SourceW, launch.InputCoverage = s.readByte(flags) != 0, s.readByte(flags+anvSourceWOffset) != 0, s.readByte(flags+anvInputCoverageOffset) != 0
	launch.SampleMask, launch.Depth, launch.Stencil = s.readByte(base+anvSampleMaskOffset) != 0, s.readByte(base+anvDepthModeOffset) != 0, s.readByte(base+anvStencilOffset) != 0
	launch.Inputs = slices.Repeat([]ir.Slot{unusedSlot}, int(min(s.readWord(base+anvInputCountOffset), mesaVaryingCount)))
	for varying := range mesaVaryingCount {
		if index := s.readWord(anvInputIndicesOffset + 4*uint64(varying)); index < uint32(len(launch.Inputs)) {
			launch.Inputs[index] = convertMesaVarying(varying)
		}
	}
	for target := range ir.Slot(sim.MaxColorTargets) {
		launch.Outputs = append(launch.Outputs, abi.Output{Slot: target, Mask: outputMasks[target]})
	}
	launch.AllowsUndefinedOutputs = true
	if _, expected := s.locateFragmentCode(); launch.Payload().PushRegister != expected {
		return fmt.Errorf("ANV's fragment payload has %d registers, but its known parts have %d", expected, launch.Payload().PushRegister)
	}
	return nil
}

func (s *ANVShader) describeVertexShader(launch *abi.Launch, outputMasks *OutputMasks) error {
	base := s.layout.commonDataBytes
	for index := range uint64(min(s.readWord(base+anvEntrySlotCountOffset), mesaVaryingCount)) {
		slot := convertMesaVarying(s.readByte(base + anvEntryVaryingsOffset + index))
		mask := outputMasks[slot]
		if slot == abi.SlotHeader {
			mask = outputMasks[ir.SlotLayer]&1<<abi.HeaderLayer | outputMasks[ir.SlotViewport]&1<<abi.HeaderViewport | mask&1<<abi.HeaderPointSize
		}
		launch.Outputs = append(launch.Outputs, abi.Output{Slot: slot, Mask: mask})
	}
	launch.AllowsUndefinedOutputs = true
	if readUint(s.programData, anvDoubleMaskOffset, 8) != 0 {
		return errors.New("the 64-bit vertex attributes of ANV's code are not simulated")
	}
	s.describeAttributes(launch)
	return nil
}

// describeAttributes lists the components of the vertex elements that the fetcher packs into registers.
func (s *ANVShader) describeAttributes(launch *abi.Launch) {
	elementCount, isPacked := 0, s.readWord(anvComponentMasksOffset) != 0
	addElement := func(location, firstComponent uint8) {
		mask := s.readByte(anvComponentMasksOffset+uint64(elementCount/2)) >> (4 * (elementCount % 2))
		for i := range uint8(4) {
			// System values are never packed.
			if !isPacked || location == abi.SystemValues || elementCount >= anvMaxPackedElementCount || mask>>i&1 != 0 {
				launch.Attributes = append(launch.Attributes, abi.Attribute{Location: location, Component: firstComponent + i})
			}
		}
		elementCount++
	}
	for mask := uint32(readUint(s.programData, anvAttributeMaskOffset, 8) >> mesaFirstGenericAttribute); mask != 0; mask &= mask - 1 {
		addElement(uint8(bits.TrailingZeros32(mask)), 0)
	}
	// The flags of the two ids are adjacent, as are those of the two bases and the draw index.
	if readUint(s.programData, anvVertexIDOffset, 2)|readUint(s.programData, s.layout.firstVertexOffset, 2) != 0 {
		addElement(abi.SystemValues, abi.BaseVertex)
	}
	if s.readByte(s.layout.firstVertexOffset+2) != 0 {
		addElement(abi.SystemValues, abi.DrawIndex)
	}
}
