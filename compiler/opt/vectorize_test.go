package opt

import (
	"slices"
	"testing"

	"github.com/shaderbench/shaderbench/compiler/ir"
)

func TestLoadsAreUnclobberedUntilAWriteMayPrecedeThem(t *testing.T) {
	const load = "%x = load 0, %buffer space=buffer align=16\noutput %x\n"
	for text, expected := range map[string]bool{
		load: true,
		"store 0, %buffer, %id space=buffer offset=16 align=16\n" + load:          true,
		"store %id, %buffer, %id space=buffer align=4\n" + load:                   false,
		"barrier kind=5\n" + load:                                                 false,
		"loop\n" + load + "store 0, %buffer, %id space=buffer align=4\nendloop\n": false,
	} {
		f, err := ir.Parse("%buffer = descriptor 0\n%id = system value=localid\n" + text)
		if err != nil {
			t.Fatal(err)
		}
		o := Optimizer{Features: TargetFeatures{HasScalarALU: true}}
		f.Interface.Stage, f.Interface.WorkgroupSize = ir.Compute, [3]uint32{64, 1, 1}
		f = o.MergeAccesses(f)
		if got := slices.ContainsFunc(f.Instrs, func(in ir.Instr) bool { return in.Op == ir.Load && in.Is(ir.Unclobbered) }); got != expected {
			t.Errorf("Unclobbered is %v, expected %v in\n%s", got, expected, f)
		}
	}
}
