package amdgpu

import (
	"math"

	"github.com/shaderbench/shaderbench/bench/sim"
	"github.com/shaderbench/shaderbench/bench/sim/lanes"
	"github.com/shaderbench/shaderbench/bench/sim/texture"
	"github.com/shaderbench/shaderbench/bench/sim/timing"
	"github.com/shaderbench/shaderbench/bench/sim/workgroup"
	isa "github.com/shaderbench/shaderbench/compiler/isa/amdgpu"
	"github.com/shaderbench/shaderbench/internal/reuse"
)

// arena holds the allocations that the next simulator reuses, because allocating takes longer than most shaders run.
type arena struct {
	decodedInstructions []isa.Inst
	instructions        []instruction
	// operands lists each instruction's source registers and then its destination registers, in program order.
	operands []isa.Operand
	// segments is indexed by first instruction. A segment is built when a wave first reaches it.
	segments []*instructionSegment
	batchTable
	// waves is indexed by the wave scheduler's slot.
	waves         []*wave
	waveScheduler workgroup.Scheduler
	model         *timing.Model
	// localIDs holds the local ids of each wave of a workgroup.
	localIDs  [][3]lanes.Array
	codeImage []byte
	// The arrays are aligned only in allocations without pointers.
	imageAccess *texture.WaveAccess
	tempArrays  *[tempCount]lanes.Array
	slabs       struct {
		modifiers        reuse.Slab[operandModifier]
		pendingRegisters reuse.Slab[pendingRegisters]
		segments         reuse.Slab[instructionSegment]
		accesses         reuse.Slab[memoryAccess]
		patterns         reuse.Slab[lanes.AccessPattern]
		bufferCaches     reuse.Slab[bufferCache]
	}
	*constantPool
}

// acquireArena returns an empty arena, and takes the allocations of previous if it is compatible.
func acquireArena(previous sim.Executor, width int) (r arena) {
	if s, ok := previous.(*Simulator); ok && s.waveSize == width {
		r, s.arena = s.arena, arena{}
	}
	if r.constantPool == nil || len(r.laneArrays)+len(r.permutations) > maxRetainedArrays {
		r.constantPool, r.tempArrays, r.imageAccess = newConstantPool(), new([tempCount]lanes.Array), new(texture.WaveAccess)
	}
	if r.model == nil {
		r.model = new(timing.Model)
	}
	r.operands, r.waves, r.codeImage = r.operands[:0], r.waves[:0], r.codeImage[:0]
	r.resetBatches()
	r.slabs.modifiers.Reset()
	r.slabs.pendingRegisters.Reset()
	r.slabs.segments.Reset()
	r.slabs.accesses.Reset()
	r.slabs.patterns.Reset()
	r.slabs.bufferCaches.Reset()
	return r
}

// constantPool holds the lane arrays that all waves share. They stay valid across programs.
type constantPool struct {
	// laneArrays starts with the batch temporaries. The remaining entries are splats.
	laneArrays []lanes.Array
	// smallSplatSlots and splats map a constant to its slot, which is 0 until first use. Most constants are small.
	smallSplatSlots [65]lanes.ArraySlot
	splatSlots      map[uint32]lanes.ArraySlot
	// broadcastSlots maps a scalar register to a splat of the value that a vector instruction last read from it.
	broadcastSlots [permuteTemp]lanes.ArraySlot
	permutations   map[dppKey]*lanePermutation
}

const (
	batchTempCount    = 4
	maxRetainedArrays = 512
)

func newConstantPool() *constantPool {
	return &constantPool{laneArrays: make([]lanes.Array, batchTempCount, 32), splatSlots: map[uint32]lanes.ArraySlot{}, permutations: map[dppKey]*lanePermutation{}}
}

func (p *constantPool) appendSplat(value uint32) lanes.ArraySlot {
	p.laneArrays = append(p.laneArrays, lanes.Array{})
	lanes.Fill(&p.laneArrays[len(p.laneArrays)-1], value, math.MaxUint64)
	return lanes.NewSharedSlot(len(p.laneArrays) - 1)
}

// internSplatSlot returns the slot of an array with one value in every lane.
func (p *constantPool) internSplatSlot(value uint32) lanes.ArraySlot {
	if value < uint32(len(p.smallSplatSlots)) {
		if p.smallSplatSlots[value] == 0 {
			p.smallSplatSlots[value] = p.appendSplat(value)
		}
		return p.smallSplatSlots[value]
	}
	slot, cached := p.splatSlots[value]
	if !cached {
		slot = p.appendSplat(value)
		p.splatSlots[value] = slot
	}
	return slot
}

// internSplat returns an array with one value in every lane. It must not be written.
func (p *constantPool) internSplat(value uint32) *lanes.Array {
	slot := p.internSplatSlot(value)
	return &p.laneArrays[slot.Index()]
}

// reserveBroadcastSlot returns the slot through which vector instructions read a scalar register.
func (p *constantPool) reserveBroadcastSlot(o isa.Operand) lanes.ArraySlot {
	if p.broadcastSlots[o] == 0 {
		p.broadcastSlots[o] = p.appendSplat(0)
	}
	return p.broadcastSlots[o]
}

// broadcastScalar returns an array with a scalar register's value in every lane.
func (w *wave) broadcastScalar(o isa.Operand) *lanes.Array {
	array := &w.laneArrays[w.broadcastSlots[o].Index()]
	if value := w.lookupRegister(o).value; array[0] != value {
		lanes.Fill(array, value, w.allLanesMask)
	}
	return array
}

func generateLaneArray(value func(lane uint32) uint32) *lanes.Array {
	array := new(lanes.Array)
	for lane := range array {
		array[lane] = value(uint32(lane))
	}
	return array
}

var (
	splatOfZero    = lanes.NewSplatArray(0)
	splatOfOne     = lanes.NewSplatArray(1)
	splatOfSixteen = lanes.NewSplatArray(16)
	lowHalfMask    = lanes.NewSplatArray(0xffff)
)
