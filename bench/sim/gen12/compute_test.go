package gen12

import (
	"math"
	"testing"

	"github.com/shaderbench/shaderbench/bench/sim"
)

const (
	ifElseProgram = `cmp (16|M0) (lt)f0.0 null<1>:ud r4.0<8;8,1>:ud 5:ud
		(f0.0) if (16|M0) OTHER JOIN
		mov (16|M0) r10.0<1>:ud 7:ud
		else (16|M0) JOIN JOIN
		OTHER: add (16|M0) r10.0<1>:ud r4.0<8;8,1>:ud 100:ud
		JOIN: endif (16|M0) AFTER
		AFTER:`

	// oddCountProgram counts the odd numbers from 1 to the local index plus one, skipping the even ones with cont.
	oddCountProgram = `mov (16|M0) r10.0<1>:ud 0:ud
		mov (16|M0) r12.0<1>:ud 0:ud
		TOP: cmp (16|M0) (gt)f0.0 null<1>:ud r12.0<8;8,1>:ud r4.0<8;8,1>:ud {@1}
		(f0.0) break (16|M0) LATCH LATCH
		add (16|M0) r12.0<1>:ud r12.0<8;8,1>:ud 1:ud
		and (16|M0) (eq)f0.0 null<1>:ud r12.0<8;8,1>:ud 1:ud {@1}
		(f0.0) cont (16|M0) LATCH LATCH
		add (16|M0) r10.0<1>:ud r10.0<8;8,1>:ud 1:ud {@4}
		cmp (16|M0) (gt)f0.0 null<1>:ud r12.0<8;8,1>:ud r4.0<8;8,1>:ud
		(f0.0) break (16|M0) LATCH LATCH
		LATCH: while (16|M0) TOP`

	haltProgram = `mov (16|M0) r10.0<1>:ud 1:ud
		cmp (16|M0) (ge)f1.0 null<1>:ud r4.0<8;8,1>:ud 9:ud
		(f1.0) halt (16|M0) LAST END
		mov (16|M0) r10.0<1>:ud 2:ud
		LAST: halt (16|M0) END END
		END:`

	loadAddProgram = `send.dc1 (16|M0) r12 r6 null 0x0 0x04205E00 {$1}
		add (16|M0) r10.0<1>:ud r12.0<8;8,1>:ud 1:ud {$1.dst}`

	// barrierProgram passes values through shared memory.
	barrierProgram = `send.dc1 (16|M0) null r6 r4 0x80 0x04025EFE {$1}
		(W) mov (8|M0) r20.0<1>:ud 0:ud
		(W) and (1|M0) r20.2<1>:ud r0.2<0;1,0>:ud 0x7F000000:ud
		(W) send.gtwy (1|M0) null r20 null 0x0 0x02000004 {@1,$2}
		sync.bar null
		add (16|M0) r12.0<1>:d -r6.0<8;8,1>:d 108:d
		send.dc1 (16|M0) r10 r12 null 0x0 0x04205EFE {@1,$3}
		sync.allwr null`

	shuffleProgram = `xor (16|M0) r12.0<1>:uw r2.0<16;16,1>:uw 1:uw
		shl (16|M0) r12.0<1>:uw r12.0<16;16,1>:uw 2:uw {@1}
		mul (16|M0) r14.0<1>:ud r4.0<8;8,1>:ud 3:uw
		(W) add (16|M0) a0.0<1>:uw r12.0<16;16,1>:uw 448:uw {@2}
		mov (16|M0) r10.0<1>:ud r[a0.0]<1,0>:ud {@1}`

	spillProgram = `(W) send.dc0 (16|M0) null r0 r4 0x80 0x020F1003 {$1}
		(W) send.dc0 (16|M0) r10 r0 null 0x0 0x022D1003 {$2}
		sync.nop null {$2.dst}`

	indirectDescriptorProgram = `(W) mov (1|M0) a0.0<1>:ud 0x04205E00:ud
		send.dc1 (16|M0) r10 r6 null 0x0 a0.0 {@1,$1}
		sync.nop null {$1.dst}`
)

