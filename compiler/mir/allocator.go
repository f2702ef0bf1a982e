package mir

import (
	"errors"
	"fmt"
)

// ErrTooLarge reports that a shader needs more registers or spill slots than are available.
var ErrTooLarge = errors.New("shader too large for the register allocator")

// Allocator is the state of the target-independent passes; see NewPassTable. It keeps its
// storage from one shader to the next, and its zero value is ready for Reset.
type Allocator struct {
	function            *Func
	isSchedulingEnabled bool
	registerUsage       [MaxFileCount]RegisterUsage

	cfg                controlFlowGraph
	deadCodeEliminator deadCodeEliminator
	preSpiller         preSpiller
	liveness           liveness
	scheduler          scheduler
	pressureScheduler  pressureScheduler
	spiller            spiller
	insertions         insertionQueue
	colorer            colorer
	copyLowerer        copyLowerer
	checker            allocationChecker

	unspilledFunc        Func    // the input of every spilling attempt
	originalOrder        []Instr // the original order, which is restored in preference to spilling
	originalPeakPressure registerPressure
	fileBudgets          [MaxFileCount]fileBudget
}

// fileBudget holds the limits for one register file, which tighten after each failed coloring attempt.
type fileBudget struct {
	reservedUnitCount     int  // excluded from coloring, for spill code and hosted slots
	headroomUnitCount     int  // units that spilling leaves free, to absorb fragmentation
	headroomStep          int  // the last increment of headroom
	tupleReserveUnitCount int  // units at the top that small long-lived values avoid, so that a tuple fits
	isRoundRobinDisabled  bool // disable round-robin assignment, even at the cost of waits and copies
	mustSpill             bool // rematerialization alone did not lower the pressure
}

// Reset makes f the input of the allocator's passes. The scheduling passes do nothing unless isSchedulingEnabled is set.
func (a *Allocator) Reset(f *Func, schedulingEnabled bool) {
	a.function, a.isSchedulingEnabled, a.checker.isEnabled = f, schedulingEnabled, false
	a.fileBudgets, a.unspilledFunc.Target, a.originalOrder = [MaxFileCount]fileBudget{}, nil, a.originalOrder[:0]
	a.cfg.build(f)
}

// Usage returns what the allocated function uses of each register file.
func (a *Allocator) Usage() [MaxFileCount]RegisterUsage { return a.registerUsage }

func (a *Allocator) eliminateDeadCode() error {
	a.deadCodeEliminator.run(a.function)
	return nil
}

// preSpill also computes the liveness that the later passes use.
func (a *Allocator) preSpill() error {
	a.preSpiller.run(a.function, &a.cfg, &a.insertions)
	return a.liveness.analyze(a.function, &a.cfg)
}

func (a *Allocator) scheduleForPressure() error {
	f := a.function
	for i := range f.Target.Files {
		if file := &f.Target.Files[i]; a.isSchedulingEnabled && int(a.liveness.peakPressure[i]) > file.computePressureThreshold() {
			originalPeak := a.liveness.peakPressure[i]
			a.pressureScheduler.run(&a.scheduler, f, &a.liveness, file)
			a.liveness.computeKillFlags(f, &a.cfg)
			// The order of least pressure serializes the loads, so the latency schedule gets a budget above that pressure.
			file.MinBudgetUnitCount = max(file.MinBudgetUnitCount, min(int(originalPeak), int(a.liveness.peakPressure[i])*3/2, file.computePressureThreshold()))
		}
	}
	return nil
}

func (a *Allocator) scheduleForLatency() error {
	if !a.isSchedulingEnabled {
		return nil
	}
	f := a.function
	a.originalOrder, a.originalPeakPressure = append(a.originalOrder[:0], f.Instrs...), a.liveness.peakPressure
	a.scheduler.run(f, &a.liveness)
	// Scheduling stays within the budget, so the old peaks remain valid unless a file is full.
	for i, file := range f.Target.Files {
		if int(a.liveness.peakPressure[i]) > file.UnitCount-file.HintOnlyUnitCount {
			a.liveness.computeKillFlags(f, &a.cfg)
		}
	}
	return nil
}

// assignRegisters colors the function. After a failure it tightens the budget, spills again and retries.
func (a *Allocator) assignRegisters() error {
	for {
		if failedFile := a.colorFunction(a.function); failedFile != noIndex {
			if err := a.tightenBudget(a.function, failedFile); err != nil {
				return err
			}
		} else if a.reserveSpillRegisters(a.function, &a.registerUsage) {
			return nil
		}
		if err := a.spillRegisters(); err != nil {
			return err
		}
	}
}

func (a *Allocator) lowerCopies() error {
	a.copyLowerer.registerUsage, a.copyLowerer.checker = a.registerUsage, &a.checker
	a.copyLowerer.run(a.function, &a.cfg, &a.colorer)
	a.registerUsage = a.copyLowerer.registerUsage
	return nil
}

