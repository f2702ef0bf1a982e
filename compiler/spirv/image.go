package spirv

import (
	"github.com/shaderbench/shaderbench/compiler/ir"
	"github.com/shaderbench/shaderbench/compiler/spirv/spv"
)

// imageAccess is an image instruction's operands, before they are gathered into Vectors.
type imageAccess struct {
	ir.ImageArgs
	resource              *ir.Resource
	coord, dx, dy, offset []ir.Value
	// gatherOffsets holds the four offsets of a gather, one for each texel.
	gatherOffsets []ir.Value
	flags         ir.Flags
	hasLod        bool
	// isSparse requests the residency code too.
	isSparse bool
}

// emitImageDescriptor returns the descriptor for the two scalars of an image or sampler.
func (tr *translator) emitImageDescriptor(values []ir.Value) (ir.Value, *ir.Resource, ir.Flags) {
	p := tr.getDescriptorVariable(values[0])
	return tr.emitDescriptor(p.variableIndex, values[1]), &tr.Interface.Resources[tr.variables[p.variableIndex].resourceIndex], p.flags & ir.Coherent
}

func (tr *translator) newImageAccess(values []ir.Value, sampled bool) (t imageAccess) {
	if sampled {
		t.Sampler, _, _ = tr.emitImageDescriptor(values[handleScalarCount:])
	}
	t.Image, t.resource, t.flags = tr.emitImageDescriptor(values)
	return t
}

// getValueAs32Bit returns an operand's scalars in 32 bits.
func (tr *translator) getValueAs32Bit(id uint32) []ir.Value {
	values, t := tr.getValue(id), tr.getTypeOf(id)
	if t.scalarType < ir.B8 || len(values) == 0 {
		failMalformed("id %d has type %s, expected integers or floats", id, formatType(t))
	}
	if t.scalarType == ir.B32 {
		return values
	}
	return tr.buildScalars(len(values), func(i int) ir.Value { return tr.convertWidth(values[i], t.numericKind, ir.B32) })
}

// getComponents returns the first count scalars of an operand, in 32 bits.
func (tr *translator) getComponents(id uint32, count int) []ir.Value {
	values := tr.getValueAs32Bit(id)
	if len(values) < count {
		failMalformed("id %d has %d components, expected %d", id, len(values), count)
	}
	return values[:count]
}

func (tr *translator) applyImageOperands(t *imageAccess, operands spv.Operands) {
	if len(operands) == 0 {
		return
	}
	ids := operands.SliceFrom(1)
	axisCount := t.resource.Image.Dim.Axes()
	next := func(count int) []ir.Value {
		values := tr.getComponents(ids.GetWord(0), count)
		ids = ids.SliceFrom(1)
		return values
	}
	for mask := operands.GetWord(0); mask != 0; mask &= mask - 1 {
		switch bit := mask & -mask; bit {
		case spv.ImageOperandsBias, spv.ImageOperandsLod, spv.ImageOperandsSample:
			t.Level, t.hasLod = next(1)[0], bit == spv.ImageOperandsLod
		case spv.ImageOperandsGrad:
			t.dx = next(axisCount)
			t.dy = next(axisCount)
		case spv.ImageOperandsConstOffset, spv.ImageOperandsOffset:
			t.offset = next(axisCount)
		case spv.ImageOperandsConstOffsets, spv.ImageOperandsOffsets:
			t.gatherOffsets = next(8)
		case spv.ImageOperandsMinLod:
			t.MinLod = next(1)[0]
		case spv.ImageOperandsMakeTexelAvailable, spv.ImageOperandsMakeTexelVisible:
			next(1)
		case spv.ImageOperandsNonPrivateTexel, spv.ImageOperandsVolatileTexel:
			t.flags |= ir.Coherent
		}
	}
}

func (vb *valueBuilder) emitOptionalVector(values []ir.Value) ir.Value {
	if len(values) == 0 {
		return ir.None
	}
	return vb.EmitVector(values...)
}

func (vb *valueBuilder) emitImageInstruction(in ir.Instr, t *imageAccess) ir.Value {
	t.Coord, t.DX, t.DY, t.Offset = vb.emitOptionalVector(t.coord), vb.emitOptionalVector(t.dx), vb.emitOptionalVector(t.dy), vb.emitOptionalVector(t.offset)
	if in.Op == ir.ImageLoad || in.Op == ir.ImageStore {
		in.Flags = t.flags
	}
	if t.isSparse {
		in.Count = ir.ResidencyComponent + 1
	}
	return vb.EmitImageOp(in, t.ImageArgs)
}

