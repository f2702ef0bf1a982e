package gen12

import (
	"math"
	"math/bits"
	"slices"

	"github.com/shaderbench/shaderbench/bench/sim"
	"github.com/shaderbench/shaderbench/bench/sim/timing"
	"github.com/shaderbench/shaderbench/bench/sim/workgroup"
	"github.com/shaderbench/shaderbench/compiler/gen12/abi"
	"github.com/shaderbench/shaderbench/compiler/ir"
	"github.com/shaderbench/shaderbench/internal/reuse"
)

// The dwords of r0 and sr0 that all stages have.
const (
	samplerPointerWord = 3
	scratchBaseWord    = 5
	dispatchMaskWord   = 2
	vectorMaskWord     = 3
)

// uninitializedRegisters is the content of the uninitialized register file.
var uninitializedRegisters = func() (file [registerFileWordCount]uint32) {
	for i := range file {
		file[i] = 0xdeadbeef * uint32(2*i+1)
	}
	return file
}()

// addThread appends a slot, and reuses a previous program's thread if there is one.
func (e *Executor) addThread() {
	slot := len(e.threads)
	if e.threads = slices.Grow(e.threads, 1)[:slot+1]; e.threads[slot] == nil {
		e.threads[slot] = &thread{registerFile: new([registerFileWordCount]uint32)}
	}
	t := e.threads[slot]
	*t = thread{registerFile: t.registerFile, poisonVersion: uint64(slot) << 56, planner: &e.planner, sourceValues: &e.sourceValues, reconvergenceMasks: reuse.ResizeZeroed(t.reconvergenceMasks, int(e.joinCount)+1)}
	*t.registerFile = uninitializedRegisters
}

// launchThread resets the thread in a slot, and loads the part of the payload that all stages share.
func (e *Executor) launchThread(slot, channels int, trace *timing.Trace) *thread {
	if slot == len(e.threads) {
		e.addThread()
	}
	t := e.threads[slot]
	t.nextBlock, t.scoreboardID, t.trace, t.spinDetector = &e.blocks[0], 0, trace, workgroup.NewSpinDetector(e.hasAtomics)
	t.tokenTiming.allocatedMask, t.tokenTiming.pendingSendMask = 0, 0
	t.dispatchMask = uint32(sim.MaskFirstLanes(channels))
	t.executionMask, t.coverageMask, t.undispatchedMask = t.dispatchMask, t.dispatchMask, e.allChannelsMask&^t.dispatchMask
	t.haltedMask, t.hasSignalledBarrier = 0, false
	t.poisonMask = e.initialPoison
	t.poisonVersion++
	t.scratch.reset()

	header := t.sliceRegister(0)
	*(*[wordsPerRegister]uint32)(header) = [wordsPerRegister]uint32{}
	header[samplerPointerWord] = samplerTableAddress | uint32(bits.Len32((max(e.launch.ScratchBytes, 1)-1)>>10))
	header[scratchBaseWord] = scratchBase
	copy(t.registerFile[e.payload.PushRegister*wordsPerRegister:], e.pushConstants)
	clear(t.registerFile[stateRegister*wordsPerRegister : nullRegister*wordsPerRegister])
	t.sliceRegister(stateRegister)[dispatchMaskWord], t.sliceRegister(stateRegister)[vectorMaskWord] = t.dispatchMask, t.dispatchMask
	return t
}

// computeInitialPoison poisons the flags, and the registers from payloadEnd to the accumulators.
func computeInitialPoison(payloadEnd int) (poison poisonMask) {
	for register := payloadEnd; register < flagRegister; register++ {
		poison[register/8] |= math.MaxUint8 << (register % 8 * 8)
	}
	poison[flagPoisonWord] = math.MaxUint64
	return poison
}

func (t *thread) sliceRegister(id int) []uint32 {
	return t.registerFile[id*wordsPerRegister:][:wordsPerRegister]
}

// toError keeps a nil fault from becoming an error that is not nil.
func toError(fault *sim.Fault) error {
	if fault == nil {
		return nil
	}
	return fault
}

func (e *Executor) checkStage(stage ir.Stage) error {
	if e.launch.Stage != stage {
		return sim.Faultf(sim.InvalidControlFlow, "a %s shader was launched as a %s shader", e.launch.Stage, stage)
	}
	return nil
}

