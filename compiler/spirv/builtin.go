package spirv

import (
	"github.com/shaderbench/shaderbench/compiler/ir"
	"github.com/shaderbench/shaderbench/compiler/spirv/spv"
)

type systemValue struct {
	builtin        ir.Builtin
	stage          ir.Stage
	componentCount uint32
}

var systemValues = map[uint32]systemValue{
	spv.BuiltInFragCoord:            {ir.FragCoord, ir.Fragment, 4},
	spv.BuiltInFrontFacing:          {ir.FrontFacing, ir.Fragment, 1},
	spv.BuiltInNumWorkgroups:        {ir.GroupCount, ir.Compute, 3},
	spv.BuiltInWorkgroupID:          {ir.GroupID, ir.Compute, 3},
	spv.BuiltInLocalInvocationIndex: {ir.LocalIndex, ir.Compute, 1},
	spv.BuiltInSubgroupID:           {ir.SubgroupID, ir.Compute, 1},
	spv.BuiltInVertexIndex:          {ir.VertexIndex, ir.Vertex, 1},
	spv.BuiltInInstanceIndex:        {ir.InstanceIndex, ir.Vertex, 1},
	spv.BuiltInBaseVertex:           {ir.BaseVertex, ir.Vertex, 1},
	spv.BuiltInBaseInstance:         {ir.BaseInstance, ir.Vertex, 1},
	spv.BuiltInDrawIndex:            {ir.DrawIndex, ir.Vertex, 1},
}

// vectorBuiltinSizes holds the component counts of the vector built-ins that emitBuiltin computes.
var vectorBuiltinSizes = map[uint32]int{
	spv.BuiltInGlobalInvocationID: 3, spv.BuiltInLocalInvocationID: 3, spv.BuiltInWorkgroupSize: 3,
	spv.BuiltInBaryCoordKHR: 3, spv.BuiltInBaryCoordNoPerspKHR: 3, spv.BuiltInSubgroupEqMask: 4,
	spv.BuiltInSubgroupGeMask: 4, spv.BuiltInSubgroupGtMask: 4, spv.BuiltInSubgroupLeMask: 4, spv.BuiltInSubgroupLtMask: 4,
}

var builtinSlots = map[uint32]ir.Slot{
	spv.BuiltInPosition: ir.SlotPosition, spv.BuiltInPointSize: ir.SlotPointSize, spv.BuiltInLayer: ir.SlotLayer,
	spv.BuiltInViewportIndex: ir.SlotViewport, spv.BuiltInPrimitiveID: ir.SlotPrimitiveID, spv.BuiltInPointCoord: ir.SlotPointCoord,
	spv.BuiltInFragDepth: ir.SlotDepth, spv.BuiltInFragStencilRefEXT: ir.SlotStencil, spv.BuiltInSampleMask: ir.SlotSampleMask,
}

// assignBuiltinComponent returns the varying component (4*slot + component) of a built-in, or false if it is not exported.
func (tr *translator) assignBuiltinComponent(l *varyingScalar) (uint32, bool) {
	const maxDistances = 8
	switch slot, ok := builtinSlots[l.builtin]; {
	case l.builtin == spv.BuiltInPrimitiveShadingRateKHR, l.builtin == spv.BuiltInSampleMask && l.componentIndex > 0:
		return 0, false
	case l.typ == ir.B64:
		tr.failUnimplemented("64-bit built-in", l.builtin)
	case ok && l.componentIndex < 4:
		return uint32(slot)*4 + l.componentIndex, true
	case l.builtin != spv.BuiltInClipDistance && l.builtin != spv.BuiltInCullDistance:
		tr.failUnimplemented("built-in", l.builtin)
	}
	position := l.componentIndex
	tr.chargeBudget(len(tr.varyingScalars) / 8)
	for _, other := range tr.varyingScalars {
		if l.builtin == spv.BuiltInCullDistance && other.isBuiltin && other.builtin == spv.BuiltInClipDistance && other.isUsed {
			position = max(position, l.componentIndex+other.componentIndex+1)
		}
	}
	if position >= maxDistances {
		failUnsupported("more than %d clip and cull distances", maxDistances)
	}
	count := &tr.Interface.ClipDistances
	if l.builtin == spv.BuiltInCullDistance {
		count = &tr.Interface.CullDistances
	}
	*count = max(*count, uint8(l.componentIndex+1))
	return uint32(ir.SlotClip0)*4 + position, true
}

