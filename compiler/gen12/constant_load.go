package gen12

import (
	"math/bits"

	"github.com/shaderbench/shaderbench/compiler/gen12/abi"
	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/gen12"
	"github.com/shaderbench/shaderbench/compiler/mir"
)

// Read-only memory at a constant offset is pushed if the hardware supports that. The rest is read with block
// loads, each of which covers one aligned window of the buffer.

const (
	windowBytes            = 128
	owordBytes             = 16
	maxConstantWindowCount = 64
	// maxPreloadedRegisterCount limits the windows that are loaded once, in the prologue.
	maxPreloadedRegisterCount = 16
)

type constantWindow struct {
	surface                abi.Surface
	startOffset, endOffset uint32 // the bytes that are read
	blockIndex             int32  // of the first load
	isShared               bool   // read in a loop, or in several blocks
	scope                  mir.Scope
	operand                mir.Operand
}

// resolveConstantAddress returns the surface and offset of a load that can use pushed data or a window.
func (s *selector) resolveConstantAddress(in *ir.Instr) (surface abi.Surface, offset uint32, ok bool) {
	access := in.Access()
	base, ok := s.irFunc.Constant(in.Args[0])
	offset = uint32(base) + access.Offset
	switch access.Space {
	case ir.Push:
		surface.Kind = abi.SurfacePushConstants
	case ir.Constant:
		surface.Kind = abi.SurfaceConstantData
	case ir.Buffer:
		var fixed bool
		surface.Descriptor, fixed = s.resolveDescriptor(in.Args[1])
		ok = ok && fixed && s.isReadOnly(in) && len(s.launch.Surfaces) < abi.MaxSurfaces-reservedSurfaceCount
	default:
		ok = false
	}
	return surface, offset, ok && offset%min(in.Type.Bytes(), 4) == 0 && offset < 1<<31
}

func (s *selector) isReadOnly(in *ir.Instr) bool {
	space := in.Access().Space
	return in.Is(ir.ReadOnly) || space == ir.Push || space == ir.Constant ||
		space == ir.Buffer && s.irFunc.Resource(in.Args[1]).Kind == ir.UniformBuffer
}

func (s *selector) recordConstantLoad(v ir.Value, in *ir.Instr, inLoop bool) {
	surface, offset, ok := s.resolveConstantAddress(in)
	if !ok {
		return
	}
	pushable := surface.Kind == abi.SurfacePushConstants || in.Access().Space == ir.Buffer &&
		s.launch.Stage != ir.Compute && s.irFunc.Resource(in.Args[1]).Kind == ir.UniformBuffer
	end := offset + uint32(in.Components())*in.Type.Bytes()
	for at := offset &^ (owordBytes - 1); at < end; at += owordBytes {
		if pushable {
			s.recordPushCandidate(surface, at)
		}
		w := s.findWindow(surface, at)
		if w == nil && len(s.constantWindows) < maxConstantWindowCount {
			s.constantWindows = append(s.constantWindows, constantWindow{surface: surface, startOffset: at, endOffset: at, blockIndex: s.valueStates[v].blockIndex})
			w = &s.constantWindows[len(s.constantWindows)-1]
		}
		if w != nil {
			w.startOffset, w.endOffset = min(w.startOffset, at), max(w.endOffset, at+owordBytes)
			w.isShared = w.isShared || inLoop || w.blockIndex != s.valueStates[v].blockIndex
		}
	}
}

func (s *selector) findWindow(surface abi.Surface, offset uint32) *constantWindow {
	for i := range s.constantWindows {
		if w := &s.constantWindows[i]; w.startOffset/windowBytes == offset/windowBytes && w.surface == surface {
			return w
		}
	}
	return nil
}

func (s *selector) loadSharedWindows() {
	registerCount := 0
	for i := range s.constantWindows {
		w := &s.constantWindows[i]
		if _, pushed := s.findPushedDword(w.surface, w.endOffset-1); w.isShared && !pushed && !s.minimizePressure && registerCount < maxPreloadedRegisterCount {
			s.loadWindow(w)
			registerCount += int(w.operand.Size) / dwordsPerRegister
		}
	}
}

func (s *selector) loadWindow(w *constantWindow) {
	header := s.emitUnary(isa.Mov, scalarExec.replaceExecSize(dwordsPerRegister), isa.UD, newImmediate(isa.UD, w.startOffset/owordBytes))
	w.operand = s.emitBlockRead(isa.ConstantBlockRead, surfaceBinding{bindingTableIndex: s.internSurface(w.surface)}, header, w.endOffset-w.startOffset, 0)
	w.scope = s.scopes.CurrentScope
}

// emitBlockRead reads at least size bytes from the offset in a header.
func (s *selector) emitBlockRead(kind isa.DataMessage, from surfaceBinding, header mir.Operand, size uint32, reads mir.ImplicitState) mir.Operand {
	bytes := max(owordBytes, 1<<bits.Len32(size-1))
	m := sendMessage{source0: header, control: scalarExec.replaceExecSize(dwordsPerRegister), readStates: reads}
	m.setDataPortTarget(kind, isa.EncodeBlockControl(bytes), from)
	m.descriptor |= isa.HeaderPresent
	dst := s.newUniformRegisters(max(1, bytes/isa.RegisterBytes))
	s.emitSend(&m, dst)
	return dst
}

// trySelectConstantLoad selects a load from pushed data or windows, and reports whether they cover it.
func (s *selector) trySelectConstantLoad(v ir.Value, in *ir.Instr, words []mir.Operand) bool {
	surface, offset, ok := s.resolveConstantAddress(in)
	step := min(in.Type.Bytes(), 4)
	for i := 0; ok && i < len(words); i++ {
		at := offset + uint32(i)*step
		if s.computeReadMask(v)>>(i/countDwords(in.Type))&1 == 0 {
			continue
		}
		if words[i], ok = s.findPushedDword(surface, at); !ok {
			w := s.findWindow(surface, at)
			if ok = w != nil && at >= w.startOffset && at < w.endOffset; !ok {
				break
			}
			if !s.scopes.IsOpen(w.scope) {
				s.loadWindow(w)
			}
			words[i] = extractDword(w.operand, int(at-w.startOffset)/4)
		}
		if at%4 != 0 {
			words[i] = s.emitUnary(isa.Mov, s.computeExecControl(v), isa.UD, extractField(words[i], toUnsignedType(in.Type), int(at%4)))
		}
	}
	return ok
}