func TestProgramsComputeExpectedValues(t *testing.T) {
	for name, c := range map[string]struct {
		body     string
		expected func(i uint32) uint32
	}{
		"if and else":      {ifElseProgram, func(i uint32) uint32 { return 7 + (i+93)*boolToBit(i >= 5) }},
		"break and cont":   {oddCountProgram, func(i uint32) uint32 { return i/2 + 1 }},
		"halt":             {haltProgram, func(i uint32) uint32 { return 1 + boolToBit(i < 9) }},
		"load":             {loadAddProgram, func(i uint32) uint32 { return 1001 + i }},
		"barrier":          {barrierProgram, func(i uint32) uint32 { return 27 - i }},
		"indirect":         {shuffleProgram, func(i uint32) uint32 { return 3 * (i ^ 1) }},
		"spill":            {spillProgram, func(i uint32) uint32 { return i }},
		"descriptor in a0": {indirectDescriptorProgram, func(i uint32) uint32 { return 1000 + i }},
		"high product": {`add (16|M0) r12.0<1>:d r4.0<8;8,1>:d -9:d
			mul (8|M0) acc0.0<1>:d r12.0<8;8,1>:d 0x5678:uw {@1}
			mach (8|M0) r10.0<1>:d r12.0<8;8,1>:d 0x92345678:d {AccWrEn}
			mul (8|M8) acc0.0<1>:d r13.0<8;8,1>:d 0x5678:uw
			mach (8|M8) r11.0<1>:d r13.0<8;8,1>:d 0x92345678:d {AccWrEn}`,
			func(i uint32) uint32 { return uint32((int64(i) - 9) * (0x92345678 - 1<<32) >> 32) }},
		"dword product": {`add (16|M0) r12.0<1>:ud r4.0<8;8,1>:ud 0x87654321:ud
			mul (16|M0) r10.0<1>:ud r12.0<8;8,1>:ud 0x352D:uw {@1}
			mul (16|M0) r14.0<1>:ud r12.0<8;8,1>:ud 0x7FEB:uw
			add (16|M0) r10.1<2>:uw r10.1<16;8,2>:uw r14.0<16;8,2>:uw {@1}`, func(i uint32) uint32 { return (i + 0x87654321) * 0x7feb352d }},
		"negated minimum dword": {`shl (16|M0) r12.0<1>:d r4.0<8;8,1>:d 28:ud
			asr (16|M0) r10.0<1>:d -r12.0<8;8,1>:d 28:ud {@1}`, func(i uint32) uint32 { return uint32(-int32(i<<28) >> 28) }},
		"negated minimum word": {`shl (16|M0) r12.0<1>:d r4.0<8;8,1>:d 12:ud
			add (16|M0) r10.0<1>:d r4.0<8;8,1>:d -r12.0<16;8,2>:w {@1}`, func(i uint32) uint32 { return i + uint32(-int16(i<<12)) }},
		"magnitude of minimum byte": {`shl (16|M0) r12.0<1>:d r4.0<8;8,1>:d 4:ud
			mov (16|M0) r10.0<1>:d (abs)r12.0<32;8,4>:b {@1}`, func(i uint32) uint32 { return uint32(max(int8(i<<4), -int8(i<<4))) }},
		"write with no channel enabled": {`send.dc1 (16|M0) r10 r6 null 0x0 0x04205E00 {$1}
			halt (16|M0) IDLE END
			IDLE: mov (16|M0) r10.0<1>:ud 0:ud
			halt (16|M0) END END
			END: sync.allwr null`, func(i uint32) uint32 { return 1000 + i }},
		"or that absorbs poison": {`mov (16|M0) r12.0<1>:d -1:d
			or (16|M0) r10.0<1>:ud r40.0<8;8,1>:ud r12.0<8;8,1>:ud {@1}`, func(uint32) uint32 { return math.MaxUint32 }},
		"floats": {`mov (16|M0) r12.0<1>:f r4.0<8;8,1>:ud
			math.sqt (16|M0) r14.0<1>:f r12.0<8;8,1>:f {@1,$1}
			rndd (16|M0) r14.0<1>:f -r14.0<8;8,1>:f {$1.dst}
			mad (16|M0) r10.0<1>:f r12.0<8;1>:f r14.0<8;1>:f r12.0<1>:f {@1}`,
			func(i uint32) uint32 {
				x := float64(i)
				return math.Float32bits(float32(x + math.Floor(-math.Sqrt(x))*x))
			}},
		"ballot": {`(W) mov (1|M0) f0.1<1>:uw 0:uw
			and (16|M0) (ne)f0.1 null<1>:ud r4.0<8;8,1>:ud 2:ud
			mov (16|M0) r10.0<1>:ud f0.1<0;1,0>:uw`, func(i uint32) uint32 { return 0xcccc >> (i / 16 * 4) }},
		"atomic": {`mov (16|M0) r12.0<1>:ud 200:ud
			send.dc1 (16|M0) r10 r12 null 0x0 0x0420A500 {@1,$1}
			sync.nop null {$1.dst}`, func(i uint32) uint32 { return 1050 + i }},
		"bytes": {`add (16|M0) r12.0<1>:ud r4.0<8;8,1>:ud 244:ud
			send.dc0 (16|M0) r14 r12 null 0x0 0x04210100 {@1,$1}
			mov (16|M0) r10.0<1>:ud r14.0<32;8,4>:ub {$1.dst}`,
			func(i uint32) uint32 { return (1061 + i/4) >> (i % 4 * 8) & 0xff * boolToBit(i < 12) }},
	} {
		got, _, err := runCompute(t, wrapComputeShader(c.body))
		for i := range uint32(invocationCount) {
			if err != nil || got[i] != c.expected(i) {
				t.Errorf("%s: invocation %d stored %#x, expected %#x; error %v", name, i, got[i], c.expected(i), err)
				break
			}
		}
	}
}

