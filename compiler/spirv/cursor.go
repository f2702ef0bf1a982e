package spirv

import (
	"fmt"

	"github.com/shaderbench/shaderbench/compiler/ir"
	"github.com/shaderbench/shaderbench/compiler/spirv/spv"
)

// moduleCursor holds a module's words, and the position and budgets that all stages share.
type moduleCursor struct {
	words spv.Binary
	// wordOffset locates the current instruction for error messages. It is 0 if there is none.
	wordOffset    int
	workUnitCount int
	nestingDepth  int
}

func (c *moduleCursor) decodeWords(data []byte) error {
	if len(data) > MaxModuleBytes {
		return fmt.Errorf("module size %d bytes exceeds the limit of %d MiB", len(data), MaxModuleBytes>>20)
	}
	words, err := spv.Decode(data, c.words)
	if err != nil {
		return err
	}
	*c = moduleCursor{words: words}
	if major, minor := words.Version(); major != 1 || minor > 6 {
		return ir.NewUnsupportedError("SPIR-V %d.%d", major, minor)
	}
	return nil
}

// decodeInstruction makes the instruction at a word offset the current one, and returns it with the offset of the next.
func (c *moduleCursor) decodeInstruction(offset int) (op spv.Op, in spv.Operands, next int) {
	c.wordOffset = offset
	return c.words.DecodeInstruction(offset)
}

// getOperands returns the operands of the instruction at a word offset.
func (c *moduleCursor) getOperands(offset int32) spv.Operands {
	_, in, _ := c.words.DecodeInstruction(int(offset))
	return in
}

func (c *moduleCursor) chargeBudget(workUnits int) {
	if c.workUnitCount += workUnits; c.workUnitCount > maxWorkUnitCount {
		c.failBudgetExceeded()
	}
}

func (c *moduleCursor) failBudgetExceeded() {
	panic(parseError{fmt.Errorf("the shader has too many instructions after inlining: its translation exceeds the limit of %d work units", maxWorkUnitCount)})
}

func (c *moduleCursor) incrementDepth() {
	c.nestingDepth++
	checkLimit("depth of nested control flow and calls", uint64(c.nestingDepth), MaxNestingDepth)
}
