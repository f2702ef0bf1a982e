package amdgpu

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/shaderbench/shaderbench/bench/sim"
	"github.com/shaderbench/shaderbench/bench/sim/lanes"
	"github.com/shaderbench/shaderbench/bench/sim/timing"
	"github.com/shaderbench/shaderbench/bench/sim/workgroup"
	isa "github.com/shaderbench/shaderbench/compiler/isa/amdgpu"
	"github.com/shaderbench/shaderbench/compiler/rdna2/abi"
	"github.com/shaderbench/shaderbench/internal/reuse"
)

// primitiveMask is a sentinel for the location of a primitive's parameters.
const primitiveMask = 0x00a50000

// generateUninitializedValue returns the content of an uninitialized register. It is a normal float, because denormals slow the host.
func generateUninitializedValue(n int) uint32 { return uint32(n+1)*0x9e3779b1&0x80ffffff | 0x4a000000 }

var initialScalarRegisters = func() (regs [constantZero]register) {
	for i := range regs {
		regs[i] = register{value: generateUninitializedValue(i), poisonMask: math.MaxUint32}
	}
	return regs
}()

// addWave appends a slot, and reuses a previous program's wave if there is one.
func (s *Simulator) addWave() {
	s.waves = slices.Grow(s.waves, 1)[:len(s.waves)+1]
	slot := &s.waves[len(s.waves)-1]
	if *slot == nil {
		*slot = new(wave)
	}
	w, p := *slot, &s.program
	w.Simulator, w.vectorRegisters = s, reuse.Resize(w.vectorRegisters, 1+max(p.VGPRs+p.SharedVGPRs+stagingRegisterCount*int(boolToBit(s.hasStagingRegisters)), len(p.Vectors)))
	for i := range w.vectorRegisters {
		lanes.Fill(&w.vectorRegisters[i], generateUninitializedValue(i), s.allLanesMask)
	}
}

// launchWave initializes a slot with wave index of its workgroup. Vector registers keep the previous wave's values.
func (s *Simulator) launchWave(slot, index int, exec uint64, trace *timing.Trace) *wave {
	if slot == len(s.waves) {
		s.addWave()
	}
	w := s.waves[slot]
	w.index = index
	w.execMask, w.nextInstructionIndex, w.state, w.trace, w.modeRegister = exec, 0, workgroup.Running, trace, s.program.initialModeRegister
	w.spinDetector, w.execEnableStep, w.firstPoisonRead, w.hasExported, w.hasFinalExport = workgroup.NewSpinDetector(s.hasAtomics), 0, nil, false, false
	for id := range w.pendingQueues {
		w.pendingQueues[id].headIndex, w.pendingQueues[id].operationCount = 0, 0
	}
	w.pendingRegisterSet, w.hasPendingOverlap, w.hasSignalledBarrier = registerSet{}, false, false
	w.hasPendingAttributeStore = false
	w.scratch.reset(s, index)
	copy(w.registers[:], initialScalarRegisters[:s.usedSGPRCount])
	copy(w.registers[isa.SGPRCount:], initialScalarRegisters[isa.SGPRCount:])
	*w.lookupRegister(isa.SCC) = register{poisonMask: 1}
	scalarDestination{isa.Exec, isa.ExecHi}.write(w, exec, 0)
	for i := range w.vectorRegisters[1:] {
		*w.lookupRegister(isa.NewVGPR(i)) = register{poisonMask: math.MaxUint64}
	}
	w.loadScalarArguments(isa.NewSGPR(0), s.program.Scalars)
	w.loadScalarArguments(firstTrapRegister, s.program.trapScalars)
	if s.fragmentWave != nil {
		exec = sim.MaskFirstLanes(s.fragmentWave.LaneCount)
	}
	for i, arg := range s.program.Vectors {
		if arg.Kind != abi.Unused {
			w.loadVectorArgument(w.lookupVectorRegister(isa.NewVGPR(i)), arg)
			w.lookupRegister(isa.NewVGPR(i)).poisonMask = ^exec
		}
	}
	return w
}