func TestInjectedComputeFaultsAreDetected(t *testing.T) {
	const copyIndex = "mov (16|M0) r10.0<1>:ud r6.0<8;8,1>:ud"
	for name, c := range map[string]struct {
		body, original, replacement string
		expected                    sim.FaultKind
	}{
		"no token wait":         {loadAddProgram, "{$1.dst}", "", sim.MissingWait},
		"wait for sources only": {loadAddProgram, "$1.dst", "$1.src", sim.MissingWait},
		"wrong token":           {loadAddProgram, "$1.dst", "$2.dst", sim.MissingWait},
		"source overwritten":    {loadAddProgram, "{$1}", "{$1}\nmov (16|M0) r6.0<1>:ud 0:ud", sim.MissingWait},
		"no distance":           {oddCountProgram, "1:ud {@1}", "1:ud", sim.MissingWait},
		"distance too long":     {shuffleProgram, "{@2}", "{@3}", sim.MissingWait},
		"address not awaited":   {shuffleProgram, "<1,0>:ud {@1}", "<1,0>:ud {@2}", sim.MissingWait},
		"wait missed on a back edge": {oddCountProgram, "LATCH: while", "send.dc1 (16|M0) r12 r6 null 0x0 0x04205E00 {@1,$1}\nLATCH: while",
			sim.MissingWait},
		"one arm writes":                  {ifElseProgram, "mov (16|M0) r10.0", "mov (16|M0) r20.0", sim.UninitializedRead},
		"or of poison":                    {copyIndex, copyIndex, "or (16|M0) r10.0<1>:ud r40.0<8;8,1>:ud r6.0<8;8,1>:ud", sim.UninitializedRead},
		"unwritten flag":                  {ifElseProgram, "(f0.0) if", "(f0.1) if", sim.UninitializedRead},
		"wrong spill slot":                {spillProgram, "0x022D1003", "0x022D1005", sim.UninitializedRead},
		"no final halt":                   {haltProgram, "LAST: halt (16|M0) END END", "LAST:", sim.InvalidControlFlow},
		"no barrier message":              {barrierProgram, "(W) send.gtwy", "// ", sim.InvalidControlFlow},
		"wrong barrier":                   {barrierProgram, "0x7F000000", "0x0F000000", sim.InvalidAccess},
		"no such surface":                 {loadAddProgram, "0x04205E00", "0x04205E01", sim.InvalidAccess},
		"response too short":              {loadAddProgram, "0x04205E00", "0x04105E00", sim.IllegalInstruction},
		"infinite loop":                   {"TOP: nop\nwhile (16|M0) TOP", "", "", sim.StepLimitExceeded},
		"64 bits":                         {copyIndex, copyIndex, "mov (4|M0) r10.0<1>:uq r4.0<4;4,1>:uq", sim.IllegalInstruction},
		"dword product":                   {shuffleProgram, "3:uw", "3:ud", sim.IllegalInstruction},
		"three registers":                 {copyIndex, "r6.0<8;8,1>", "r4.4<4;4,1>", sim.IllegalInstruction},
		"row crosses a register boundary": {copyIndex, "r6.0<8;8,1>", "r6.0<16;16,1>", sim.IllegalInstruction},
		"packed narrowing":                {copyIndex, "r10.0<1>:ud", "r10.0<1>:uw", sim.IllegalInstruction},
		"destination overlaps source":     {copyIndex, "r6.0<8;8,1>", "r10.0<0;1,0>", sim.Hazard},
		"EOT source below r112":           {copyIndex, "null r127", "null r100", sim.IllegalInstruction},
		"fused NoMask send": {ifElseProgram, "else (16|M0)",
			"(W) mov (1|M0) a0.0<1>:ud 0x04205E00:ud\n(W) send.dc1 (16|M0) r20 r6 null 0x0 a0.0 {@1,$1}\nelse (16|M0)", sim.EmptyExecMask},
	} {
		if _, _, err := runCompute(t, injectFault(t, wrapComputeShader(c.body), c.original, c.replacement)); sim.ExtractFaultKind(err) != c.expected {
			t.Errorf("%s: got %v, expected %v", name, err, c.expected)
		}
	}
}