// computeUnitLimit is the number of units that coloring may use.
func (a *Allocator) computeUnitLimit(f *Func, file int) int {
	return f.Target.Files[file].UnitCount - f.Target.Files[file].HintOnlyUnitCount - a.fileBudgets[file].reservedUnitCount
}

// spillRegisters reduces the pressure in each file to its limit minus its headroom.
func (a *Allocator) spillRegisters() error {
	f := a.function
	if a.unspilledFunc.Target != nil {
		f.copyFrom(&a.unspilledFunc)
		if err := a.liveness.analyze(f, &a.cfg); err != nil {
			return err
		}
	}
	for i := range f.Target.Files {
		file, budget := &f.Target.Files[i], &a.fileBudgets[i]
		if int(a.liveness.peakPressure[i]) <= a.computeUnitLimit(f, i)-budget.headroomUnitCount {
			continue
		}
		if a.unspilledFunc.Target == nil {
			a.insertions.isolatePhis(f, &a.cfg)
			a.unspilledFunc.copyFrom(f)
			return a.spillRegisters()
		}
		budget.reservedUnitCount, budget.isRoundRobinDisabled = max(budget.reservedUnitCount, file.SpillReserveUnitCount), true
		if err := a.reducePressure(f, FileID(i), a.computeUnitLimit(f, i)-budget.headroomUnitCount); err != nil {
			return err
		}
	}
	return nil
}

// reducePressure rematerializes values where that lowers the pressure, and spills if it is still above limit.
// Rematerialization extends the live ranges of operands, so it aims lower and has a second round for those.
func (a *Allocator) reducePressure(f *Func, file FileID, limit int) error {
	const rematRounds = 2
	budget := &a.fileBudgets[file]
	for round := 0; round <= rematRounds && int(a.liveness.peakPressure[file]) > limit; round++ {
		before := a.liveness.peakPressure[file]
		if round == rematRounds || budget.mustSpill {
			if round = rematRounds; budget.headroomUnitCount == 0 && a.isLargeFunction(f) {
				limit -= limit / 64 // so that the first attempt is likely to be the last
			}
			a.spiller.run(f, &a.cfg, &a.liveness, &a.insertions, file, limit, false)
		} else if !a.spiller.run(f, &a.cfg, &a.liveness, &a.insertions, file, limit-limit/8, true) {
			budget.mustSpill, round = budget.mustSpill || round == 0, rematRounds-1
			continue
		}
		a.deadCodeEliminator.run(f)
		if err := a.liveness.analyze(f, &a.cfg); err != nil {
			return err
		}
		budget.mustSpill = budget.mustSpill || round == 0 && a.liveness.peakPressure[file] >= before
	}
	return nil
}

func (f *Func) copyFrom(from *Func) {
	f.Target = from.Target
	f.Blocks = append(f.Blocks[:0], from.Blocks...)
	f.Instrs = append(f.Instrs[:0], from.Instrs...)
	f.Operands = append(f.Operands[:0], from.Operands...)
	f.Values = append(f.Values[:0], from.Values...)
}

// maxSpillSlotCount is the largest spill area, in its file's units.
const maxSpillSlotCount = int(NoReg) - 2*MaxUnitCount

// colorFunction returns the file in which coloring failed, or none.
func (a *Allocator) colorFunction(f *Func) int {
	for i := range a.colorer.fileStates {
		b, peak := &a.colorer.fileStates[i], int(a.liveness.peakPressure[i])
		if i >= len(f.Target.Files) {
			preSpilledUnits := a.preSpiller.slotUnitCounts[i%MaxFileCount] * (i / MaxFileCount)
			b.reset(min(maxSpillSlotCount, preSpilledUnits+4*peak+min(peak, 1)*MaxUnitCount))
			b.reserveUnits(preSpilledUnits)
			continue
		}
		file := &f.Target.Files[i]
		b.reset(file.UnitCount)
		b.unitLimit = max(0, a.computeUnitLimit(f, i))
		b.occupancyLimit = min(b.unitLimit, file.computeBudget(peak))
		b.tupleReserveUnitCount = a.fileBudgets[i].tupleReserveUnitCount
		b.laneSearchStart = int(a.liveness.wholeWavePeakPressure[i])
		b.isRoundRobin = file.IsRoundRobin && !a.fileBudgets[i].isRoundRobinDisabled
	}
	return a.colorer.run(f, &a.cfg, &a.liveness)
}

func (file *RegisterFile) computeBudget(units int) int {
	if file.ComputeUnitBudget == nil || units >= file.UnitCount {
		return file.UnitCount - file.HintOnlyUnitCount
	}
	return min(file.ComputeUnitBudget(max(units, file.MinBudgetUnitCount)), file.UnitCount)
}

// isLargeFunction reports whether f is too large to search for the minimal headroom in small steps.
func (a *Allocator) isLargeFunction(f *Func) bool {
	return len(f.Instrs)+len(a.liveness.liveInValues)/8 > 4000
}