func (vb *valueBuilder) emitTexelRead(op ir.Op, t *imageAccess) ir.Value {
	return vb.emitImageInstruction(ir.Instr{Op: op, Type: ir.B32, Count: 4}, t)
}

// unpackImageResult converts a tuple to the result type. That of a sparse read is a struct of residency code and texel.
func (tr *translator) unpackImageResult(tuple ir.Value, result *dataType) []ir.Value {
	if result.shape.class == otherClass {
		return tr.concatScalars(tr.wrapScalar(tr.extractResidency(tuple)), tr.unpackImageResult(tuple, tr.getTexelType(result)))
	}
	if result.scalarType == ir.B64 && tr.At(tuple).Op != ir.ImageSize {
		// Every 64-bit format has one channel, which the hardware reads as two 32-bit channels.
		red := tr.EmitBinary(ir.Pack, tr.EmitExtract(tuple, 0), tr.EmitExtract(tuple, 1))
		return tr.concatScalars(tr.wrapScalar(red), tr.buildScalars(min(result.countScalars(), 4)-1, func(i int) ir.Value { return tr.EmitConst(ir.B64, uint64(i/2)) }))
	}
	return tr.buildScalars(min(result.countScalars(), 4), func(i int) ir.Value {
		return tr.convertWidth(tr.EmitExtract(tuple, i), result.numericKind, result.scalarType)
	})
}

// countCoordinates returns how many coordinates address an image, the layer included.
func countCoordinates(image *ir.ImageType, sampled bool) int {
	if image.Arrayed && (sampled || image.Dim != ir.DimCube) {
		return image.Dim.Axes() + 1
	}
	return image.Dim.Axes()
}

// newTexelAccess sets up an access by integer coordinates.
func (tr *translator) newTexelAccess(image []ir.Value, coord uint32, operands spv.Operands) imageAccess {
	t := tr.newImageAccess(image, false)
	tr.applyImageOperands(&t, operands)
	coordinateCount := countCoordinates(&t.resource.Image, false)
	if t.resource.Kind != ir.InputAttachment {
		t.coord = tr.getComponents(coord, coordinateCount)
	} else {
		t.coord = tr.getComponents(coord, 2)
		tr.requireStage(ir.Fragment)
		t.offset = tr.buildScalars(2, func(i int) ir.Value { return tr.EmitConversion(ir.FToS, ir.B32, tr.EmitSystemValue(ir.FragCoord, i)) })
		t.coord = tr.concatScalars(t.coord[:2], tr.wrapScalar(tr.EmitU32(0)))
	}
	t.coord = tr.concatScalars(t.coord[:coordinateCount], nil)
	for i, offset := range t.offset {
		t.coord[i] = tr.EmitBinary(ir.Add, t.coord[i], offset)
	}
	t.offset = nil
	return t
}

func (tr *translator) translateImageWrite(in spv.Operands) {
	tr.checkOperand(in.GetWord(0), anyImage)
	tr.checkOperand(in.GetWord(1), anyInt)
	tr.checkOperand(in.GetWord(2), anyNumber)
	t := tr.newTexelAccess(tr.getValue(in.GetWord(0)), in.GetWord(1), in.SliceFrom(3))
	if t.hasLod {
		failUnsupported("storing to a level of an image")
	}
	data := tr.getValueAs32Bit(in.GetWord(2))
	if tr.getTypeOf(in.GetWord(2)).scalarType == ir.B64 {
		data = tr.emitBitcast(tr.getValue(in.GetWord(2))[:1], ir.B32)
	}
	t.Data = tr.EmitVector(data[:min(4, len(data))]...)
	tr.emitImageInstruction(ir.Instr{Op: ir.ImageStore}, &t)
}