// These miscompiles violate no hardware restriction, so they must change the results.
func TestInjectedMiscompilesChangeResults(t *testing.T) {
	for name, c := range map[string]struct{ body, original, replacement string }{
		"predicated while in a loop with cont": {oddCountProgram, "(f0.0) break (16|M0) LATCH LATCH\n\t\tLATCH: while", "LATCH: (~f0.0) while"},
		"NoMask write over disabled channels":  {ifElseProgram, "OTHER: add", "OTHER: (W) add"},
	} {
		expected, _, _ := runCompute(t, wrapComputeShader(c.body))
		if got, _, err := runCompute(t, injectFault(t, wrapComputeShader(c.body), c.original, c.replacement)); err != nil || got == expected {
			t.Errorf("%s: got %v and error %v", name, got, err)
		}
	}
}

func TestStatisticsCountInstructionsAndCycles(t *testing.T) {
	statistics := func(body string) sim.Statistics {
		_, f, err := runCompute(t, wrapComputeShader(body))
		if err != nil {
			t.Fatal(err)
		}
		return f
	}
	// The first thread runs both arms, and the second jumps over two instructions.
	if f := statistics(ifElseProgram); f.InstructionCount != 15+13 || f.TakenBranchCount != 1 || f.CoveragePercent != 100 {
		t.Errorf("if and else: %+v", f)
	}
	const second = "\nsend.dc1 (16|M0) r14 r6 null 0x0 0x04205E00 {$2}\n"
	const wait = "sync.nop null {$2.dst}"
	serial, overlapped := statistics(loadAddProgram+second+wait), statistics(second+loadAddProgram+"\n"+wait)
	if serial.CycleCount < overlapped.CycleCount+90 {
		t.Errorf("two loads take %d cycles serialized and %d overlapped", serial.CycleCount, overlapped.CycleCount)
	}
}

func BenchmarkLoop(b *testing.B) {
	code := assemble(b, wrapComputeShader(`mov (16|M0) r10.0<1>:f r4.0<8;8,1>:ud
		(W) mov (1|M0) r3.1<1>:ud 0:ud
		(W) mov (1|M0) r3.2<1>:f 0.5:f
		TOP: add (16|M0) r12.0<1>:ud r4.0<8;8,1>:ud r3.1<0;1,0>:ud {@1}
		and (16|M0) r12.0<1>:ud r12.0<8;8,1>:ud 31:ud {@1}
		shl (16|M0) r12.0<1>:ud r12.0<8;8,1>:ud 2:ud {@1}
		send.dc1 (16|M0) r14 r12 null 0x0 0x04205EFE {@1,$1}
		(W) add (1|M0) r3.1<1>:ud r3.1<0;1,0>:ud 1:ud
		mov (16|M0) r14.0<1>:f r14.0<8;8,1>:ud {$1.dst}
		mul (16|M0) r16.0<1>:f r14.0<8;8,1>:f r3.2<0;1,0>:f {@1}
		mad (16|M0) r10.0<1>:f r10.0<8;1>:f -r16.0<8;1>:f r14.0<1>:f {@1}
		sel (16|M0) (lt)f0.0 r10.0<1>:f r10.0<8;8,1>:f 99.0:f {@1}
		add (16|M0) r10.0<1>:f r10.0<8;8,1>:f r16.0<8;8,1>:f {@1}
		cmp (16|M0) (lt)f0.0 null<1>:ud r3.1<0;1,0>:ud 100:ud
		(f0.0) while (16|M0) TOP`))
	e, err := newBoundExecutor(code, newComputeLaunch(), newSequenceBuffer(), math.MaxUint64)
	for err == nil && b.Loop() {
		err = e.Dispatch([3]uint32{8, 1, 1})
	}
	if err != nil {
		b.Fatal(err)
	}
	b.ReportMetric(float64(e.Statistics().InstructionCount)/b.Elapsed().Seconds()/1e6, "Minstructions/s")
}