// tightenBudget prepares the next attempt after coloring failed in failedFile.
func (a *Allocator) tightenBudget(f *Func, failedFile int) error {
	if failedFile >= MaxFileCount {
		return fmt.Errorf("%w: the spill area of file %s exceeds the limit of %d units", ErrTooLarge, f.Target.Files[failedFile-MaxFileCount].Name, a.colorer.fileStates[failedFile].unitLimit)
	}
	file, budget := &f.Target.Files[failedFile], &a.fileBudgets[failedFile]
	if file.IsRoundRobin && !budget.isRoundRobinDisabled {
		budget.isRoundRobinDisabled = true
		return nil
	}
	if first := a.colorer.failedMinRegister; first != 0 && budget.reservedUnitCount != 0 && !f.Target.isHintOnly(FileID(failedFile), first) {
		// The registers for spill code are where this value must be, so they move below it.
		file.HintOnlyUnitCount = file.UnitCount - first
		return nil
	}
	if requested := a.colorer.failedValueSize; budget.tupleReserveUnitCount == 0 && requested > max(1, file.LaneUnitCount) && int(a.liveness.peakPressure[failedFile])+requested/2 <= a.computeUnitLimit(f, failedFile) {
		budget.tupleReserveUnitCount = requested
		return nil
	}
	a.liveness.computeKillFlags(f, &a.cfg)
	if a.revertSchedule(f, failedFile) {
		return nil
	}
	limit := a.computeUnitLimit(f, failedFile)
	if budget.headroomUnitCount >= limit {
		return fmt.Errorf("%w: out of %s registers", ErrTooLarge, file.Name)
	}
	budget.headroomStep = max(file.LaneUnitCount, 1, min(budget.headroomStep*2, limit/8))
	if a.isLargeFunction(f) {
		budget.headroomStep = max(budget.headroomStep, limit/16)
	}
	budget.headroomUnitCount = max(budget.headroomUnitCount, limit-int(a.liveness.peakPressure[failedFile])) + budget.headroomStep
	return nil
}

// revertSchedule restores the original order if that has a lower pressure in file and nothing is spilled yet. A file
// that spills to registers keeps the schedule, which is worth more than a few spills.
func (a *Allocator) revertSchedule(f *Func, file int) bool {
	if len(a.originalOrder) == 0 || f.Target.Files[file].SlotsPerHostUnit != 0 || a.unspilledFunc.Target != nil || a.originalPeakPressure[file] >= a.liveness.peakPressure[file] {
		return false
	}
	copy(f.Instrs, a.originalOrder)
	a.originalOrder = a.originalOrder[:0]
	a.liveness.computeKillFlags(f, &a.cfg)
	return true
}

// reserveSpillRegisters allocates the registers for spill code above the colored ones. If they do not fit, it
// reserves them for the next attempt and returns false.
func (a *Allocator) reserveSpillRegisters(f *Func, usage *[MaxFileCount]RegisterUsage) bool {
	*usage = [MaxFileCount]RegisterUsage{}
	files, fits := f.Target.Files, true
	for i := range files {
		usage[i].UnitCount, usage[i].SlotCount = a.colorer.fileStates[i].usedUnitCount, a.colorer.fileStates[MaxFileCount+i].usedUnitCount
	}
	reserveUnits := func(file FileID, units int) Reg {
		granularity := max(1, files[file].LaneUnitCount)
		at := roundUp(usage[file].UnitCount, granularity)
		usage[file].UnitCount = at + roundUp(units, granularity)
		return Reg(at)
	}
	for i := range FileID(len(files)) {
		file, u := &files[i], &usage[i]
		if u.SlotCount > 0 {
			if granularity := max(1, file.LaneUnitCount); a.needsSlotCopies(f, MaxFileCount+i) {
				u.SlotCount = roundUp(u.SlotCount, granularity)
				a.copyLowerer.slotCopyTemps[i] = slotCopyTemps{reg: reserveUnits(i, granularity), tempSlot: Reg(u.SlotCount)}
				u.SlotCount += file.LaneUnitCount + granularity
			}
			u.ReserveBase = reserveUnits(i, file.SpillReserveUnitCount)
			if n := file.SlotsPerHostUnit; n > 0 {
				u.HostBase = reserveUnits(file.SpillHostFile, (u.SlotCount+n-1)/n)
			}
		}
		if fileState := &a.colorer.fileStates[i]; u.UnitCount > file.UnitCount-file.HintOnlyUnitCount {
			a.fileBudgets[i].reservedUnitCount = max(a.fileBudgets[i].reservedUnitCount+1, u.UnitCount-roundUp(fileState.usedUnitCount, max(1, file.LaneUnitCount)))
			fits = false
		}
	}
	return fits
}

// needsSlotCopies reports whether some memory phi has a different slot than one of its operands.
func (a *Allocator) needsSlotCopies(f *Func, slots FileID) bool {
	regs := a.colorer.regs
	for i := range f.Instrs {
		if in := &f.Instrs[i]; in.Op == OpPhi && f.Values[f.getResultValue(in)].File == slots {
			for _, o := range f.Uses(in) {
				if o.IsValue() && regs[o.Value] != regs[f.getResultValue(in)] {
					return true
				}
			}
		}
	}
	return false
}