// firstTrapRegister is ttmp0.
const firstTrapRegister = isa.VCCHi + 1

func (w *wave) loadScalarArguments(first isa.Operand, args []abi.Arg) {
	for i, arg := range args {
		if arg.Kind != abi.Unused {
			*w.lookupRegister(first + isa.Operand(i)) = register{value: w.computeScalarArgument(arg)}
		}
	}
}

func (w *wave) computeScalarArgument(arg abi.Arg) uint32 {
	switch arg.Kind {
	case abi.ScratchBase:
		return uint32(uint64(scratchAddress|abi.ScratchSwizzle<<32) >> (32 * arg.Index))
	case abi.ScratchOffset:
		return w.scratch.offset
	case abi.SetPointer:
		return uint32(computeDescriptorSetAddress(arg.Index))
	case abi.PushPointer:
		return pushConstantAddress & math.MaxUint32
	case abi.PushWord:
		return readPaddedWord(w.boundResources.PushConstants, 4*uint64(arg.Index))
	case abi.VertexPointer:
		return attributeAddress & math.MaxUint32
	case abi.GroupCount:
		return w.groupCounts[arg.Index%3]
	case abi.GroupID:
		return w.groupID[arg.Index%3]
	case abi.GroupInfo:
		return uint32(len(w.localIDs) | w.index<<6 | w.index<<20)
	case abi.BaseVertex:
		return w.vertexWave.BaseVertex
	case abi.BaseInstance:
		return w.vertexWave.BaseInstance
	case abi.DrawIndex:
		return w.vertexWave.DrawIndex
	case abi.PrimitiveMask:
		return primitiveMask
	}
	return w.computeDriverScalarArgument(arg)
}

// readPaddedWord reads a word, with zeros for the bytes past the end of data.
func readPaddedWord(data []byte, at uint64) uint32 {
	if at < uint64(len(data)) && at+4 <= uint64(len(data)) {
		return binary.LittleEndian.Uint32(data[at:])
	}
	var word [4]byte
	copy(word[:], data[min(at, uint64(len(data))):])
	return binary.LittleEndian.Uint32(word[:])
}

var pixelCenterOffset = lanes.NewSplatArray(math.Float32bits(0.5))

func (w *wave) loadVectorArgument(dst *lanes.Array, arg abi.Arg) {
	v, f := w.vertexWave, w.fragmentWave
	switch arg.Kind {
	case abi.LocalID:
		*dst = w.localIDs[w.index][arg.Index%3]
	case abi.VertexID:
		lanes.Fill(dst, v.BaseVertex, w.allLanesMask)
		lanes.Run(lanes.Sub, dst, &v.VertexIndex, dst, splatOfZero, w.allLanesMask)
	case abi.InstanceID:
		lanes.Fill(dst, v.InstanceIndex-v.BaseInstance, w.allLanesMask)
	case abi.Perspective:
		*dst = f.PerspectiveBarycentrics[arg.Index%2]
	case abi.Linear:
		*dst = f.LinearBarycentrics[arg.Index%2]
	case abi.FragCoord:
		*dst = *[...]*lanes.Array{&f.X, &f.Y, &f.Z, &f.W}[arg.Index%4]
		if arg.Index < 2 {
			lanes.Run(lanes.SToF, dst, dst, splatOfZero, splatOfZero, w.allLanesMask)
			lanes.Run(lanes.AddF, dst, dst, pixelCenterOffset, splatOfZero, w.allLanesMask)
		}
	case abi.FrontFace:
		lanes.Fill(dst, math.Float32bits(1)|uint32(boolToBit(!f.Primitive.IsFrontFacing))<<31, w.allLanesMask)
	default:
		w.loadDriverVectorArgument(dst, arg)
	}
}