func (tr *translator) translateImage(op spv.Op, in spv.Operands) []ir.Value {
	image, result := tr.getValue(in.GetWord(2)), tr.getType(in.GetWord(0))
	switch op {
	case spv.OpSampledImage:
		return tr.concatScalars(image, tr.getValue(in.GetWord(3)))
	case spv.OpImage:
		return image[:handleScalarCount]
	case spv.OpImageFetch, spv.OpImageRead:
		t := tr.newTexelAccess(image, in.GetWord(3), in.SliceFrom(4))
		t.isSparse = result.kind == typeStruct && t.resource.Image.Dim != ir.DimBuffer
		if kind := t.resource.Kind; kind == ir.StorageImage || kind == ir.StorageTexelBuffer {
			return tr.unpackImageResult(tr.emitTexelRead(ir.ImageLoad, &t), result)
		}
		if t.resource.Image.Dim != ir.DimBuffer {
			t.Level = tr.getValueOrZero(t.Level)
		}
		return tr.unpackImageResult(tr.emitTexelRead(ir.Fetch, &t), result)
	case spv.OpFragmentMaskFetchAMD:
		// Images are not compressed, so the fragment mask is the identity mapping.
		return tr.wrapScalar(tr.EmitU32(0x76543210))
	case spv.OpFragmentFetchAMD:
		t := tr.newTexelAccess(image, in.GetWord(3), nil)
		t.Level = tr.getValueAs32Bit(in.GetWord(4))[0]
		return tr.unpackImageResult(tr.emitTexelRead(ir.Fetch, &t), result)
	case spv.OpImageQuerySizeLod:
		return tr.unpackImageResult(tr.emitImageSize(tr.newImageAccess(image, false).Image, tr.getValueAs32Bit(in.GetWord(3))[0]), result)
	case spv.OpImageQuerySize:
		return tr.unpackImageResult(tr.emitImageSize(tr.newImageAccess(image, false).Image, tr.EmitU32(0)), result)
	case spv.OpImageQueryLevels, spv.OpImageQuerySamples:
		return tr.wrapScalar(tr.convertWidth(tr.EmitExtract(tr.emitImageSize(tr.newImageAccess(image, false).Image, tr.EmitU32(0)), 3), result.numericKind, result.scalarType))
	case spv.OpImageQueryLod:
		tr.requireQuads()
		t := tr.newImageAccess(image, true)
		t.coord = tr.getComponents(in.GetWord(3), t.resource.Image.Dim.Axes())
		return tr.unpackImageResult(tr.emitImageInstruction(ir.Instr{Op: ir.QueryLod, Type: ir.B32, Count: 2}, &t), result)

	}
	return tr.translateSample(op, in)
}

func (vb *valueBuilder) emitImageSize(image, level ir.Value) ir.Value {
	return vb.EmitImageOp(ir.Instr{Op: ir.ImageSize, Type: ir.B32, Count: 4}, ir.ImageArgs{Image: image, Level: level})
}

func (tr *translator) translateSample(op spv.Op, in spv.Operands) []ir.Value {
	// The eight sampling opcodes are numbered by these bits.
	const dref, projective = 2, 4
	form, gathers := op-spv.OpImageSampleImplicitLod, op >= spv.OpImageGather
	t, result, operands := tr.newImageAccess(tr.getValue(in.GetWord(2)), true), tr.getType(in.GetWord(0)), in.SliceFrom(4)
	image := &t.resource.Image
	if image.Multisampled || image.Dim == ir.DimBuffer || t.resource.Kind == ir.StorageImage || t.resource.Kind == ir.InputAttachment {
		failMalformed("image %d is multisampled, a texel buffer, a storage image or an input attachment, and cannot be sampled", in.GetWord(2))
	}
	n, isProjective := countCoordinates(image, true), !gathers && form&projective != 0
	componentCount := n
	if isProjective {
		componentCount++
	}
	t.coord, t.isSparse = tr.getComponents(in.GetWord(3), componentCount), result.kind == typeStruct
	gather := ir.Instr{Op: ir.Gather, Type: ir.B32, Count: 4}
	if op == spv.OpImageGather {
		gather.Imm, operands = ir.EncodeComponentImm(ir.Slot(0), int(tr.getLiteral(operands.GetWord(0))%4)), operands.SliceFrom(1)
	} else if op == spv.OpImageDrefGather || form&dref != 0 {
		t.Compare, operands, image.Compared = tr.getValueAs32Bit(operands.GetWord(0))[0], operands.SliceFrom(1), true
		if !tr.IsUnreachable() {
			tr.Resource(t.Sampler).Image.Compared = true
		}
	}
	tr.applyImageOperands(&t, operands)
	if isProjective {
		coord := t.coord
		t.coord = tr.buildScalars(n, func(i int) ir.Value { return tr.EmitBinary(ir.FDiv, coord[i], coord[n]) })
		if t.Compare != ir.None {
			t.Compare = tr.EmitBinary(ir.FDiv, t.Compare, coord[n])
		}
	}
	t.coord = t.coord[:n]
	switch {
	case gathers && t.Level != ir.None:
		failUnsupported("gathering with a bias or level")
	case gathers && t.gatherOffsets != nil:
		return tr.unpackImageResult(tr.emitGatherWithOffsets(gather, &t), result)
	case gathers:
		return tr.unpackImageResult(tr.emitImageInstruction(gather, &t), result)
	case t.dx != nil && image.Dim == ir.DimCube:
		tr.lowerCubeGradients(&t)
	case t.dx != nil:
		return tr.unpackImageResult(tr.emitTexelRead(ir.SampleGrad, &t), result)
	case !t.hasLod:
		tr.requireQuads()
		return tr.unpackImageResult(tr.emitTexelRead(ir.Sample, &t), result)
	}
	if t.MinLod != ir.None {
		t.Level, t.MinLod = tr.EmitBinary(ir.FMax, t.Level, t.MinLod), ir.None
	}
	return tr.unpackImageResult(tr.emitTexelRead(ir.SampleLod, &t), result)
}