func (tr *translator) readBuiltin(l *varyingScalar) ir.Value {
	v := tr.emitBuiltin(l, int(l.componentIndex))
	if l.typ == ir.Bool || tr.TypeOf(v) == ir.Bool {
		return v
	}
	return tr.convertWidth(v, l.numericKind, l.typ)
}

// emitBuiltin assumes a pipeline with one sample, one view, one device, the full
// shading rate, and no conservative rasterization.
func (tr *translator) emitBuiltin(l *varyingScalar, component int) ir.Value {
	if count, ok := vectorBuiltinSizes[l.builtin]; ok && component >= count {
		failMalformed("variable %d has more than the %d components of BuiltIn %d", l.variableID, count, l.builtin)
	}
	size := &tr.Interface.WorkgroupSize
	switch l.builtin {
	case spv.BuiltInGlobalInvocationID:
		tr.requireStage(ir.Compute)
		return tr.EmitBinary(ir.Add, tr.emitMulConst(tr.EmitSystemValue(ir.GroupID, component), size[component]), tr.emitLocalID(component))
	case spv.BuiltInLocalInvocationID:
		tr.requireStage(ir.Compute)
		return tr.emitLocalID(component)
	case spv.BuiltInLocalInvocationIndex:
		if tr.entryPoint.derivativeGroupMode == spv.ExecutionModeDerivativeGroupQuadsKHR {
			row := tr.EmitBinary(ir.Add, tr.emitMulConst(tr.emitLocalID(2), size[1]), tr.emitLocalID(1))
			return tr.EmitBinary(ir.Add, tr.emitMulConst(row, size[0]), tr.emitLocalID(0))
		}
	case spv.BuiltInWorkgroupSize:
		return tr.EmitU32(size[component])
	case spv.BuiltInSubgroupSize:
		return tr.EmitU32(uint32(tr.Width))
	case spv.BuiltInNumSubgroups:
		return tr.EmitU32(alignUp(tr.Interface.Invocations(), uint32(tr.Width)) / uint32(tr.Width))
	case spv.BuiltInSubgroupLocalInvocationID:
		return tr.emitLaneID()
	case spv.BuiltInSubgroupEqMask, spv.BuiltInSubgroupGeMask, spv.BuiltInSubgroupGtMask, spv.BuiltInSubgroupLeMask, spv.BuiltInSubgroupLtMask:
		if l.typ == ir.B64 {
			return tr.EmitConversion(ir.UConvert, ir.B64, tr.emitLaneMask(l.builtin))
		}
		return tr.expandBallot(tr.emitLaneMask(l.builtin))[component]
	case spv.BuiltInSampleID, spv.BuiltInViewIndex, spv.BuiltInDeviceIndex, spv.BuiltInShadingRateKHR:
		return tr.EmitU32(0)
	case spv.BuiltInFullyCoveredEXT:
		return tr.EmitBool(false)
	case spv.BuiltInSamplePosition:
		return tr.EmitFloat(ir.B32, 0.5)
	case spv.BuiltInHelperInvocation:
		return tr.emitIsHelper()
	case spv.BuiltInSampleMask:
		return tr.EmitTernary(ir.Select, tr.emitIsHelper(), tr.EmitU32(0), tr.EmitU32(uint32(max(0, 1-component))))
	case spv.BuiltInBaryCoordKHR, spv.BuiltInBaryCoordNoPerspKHR:
		mode := ir.Smooth + ir.Interpolation(l.builtin-spv.BuiltInBaryCoordKHR)
		i, j := tr.emitBarycentric(mode, 0, nil), tr.emitBarycentric(mode, 1, nil)
		return [...]ir.Value{tr.emitFSub(tr.emitFSub(tr.EmitFloat(ir.B32, 1), i), j), i, j}[component]
	case spv.BuiltInBaryCoordNoPerspAMD, spv.BuiltInBaryCoordNoPerspCentroidAMD, spv.BuiltInBaryCoordNoPerspSampleAMD:
		return tr.emitBarycentric(ir.Linear, component%2, nil)
	case spv.BuiltInBaryCoordSmoothAMD, spv.BuiltInBaryCoordSmoothCentroidAMD, spv.BuiltInBaryCoordSmoothSampleAMD:
		return tr.emitBarycentric(ir.Smooth, component%2, nil)
	case spv.BuiltInBaryCoordPullModelAMD:
		tr.requireStage(ir.Fragment)
		if component == 0 {
			return tr.EmitSystemValue(ir.FragCoord, 3)
		}
		return tr.emitFMul(tr.emitBarycentric(ir.Smooth, (component-1)%2, nil), tr.EmitSystemValue(ir.FragCoord, 3))
	}
	if system, ok := systemValues[l.builtin]; ok && l.componentIndex < system.componentCount {
		tr.requireStage(system.stage)
		return tr.EmitSystemValue(system.builtin, component)
	}
	position, _ := tr.assignBuiltinComponent(l)
	tr.requireStage(ir.Fragment)
	l.isUsed = true
	return tr.readVarying(l, position, nil)
}

