package amdgpu

import (
	"strings"
	"testing"

	"github.com/shaderbench/shaderbench/bench/sim"
	"github.com/shaderbench/shaderbench/compiler/ir"
)

func TestWorkgroupExceedingResidencyLimitsIsRejected(t *testing.T) {
	for _, wave := range []int{32, 64} {
		p := Program{Code: assemble(t, wave, "s_endpgm")[0], Launch: newLaunch(ir.Compute, wave)}
		p.WorkgroupSize, p.VGPRs, p.SharedVGPRs = [3]uint32{1024, 1, 1}, 64, 0
		if _, err := New(p, sim.Options{}); err != nil {
			t.Errorf("wave%d with 64 VGPRs: %v", wave, err)
		}
		p.VGPRs++
		if _, err := New(p, sim.Options{}); err == nil || !strings.Contains(err.Error(), "exceed the limit of 64") {
			t.Errorf("wave%d with 65 VGPRs: the error is %v, expected the register limit", wave, err)
		}
	}
}