// emitGatherWithOffsets gathers with an offset for each texel.
func (vb *valueBuilder) emitGatherWithOffsets(gather ir.Instr, t *imageAccess) ir.Value {
	nonResident := ir.None
	texels := vb.buildScalars(4, func(i int) ir.Value {
		t.offset = t.gatherOffsets[2*i : 2*i+2]
		tuple := vb.emitImageInstruction(gather, t)
		if t.isSparse {
			nonResident = vb.EmitBinary(ir.Or, vb.extractResidency(tuple), vb.getValueOrZero(nonResident))
		}
		return vb.EmitExtract(tuple, 3)
	})
	return vb.EmitVector(vb.concatScalars(texels, vb.wrapScalar(vb.getValueOrZero(nonResident)))...)
}

// translateSparseImage translates a sparse read as the corresponding non-sparse opcode.
func (tr *translator) translateSparseImage(op spv.Op, in spv.Operands) []ir.Value {
	switch op {
	case spv.OpImageSparseTexelsResident:
		return tr.wrapScalar(tr.emitEqualsConst(tr.getScalar(in.GetWord(2)), 0))
	case spv.OpImageSparseRead:
		return tr.translateImage(spv.OpImageRead, in)
	}
	return tr.translateImage(op-spv.OpImageSparseSampleImplicitLod+spv.OpImageSampleImplicitLod, in)
}

func (tr *translator) getTexelType(sparse *dataType) *dataType {
	typeID := tr.getMember(sparse, 1).typeID
	tr.checkType(typeID, anyNumber)
	return tr.getType(typeID)
}

func (vb *valueBuilder) extractResidency(tuple ir.Value) ir.Value {
	if vb.At(tuple).Count <= ir.ResidencyComponent {
		return vb.EmitU32(0)
	}
	return vb.EmitExtract(tuple, ir.ResidencyComponent)
}

// newMajorAxisSelector returns a function that selects x, y or z by the major axis of a direction.
func (vb *valueBuilder) newMajorAxisSelector(direction []ir.Value) func(x, y, z ir.Value) ir.Value {
	size := func(i int) ir.Value { return vb.EmitUnary(ir.FAbs, direction[i]) }
	onZ, onY := vb.EmitBinary(ir.FLe, vb.EmitBinary(ir.FMax, size(0), size(1)), size(2)), vb.EmitBinary(ir.FLe, size(0), size(1))
	return func(x, y, z ir.Value) ir.Value { return vb.emitSelect(onZ, z, vb.emitSelect(onY, y, x)) }
}

// lowerCubeGradients replaces the gradients of a cube sample by an explicit level of detail.
func (vb *valueBuilder) lowerCubeGradients(t *imageAccess) {
	selectByAxis := vb.newMajorAxisSelector(t.coord)
	// rotateAxes puts the major axis last.
	rotateAxes := func(v []ir.Value) []ir.Value {
		return vb.buildScalars(3, func(i int) ir.Value { return selectByAxis(v[(i+1)%3], v[(i+2)%3], v[i]) })
	}
	direction := rotateAxes(t.coord)
	inverse := vb.EmitUnary(ir.FRcp, direction[2])
	computeSquaredGradient := func(gradient []ir.Value) ir.Value {
		g := rotateAxes(gradient)
		along := vb.emitFMul(g[2], inverse)
		step := vb.buildScalars(2, func(i int) ir.Value { return vb.emitFMul(vb.emitFSub(g[i], vb.emitFMul(direction[i], along)), inverse) })
		return vb.emitDot(step, step)
	}
	// A face spans -1 to 1.
	texels := vb.emitFMulConst(vb.EmitConversion(ir.UToF, ir.B32, vb.EmitExtract(vb.emitImageSize(t.Image, vb.EmitU32(0)), 0)), 0.5)
	maxSquaredGradient := vb.EmitBinary(ir.FMax, computeSquaredGradient(t.dx), computeSquaredGradient(t.dy))
	t.Level, t.dx, t.dy = vb.emitFMulConst(vb.EmitUnary(ir.FLog2, vb.emitFMul(maxSquaredGradient, vb.emitFMul(texels, texels))), 0.5), nil, nil
}