// emitLocalID maps every four lanes to a 2x2 quad under DerivativeGroupQuadsKHR.
func (tr *translator) emitLocalID(axis int) ir.Value {
	if axis == 2 || tr.entryPoint.derivativeGroupMode != spv.ExecutionModeDerivativeGroupQuadsKHR {
		return tr.EmitSystemValue(ir.LocalID, axis)
	}
	size, index := tr.Interface.WorkgroupSize, tr.EmitSystemValue(ir.LocalIndex, 0)
	quad := tr.EmitBinary(ir.UShr, index, tr.EmitU32(2))
	if axis == 1 {
		quad = tr.EmitBinary(ir.UDiv, quad, tr.EmitU32(size[0]/2))
	}
	corner := tr.emitMulConst(tr.EmitBinary(ir.URem, quad, tr.EmitU32(size[axis]/2)), 2)
	return tr.EmitBinary(ir.Add, corner, tr.EmitTernary(ir.UBitExtract, index, tr.EmitU32(uint32(axis)), tr.EmitU32(1)))
}

func (tr *translator) emitIsHelper() ir.Value {
	tr.requireStage(ir.Fragment)
	return tr.Emit(ir.Instr{Op: ir.IsHelper, Type: ir.Bool})
}

func (vb *valueBuilder) emitLaneMask(builtin uint32) ir.Value {
	t := vb.BallotType()
	shiftByLane := func(bits uint64) ir.Value { return vb.EmitBinary(ir.Shl, vb.EmitConst(t, bits), vb.emitLaneID()) }
	const all, allButOne = ^uint64(0), ^uint64(1)
	switch builtin {
	case spv.BuiltInSubgroupEqMask:
		return shiftByLane(1)
	case spv.BuiltInSubgroupGeMask:
		return vb.maskToSubgroup(shiftByLane(all))
	case spv.BuiltInSubgroupGtMask:
		return vb.maskToSubgroup(shiftByLane(allButOne))
	case spv.BuiltInSubgroupLeMask:
		return vb.EmitUnary(ir.Not, shiftByLane(allButOne))
	}
	return vb.EmitUnary(ir.Not, shiftByLane(all))
}