// Dispatch runs a compute shader over a grid of workgroups.
func (e *Executor) Dispatch(groups [3]uint32) error {
	if err := e.checkStage(ir.Compute); err != nil || e.countInvocations() == 0 {
		return err
	}
	for i, w := range e.launch.Push {
		if w.Kind == abi.WordGroupCount {
			e.pushConstants[i] = groups[w.Offset%3]
		}
	}
	return e.waveScheduler.RunDispatch(threadSlots{e}, workgroup.Dispatch{
		GroupCount: groups, InvocationCount: int(e.countInvocations()), WaveSize: e.launch.Width, SharedBytes: int(e.launch.SharedBytes),
		WaveBytes: registerFileSizeBytes + 2*int(e.launch.ScratchBytes), SampleStrata: e.resources.WorkgroupSample, Options: e.options, TimingModel: e.model,
	})
}

// threadSlots implements workgroup.WaveRunner.
type threadSlots struct{ *Executor }

func (e threadSlots) SelectWorkgroup(id [3]uint32, sharedMemory []byte) {
	e.groupID, e.sharedMemory = id, sharedMemory
}

func (e threadSlots) CountSteps() uint64 { return e.stepBudget - e.remainingSteps }

func (e threadSlots) Launch(slot, waveIndex, laneCount int, trace *timing.Trace) (workgroup.WaveState, error) {
	t, id := e.launchThread(slot, laneCount, trace), e.groupID
	header := t.sliceRegister(0)
	header[abi.GroupIDX], header[abi.GroupIDY], header[abi.GroupIDZ], header[abi.BarrierID] = id[0], id[1], id[2], barrierID
	for _, word := range e.subgroupIDWords {
		t.registerFile[e.payload.PushRegister*wordsPerRegister+word] = uint32(waveIndex)
	}
	return e.Resume(slot)
}

func (e threadSlots) Resume(slot int) (workgroup.WaveState, error) {
	t := e.threads[slot]
	switch fault := e.runThread(t); {
	case fault != nil || t.nextBlock == nil:
		return workgroup.Terminated, toError(fault)
	case t.isSpinning:
		return workgroup.Spinning, nil
	}
	return workgroup.AtBarrier, nil
}

// runDrawThread runs a thread that belongs to no workgroup, and so has no other thread to yield to.
func (e *Executor) runDrawThread(t *thread, group timing.Workgroup) error {
	for t.nextBlock != nil {
		if fault := e.runThread(t); fault != nil {
			return fault
		}
	}
	e.model.EndWorkgroup(group)
	return nil
}

// urbHandle is the URB handle of the vertex in channel 0. Channel i has urbHandle+i.
const urbHandle = 0x300

// ShadeVertices runs one thread of a vertex shader.
func (e *Executor) ShadeVertices(w *sim.VertexWave) error {
	if err := e.checkStage(ir.Vertex); err != nil {
		return err
	}
	group, trace := e.model.BeginDrawWave(w.LaneCount)
	t := e.launchThread(0, w.LaneCount, trace)
	for channel := range t.sliceRegister(1) {
		t.sliceRegister(1)[channel] = urbHandle + uint32(channel)
	}
	var texels [wordsPerRegister][4]uint32
	for i, a := range e.launch.Attributes {
		values := t.sliceRegister(e.payload.InputRegister + i)
		source := e.resources.FindAttribute(uint32(a.Location))
		for channel, index := range w.VertexIndex[:w.LaneCount] {
			if a.Location == abi.SystemValues {
				values[channel] = [8]uint32{abi.BaseVertex: w.BaseVertex, abi.BaseInstance: w.BaseInstance, abi.DrawIndex: w.DrawIndex,
					abi.VertexID: index - w.BaseVertex, abi.InstanceID: w.InstanceIndex - w.BaseInstance}[a.Component&7]
				continue
			}
			if i == 0 || e.launch.Attributes[i-1].Location != a.Location {
				texels[channel] = source.FetchForLane(w, channel)
			}
			values[channel] = texels[channel][a.Component&3]
		}
	}
	e.vertexWave = w
	return e.runDrawThread(t, group)
}
